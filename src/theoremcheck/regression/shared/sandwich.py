"""Covariances of the least-squares weights with the bread (XᵀX)⁻¹, and a meat made of residuals."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression import hooks
from theoremcheck.regression.hooks import NotItsOwn, Serving, builtin_arguments
from theoremcheck.regression.kind import Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem, Shapes

from . import uncertainty


class Sandwich(uncertainty.Uncertainty):
    symmetric = True

    def shapes(self, problem: Problem) -> Shapes:
        return {"cov": (problem.d, problem.d)}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return uncertainty.covariance_error(problem, got["cov"], right["cov"])

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from super().suspects(wrong)
        yield from uncertainty.other_covariances()
        yield from uncertainty.covariance_suspects(wrong[0])

    class Judging(hooks.Judging):
        def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
            return uncertainty.standard_error_error(problem, got["cov"], right["cov"])


class JudgingAFlavour(Sandwich.Judging):
    def reference(self, problem: Problem) -> Answer:
        given = [*builtin_arguments(self.kind, problem), self.kind.flavour]
        return {"cov": type(self.kind).builtin(problem.X, problem.y, *given, **problem.extras)}


class ServingAFlavour(Serving):
    def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Its fits are compared, even where the theorem asks for another flavour."""
        X, y, *given = arguments
        answer = super().as_builtin(
            own, X, y, *map(np.asarray, given[: len(self.kind.takes)]), **keywords
        )
        if given[len(self.kind.takes) :] != [self.kind.flavour]:
            raise NotItsOwn
        return answer
