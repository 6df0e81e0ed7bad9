"""Verdicts, and the evidence that comes with one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from theoremcheck.claims.kinds import Relation

from .wording import percent, to_precision

# What one random comparison promises, and how many of them a suite may hold at a risk of 1e-3.
FALSE_FAIL_RATE = 5e-7
FALSE_PASS_RATE = 1e-3
CAPACITY = 2000
# Whether those rates are theorems, or were measured on hard cases. A claim with no draws has none.
Regime = Literal["", "proven", "calibrated"]

_MEASURES = {
    "covariance": "variance over the formula's, in the worst direction",
    "loewner": "the largest excess in any direction, over its scale",
}


class Verdict(StrEnum):
    """From best to worst."""

    SKIP = "skip"
    PASS = "pass"
    FRAGILE = "fragile"
    INCONCLUSIVE = "inconclusive"
    FAIL = "fail"
    ERROR = "error"

    @property
    def severity(self) -> int:
        return list(Verdict).index(self)

    @property
    def red(self) -> bool:
        return self.severity > Verdict.FRAGILE.severity


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=lambda verdict: verdict.severity, default=Verdict.SKIP)


@dataclass(frozen=True)
class Point:
    """One quantity beside its theory, in the quantity's own units.

    A pass puts [low, high] within `margin` of the target. `scale` is what counts as 100%.
    """

    estimate: float
    low: float
    high: float
    target: float
    margin: float
    scale: float
    x: float | None = None

    def figures(self) -> tuple[str, str, str, str]:
        """The estimate, the ends of its interval and the target, with digits enough to compare."""
        step = (self.high - self.low) / 2
        if step > 0:
            estimate, low, high = (
                to_precision(x, step) for x in (self.estimate, self.low, self.high)
            )
            return estimate, low, high, f"{self.target:.6g}"
        gap = abs(self.estimate - self.target)
        digits = 12 if self.margin < gap < 1e-5 * abs(self.target) else 6
        estimate = f"{self.estimate:.{digits}g}"
        return estimate, estimate, estimate, f"{self.target:.{digits}g}"


@dataclass(frozen=True)
class Evidence:
    """The verdict on one claim. `point` is the entry that came closest to refuting it.

    `points` holds every entry of a random array claim, at positions named by `along`, or at
    `categories` if those are not numbers. `parts` counts the random comparisons that could have
    raised a false alarm, and `entries` the numbers that an exact claim compared. Evidence
    `of_reference` comes from the built-in estimator, and not from the subject of its check.
    """

    kind: str
    relation: Relation
    verdict: Verdict
    point: Point | None = None
    label: str = ""
    draws: int = 0
    parts: int = 0
    entries: int = 0
    khat: float | None = None
    note: str = ""
    along: str = ""
    points: list[Point] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    little_headroom: bool = False
    of_reference: bool = False
    regime: Regime = ""

    @property
    def put_off(self) -> bool:
        """A random claim that a search left to other scenarios."""
        return self.verdict == Verdict.SKIP and self.kind != "exact" and not self.point

    @property
    def blind_spot(self) -> str:
        """Of a pass with no bound on its draws. A commoner event is missed once in 1,000 runs."""
        if (self.verdict, self.regime) != (Verdict.PASS, "calibrated"):
            return ""
        rarest = float(f"{self.draws / -math.log(FALSE_PASS_RATE):.2g}")
        return f"an event rarer than 1 in {rarest:,.0f} may not have been drawn"

    @property
    def margin_text(self) -> str:
        """A share of the theory if that is what was asked for, and else in the quantity's units."""
        point = self.point
        if point is None or not point.margin:
            return "none"
        absolute = self.kind in ("proportion", "distribution", "same law", "rate", "agreement")
        if absolute or point.scale != abs(point.target):
            return f"{point.margin:.2g}"
        return percent(point.margin / point.scale)

    @property
    def place(self) -> str:
        """Which entry of an array the `point` is, or what it measures."""
        if self.point and self.point.x is not None:
            value = self.categories[int(self.point.x)] if self.categories else f"{self.point.x:.4g}"
            return f"at {self.along} = {value}"
        if self.kind in _MEASURES:
            return _MEASURES[self.kind]
        count = self.entries or self.parts * (self.kind in ("mean", "proportion", "quantile"))
        return f"the closest call of {count:,} entries" if count > 1 else ""

    @property
    def description(self) -> str:
        """What was observed, what was expected, and how sure the comparison is."""
        text = self.note
        if self.point:
            estimate, low, high, target = self.point.figures()
            relation = "" if self.relation == "=" else f"{self.relation} "
            text = f"observed {estimate}, expected {relation}{target}; margin {self.margin_text}"
            if self.parts:
                text += f", interval [{low}, {high}] from {self.draws:,} draws"
                text += f", error rates {self.regime}" if self.regime else ""
            if self.blind_spot:
                text += f"; {self.blind_spot}"
            if remarks := "; ".join(
                filter(None, [self.place * (self.point.x is not None), self.note])
            ):
                text += f" ({remarks})"
        text += ", for the built-in estimator" if self.of_reference else ""
        return f"{self.label}: {text}" if self.label else text

    def __repr__(self) -> str:
        return f"{self.verdict.upper()} {self.description}"
