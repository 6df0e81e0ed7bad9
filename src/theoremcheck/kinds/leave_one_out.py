"""The leave-one-out residuals of ridge regression."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array
from theoremcheck.regression.shared import spectral, suspects
from theoremcheck.regression.shared.uncertainty import RESIDUAL_FLOOR, Uncertainty
from theoremcheck.regression.toolkit import (
    Answer,
    Problem,
    Sample,
    Shapes,
    Suspect,
    everyday,
    precise,
    ratio,
)

from .ridge import Ridge


class LeaveOneOut(Uncertainty):
    """f(X, y, penalty) -> residuals: each label less its ridge prediction from the other rows.

    The penalty is added to the residual sum of squares, as scikit-learn's `alpha` is.
    """

    title = "ridge's leave-one-out residuals"
    takes = penalties = ("penalty",)
    builtin = estimators.leave_one_out
    understands = ("sparse", "float32")
    any_rank = symmetric = True
    dimensions = {"penalty": (2, 0), "residuals": (0, 1)}
    axes = {"residuals": ("rows",)}
    # A subject may well fit once for each row.
    most_rows, most_exact_rows = 600, 100
    everyday = (*everyday.USUAL, everyday.penalties)

    def shapes(self, problem: Problem) -> Shapes:
        return {"residuals": (problem.n,)}

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        """By Sherman and Morrison's formula, which takes one row out of XᵀX."""
        X, y = precise.precise(problem.X), precise.precise(problem.y)
        ridge = Decimal(problem["penalty"]) * precise.identity(problem.d)
        gain = precise.solve(X.T @ X + ridge, X.T)
        return {"residuals": (y - X @ (gain @ y)) / (1 - (X * gain.T).sum(axis=1))}

    choose = Ridge.choose
    condition = Ridge.condition

    def covers(self, problem: Problem) -> bool:
        return problem.n > 1 and problem["penalty"] > 0

    def amplification(self, problem: Problem) -> float:
        return problem.amplification(problem["penalty"]) / RESIDUAL_FLOOR**0.5

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        miss = np.linalg.norm(got["residuals"] - right["residuals"])
        size = np.linalg.norm(right["residuals"]) + RESIDUAL_FLOOR * np.linalg.norm(problem.y)
        return ratio(miss, size)

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def in_sample(sample: Sample) -> Answer:
            p = sample.problem
            return {"residuals": p.y - p.X @ spectral.solve(p)["w"]}

        def generalised(sample: Sample) -> Answer:
            p = sample.problem
            spent = np.sum(p.sigma**2 / (p.sigma**2 + p["penalty"]))
            return {"residuals": in_sample(sample)["residuals"] / (1 - spent / p.n)}

        yield Suspect("returns the residuals of the fit to all rows", in_sample)
        yield Suspect("gives every row the mean leverage, as GCV does", generalised)
        yield Suspect("has the sign reversed", lambda s: {"residuals": -s.right["residuals"]})
        yield suspects.solves(
            self,
            "adds the penalty to RSS/n, not RSS",
            lambda p: p.given(penalty=p.n * p["penalty"]),
        )
