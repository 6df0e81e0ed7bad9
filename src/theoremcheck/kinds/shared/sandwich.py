"""Covariances of the least-squares weights with the bread (XᵀX)⁻¹, and a meat made of residuals."""

from collections.abc import Iterator

from theoremcheck._base import Array

from ..toolkit import Answer, Problem, Sample, Shapes, Suspect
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
