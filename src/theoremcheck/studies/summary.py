"""From a table of estimates to what a record keeps of it."""

import inspect
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck.record.study import Label, Measured, StudySummary, Trouble, Zip

from .measures import COLUMNS, Estimates
from .ranking import unbeaten

MOST_ZIP_CELLS, _ZIP_LINES = 6, 200
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


def summarised(
    estimates: Estimates,
    about: StudySummary,
    measures: Sequence[str] | None = None,
    zipped: Sequence[int] = (),
    ranked: bool = False,
) -> StudySummary:
    """`about` holds what the estimates do not say. The `zipped` cells keep their intervals."""
    table, width = estimates.summary(measures, about.reference), len(estimates.by)
    rows = [
        Measured([_label(each) for each in row[:width]], *map(_entry, row[width:]))  # type: ignore[arg-type]
        for row in table[[*estimates.by, *COLUMNS]].astype(object).itertuples(index=False)
    ]
    notes = list(about.notes)
    if left_out := int(np.count_nonzero(~estimates.usable)):
        notes.append(
            f"{left_out:,} of {len(estimates.frame):,} rows lack an estimate or its error, and are "
            "left out of every measure. If the fits that fail are unlike the others, the measures "
            "are biased."
        )
    if "df" in estimates.frame and not estimates.power_df and _lacks_a_test(estimates):
        notes.append(
            "Some methods give a df and no p. Their intervals use Student's t, but their rejection "
            "rate uses the normal law, as rsimsum's does. For a t test, give its p as well."
        )
    return replace(
        about,
        rows=_with_the_best(estimates, rows) if ranked else rows,
        zips=list(_zips(estimates, zipped)),
        notes=notes,
        truths=_truths(estimates) if ranked else [],
        meanings={name: _meaning(each) for name, each in estimates.own.items()},
        troubles=list(_troubles(estimates)),
    )


def _lacks_a_test(estimates: Estimates) -> bool:
    df, p, low = (np.isnan(estimates.column(name)) for name in ("df", "p", "low"))
    return bool((~df & p & low).any())


def _cells(estimates: Estimates) -> list[list[Label]]:
    return [[_label(each) for each in row] for row in estimates.cells.astype(object).to_numpy()]


def _with_the_best(estimates: Estimates, rows: list[Measured]) -> list[Measured]:
    best = {name: unbeaten(estimates, name) for name in {row.measure for row in rows}}
    first = {tuple(cell): k * len(estimates.methods) for k, cell in enumerate(_cells(estimates))}

    def marked(row: Measured) -> Measured:
        if (found := best[row.measure]) is None:
            return row
        return replace(
            row, best=bool(found[first[tuple(row.cell)] + estimates.place_of(row.method)])
        )

    return [marked(row) for row in rows]


def _truths(estimates: Estimates) -> list[str]:
    truth = pd.Series(np.broadcast_to(estimates.truth, len(estimates.cell)))
    return [
        "" if np.isnan(mean) else f"{low:.6g}" if low == high else f"varies, about {mean:.3g}"
        for low, high, mean in truth.groupby(estimates.cell).agg(["min", "max", "mean"]).to_numpy()
    ]


def _meaning(measure: Any) -> str:
    return (
        (inspect.getdoc(measure) or "").partition("\n\n")[0] if inspect.isfunction(measure) else ""
    )


def _entry(value: Any) -> Label:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, Label) else str(value)


def _label(value: Any) -> Label:
    """JSON has no infinity, and a cell of the grid must stay apart from one of None."""
    return str(value) if isinstance(value, float) and math.isinf(value) else _entry(value)


def _zips(estimates: Estimates, cells: Sequence[int]) -> Iterator[Zip]:
    if not cells:
        return
    lows, highs = (end - estimates.truth for end in estimates.interval)
    for cell in cells:
        labels = _cells(estimates)[cell]
        for place, method in enumerate(estimates.methods):
            rows = (estimates.group == cell * len(estimates.methods) + place) & np.isfinite(
                highs - lows
            )
            if count := min(int(rows.sum()), _ZIP_LINES):
                low, high = lows[rows], highs[rows]
                with np.errstate(all="ignore"):
                    order = np.argsort(np.nan_to_num(np.abs(low + high) / (high - low)))
                shown = order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
                yield Zip(
                    labels,
                    method,
                    *([float(f"{v:.5g}") for v in end[shown]] for end in (low, high)),
                )


def _troubles(estimates: Estimates) -> Iterator[Trouble]:
    """Reasons that differ only by a number are one. A fit counts once, whatever its estimands."""
    frame, grid = estimates.frame, [name for name in estimates.by if name != "estimand"]
    warned = frame["warning"].notna().to_numpy() if "warning" in frame else np.zeros(1, bool)
    for column, rows in {"error": ~estimates.usable, "warning": warned}.items():
        if not rows.any():
            continue
        texts = frame[column][rows] if column in frame else pd.Series(None, frame.index[rows])
        texts = texts.astype(object).fillna("gave no estimate, or no standard error").astype(str)
        labels = estimates.cells[grid].astype(object).to_numpy()
        names = [
            ", ".join(f"{k} = {it}" for k, it in zip(grid, row, strict=True)) for row in labels
        ]
        found = pd.DataFrame(
            {
                "method": frame["method"][rows].astype(str),
                "like": texts.str.replace(_NUMBER, "…", regex=True),
                "cell": np.array(names, object)[estimates.cell[rows]],
                "rep": frame["rep"][rows] if "rep" in frame else frame.index[rows],
                "text": texts,
            }
        ).drop_duplicates(["method", "like", "cell", "rep"])
        groups = sorted(found.groupby(["method", "like"], sort=False), key=lambda it: -len(it[1]))
        for (method, like), alike in groups:
            counts = alike.groupby("cell", sort=False).size()
            reason = like if alike["text"].nunique() > 1 else alike["text"].iloc[0]
            yield Trouble(method, column == "error", reason, counts.tolist(), list(counts.index))
