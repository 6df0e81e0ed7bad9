"""Verdicts, and the evidence that comes with one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from theoremcheck.claims.kinds import Relation

# What one random comparison promises, and how many of them a suite may hold at a risk of 1e-3.
FALSE_FAIL_RATE = 5e-7
FALSE_PASS_RATE = 1e-3
CAPACITY = 2000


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


@dataclass(frozen=True)
class Evidence:
    """The verdict on one claim. `point` is the entry that came closest to refuting it.

    `points` holds every entry of a random array claim, at positions named by `along`. `parts`
    counts the random comparisons that could have raised a false alarm, and `entries` the numbers
    that an exact claim compared.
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

    def __repr__(self) -> str:
        from .wording import describe

        return f"{self.verdict.upper()} {describe(self)}"
