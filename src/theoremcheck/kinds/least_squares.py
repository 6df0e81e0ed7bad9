"""Least squares."""

import numpy as np

from theoremcheck import estimators
from theoremcheck.regression.shared.squares import (
    Squares,
    exact_least_squares,
    in_working_precision,
    optimality,
)
from theoremcheck.regression.toolkit import Answer, Problem, invariants


class LeastSquares(Squares):
    """f(X, y) -> w: the minimiser of ‖Xw − y‖, for X of full column rank."""

    title = "least squares"
    builtin = estimators.solve_qr
    invariants = (optimality, *invariants.USUAL)

    def exact(self, problem: Problem) -> Answer:
        return exact_least_squares(problem)

    def yardstick(self, problem: Problem) -> Answer:
        return {"w": np.linalg.lstsq(*in_working_precision(problem))[0]}
