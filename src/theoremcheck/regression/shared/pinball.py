"""The loss r·(q − [r < 0]) of a residual r. At q = ½ it is half the absolute deviation."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import ClassVar

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array
from theoremcheck.regression import everyday, invariants, precise, stress
from theoremcheck.regression.kind import Kind, Sample, Suspect, ratio
from theoremcheck.regression.problem import Answer, NoAnswer, Problem

from . import spectral, suspects
from .weights import MOST_EXTRAS, JudgingWeights, ServingWeights, weight_error

# Linear programming solvers stop once they are this close to optimal.
_SIMPLEX_TOLERANCE = 1e-7


class Pinball(Kind):
    """Minimisers can tie, so an answer is judged by its objective."""

    ties, most_rows = True, 20_000
    yardstick_name = "a linear programme"
    understands: ClassVar[tuple[str, ...]] = MOST_EXTRAS
    symmetric = True
    class_parameters: ClassVar[Mapping[str, str]] = {}
    everyday = everyday.USUAL
    stresses = stress.USUAL
    invariants = invariants.USUAL
    Serving = ServingWeights

    def covers(self, problem: Problem) -> bool:
        return self.any_rank or problem.rank == problem.d

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        def loss(answer: Answer) -> Array:
            fitted = answer["w"] @ problem.X.T + np.expand_dims(answer.get("b", 0.0), -1)
            return _pinball(problem.net_y - fitted, _level(problem)) @ problem.row_weights

        # An exact fit has an objective of zero, so the labels set a floor.
        tail = min(_level(problem), 1 - _level(problem))
        size = np.maximum(loss(right), 0.1 * tail * np.abs(problem.net_y) @ problem.row_weights)
        return ratio(np.maximum(loss(got) - loss(right), 0.0), size)

    def objective(self, problem: Problem, answer: Answer) -> Decimal:
        with precise.digits():
            X, w, b = map(precise.precise, (problem.X, answer["w"], answer.get("b", 0)))
            residuals, q = _precise_labels(problem) - X @ w - b, Decimal(_level(problem))
            return _pinball(residuals, q) @ precise.precise(problem.row_weights)

    def exact(self, problem: Problem) -> Answer:
        return exact_quantile(problem, _level(problem))

    def yardstick(self, problem: Problem) -> Answer:
        """A linear programme on standardised data."""
        X = np.insert(problem.X, 0, 1.0, axis=1) if problem.intercept else problem.X
        # Columns can be centred only if a column of ones is there to take up their means.
        means = X.mean(axis=0) * np.all(X[:, 0] == 1)
        means[0] = 0.0
        scales, unit = np.abs(X - means).max(axis=0), np.abs(problem.y).max() or 1.0
        Z, y = (X - means) / scales, problem.net_y / unit
        w = _linear_programme(Z, y, problem.row_weights, _level(problem)) * unit / scales
        w[0] -= means @ w
        return {"w": w[1:] if problem.intercept else w}

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from suspects.of_weights(self, wrong)
        yield from suspects.of_offset(self, wrong)
        yield from suspects.of_intercept(self)
        yield from suspects.of_data(self)
        text = "minimises squared residuals, not absolute ones"
        yield Suspect(text, lambda sample: spectral.solve(sample.problem))
        yield from suspects.of_output(self, wrong[0])

    class Judging(JudgingWeights):
        def reference(self, problem: Problem) -> Answer:
            y, q, weights = problem.net_y, _level(problem), problem.sample_weight
            if not problem.intercept:
                return {"w": estimators.quantile(problem.X, y, q, sample_weight=weights)}
            w, b = estimators.augmented(estimators.quantile, problem.X, y, q, sample_weight=weights)
            return {"w": w, "b": b}

        def distance(self, problem: Problem, got: Answer, other: Answer) -> float:
            return float(weight_error(problem, got, other))

        def could_be_iterate(self, problem: Problem, answer: Answer) -> bool:
            """A linear programme ends at a fit through d of the points, and reweighting never."""
            residuals = problem.net_y - problem.X @ answer["w"] - answer.get("b", 0.0)
            met = np.abs(residuals) <= 1e-13 * np.abs(problem.net_y).max()
            return bool(
                np.count_nonzero(met & problem.X.any(axis=1)) < problem.d + problem.intercept
            )

        def rounding(self, problem: Problem) -> float:
            return max(super().rounding(problem), _SIMPLEX_TOLERANCE)


def _level(problem: Problem) -> float:
    return problem.arguments.get("q", 0.5)


def _precise_labels(problem: Problem) -> Array:
    return precise.precise(problem.y) - precise.precise(problem.extras.get("offset", 0))


def _pinball(residuals: Array, q: float | Decimal) -> Array:
    return np.maximum(q * residuals, (q - 1) * residuals)


@precise.exactly
def exact_quantile(problem: Problem, q: float) -> Answer:
    """A minimiser, to about 13 digits however badly X is conditioned.

    The loss is equivariant. So the columns are made orthonormal and the labels made residuals, both
    in high precision, and the linear programme sees only a perfectly scaled problem.
    """
    first = 0 if problem.intercept else 1
    moments = precise.cross_products(problem)[first:, first:] / Decimal(problem.total_weight)
    X = precise.precise(np.insert(problem.X, 0, 1.0, axis=1)[:, first:])
    gram = moments[:-1, :-1]
    w = precise.solve(gram, moments[:-1, -1])
    residual = _precise_labels(problem) - X @ w
    if size := np.abs(residual).max():
        basis = precise.solve(gram, precise.cholesky(gram))
        Z, r = (X @ basis).astype(float), (residual / size).astype(float)
        w = w + basis @ precise.precise(_linear_programme(Z, r, problem.row_weights, q)) * size
    return {"w": w[1:], "b": w[0]} if problem.intercept else {"w": w}


def _linear_programme(X: Array, y: Array, weights: Array, q: float) -> Array:
    """The multipliers of: maximise yᵀa, where Xᵀa = 0 and a/weights lies in [q − 1, q]."""
    from scipy.optimize import linprog

    bounds = np.outer(2 * weights / weights.max(), [q - 1, q])
    tight = {"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10}
    solution = linprog(-y, A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=bounds, options=tight)
    if not solution.success:
        raise NoAnswer(solution.message)
    return -solution.eqlin.marginals
