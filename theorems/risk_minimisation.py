"""Empirical risk minimisation.

The risk R(w) is the mean squared error on a new point, and R̂(w) is that on the training sample.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from theoremcheck import Caveat, Claims, Exact, LeastSquares, Mean, MinNorm, Proportion, theorem
from theoremcheck.estimators import min_norm
from theoremcheck.models import (
    Assumption,
    LinearModel,
    NoiseLaw,
    design,
    gaussian,
    laplace,
    linear_mean,
    skewed,
    uniform,
)
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_SHAPE, smallest


@dataclass(frozen=True)
class Population:
    """Independent points (x, xᵀw* + ε), with E xxᵀ = I."""

    d: int
    inputs: NoiseLaw = gaussian
    noise: NoiseLaw = gaussian
    tau: float = 0.5

    @property
    def weights(self) -> Array:
        return np.linspace(1.5, -1.0, self.d)

    def samples(self, rng: Rng, size: int, n: int) -> tuple[Array, Array]:
        X = self.inputs.draw(rng, (size, n, self.d))
        return X, X @ self.weights + self.tau * self.noise.draw(rng, (size, n))

    def risk(self, w: Array) -> Array:
        return self.tau**2 + np.sum((w - self.weights) ** 2, axis=-1)


independent_points = Assumption(
    "the points are drawn independently from one law",
    lambda population: isinstance(population, Population),
)
unused_test_set = Assumption(
    "the test set plays no part in choosing the fit", lambda candidates: candidates == 1
)
exact_minimiser = Assumption("ŵ minimises the training error", lambda shrink: shrink == 1)
linear_rival = Assumption("the rival is in the class: it predicts Xw", lambda memory: memory == 0)
fixed_class = Assumption("d stays fixed as n grows", lambda growing: not growing)


def empirical_risk(X: Array, y: Array, w: Array) -> Array:
    return np.mean((y - np.einsum("...ij,...j->...i", X, w)) ** 2, axis=-1)


def excess_risk(population: Population, n: Array) -> Array:
    """E R(ŵ) − R(w*), for Gaussian inputs."""
    return population.tau**2 * population.d / (n - population.d - 1)


@theorem(
    "erm.holdout",
    r"\mathbb{E}\,[\hat R_{\text{test}}(\hat w) \mid \hat w] = R(\hat w)",
    about=min_norm,
    assuming=[independent_points, unused_test_set],
    scenarios={
        "Gaussian": Population(2),
        "uniform inputs, skewed noise": Population(3, uniform, skewed),
    },
    fails_when={"the test set picks among four": {"population": Population(1), "candidates": 4}},
)
def holdout_error_eq_risk(fit: Fit, population: Population, candidates: int = 1) -> Claims:
    """The error on held-out data is an unbiased estimate of the risk, however the fit was made.

    Once the test set has chosen among several fits it is training data, and flatters the winner.
    """
    d = population.d
    training = LinearModel(design(5, d, np.linspace(1.3, 2.1, d)), population.weights)

    def error_over_risk(rng: Rng, size: int) -> Array:
        w = fit(training.X, training.labels(rng, candidates * size)).reshape(candidates, size, d)
        errors = empirical_risk(*population.samples(rng, size, 8), w)
        return np.choose(errors.argmin(axis=0), errors / population.risk(w))

    return Mean(error_over_risk, equals=1)


@theorem(
    "erm.order",
    r"\mathbb{E}\,\hat R(\hat w) \le R(w^\star) \le \mathbb{E}\,R(\hat w)",
    about=LeastSquares,
    assuming=[independent_points, exact_minimiser],
    scenarios={
        "Gaussian": Population(2),
        "uniform inputs, Laplace noise": Population(3, uniform, laplace),
    },
    fails_when={"a fit shrunk by half": {"population": Population(1, uniform), "shrink": 0.5}},
    caveats=[
        Caveat(
            "Training error is below the best possible risk, which is below test error.",
            "That is the order of their means. Any one sample may break it: with 10 points, 2 "
            "weights and Gaussian noise, training error exceeds the best risk 27% of the time.",
            shown_by="Gaussian",
        )
    ],
)
def train_error_le_best_risk_le_risk(
    fit: Fit, population: Population, shrink: float = 1.0
) -> Claims:
    """On average, training error is too hopeful, and the fit does worse than the best weights.

    ŵ beats w* on the sample, where the error of w* is right on average. Nothing beats w* on new
    points. The best risk is R(w*) = τ².
    """
    n, d, best = 10, population.d, population.tau**2

    def train_error(rng: Rng, size: int) -> Array:
        X, y = population.samples(rng, size, n)
        return empirical_risk(X, y, shrink * fit(X, y))

    def new_error(rng: Rng, size: int) -> Array:
        w = shrink * fit(*population.samples(rng, size, n))
        return empirical_risk(*population.samples(rng, size, n), w)

    claims: dict[str, Claims] = {
        "training error": Mean(train_error, below=best, scale=best * d / n),
        "test error": Mean(new_error, above=best, scale=best * d / n),
    }
    if population.noise is gaussian:
        claims["samples out of order"] = Proportion(
            lambda rng, size: train_error(rng, size) > best,
            equals=scipy.stats.chi2.sf(n, n - d),
            within=0.03,
        )
    return claims


@theorem(
    "erm.order_path",
    [r"\hat R(\hat w) \le \hat R(w) \quad \text{for every } w", r"R(w^\star) \le R(\hat w)"],
    about=MinNorm,
    assuming=[linear_mean, linear_rival],
    scenarios=EVERY_SHAPE,
    fails_when={"a rival that memorises labels": {"model": smallest, "memory": 0.9}},
)
def train_error_le_of_minimiser(
    fit: Fit, model: LinearModel, rng: Rng, memory: float = 0.0
) -> Claims:
    """On every sample, the fit wins on the training data and the true weights win on new data.

    Each minimises its own criterion, and wins by the same amount, ‖X(ŵ − w*)‖²/n. Here new data are
    new labels at the same inputs.
    """
    X, n, y = model.X, model.n, model.labels(rng, 16)
    w = fit(X, y)
    rivals = np.stack([np.broadcast_to(model.weights, w.shape), 0.99 * w, 1.01 * w, w[::-1]])
    fitted, predicted = w @ X.T, (1 - memory) * rivals @ X.T + memory * y
    lead = np.mean((y - predicted) ** 2 - (y - fitted) ** 2, axis=-1)

    def risk(values: Array) -> Array:
        return model.moments(lambda new: new[:, None] - values).mean_square / n

    scale, distance = np.mean(y**2), np.mean((fitted - model.mean) ** 2, axis=-1)
    return {
        "no rival trains better": Exact(lead, at_least=0, scale=scale),
        "the lead of ŵ on the sample": Exact(lead[0], equals=distance),
        "the lead of w* on new data": Exact(risk(fitted) - risk(model.mean), equals=distance),
    }


@theorem(
    "erm.consistent",
    [
        r"R(\hat w) \to R(w^\star) \quad \text{as } n \to \infty",
        r"\mathbb{E}\,R(\hat w) - R(w^\star) = \frac{\tau^2 d}{n - d - 1}"
        r" \quad \text{for Gaussian } x",
    ],
    about=LeastSquares,
    assuming=[independent_points, fixed_class],
    scenarios={
        "Gaussian": Population(3),
        "uniform inputs, skewed noise": Population(3, uniform, skewed),
    },
    fails_when={"d = n/2": {"population": Population(3), "growing": True}},
)
def risk_tendsto_best_risk(fit: Fit, population: Population, growing: bool = False) -> Claims:
    """With enough data, minimising the training error minimises the risk.

    The excess risk falls as 1/n. If the model grows with the data, as d = n/2, it stays near τ².
    """
    sizes = np.array([16, 64])

    def excess(rng: Rng, size: int, n: int) -> Array:
        source = replace(population, d=n // 2) if growing else population
        return source.risk(fit(*source.samples(rng, size, n))) - source.tau**2

    def halved(rng: Rng, size: int) -> Array:
        small, middle, large = (excess(rng, size, n) for n in (8, 32, 128))
        return np.c_[middle < small / 2, large < middle / 2]

    claims: dict[str, Claims] = {
        "four times the data usually halves the excess": Proportion(halved, above=0.5)
    }
    if population.inputs is gaussian:
        claims["its mean"] = Mean(
            lambda rng, size: np.stack([excess(rng, size, n) for n in sizes], axis=1),
            equals=excess_risk(population, sizes),
            within=0.1,
            along=("n", sizes),
        )
    return claims
