"""A simulation study in a record: its summary, and enough of its intervals to draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

Label = str | bool | int | float | None


@dataclass(frozen=True)
class Measured:
    """One measure of one method in one cell, from its `usable` fits. The others `failed`.

    It is among the `best` if no other method is shown to be better, where that was asked.
    """

    cell: list[Label]
    method: str
    measure: str
    estimate: float | None
    mcse: float | None
    usable: int
    failed: int
    warned: int
    best: bool | None = None


@dataclass(frozen=True)
class Trouble:
    """So many `fits` of a method failed or warned for one reason, in each of these `cells`."""

    method: str
    failed: bool
    reason: str
    fits: list[int]
    cells: list[str]


@dataclass(frozen=True)
class Zip:
    """Intervals less the truth, from the best centred to the worst, at evenly spaced ranks."""

    cell: list[Label]
    method: str
    low: list[float]
    high: list[float]


@dataclass(frozen=True, kw_only=True)
class StudySummary:
    """`factors` name the entries of a cell, and `level` is that of the intervals.

    `truths` has one for each cell, in words, and `meanings` tells of the user's own measures.
    """

    name: str
    factors: list[str]
    level: float
    reference: str
    rows: list[Measured]
    zips: list[Zip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    description: str = ""
    seed: int | None = None
    truths: list[str] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    troubles: list[Trouble] = field(default_factory=list)

    @property
    def id(self) -> str:
        """That of the checks of its expectations."""
        return f"study.{self.name}"

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(row.method for row in self.rows))

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(row.measure for row in self.rows))

    @property
    def cells(self) -> list[tuple[Label, ...]]:
        return list(dict.fromkeys(tuple(row.cell) for row in self.rows))

    def spelled(self, cell: Sequence[Label]) -> str:
        return ", ".join(
            f"{name} = {label}" for name, label in zip(self.factors, cell, strict=True)
        )

    def of(self, measure: str) -> Self:
        return replace(self, rows=[row for row in self.rows if row.measure == measure])


def goal_of(measure: str, level: float) -> float | None:
    """The best method's measure is nearest to this. Of a user's own, the lowest is named."""
    if measure in ("model_se", "mean", "mean_se", "precision_gain"):
        return None
    goals = dict.fromkeys(("bias", "relative_bias", "median_bias", "model_se_error"), 0.0)
    goals |= {"coverage": level, "unbiased_coverage": level, "power": math.inf}
    return goals.get(measure, -math.inf)
