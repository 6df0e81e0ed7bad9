"""A simulation study in a record: its summary, and enough of its intervals to draw them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

Label = str | bool | int | float | None


@dataclass(frozen=True)
class Measured:
    """One measure of one method in one cell, from its `usable` fits. The others `failed`."""

    cell: list[Label]
    method: str
    measure: str
    estimate: float | None
    mcse: float | None
    usable: int
    failed: int
    warned: int


@dataclass(frozen=True)
class Zip:
    """Intervals less the truth, from the best centred to the worst, at evenly spaced ranks."""

    cell: list[Label]
    method: str
    low: list[float]
    high: list[float]


@dataclass(frozen=True, kw_only=True)
class StudySummary:
    """`factors` name the entries of a cell, and `level` is that of the intervals."""

    name: str
    factors: list[str]
    level: float
    reference: str
    rows: list[Measured]
    zips: list[Zip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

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
