"""Confidence intervals for the weights."""

import numpy as np

from theoremcheck import estimators
from theoremcheck.regression.shared.uncertainty import Interval, PreciseFit, ends
from theoremcheck.regression.toolkit import Answer, Problem, Shapes, precise


class Intervals(Interval):
    """f(X, y, level) -> (low, high): Student's confidence interval for each true weight."""

    title = "Student's confidence intervals"
    takes = ("level",)
    builtin = estimators.confidence_intervals
    dimensions = {"low": (-1, 1), "high": (-1, 1)}

    def shapes(self, problem: Problem) -> Shapes:
        return {"low": (problem.d,), "high": (problem.d,)}

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        fit = PreciseFit(problem)
        return ends(fit, fit.w, np.diag(fit.bread))
