"""The plots that follow from results alone: simulation against theory, and envelopes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Evidence, Point
from theoremcheck.record.schema import Envelope, Result

_MOST_CURVES, _MOST_SCENARIOS = 4, 9
_QUANTITIES = {
    "mean": "mean",
    "proportion": "probability",
    "quantile": "quantile",
    "covariance": "variance over theory",
}
_READING = "Bars are the intervals that decide a pass; grey ticks below mark the margin."


def plots_of(results: Sequence[Result]) -> list[Plot]:
    """The figures of one theorem."""
    plots = [plot for result in results for plot in result.plots]
    if not any(series.theory for plot in plots for series in plot.series):
        plots += _against_theory(results)
    return plots + [_envelope(result, result.envelope) for result in results if result.envelope]


def series_of(label: str, x: Sequence[float], points: Sequence[Point]) -> Series:
    columns = {"low": "low", "high": "high", "theory": "target", "margin": "margin"}
    more = {name: [getattr(point, field) for point in points] for name, field in columns.items()}
    return Series.of(label, x, [point.estimate for point in points], "points", **more)


def spans_decades(values: Sequence[float]) -> bool:
    return 0 < 30 * min(values) < max(values)


def _against_theory(results: Sequence[Result]) -> list[Plot]:
    """The theorem's first simulated claim, in each scenario, and for each subject's own fits."""
    several = len({result.subject for result in results}) > 1
    simulated: dict[str, dict[str, Evidence]] = {}
    for result in results:
        for claim in result.claims:
            sign_test = claim.kind == "proportion" and claim.relation != "="
            if (
                claim.kind in _QUANTITIES
                and claim.point
                and not (result.counterexample or sign_test or claim.of_reference)
            ):
                name = result.scenario + f", {result.subject}" * several
                simulated.setdefault(claim.label, {}).setdefault(name, claim)
    if not simulated:
        return []
    label, claims = min(simulated.items(), key=lambda item: _first(item[1]).relation != "=")
    first = _first(claims)
    line = "theory" if first.relation == "=" else f"the bound ({first.relation})"
    caption = f"{label or 'Simulation'}: points are simulated, and lines are {line}. {_READING}"

    curves = {name: claim.points for name, claim in claims.items() if claim.along}
    if curves:
        shown = dict(list(curves.items())[:_MOST_CURVES])
        series = [series_of(n, [p.x or 0.0 for p in points], points) for n, points in shown.items()]
        x_label, names = first.along, first.categories
    else:
        shown = {n: c.points or [c.point] for n, c in claims.items() if c.point}
        shown = dict(list(shown.items())[:_MOST_SCENARIOS])
        x = [place + dx for place, each in enumerate(shown.values()) for dx in _spread(len(each))]
        series = [series_of("", x, [point for points in shown.values() for point in points])]
        x_label, names = "", list(shown)
    points = [point for each in shown.values() for point in each]
    if len(points) < 2:
        return []
    y_label = _QUANTITIES[first.kind]
    # Negative values of very different sizes need a logarithmic axis as much as positive ones.
    if spans_decades([-value for point in points for value in (point.high, point.target)]):
        series, y_label = [_negated(each) for each in series], f"minus the {y_label}"
    sizes = [value or 0.0 for s in series for value in (*(s.low or ()), *(s.theory or ()))]
    plot = Plot(
        caption[0].upper() + caption[1:] if caption[0].isascii() else caption,
        series,
        x_label=x_label,
        y_label=y_label,
        log_x=bool(curves) and spans_decades([point.x or 0.0 for point in points]),
        log_y=spans_decades(sizes),
        categories=names,
    )
    return [plot]


def _negated(series: Series) -> Series:
    sources = {"y": series.y, "low": series.high, "high": series.low, "theory": series.theory}
    negated: Any = {name: [-(v or 0.0) for v in column or ()] for name, column in sources.items()}
    return replace(series, **negated)


def _first(claims: dict[str, Evidence]) -> Evidence:
    return next(iter(claims.values()))


def _spread(entries: int) -> list[float]:
    """The entries of an array claim stand side by side above their scenario."""
    return list(np.linspace(-0.4, 0.4, entries + 2)[1:-1])


def _envelope(result: Result, envelope: Envelope) -> Plot:
    levels = envelope.levels
    x = [level.value for level in levels]
    series = [
        Series.of("the subject", x, [level.digits for level in levels]),
        Series.of(envelope.yardstick, x, [level.yardstick for level in levels], "dashed"),
    ]
    flagged = {
        "silently wrong": [level for level in levels if level.silently_wrong],
        "warned or stopped": [level for level in levels if level.signal],
    }
    for label, group in flagged.items():
        if group:
            digits = [level.digits for level in group]
            series.append(Series.of(label, [level.value for level in group], digits, "points"))
    return Plot(
        f"{result.subject}, {result.scenario}: {result.summary}.",
        series,
        x_label=envelope.knob,
        y_label="correct digits",
        log_x=True,
        y_range=(-0.6, 16.6),
    )
