"""Any estimator for which there is a trusted implementation."""

from dataclasses import replace
from typing import Any

import numpy as np

from theoremcheck._base import EPSILON
from theoremcheck.regression import hooks
from theoremcheck.regression.fitting import calling
from theoremcheck.regression.toolkit import Answer, NoAnswer, Problem, once_per_problem, stress
from theoremcheck.subjects.caller import Caller
from theoremcheck.subjects.subject import name_of

from .custom import Compared


class AgreesWith(Compared):
    """AgreesWith(fit, reference): `fit` gives what the trusted, perhaps slower `reference` gives.

    Both are called alike, though the reference always gets dense arrays of doubles. Under stress,
    the reference is believed only while its answer survives a change in the last digit of X.
    """

    title = "equal to its reference"
    yardstick_name = "the reference"
    stresses = (
        stress.real_columns,
        stress.column_scales,
        stress.collinearity,
        stress.offset,
        stress.design_units,
    )

    trusted: Caller

    def __init__(self, fit: Any, reference: Any, **options: Any) -> None:
        super().__init__(fit, **options)
        trusted, _, _ = calling(self, *self._by_keyword(reference))
        remark = f"{self.name} is compared with {name_of(reference, {})}, which is taken on trust."
        self._set(trusted=trusted, remarks=(*self.remarks, remark))

    @once_per_problem
    def exact(self, problem: Problem) -> Answer:
        plain = problem.but(layout="plain")
        call = replace(self.fits.call_for(plain), settings={})
        outcome = self.fits.outcome(plain, self.trusted.call(call))
        if outcome.trouble:
            raise NoAnswer(f"the reference {outcome.message}")
        return outcome.answer

    def yardstick(self, problem: Problem) -> Answer:
        signs = np.random.default_rng(0).choice([-1, 1], problem.X.shape)
        return self.exact(problem.but(X=problem.X * (1 + signs * EPSILON)))

    class Judging(hooks.Judging):
        def reference(self, problem: Problem) -> Answer:
            return self.kind.exact(problem)
