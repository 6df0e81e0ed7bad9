"""Ridge regression."""

from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared import certificate
from theoremcheck.regression.shared.objective import SQUARES, Objective
from theoremcheck.regression.shared.squares import (
    Squares,
    exact_least_squares,
    in_working_precision,
    minimum_norm,
    optimality,
)
from theoremcheck.regression.shared.weights import SQUARED_LOSSES, ridge_under_stress
from theoremcheck.regression.toolkit import Answer, Problem, everyday, invariants, precise, stress


@dataclass(frozen=True, eq=False)
class Ridge(Squares):
    """f(X, y, penalty) -> w: the minimiser of loss + penalty·‖w‖², at any shape and rank.

    `loss` is "sum" for RSS, "mean" for RSS/n or "half-mean" for RSS/2n. An intercept is not
    penalised. To pass, a ridge must do four things.

    1. On everyday problems, where the penalty is above 0 and κ(XᵀX + penalty·I) ≤ 10⁵, return the
       exact minimiser. Its relative error may be 2¹⁴·ε·κ (in float32, 2⁶·ε·κ), which admits the
       normal equations. If it declares an `rtol`, it may be that, and κ is at most 100.
    2. Keep the invariants, to the same accuracy.
    3. Be as accurate on the fits that the theorems about ridge ask of it.
    4. Under stress, keep 2 digits wherever the yardstick keeps 6 (in float32, 4), or else warn or
       raise. If it does neither it is fragile, which is red only in a strict run.
    """

    loss: str | None = field(default=None, kw_only=True)

    title = "ridge"
    takes = penalties = ("penalty",)
    choices, class_parameters = SQUARED_LOSSES, {"penalty": "alpha"}
    any_rank = True
    builtin = estimators.ridge
    dimensions = {**Squares.dimensions, "penalty": (2, 0)}

    everyday = (
        everyday.shapes,  # tall, square, wide, one column, large
        everyday.rank,  # repeated, zero and dummy columns
        everyday.columns,  # off centre, correlated, on unequal scales
        everyday.experiments,  # factorial, orthogonal and in small whole numbers, with ties
        everyday.labels,  # with outliers, with no noise, all equal
        everyday.types,  # integers, memory layouts and, if promised, sparse and float32
        everyday.penalties,  # over twelve decades
        everyday.weights,  # if promised; zeros too
        everyday.draws,  # thousands of random shapes, for a rare fault
        everyday.responses,  # many y at once, if promised
    )
    invariants = (
        optimality,  # the gradient is zero
        minimum_norm,  # no part of w lies in the null space of X
        invariants.scale,  # w follows the units of X and y
        invariants.shift,  # a shift moves the intercept alone, and the rows' order nothing
        invariants.repeated_rows,  # a whole weight acts as copies of its row
        invariants.repeatable,  # the same call gives the same answer
        invariants.inputs,  # X and y are left as they were
    )
    stresses = (
        stress.real_columns,  # years, Unix times, prices and a rare 0/1 column
        stress.column_scales,  # to 10¹² : 1
        stress.collinearity,  # to 10¹²
        stress.offset,  # a column's mean over its spread, to 10¹²
        stress.units,  # of X and y, from 10⁻²⁰ to 10²⁰
        stress.label_units,  # of y alone
        stress.penalty,  # down to 10⁻²⁰ of the weakest σ²
        stress.weights,  # from 10⁻²⁰ to 10²⁰, if promised
        stress.float32_rows,  # to 10⁵ rows, if promised
        stress.integers,  # of each type, to the largest that it holds
    )

    def exact(self, problem: Problem) -> Answer:
        return exact_least_squares(problem, problem["penalty"])

    def objective(self, problem: Problem, answer: Answer) -> Decimal:
        value = certificate.value_at(Objective(SQUARES, l2=problem["penalty"]), problem, answer)
        with precise.digits():
            return value / Decimal(self.fits.divisor(problem))

    def yardstick(self, problem: Problem) -> Answer:
        X, y = in_working_precision(problem)
        U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
        return {"w": (y @ U * sigma / (sigma**2 + problem["penalty"])) @ Vt}

    def covers(self, problem: Problem) -> bool:
        return problem["penalty"] > 0

    def condition(self, problem: Problem) -> float:
        return problem.condition(problem["penalty"])

    def amplification(self, problem: Problem) -> float:
        return problem.amplification(problem["penalty"])

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is the penalty over the mean squared norm of a column."""
        if problem.stressed:
            return {"penalty": ridge_under_stress(problem, strength)}
        strength = strength or 10 ** rng.uniform(-1.5, 0.5)
        return {"penalty": float(f"{strength * np.sum(problem.plain[0] ** 2) / problem.d:.2g}")}
