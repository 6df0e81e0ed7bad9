"""A formula tried over a grid of parameters."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck._parallel import spread
from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import check_of
from theoremcheck.claims.kinds import Claims
from theoremcheck.claims.theorem import Theorem, bind_scenario
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Result

from .grid import cells_of

COLUMNS = (
    "claim",
    "verdict",
    "estimate",
    "low",
    "high",
    "theory",
    "relative_error",
    "margin",
    "draws",
    "note",
)
_BIASED = (
    "the draws stopped once it was refuted, which biases the estimate away from the theory: "
    "quote the interval"
)


def sweep(
    claims: Theorem | Callable[..., Claims],
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    seed: int = 0,
    max_draws: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Judge a theorem, or a function that returns claims, at every combination in `grid`.

    Each parameter has a list of values, or a dict of them by label. Hypotheses are not enforced,
    since the aim is to see where a formula breaks. With no grid, a theorem runs in its scenarios.

    The table has a row for each claim in each cell; an array claim shows its worst entry.
    `relative_error` is (estimate − theory)/theory, and `margin` is a share of |theory|. Where the
    theory is zero, the claim's scale stands in for it. After Ctrl-C, or the loss of a worker, the
    table holds the cells that were finished, with a warning.
    """
    cells = cells_of({} if grid is None else grid, COLUMNS)
    settings = Settings(seed, max_draws)
    theorem = claims if isinstance(claims, Theorem) else _as_theorem(claims)
    theorem.taken = True
    if grid or not theorem.scenarios:
        scenarios = tuple(bind_scenario(theorem, cell.name, cell.values) for cell in cells)
        theorem, labels = replace(theorem, scenarios=scenarios), [cell.labels for cell in cells]
    else:
        labels = [{"scenario": scenario.name} for scenario in theorem.scenarios]

    done: dict[int, Result] = {}
    work, home = partial(_run, theorem, settings), theorem.function.__module__
    try:
        with closing(
            spread(work, range(len(labels)), jobs=jobs, scheduler=scheduler, home=home)
        ) as cells_done:
            done.update(cells_done)
    except (KeyboardInterrupt, WorkerLost) as stop:
        reason = str(stop) or "interrupted"
        warnings.warn(f"Stopped after {len(done)} of {len(labels)} cells: {reason}.", stacklevel=2)
    rows = [labels[index] | row for index in sorted(done) for row in _rows(done[index])]
    return pd.DataFrame(rows, columns=[*labels[0], *COLUMNS])


def _as_theorem(function: Callable[..., Claims]) -> Theorem:
    if not inspect.isfunction(function) and not inspect.ismethod(function):
        raise DeclarationError(
            f"sweep got {function!r}. Pass a theorem, or a function that returns claims."
        )
    return Theorem("sweep", (), function, None, (), (), (), None)


def _run(theorem: Theorem, settings: Settings, index: int) -> tuple[int, Result]:
    return index, check_of(theorem, theorem.scenarios[index]).run(settings)[0]


def _rows(result: Result) -> Iterator[dict[str, Any]]:
    if not result.claims:
        yield {"claim": "", "verdict": str(result.verdict), "draws": 0, "note": result.summary}
    for claim in result.claims:
        row = {
            "claim": claim.label,
            "verdict": str(claim.verdict),
            "draws": claim.draws,
            "note": claim.note,
        }
        if result.counterexample:
            row |= {"verdict": str(result.verdict), "note": "a counterexample, which must fail"}
        if claim.parts and claim.verdict == Verdict.FAIL:
            row["note"] = "; ".join(filter(None, [str(row["note"]), _BIASED]))
        if point := claim.point:
            unit = point.target or point.scale
            row |= {
                "estimate": point.estimate,
                "low": point.low,
                "high": point.high,
                "theory": point.target,
            }
            row |= {
                "relative_error": (point.estimate - point.target) / unit,
                "margin": point.margin / abs(unit),
            }
        yield row
