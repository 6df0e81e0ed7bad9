"""Covariances of the least-squares weights with the bread (XᵀX)⁻¹, and a meat made of residuals."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from theoremcheck._base import Array, DeclarationError
from theoremcheck.regression.kind import Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem
from theoremcheck.subjects.calling import Shapes

from . import uncertainty


class Sandwich(uncertainty.Uncertainty):
    symmetric = True

    def shapes(self, problem: Problem) -> Shapes:
        return {"cov": (problem.d, problem.d)}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return uncertainty.covariance_error(problem, got["cov"], right["cov"])

    def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
        return uncertainty.standard_error_error(problem, got["cov"], right["cov"])

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from super().suspects(wrong)
        yield from uncertainty.other_covariances()
        yield from uncertainty.covariance_suspects(wrong[0])


@dataclass(frozen=True, eq=False)
class Flavoured(Sandwich):
    """Libraries differ in their small-sample corrections, so `flavour` has no default."""

    flavour: str | None = field(default=None, kw_only=True)

    flavours: ClassVar[tuple[str, ...]]

    def __post_init__(self) -> None:
        if self.flavour not in self.flavours:
            raise DeclarationError(
                f"flavour is {self.flavour!r}. Choose flavour= or --flavour from {self.flavours}."
            )
        super().__post_init__()

    @property
    def description(self) -> str:
        return f"{self.title} {self.flavour}"

    def answers(self, arguments: tuple[Any, ...]) -> bool:
        return bool(arguments) and arguments[-1] == self.flavour
