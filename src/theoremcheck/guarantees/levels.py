"""A test's level and power, read off its p-values."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from theoremcheck._base import Array
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.counts import clopper_pearson
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding

from .counting import chances, finding, share

# A source of so many more p-values, in blocks.
PValues = Callable[[int], Iterable[Array]]

# Of α: between Bradley's (1978) strict and liberal criteria.
MARGIN = 0.25
_PLOTTED = np.array([0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5])


def alphas(quick: bool) -> Array:
    return np.array([0.05] if quick else [0.05, 0.01])


def usual_draws(quick: bool) -> int:
    return 8192 if quick else 40_000


def accuracy(quick: bool) -> str:
    return f"an error rate of {share(0.05 * (1 + MARGIN))} at α = 0.05" + (
        "" if quick else f", and of {share(0.01 * (1 + MARGIN))} at α = 0.01"
    )


def holds_level(
    name: str, p_values: PValues, data: str, quick: bool, most: int, plotted: bool
) -> Finding:
    """One set of p-values gives every α."""
    levels, counts = alphas(quick), np.zeros(len(_PLOTTED))

    def rejections(count: int) -> Iterator[Array]:
        for p in p_values(count):
            counts[:] += np.count_nonzero(p[:, None] <= _PLOTTED, axis=0)
            yield p[:, None] <= levels

    found = chances(rejections, "≤", levels, MARGIN * levels, most)
    assert found.point
    points = [found.point] if found.verdict == Verdict.FAIL else found.points or [found.point]
    rates = " and ".join(f"{share(p.estimate)} of the time at α = {p.target:g}" for p in points)
    summary = f"{name} rejects a true null {rates}, on {data} ({found.draws:,} data sets)"
    caption = f"On {data}: the share of p-values up to α. A valid test stays on or under the line."
    series = [
        rate_series("rejected", _PLOTTED, counts, found.draws),
        Series.of("α", _PLOTTED, _PLOTTED, "dashed"),
    ]
    plot = Plot(caption, series, x_label="α", y_label="true nulls rejected", log_x=True, log_y=True)
    shown = [plot] if plotted or found.verdict == Verdict.FAIL else []
    result = finding(replace(found, label="true nulls rejected"), summary, plots=shown)
    if plotted and found.verdict == Verdict.PASS and points[0].high < levels[0]:
        cost = "That is less often than it may, so it is valid there, but loses some power"
        return replace(result, summary=f"{summary}. {cost}", symptom="is cautious")
    return result


def has_power(name: str, p_values: PValues, data: str, least: float, most: int) -> Finding:
    found = chances(
        lambda n: (p[:, None] <= 0.05 for p in p_values(n)), "≥", 1.25 * least, least / 4, most
    )
    assert found.point
    summary = f"{name} rejects {share(found.point.estimate)} of the time at α = 0.05, when {data}"
    if found.verdict == Verdict.FAIL:
        summary += f". A test must reject more than {share(least)} of the time there"
    return finding(replace(found, label="power"), summary)


def rate_series(label: str, x: Array, counts: Array, draws: int) -> Series:
    """With exact 95% intervals."""
    low, high = clopper_pearson(counts, draws, 0.025)
    return Series.of(label, x, counts / draws, "points", low=low, high=high)
