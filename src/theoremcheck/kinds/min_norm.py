"""Minimum-norm least squares."""

from theoremcheck import estimators
from theoremcheck.regression.shared.squares import exact_least_squares, minimum_norm, optimality
from theoremcheck.regression.toolkit import Answer, Problem, invariants, stress

from .least_squares import LeastSquares


class MinNorm(LeastSquares):
    """f(X, y) -> w: the shortest minimiser of ‖Xw − y‖, at any shape and rank."""

    title = "minimum-norm least squares"
    builtin = estimators.min_norm
    any_rank = True
    invariants = (optimality, minimum_norm, *invariants.USUAL)
    stresses = (*stress.USUAL, stress.dependent_rows)

    class Judging(LeastSquares.Judging):
        def right_answer(self, problem: Problem) -> Answer:
            deficient = problem.rank < min(problem.n - problem.intercept, problem.d)
            return exact_least_squares(problem, truncate=deficient)
