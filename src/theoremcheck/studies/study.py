"""`study`, and the `Study` that it returns."""

import inspect
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from _theoremcheck_running import running
from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Settings
from theoremcheck.testing.as_test import settings_of

from .checkpoint import Checkpoint
from .grid import Cell, cells_of
from .measures import COLUMNS, SHARES, Estimates, require_level
from .randomness import doubts_about
from .replicates import Experiment
from .result import Study
from .running import Replicates

_RESERVED = (*COLUMNS, "rep", "verdict", "evidence")
_DEFAULT_REPS, _PILOT_REPS, _MOST_ROWS = 1000, 400, 10**8


def study(
    generate: Callable[..., Any],
    methods: Mapping[str, Callable[..., Any]],
    grid: Mapping[str, Any] | None = None,
    *,
    truth: float | Callable[..., float] | None = None,
    reps: int | None = None,
    target_se: float | Mapping[str, float] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    level: float = 0.95,
    reference: str | None = None,
    name: str = "",
    progress: bool | None = None,
) -> Study:
    """Run every method on the same `reps` data sets, in every cell of `grid`.

    `generate(rng, **cell)` returns data of any type. `method(data)` returns an estimate, a tuple
    (estimate, se), or a dict that may add low, high, p and df. A method with a parameter `rng` is
    given a generator of its own. `truth` is a number, or a function of the cell's parameters.

    `target_se` chooses `reps` from a pilot, so that the Monte Carlo error of the bias is at most
    that, or of each measure in a dict. `checkpoint` keeps finished replicates in a file, from which
    a second call resumes. `seed` is by default pytest's --theorem-seed, or 0. No number depends on
    `jobs`, on `scheduler`, or on which other methods, cells and replicates there are.
    """
    seed = Settings(settings_of(running().node).seed if seed is None else seed).seed
    cells = cells_of({} if grid is None else grid, _RESERVED)
    named = isinstance(methods, Mapping) and all(isinstance(each, str) for each in methods)
    if not (callable(generate) and named and methods and all(map(callable, methods.values()))):
        raise DeclarationError('Pass a function generate, and methods by name, as in {"mean": f}.')
    if reference is not None and reference not in methods:
        raise DeclarationError(f"There is no method {reference!r}. Choose from {list(methods)}.")
    if reps is not None and target_se is not None:
        raise DeclarationError("target_se chooses reps. Give one of them.")
    experiment = Experiment(generate, dict(methods), cells, int(seed))
    truths = np.array([_truth_in(truth, cell) for cell in cells])
    options: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler, "progress": progress}

    def estimates_of(
        replicates: Replicates, reps: range, cells: Sequence[int], methods: Sequence[str]
    ) -> Estimates:
        each_row = np.repeat(truths[cells], len(reps) * len(methods))
        return Estimates(*replicates.table(reps, cells, methods), each_row, level)

    require_level(level)
    everything, notes = (list(range(len(cells))), list(methods)), []
    reference = reference or next(iter(methods))
    if target_se is not None:
        pilot = Replicates(replace(experiment, stream="pilot"), **options)
        reps = _reps_for(target_se, estimates_of(pilot, range(_PILOT_REPS), *everything), reference)
        notes.append(
            f"A pilot of {_PILOT_REPS} other replicates chose {reps:,}, for target_se={target_se}."
        )
    reps = _DEFAULT_REPS if reps is None else reps
    if not (
        isinstance(reps, int | np.integer) and 2 <= reps <= _MOST_ROWS / len(cells) / len(methods)
    ):
        raise DeclarationError(
            f"reps is {reps!r}. Ask for a whole number, 2 or more, and at most {_MOST_ROWS:,} fits "
            "in all."
        )
    kept = None if checkpoint is None else Checkpoint(Path(checkpoint), int(seed))
    replicates = Replicates(experiment, kept, **options)
    estimates = estimates_of(replicates, range(reps), *everything)

    def more(cell: int, reps: range, methods: list[str]) -> Estimates:
        if replicates.lacks(reps, cell, methods):
            replicates.require_unchanged(cell, methods)
        return estimates_of(replicates, reps, [cell], methods)

    return Study(
        estimates,
        name=name or getattr(generate, "__name__", "study").strip("<>"),
        reference=reference,
        notes=[*notes, *replicates.notes, *doubts_about(experiment, estimates)],
        replicates=replicates,
        more=more,
    )


def _truth_in(truth: Any, cell: Cell) -> float:
    if callable(truth):
        wanted = inspect.signature(truth).parameters
        if any(each.kind == each.VAR_KEYWORD for each in wanted.values()):
            value = truth(**cell.values)
        elif list(wanted) == ["cell"] and "cell" not in cell.values:
            value = truth(dict(cell.values))
        elif unknown := [
            k for k, it in wanted.items() if k not in cell.values and it.default is it.empty
        ]:
            raise DeclarationError(
                f"truth takes {unknown[0]}, and the grid has {list(cell.values)}. Name its "
                "parameters as the grid's are, or give it one named cell, for a dict of them all."
            )
        else:
            value = truth(**{name: cell.values[name] for name in wanted if name in cell.values})
    elif (value := truth) is None:
        return math.nan
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise DeclarationError(f"The truth is {value!r}. Give one finite number for each cell.")
    return float(value)


def _reps_for(target_se: Any, pilot: Estimates, reference: str) -> int:
    targets = target_se if isinstance(target_se, Mapping) else {"mean": target_se}
    if not (targets and all(isinstance(se, Real) and float(se) > 0 for se in targets.values())):
        raise DeclarationError(
            f"target_se is {target_se!r}. Pass a positive number, or some by measure."
        )
    table = pilot.summary(list(targets), reference)
    if table.groupby("measure").mcse.count().min() == 0:
        raise DeclarationError(
            f"The pilot gave no error for one of {list(targets)}. Check the methods."
        )
    # A share that the pilot never saw on one side has an error all the same.
    mcse = table.mcse.clip(lower=table.measure.isin(SHARES) / _PILOT_REPS)
    return max(math.ceil(_PILOT_REPS * ((mcse / table.measure.map(targets)) ** 2).max()), 2)
