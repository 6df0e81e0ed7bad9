"""An interval's coverage."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from theoremcheck._base import Array
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding

from .counting import chances, finding, share
from .levels import MARGIN

# A source of so many more intervals, in blocks of rows (low, high).
Intervals = Callable[[int], Iterable[Array]]

ACCURACY = "a coverage of 93.75% for a 95% interval, and likewise at other levels"
_ZIPPED = 100


def usual_draws(level: float) -> int:
    return int(400 / (1 - level))


def covering(ends: Array, truth: float) -> Array:
    return (ends[:, 0] <= truth) & (truth <= ends[:, 1])


def covers(
    name: str, intervals: Intervals, truth: float, level: float, data: str, most: int, plotted: bool
) -> Finding:
    first: list[Array] = []

    def hits(count: int) -> Iterator[Array]:
        for ends in intervals(count):
            first.extend(ends[: _ZIPPED - len(first)])
            yield covering(ends, truth)[:, None]

    found = chances(hits, "≥", level, MARGIN * (1 - level), most)
    assert found.point
    summary = (
        f"{name}'s {share(level)} interval holds the truth {share(found.point.estimate)} of the "
        f"time, on {data} ({found.draws:,} data sets)"
    )
    shown = plotted or found.verdict == Verdict.FAIL
    return finding(
        replace(found, label="coverage"),
        summary,
        plots=[_zip_plot(np.array(first), truth, data)] if shown else [],
    )


def _zip_plot(ends: Array, truth: float, data: str) -> Plot:
    with np.errstate(all="ignore"):
        ends = ends[np.argsort(np.abs(ends.mean(axis=1) - truth) / np.ptp(ends, axis=1))]
        middles, place, hit = ends.mean(axis=1), np.arange(1, len(ends) + 1), covering(ends, truth)
    series = [
        Series.of(
            label, place[which], middles[which], "points", low=ends[which, 0], high=ends[which, 1]
        )
        for label, which in {"holds the truth": hit, "misses it": ~hit}.items()
        if which.any()
    ]
    return Plot(
        f"On {data}: the first {len(ends)} intervals, from the best centred to the worst.",
        [*series, Series.of("the truth", place[[0, -1]], [truth, truth], "dashed")],
        x_label="rank",
        y_label="interval",
    )
