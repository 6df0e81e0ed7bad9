"""Intervals for new labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared.uncertainty import Interval, PreciseFit, ends
from theoremcheck.regression.toolkit import Answer, Problem, Sample, Shapes, Suspect, precise


class PredictionIntervals(Interval):
    """f(X, y, X_new, level) -> (low, high): an interval for a new label at each row of X_new."""

    title = "Student's prediction intervals"
    takes = ("X_new", "level")
    builtin = estimators.prediction_intervals
    dimensions = {"X_new": (1, 0), "low": (0, 1), "high": (0, 1)}
    axes = {"X_new": ("new rows", "columns")}

    def shapes(self, problem: Problem) -> Shapes:
        return dict.fromkeys(["low", "high"], (len(problem["X_new"]),))

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        fit, X_new = PreciseFit(problem), precise.precise(problem["X_new"])
        return ends(fit, X_new @ fit.w, 1 + (X_new @ fit.bread * X_new).sum(axis=1))

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """New rows like the old, some of them beyond their range."""
        one, other = problem.X[rng.integers(problem.n, size=(2, rng.integers(2, 6)))]
        return {"X_new": 2 * one - other, **super().choose(problem, rng, strength)}

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def keeping(text: str, noise: int, estimation: int) -> Suspect:
            def predict(sample: Sample) -> Answer:
                (_, sigma, Vt), (low, high) = sample.problem.svd, sample.right.values()
                leverage = np.sum((sample.problem["X_new"] @ Vt.T / sigma) ** 2, axis=1)
                half = (high - low) / 2 * np.sqrt((noise + estimation * leverage) / (1 + leverage))
                return {"low": (low + high) / 2 - half, "high": (low + high) / 2 + half}

            return Suspect(text, predict)

        yield keeping("covers the mean of a new label, and leaves out its noise", 0, 1)
        yield keeping("covers the noise of a new label, and leaves out the error of w", 1, 0)
        yield from super().suspects(wrong)
