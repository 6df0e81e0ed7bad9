"""Least squares with its classical covariance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array
from theoremcheck.regression import hooks
from theoremcheck.regression.shared import spectral, suspects, uncertainty
from theoremcheck.regression.shared.squares import in_working_precision, optimality
from theoremcheck.regression.shared.weights import column_error, weight_error
from theoremcheck.regression.toolkit import (
    Answer,
    Problem,
    Sample,
    Shapes,
    Suspect,
    invariants,
    precise,
)

from .f_test import FTest
from .intervals import Intervals
from .least_squares import LeastSquares
from .prediction_intervals import PredictionIntervals


class Inference(uncertainty.Uncertainty):
    """f(X, y) -> (w, cov): least squares and its classical covariance s²(XᵀX)⁻¹, for n > d.

    Weights are inverse variances, and a row of weight zero is no row.
    """

    title = "least squares with its classical covariance"
    builtin = estimators.classical_covariance
    symmetric = True
    most_exact_rows = 10**5
    invariants = (optimality, *invariants.USUAL)

    def shapes(self, problem: Problem) -> Shapes:
        return {"w": (problem.d,), "cov": (problem.d, problem.d)}

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        fit = uncertainty.PreciseFit(problem)
        return {"w": fit.w, "cov": fit.s2 * fit.bread}

    def yardstick(self, problem: Problem) -> Answer:
        X, y = in_working_precision(problem)
        w, inverse = (
            np.linalg.lstsq(X, y)[0],
            np.linalg.pinv(X, max(X.shape) * np.finfo(X.dtype).eps),
        )
        return {
            "w": w,
            "cov": inverse @ inverse.T * np.sum((y - X @ w) ** 2) / (problem.n - problem.d),
        }

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        spread = uncertainty.covariance_error(problem, got["cov"], right["cov"])
        return np.maximum(weight_error(problem, got, right), spread)

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        probe = wrong[0]
        yield from super().suspects(wrong)
        if weight_error(probe.problem, probe.got, probe.right) <= self.judging.tolerance(
            probe.problem
        ):
            yield from uncertainty.freedom_suspects()
            yield from uncertainty.covariance_suspects(probe)
            yield from uncertainty.other_covariances()
        else:
            yield from suspects.of_data(self)
            yield from spectral.hidden_ridges(wrong)
            yield from suspects.of_output(self, probe)
            yield from spectral.of_filter_factors(wrong)

    class Judging(hooks.Judging):
        def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
            spread = uncertainty.standard_error_error(problem, got["cov"], right["cov"])
            return float(np.maximum(column_error(problem, got["w"], right["w"]), spread))

    class Serving(hooks.Serving):
        def serves(self, kind: type) -> bool:
            # Intervals and F tests are functions of (w, cov).
            return super().serves(kind) or kind in (
                LeastSquares,
                Intervals,
                PredictionIntervals,
                FTest,
            )

        def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem:
            return call

        def returned(self, kind: type, answer: Answer) -> Any:
            if super().serves(kind):
                return answer["w"], answer["cov"]
            return answer["w"] if kind is LeastSquares else None
