"""The plots that follow from results alone: simulation against theory, and envelopes."""

from collections.abc import Sequence

from theoremcheck.claims.plots import Plot, Series, Style
from theoremcheck.decision.evidence import Evidence, Point
from theoremcheck.record.schema import Envelope, Result

from .answer import told

_MOST_CURVES = 4
_READING = "Bars are the intervals that decide a pass; grey ticks below mark the margin."


def plots_of(results: Sequence[Result], *, automatic: bool) -> list[tuple[str, Plot]]:
    """The figures of one theorem, each with the subject that it is about, if it is about one."""
    made = [plot for result in results for plot in result.plots]
    plots = [("", plot) for plot in made or (_against_theory(results) if automatic else [])]
    return plots + [
        (r.subject, _envelope(r, r.envelope))
        for r in results
        if r.envelope and r.envelope.levels[1:]
    ]


def series_of(label: str, x: Sequence[float], points: Sequence[Point]) -> Series:
    columns = {"low": "low", "high": "high", "theory": "target", "margin": "margin"}
    more = {name: [getattr(point, field) for point in points] for name, field in columns.items()}
    return Series.of(label, x, [point.estimate for point in points], "points", **more)


def spans_decades(values: Sequence[float]) -> bool:
    return 0 < 30 * min(values) < max(values)


def _against_theory(results: Sequence[Result]) -> list[Plot]:
    """The first simulated claim whose entries lie along a named axis, in each scenario."""
    several = len({result.subject for result in results}) > 1
    curves: dict[str, dict[str, Evidence]] = {}
    for result in results:
        for claim in result.claims:
            if claim.along and claim.points and not (result.counterexample or claim.of_reference):
                name = result.scenario + (f", {result.subject}" if several else "")
                curves.setdefault(claim.label, {}).setdefault(name, claim)
    if not curves:
        return []
    label, claims = next(iter(curves.items()))
    shown, first = dict(list(claims.items())[:_MOST_CURVES]), next(iter(claims.values()))
    points = [point for claim in shown.values() for point in claim.points]
    theory = "theory" if first.relation == "=" else f"the bound ({first.relation})"
    plot = Plot(
        f"Points are simulated, and lines join the values of {theory}. {_READING}",
        [series_of(name, [p.x or 0.0 for p in c.points], c.points) for name, c in shown.items()],
        x_label=first.along,
        y_label=label or "the statistic's mean",
        log_x=spans_decades([point.x or 0.0 for point in points]),
        log_y=spans_decades([value for point in points for value in (point.low, point.target)]),
        categories=first.categories,
    )
    return [plot]


def _envelope(result: Result, envelope: Envelope) -> Plot:
    levels = envelope.levels
    x = [level.value for level in levels]
    series = [
        Series.of(result.subject, x, [level.digits for level in levels]),
        Series.of(envelope.yardstick, x, [level.yardstick for level in levels], "dashed"),
    ]
    flagged = {
        "with a warning or an error": [level for level in levels if level.signal],
        "wrong, with no warning": [level for level in levels if level.silently_wrong],
    }
    for label, group in flagged.items():
        if group:
            digits = [level.digits for level in group]
            style: Style = "alarm" if label == "wrong, with no warning" else "notice"
            series.append(Series.of(label, [level.value for level in group], digits, style))
    return Plot(
        told(result),
        series,
        x_label=f"x, when {envelope.when('x')}",
        y_label="correct digits",
        log_x=True,
        y_range=(-0.6, 16.6),
    )
