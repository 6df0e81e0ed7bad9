"""Evidence in words."""

import math

from .evidence import Evidence, Point


def to_precision(value: float, step: float) -> str:
    """`value`, to the place of the second digit of `step`."""
    if not (0 < step < math.inf and value and math.isfinite(value)):
        return f"{value:.6g}"
    place = math.floor(math.log10(step)) - 1
    rounded = round(value, -place)
    if not rounded:
        return "0"
    digits = min(max(math.floor(math.log10(abs(rounded))) - place + 1, 1), 12)
    return f"{rounded:#.{digits}g}".replace(".e", "e").rstrip(".")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(fraction: float) -> str:
    """A relative size: a percentage where that reads well, else a plain number."""
    if 1e-4 <= abs(fraction) < 10:
        return f"{float(f'{100 * fraction:.2g}'):g}%"
    return f"{fraction:.2g}"


def figures(point: Point) -> tuple[str, str, str, str]:
    """The estimate, the ends of its interval and the target, with digits enough to compare them."""
    step = (point.high - point.low) / 2
    if step > 0:
        estimate, low, high = (
            to_precision(x, step) for x in (point.estimate, point.low, point.high)
        )
        return estimate, low, high, f"{point.target:.6g}"
    gap = abs(point.estimate - point.target)
    digits = 12 if point.margin < gap < 1e-5 * abs(point.target) else 6
    estimate = f"{point.estimate:.{digits}g}"
    return estimate, estimate, estimate, f"{point.target:.{digits}g}"


def margin_text(evidence: Evidence) -> str:
    if evidence.point is None or not evidence.point.margin:
        return "none"
    if evidence.kind in ("proportion", "distribution", "agreement"):
        return f"{evidence.point.margin:.2g}"
    return percent(evidence.point.margin / evidence.point.scale)


def describe(evidence: Evidence) -> str:
    """What was observed, what was expected, and how sure the comparison is."""
    text = evidence.note
    if point := evidence.point:
        estimate, low, high, target = figures(point)
        relation = "" if evidence.relation == "=" else f"{evidence.relation} "
        text = f"observed {estimate}, expected {relation}{target}; margin {margin_text(evidence)}"
        if evidence.parts:
            text += f", interval [{low}, {high}] from {evidence.draws:,} draws"
        if evidence.note:
            text += f" ({evidence.note})"
    return f"{evidence.label}: {text}" if evidence.label else text
