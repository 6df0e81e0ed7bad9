"""From a table of estimates to what a record keeps of it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck.record.study import Label, Measured, StudySummary, Zip

from .measures import COLUMNS, Estimates

MOST_ZIP_CELLS, _ZIP_LINES = 6, 200
_MOST_MESSAGES = 5


def summarised(
    estimates: Estimates,
    name: str,
    measures: Sequence[str] | None,
    reference: str,
    notes: Sequence[str],
    zipped: Sequence[int],
) -> StudySummary:
    """`zipped` are the cells whose intervals are kept."""
    table, width = estimates.summary(measures, reference), len(estimates.by)
    rows = [
        Measured([_label(each) for each in row[:width]], *map(_entry, row[width:]))  # type: ignore[arg-type]
        for row in table[[*estimates.by, *COLUMNS]].astype(object).itertuples(index=False)
    ]
    return StudySummary(
        name=name,
        factors=list(estimates.by),
        level=estimates.level,
        reference=reference,
        rows=rows,
        zips=list(_zips(estimates, zipped)),
        notes=[*notes, *_troubles(estimates)],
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
        labels = [_label(each) for each in estimates.cells.astype(object).iloc[cell]]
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


def _troubles(estimates: Estimates) -> Iterator[str]:
    frame = estimates.frame
    if left_out := int(np.count_nonzero(~estimates.usable)):
        yield (
            f"{left_out:,} of {len(frame):,} rows lack an estimate or its error, and are left out "
            "of every measure. If the fits that fail are unlike the others, the measures are "
            "biased."
        )
    for column, verb in {"error": "", "warning": "warned "}.items():
        if column in frame:
            told: pd.Series = (
                frame.groupby(["method", column]).size().sort_values(ascending=False, kind="stable")
            )
            for (method, text), count in told.iloc[:_MOST_MESSAGES].items():
                yield f"In {count:,} of its fits, {method} {verb}{text}"
