"""The kinds that measure the uncertainty of least squares. An intercept is a column of ones in X.

A row's weight is its inverse variance, and a row of weight zero is no row.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression import everyday, hooks, invariants, precise, stress
from theoremcheck.regression.kind import Kind, Sample, Suspect, ratio
from theoremcheck.regression.problem import Answer, Problem

from . import suspects
from .squares import in_working_precision
from .weights import column_error

# A residual much smaller than the labels is known only to their rounding, so they set a floor.
RESIDUAL_FLOOR = 1e-2
FLAVOURS = ("HC0", "HC1", "HC2", "HC3")


class Uncertainty(Kind):
    understands: ClassVar[tuple[str, ...]] = ("weights", "sparse", "float32")
    weights_count_rows = False
    yardstick_name = "LAPACK"
    dimensions = {"w": (-1, 1), "cov": (-2, 2)}

    everyday = everyday.USUAL
    invariants = invariants.USUAL
    stresses = stress.USUAL

    def yardstick(self, problem: Problem) -> Answer:
        """The built-in estimator, which works by QR, rounded to the type of the input."""
        answer = self.judging.reference(problem)
        return {
            name: np.asarray(value, in_working_precision(problem)[0].dtype)
            for name, value in answer.items()
        }

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from suspects.of_weights(self, wrong)


@dataclass(frozen=True, eq=False)
class PreciseFit:
    """Least squares on precise numbers, for X of full column rank."""

    problem: Problem

    @cached_property
    def moments(self) -> Array:
        """Of [X y], weighted."""
        return precise.cross_products(self.problem)[1:, 1:]

    @cached_property
    def bread(self) -> Array:
        """(XᵀWX)⁻¹."""
        return precise.solve(self.moments[:-1, :-1], precise.identity(self.problem.d))

    @cached_property
    def w(self) -> Array:
        return self.bread @ self.moments[:-1, -1]

    @property
    def rss(self) -> Decimal:
        return max(self.moments[-1, -1] - self.moments[-1, :-1] @ self.w, Decimal(0))

    @property
    def freedom(self) -> int:
        return self.problem.rows - self.problem.d

    @property
    def s2(self) -> Decimal:
        return self.rss / self.freedom

    @cached_property
    def X(self) -> Array:
        return precise.precise(self.problem.X)

    @property
    def influence(self) -> Array:
        """Row i is (XᵀWX)⁻¹xᵢ·wᵢrᵢ. A sandwich covariance sums products of these."""
        weights, y = map(precise.precise, (self.problem.row_weights, self.problem.y))
        return self.X @ self.bread * (weights * (y - self.X @ self.w))[:, None]

    @property
    def leverage(self) -> Array:
        return (self.X @ self.bread * self.X).sum(axis=1) * precise.precise(
            self.problem.row_weights
        )


def beta_tail(a: float, b: float, x: Any) -> Any:
    """The regularised incomplete beta function, to 30 digits."""
    import mpmath

    with mpmath.workdps(30):
        return mpmath.betainc(a, b, 0, mpmath.mpf(str(x)), regularized=True)


@functools.cache
def student_quantile(freedom: int, level: float) -> Decimal:
    """The t for which |T| ≤ t with probability `level`."""
    from scipy.optimize import brentq

    def excess(t: float) -> float:
        return float(beta_tail(freedom / 2, 0.5, freedom / (freedom + Decimal(t) ** 2)) - 1 + level)

    # No quantile is above Cauchy's, and past 8 degrees of freedom none in use is above 20.
    most = min(1 + np.tan(np.pi * level / 2), 20 if freedom > 8 and level < 0.9999 else np.inf)
    return Decimal(brentq(excess, 0, most, xtol=1e-300, rtol=1e-15))


def covariance_error(problem: Problem, got: Array, right: Array) -> Array:
    """The largest error of an entry, on the scale of correlations."""
    _, sigma, Vt = problem.svd
    floor = RESIDUAL_FLOOR**2 * np.mean(problem.plain[1] ** 2) * (sigma**-2.0 @ Vt**2)
    variance = np.diag(right) + floor
    return ratio(np.abs(got - right), np.sqrt(np.outer(variance, variance))).max()


def standard_error_error(problem: Problem, got: Array, right: Array) -> float:
    return column_error(problem, *(np.abs(np.diag(cov)) ** 0.5 for cov in (got, right)))


def ends(fit: PreciseFit, centre: Array, spread: Array) -> Answer:
    """centre ± t·s·√spread."""
    t = student_quantile(fit.freedom, fit.problem["level"])
    return {
        "low": centre - t * np.sqrt(fit.s2 * spread),
        "high": centre + t * np.sqrt(fit.s2 * spread),
    }


class Interval(Uncertainty):
    """f(..., level) -> (low, high), about a centre, by Student's t."""

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        return {"level": float(rng.choice([0.5, 0.8, 0.9, 0.95, 0.99]))}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        low, high = right["low"], right["high"]
        miss = np.maximum(np.abs(got["low"] - low), np.abs(got["high"] - high))
        # Labels without noise give intervals of no width, some of them about zero.
        return ratio(miss, high - low + RESIDUAL_FLOOR * np.abs(high + low).max()).max()

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        from scipy.special import ndtri, stdtrit

        def quantile(problem: Problem, freedom: float, tail: float = 0.5) -> float:
            return stdtrit(freedom, 1 - (1 - problem["level"]) * tail)

        def widened(text: str, factor: Callable[[Problem, float], float]) -> Suspect:
            def predict(sample: Sample) -> Answer:
                p, low, high = sample.problem, sample.right["low"], sample.right["high"]
                half = (high - low) / 2 * factor(p, quantile(p, p.rows - p.d))
                return {"low": (low + high) / 2 - half, "high": (low + high) / 2 + half}

            return Suspect(text, predict)

        yield from super().suspects(wrong)
        yield widened(
            "uses the normal quantile, not Student's", lambda p, t: ndtri((1 + p["level"]) / 2) / t
        )
        yield widened("uses the one-sided quantile", lambda p, t: quantile(p, p.rows - p.d, 1) / t)
        yield widened(
            "takes n − 1 degrees of freedom for t", lambda p, t: quantile(p, p.rows - 1) / t
        )
        yield widened(
            "divides the residual sum of squares by n", lambda p, t: (1 - p.d / p.rows) ** 0.5
        )
        got, right = (np.sum(each["high"] - each["low"]) for each in (wrong[0].got, wrong[0].right))
        yield widened(f"multiplies the widths by {got / right:.6g}", lambda p, t: got / right)

    class Judging(hooks.Judging):
        def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
            miss = np.maximum(
                np.abs(got["low"] - right["low"]), np.abs(got["high"] - right["high"])
            )
            return float(np.max(miss / (right["high"] - right["low"])))

        def rounding(self, problem: Problem) -> float:
            # Libraries compute quantiles of Student's t to about eight digits.
            return max(super().rounding(problem) / RESIDUAL_FLOOR, 1e-7)


def covariance_suspects(probe: Sample) -> Iterator[Suspect]:
    factor = np.trace(probe.got["cov"]) / np.trace(probe.right["cov"])
    text = f"multiplies the covariance by {factor:.6g}"
    if factor > 0:
        text += f", so the standard errors by {factor**0.5:.6g}"
    # Standard errors that cancel down to rounding have not been multiplied by anything.
    if not 0 < abs(factor) < 1e-24:
        yield Suspect(text, lambda s: {"cov": factor * s.right["cov"]})
    yield Suspect(
        "leaves out the covariances between weights",
        lambda s: {"cov": np.diag(np.diag(s.right["cov"]))},
    )


def freedom_suspects() -> Iterator[Suspect]:
    def dividing_by(text: str, divisor: Callable[[Problem], float]) -> Suspect:
        def predict(sample: Sample) -> Answer:
            p = sample.problem
            return {"cov": sample.right["cov"] * (p.rows - p.d) / divisor(p)}

        return Suspect(text, predict)

    yield dividing_by("counts rows of weight zero as observations", lambda p: p.n - p.d)
    yield dividing_by("takes the weights as counts of rows", lambda p: p.total_weight - p.d)
    divisors: dict[str, Callable[[Problem], float]] = {
        "n": lambda p: p.rows,
        "n − 1": lambda p: p.rows - 1,
        "n − d − 2": lambda p: p.rows - p.d - 2,
        "n − d − 1": lambda p: p.rows - p.d - 1,
        "n − d + 1": lambda p: p.rows - p.d + 1,
    }
    for name, divisor in divisors.items():
        yield dividing_by(f"divides the residual sum of squares by {name}, not n − d", divisor)


def other_covariances() -> Iterator[Suspect]:
    def robust(flavour: str) -> Suspect:
        def predict(sample: Sample) -> Answer:
            X, y, weights = sample.problem.X, sample.problem.y, sample.problem.sample_weight
            return {"cov": estimators.robust_covariance(X, y, flavour, sample_weight=weights)}

        return Suspect(f"returns the robust covariance {flavour}", predict)

    def classical(sample: Sample) -> Answer:
        p = sample.problem
        return {"cov": estimators.classical_covariance(p.X, p.y, sample_weight=p.sample_weight)[1]}

    yield from map(robust, FLAVOURS)
    yield Suspect("returns the classical covariance", classical)
