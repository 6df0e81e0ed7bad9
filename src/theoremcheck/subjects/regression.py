"""The kinds of subject that return fitted weights."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, DeclarationError, Fit

from .calling import Shapes
from .problem import Answer, Problem
from .subject import Subject, ratio

Loss = Literal["sum", "mean", "half-mean"]

# Linear programming solvers stop once they are this close to optimal.
_SIMPLEX_TOLERANCE = 1e-7


def loss_divisors(n: float) -> dict[str, float]:
    """What each convention divides the residual sum of squares by."""
    return {"sum": 1.0, "mean": n, "half-mean": 2 * n}


def weight_error(problem: Problem, got: Answer, right: Answer) -> Array:
    """The error of w and of b, each against a size that cancellation cannot make small."""
    top, labels = problem.sigma[0], np.linalg.norm(problem.y * problem.row_weights**0.5, axis=-1)
    spread = np.linalg.norm(problem.plain[1], axis=-1) + 1e-3 * labels
    size = np.maximum(
        np.linalg.norm(right["w"], axis=-1), spread * top / (top**2 + problem.penalty)
    )
    error = ratio(np.linalg.norm(got["w"] - right["w"], axis=-1), size)
    if not problem.intercept:
        return error
    level = labels / problem.total_weight**0.5 + np.linalg.norm(problem.centre[0]) * size
    return np.maximum(error, ratio(np.abs(got["b"] - right["b"]), level))


class Regression(Subject):
    """A subject that returns w, or (w, b)."""

    @property
    def takes_estimators(self) -> bool:
        return True

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        if not self.intercept:
            return Problem(X, y, sample_weight=weights)
        # With each point's mirror image added, the best intercept is zero and w is as without one.
        return Problem(
            np.concatenate([X, -X]),
            np.concatenate([y, -y], axis=-1),
            sample_weight=None if weights is None else np.tile(weights, 2),
            intercept=True,
        )

    def shapes(self, problem: Problem) -> Shapes:
        return {"w": (problem.d,), "b": ()} if self.intercept else {"w": (problem.d,)}

    def reference(self, problem: Problem) -> Answer:
        return self._solve(problem, estimators.centred)

    def _solve(self, problem: Problem, with_intercept: Fit, *lam: float) -> Answer:
        fit, X, y, weights = type(self).builtin, problem.X, problem.y, problem.sample_weight
        if not problem.intercept:
            return {"w": fit(X, y, *lam, sample_weight=weights)}
        return dict(zip("wb", with_intercept(fit, X, y, *lam, sample_weight=weights), strict=True))

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return weight_error(problem, got, right)

    def covers(self, problem: Problem) -> bool:
        return problem.rank == problem.d


class LeastSquares(Regression):
    """f(X, y) -> w: the minimiser of ‖Xw − y‖, for X of full column rank."""

    title = "least squares"
    builtin: ClassVar[Fit] = estimators.solve_qr


class MinNorm(LeastSquares):
    """f(X, y) -> w: the shortest minimiser of ‖Xw − y‖, at any shape and rank."""

    title = "minimum-norm least squares"
    builtin: ClassVar[Fit] = estimators.min_norm

    def covers(self, problem: Problem) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Ridge(Regression):
    """f(X, y, penalty) -> w: the minimiser of loss + penalty·‖w‖², at any shape and rank.

    `loss` is "sum" for RSS, "mean" for RSS/n or "half-mean" for RSS/2n. With weights, n is their
    sum. Libraries differ, so there is no default.
    """

    loss: Loss | None = field(default=None, kw_only=True)

    title = "ridge"
    signature = ("X", "y", "penalty")
    builtin: ClassVar[Fit] = estimators.ridge

    def __post_init__(self) -> None:
        if self.loss not in loss_divisors(1):
            raise DeclarationError(
                f'loss is {self.loss!r}. Say what the penalty is added to: loss="sum" for RSS, '
                '"mean" for RSS/n or "half-mean" for RSS/2n.'
            )
        super().__post_init__()

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        problem = super().pose(X, y, extra, weights)
        return problem.but(penalty=float(extra[0]) * problem.total_weight)

    def arguments(self, problem: Problem) -> tuple[Any, ...]:
        return (float(problem.penalty / loss_divisors(problem.total_weight)[str(self.loss)]),)

    def reference(self, problem: Problem) -> Answer:
        return self._solve(problem, estimators.centred, problem.penalty / problem.total_weight)

    def covers(self, problem: Problem) -> bool:
        return problem.penalty > 0


class LAD(Regression):
    """f(X, y) -> w: a minimiser of Σ|yᵢ − xᵢᵀw|, for X of full column rank.

    Minimisers can tie, so it is judged by its objective.
    """

    title = "least absolute deviations"
    builtin: ClassVar[Fit] = estimators.lad

    def reference(self, problem: Problem) -> Answer:
        return self._solve(problem, estimators.augmented)

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        def objective(answer: Answer) -> Array:
            fitted = answer["w"] @ problem.X.T + np.expand_dims(answer.get("b", 0.0), -1)
            return np.abs(problem.y - fitted) @ problem.row_weights

        # An exact fit has an objective of zero, so the labels set a floor.
        size = np.maximum(objective(right), 0.1 * np.abs(problem.y) @ problem.row_weights)
        return ratio(np.maximum(objective(got) - objective(right), 0.0), size)

    def rounding(self, problem: Problem) -> float:
        return max(super().rounding(problem), _SIMPLEX_TOLERANCE)
