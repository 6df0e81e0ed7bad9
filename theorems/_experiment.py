"""The double-descent experiment: a fixed smooth function, fitted with random cosine features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theoremcheck.estimators import cosine_features, ridge
from theoremcheck.typing import Array, Fit, Rng


def truth(x: Array) -> Array:
    return np.sin(3 * x[:, 0]) + np.sin(3 * x[:, 1]) + x[:, 2] ** 2


@dataclass(frozen=True)
class Sample:
    """Features and labels. The model of width d uses the first d columns."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array


@dataclass(frozen=True)
class Experiment:
    n: int = 100
    tau: float = 0.05
    bandwidth: float = 1.0
    test_points: int = 1000
    lam: float = 0.0
    repeats_an_input: bool = False

    def sample(self, rng: Rng, d: int) -> Sample:
        """One repetition, with its own inputs, noise and d features."""
        x = rng.uniform(-1, 1, (self.n + self.test_points, 5))
        if self.repeats_an_input:
            x[1] = x[0]
        y = truth(x) + self.tau * rng.standard_normal(len(x))
        X = cosine_features(x, d, bandwidth=self.bandwidth, seed=int(rng.integers(2**63)))
        return Sample(X[: self.n], y[: self.n], X[self.n :], y[self.n :])

    def errors(self, fit: Fit, sample: Sample, widths: Sequence[int]) -> tuple[Array, Array]:
        """The training and the test mean squared error, at each width."""
        w = np.zeros((len(widths), sample.X.shape[1]))
        for row, d in zip(w, widths, strict=True):
            X = sample.X[:, :d]
            row[:d] = ridge(X, sample.y, self.lam) if self.lam else fit(X, sample.y)
        return (
            np.mean((w @ sample.X.T - sample.y) ** 2, axis=1),
            np.mean((w @ sample.X_test.T - sample.y_test) ** 2, axis=1),
        )

    def test_errors(self, fit: Fit, rng: Rng, widths: Sequence[int]) -> Array:
        """The test error at each width, in one new repetition."""
        return self.errors(fit, self.sample(rng, max(widths)), widths)[1]
