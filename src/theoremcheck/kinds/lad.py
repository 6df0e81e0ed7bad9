"""Least absolute deviations."""

from decimal import Decimal

from theoremcheck import estimators
from theoremcheck.regression.shared.pinball import Pinball
from theoremcheck.regression.toolkit import Answer, Problem, precise


class LAD(Pinball):
    """f(X, y) -> w: a minimiser of Σ|yᵢ − xᵢᵀw|, for X of full column rank.

    Minimisers can tie, so it is judged by its objective.
    """

    title = "least absolute deviations"
    builtin = estimators.lad

    def objective(self, problem: Problem, answer: Answer) -> Decimal:
        with precise.digits():
            return 2 * super().objective(problem, answer)
