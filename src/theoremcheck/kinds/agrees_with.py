"""Any estimator for which there is a trusted implementation."""

import copy
from typing import Any

import numpy as np

from theoremcheck._base import EPSILON
from theoremcheck.subjects.calling import call
from theoremcheck.subjects.subject import name_of

from .custom import Compared
from .toolkit import Answer, NoAnswer, Problem, once_per_problem, stress


class AgreesWith(Compared):
    """AgreesWith(fit, reference): `fit` gives what the trusted, perhaps slower `reference` gives.

    Both are called alike, though the reference always gets dense arrays of doubles. Under stress,
    the reference is believed only while its answer survives a change in the last digit of X.
    """

    title = "in agreement with its reference"
    yardstick_name = "the reference"
    stresses = (
        stress.real_columns,
        stress.column_scales,
        stress.collinearity,
        stress.offset,
        stress.design_units,
    )

    trusted: Any

    def __init__(self, fit: Any, reference: Any, **options: Any) -> None:
        super().__init__(fit, **options)
        twin, (target, convention) = copy.copy(self), self.by_keyword(reference)
        twin._set(target=target, convention=convention)
        remark = f"{self.name} is held to {name_of(reference, {})}, which is taken on trust."
        self._set(trusted=twin._as_function({}), remarks=(*self.remarks, remark))

    @once_per_problem
    def exact(self, problem: Problem) -> Answer:
        plain = problem.but(layout="plain")
        outcome = call(self.trusted, plain, self.arguments(problem), self.shapes(problem))
        if outcome.trouble:
            raise NoAnswer(f"the reference {outcome.message}")
        return outcome.answer

    def reference(self, problem: Problem) -> Answer:
        return self.exact(problem)

    def yardstick(self, problem: Problem) -> Answer:
        signs = np.random.default_rng(0).choice([-1, 1], problem.X.shape)
        return self.exact(problem.but(X=problem.X * (1 + signs * EPSILON)))
