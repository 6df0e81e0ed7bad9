"""The kinds of subject that measure uncertainty. An intercept is a column of ones in X."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, DeclarationError, Fit, Rng

from .calling import Shapes
from .problem import Answer, Problem
from .regression import LeastSquares, weight_error
from .subject import Subject, ratio

_FLAVOURS = ("HC0", "HC1", "HC2", "HC3")
# A residual much smaller than the labels is known only to their rounding, so they set a floor.
_RESIDUAL_FLOOR = 1e-2


def _covariance_error(problem: Problem, got: Array, right: Array) -> Array:
    """The largest error of an entry, on the scale of correlations."""
    X, y = problem.plain
    floor = _RESIDUAL_FLOOR**2 * np.mean(y**2, axis=-1, keepdims=True)
    variance = np.diagonal(right, axis1=-2, axis2=-1) + floor * np.diag(np.linalg.inv(X.T @ X))
    size = np.sqrt(variance[..., :, None] * variance[..., None, :])
    return ratio(np.abs(got - right), size).max(axis=(-2, -1))


class _Uncertainty(Subject):
    unsupported: ClassVar[tuple[str, ...]] = ("intercept", "many_responses")


class Inference(_Uncertainty):
    """f(X, y) -> (w, cov): least squares and its classical covariance s²(XᵀX)⁻¹, for n > d.

    Weights are inverse variances, and a row of weight zero is no row.
    """

    title = "least squares with its classical covariance"
    builtin: ClassVar[Fit] = estimators.classical_covariance

    def serves(self, kind: type[Subject]) -> bool:
        # Intervals and F tests are functions of (w, cov).
        return kind in (LeastSquares, Inference, Intervals, PredictionIntervals, FTest)

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        return Problem(X, y, sample_weight=weights)

    def shapes(self, problem: Problem) -> Shapes:
        return {"w": (problem.d,), "cov": (problem.d, problem.d)}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        spread = _covariance_error(problem, got["cov"], right["cov"])
        return np.maximum(weight_error(problem, got, right), spread)


class GLS(_Uncertainty):
    """f(X, y, Ω) -> (w, cov): generalised least squares, for Cov ε proportional to Ω."""

    title = "generalised least squares"
    signature = ("X", "y", "omega")
    builtin: ClassVar[Fit] = estimators.gls
    unsupported = (*_Uncertainty.unsupported, "weights")
    shapes = Inference.shapes
    error = Inference.error

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        if problem.n > 1000:
            raise DeclarationError(f"Ω is n × n, and n is {problem.n:,}. Pass 1,000 rows or fewer.")
        lags = np.abs(np.subtract.outer(range(problem.n), range(problem.n)))
        return problem.but(extra=(rng.uniform(-0.5, 0.5) ** lags,))

    def rounding(self, problem: Problem) -> float:
        return super().rounding(problem) * float(np.linalg.cond(problem.extra[0]))


class _Ends(_Uncertainty):
    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        low, high = right["low"], right["high"]
        miss = np.maximum(np.abs(got["low"] - low), np.abs(got["high"] - high))
        return ratio(miss, high - low + _RESIDUAL_FLOOR * np.abs(high + low)).max(axis=-1)

    def rounding(self, problem: Problem) -> float:
        # Libraries compute quantiles of Student's t to about eight digits.
        return max(super().rounding(problem), 1e-7)


class Intervals(_Ends):
    """f(X, y, level) -> (low, high): Student's confidence interval for each true weight."""

    title = "Student's confidence intervals"
    signature = ("X", "y", "level")
    builtin: ClassVar[Fit] = estimators.confidence_intervals

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        return problem.but(extra=(float(rng.choice([0.5, 0.9, 0.99])),))

    def shapes(self, problem: Problem) -> Shapes:
        return {"low": (problem.d,), "high": (problem.d,)}


class PredictionIntervals(_Ends):
    """f(X, y, X_new, level) -> (low, high): an interval for a new label at each row of X_new."""

    title = "Student's prediction intervals"
    signature = ("X", "y", "X_new", "level")
    builtin: ClassVar[Fit] = estimators.prediction_intervals

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        return problem.but(extra=(2 * problem.X[:3], float(rng.choice([0.5, 0.9, 0.99]))))

    def shapes(self, problem: Problem) -> Shapes:
        return dict.fromkeys(["low", "high"], (len(problem.extra[0]),))


class FTest(_Uncertainty):
    """f(X, y, q) -> (F, p): the test that the last q weights are zero."""

    title = "the F test of nested models"
    signature = ("X", "y", "q")
    builtin: ClassVar[Fit] = estimators.f_test

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        return problem.but(extra=(int(rng.integers(1, max(problem.d, 2))),))

    def covers(self, problem: Problem) -> bool:
        return super().covers(problem) and problem.d > 1

    def shapes(self, problem: Problem) -> Shapes:
        return {"F": (), "p": ()}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        statistic = np.abs(got["F"] - right["F"]) / (1 + right["F"])
        # Near zero p goes as the square root of F, and so magnifies its rounding.
        p = np.abs(got["p"] - right["p"])
        return np.maximum(statistic, p * np.minimum(1, right["F"] ** 0.5 + p))


@dataclass(frozen=True, eq=False)
class RobustCovariance(_Uncertainty):
    """f(X, y) -> cov: the sandwich covariance of the `flavour` "HC0", "HC1", "HC2" or "HC3"."""

    flavour: str | None = field(default=None, kw_only=True)

    title = "the sandwich covariance"
    builtin: ClassVar[Fit] = estimators.robust_covariance

    def __post_init__(self) -> None:
        if self.flavour not in _FLAVOURS:
            raise DeclarationError(f"flavour is {self.flavour!r}. Choose from {_FLAVOURS}.")
        super().__post_init__()

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        return Problem(X, y, sample_weight=weights, extra=(self.flavour,))

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        return problem.but(extra=(self.flavour,))

    def arguments(self, problem: Problem) -> tuple[Any, ...]:
        return ()

    def shapes(self, problem: Problem) -> Shapes:
        return {"cov": (problem.d, problem.d)}

    def covers(self, problem: Problem) -> bool:
        # At a leverage of one the residual is zero, and HC2 and HC3 divide it by zero.
        basis = np.linalg.qr(problem.plain[0]).Q
        return super().covers(problem) and bool(np.vecdot(basis, basis).max() < 0.999)

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return _covariance_error(problem, got["cov"], right["cov"])


class LeaveOneOut(_Uncertainty):
    """f(X, y, penalty) -> residuals: each label less its ridge prediction from the other rows.

    The penalty is added to the residual sum of squares, as scikit-learn's `alpha` is.
    """

    title = "ridge's leave-one-out residuals"
    signature = ("X", "y", "penalty")
    builtin: ClassVar[Fit] = estimators.leave_one_out
    unsupported = (*_Uncertainty.unsupported, "weights")

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        return Problem(X, y, penalty=extra[0], extra=extra)

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        penalty = float(f"{rng.uniform(0.1, 1) * np.sum(problem.X**2) / problem.d:.2g}")
        return problem.but(penalty=penalty, extra=(penalty,))

    def shapes(self, problem: Problem) -> Shapes:
        return {"residuals": (problem.n,)}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        miss, size, labels = (
            np.linalg.norm(values, axis=-1)
            for values in (got["residuals"] - right["residuals"], right["residuals"], problem.y)
        )
        return ratio(miss, size + _RESIDUAL_FLOOR * labels)

    def covers(self, problem: Problem) -> bool:
        return problem.n > 1
