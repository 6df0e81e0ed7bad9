"""`study`, and the `Study` that it returns."""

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

from .answers import FIELDS, OUR_COLUMNS
from .checkpoint import Checkpoint
from .grid import Cell, cells_of
from .measures import COLUMNS, SHARES, Estimates, own_measures
from .randomness import doubts_about
from .replicates import Experiment
from .result import Study
from .running import Replicates
from .table import require_level
from .truth import Truth

_RESERVED = (*COLUMNS, "rep", "verdict", "evidence")
_DEFAULT_REPS, _PILOT_REPS, _MOST_ROWS = 1000, 400, 10**8


def study(
    generate: Callable[..., Any],
    methods: Mapping[str, Callable[..., Any]],
    grid: Any = None,
    *,
    truth: float | Mapping[str, float | None] | Callable[..., Any] | None = None,
    measures: Mapping[str, Callable[[Any], float]] | None = None,
    reps: int | None = None,
    target_se: float | Mapping[str, float] | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    level: float = 0.95,
    reference: str | None = None,
    name: str = "",
    description: str = "",
    progress: bool | None = None,
) -> Study:
    """Run every method on the same `reps` data sets, in every cell of `grid`.

    `grid` is a dict of lists, for every combination, or a list or DataFrame of chosen scenarios.
    `generate(rng, **cell)` returns data of any type. `method(data)` returns an estimate, a tuple
    (estimate, se), a test's result, or a dict of estimate, se, low, high, p, df and numbers of your
    own. A method with a parameter `rng` is given a generator of its own.

    `truth` is a number, or a function of the cell's parameters and of a replicate's `data`. For
    several estimands it is, or gives, a dict by name. A method then returns a dict by those names,
    or a fitted statsmodels result. `measures` are your own: each is a function of one method's rows
    in one cell. `description` opens the study's page.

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
    experiment = _experiment(generate, dict(methods), cells, int(seed), truth)
    own, options = (
        own_measures(measures),
        dict[str, Any](jobs=jobs, scheduler=scheduler, progress=progress),
    )

    def estimates_of(
        replicates: Replicates, reps: range, cells: Sequence[int], methods: Sequence[str]
    ) -> Estimates:
        return Estimates(*replicates.table(reps, cells, methods), level, own=own)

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
    try:
        estimates = estimates_of(replicates, range(reps), *everything)
    except DeclarationError as mistake:
        raise DeclarationError(f"{mistake}{replicates.rescued()}") from mistake.__cause__
    if outputs := [each for each in estimates.frame if each not in (*FIELDS, *OUR_COLUMNS)]:
        notes.append(f"The methods' other outputs are columns of estimates: {', '.join(outputs)}.")

    def more(cell: int, reps: range, methods: list[str]) -> Estimates:
        """Here a cell is one estimand in one of the grid's."""
        cell, estimand = divmod(cell, len(experiment.estimands) or 1)
        if replicates.lacks(reps, cell, methods):
            replicates.require_unchanged(cell, methods)
        found = estimates_of(replicates, reps, [cell], methods)
        return found.of_rows(found.cell == estimand)

    return Study(
        estimates,
        name=name or getattr(generate, "__name__", "study").strip("<>"),
        description=description,
        reference=reference,
        notes=[*notes, *replicates.notes, *doubts_about(experiment, estimates)],
        replicates=replicates,
        more=more,
    )


def _experiment(
    generate: Any, methods: dict[str, Any], cells: list[Cell], seed: int, given: Any
) -> Experiment:
    """The truth of the first cell names the estimands."""
    truth = Truth(given, list(cells[0].values))
    experiment = Experiment(generate, methods, cells, seed, truth)
    first = truth.of(cells[0], experiment.data(cells[0], 0) if truth.reads_data else None)
    experiment = replace(experiment, estimands=[name for name in first if name])
    if experiment.estimands and "estimand" in truth.grid:
        raise DeclarationError("The table has its own column 'estimand'. Rename that parameter.")
    _ = experiment.fixed_truths  # A mistake in any cell shows before the work begins.
    return experiment


def _reps_for(target_se: Any, pilot: Estimates, reference: str) -> int:
    usual = "mean" if "estimate" in pilot.frame else "power"
    targets = target_se if isinstance(target_se, Mapping) else {usual: target_se}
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
