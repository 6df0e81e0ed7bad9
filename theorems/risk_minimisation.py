"""Empirical risk minimisation.

The risk R(w) is the mean squared error on a new point, and R̂(w) is that on the training sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from theoremcheck import (
    Caveat,
    Claims,
    Exact,
    LeastSquares,
    Mean,
    MinNorm,
    Proportion,
    kinds,
    theorem,
)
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

from ._scenarios import EVERY_SHAPE


@dataclass(frozen=True)
class Population:
    """Independent points (x, xᵀw* + ε), with E[ε | x] = 0 and E ε² = τ².

    E xxᵀ = I, unless every input is moved by `shift`. With `intercept` the first input is 1, and
    with `uneven` the noise is proportional to it.
    """

    d: int
    inputs: NoiseLaw = gaussian
    noise: NoiseLaw = gaussian
    tau: float = 0.5
    shift: float = 0.0
    intercept: bool = False
    uneven: bool = False

    @property
    def weights(self) -> Array:
        return np.linspace(1.5, -1.0, self.d)

    def samples(self, rng: Rng, size: int, n: int) -> tuple[Array, Array]:
        X = self.inputs.draw(rng, (size, n, self.d))
        X += self.shift
        if self.intercept:
            X[..., 0] = 1
        spread = self.tau * X[..., 0] if self.uneven else self.tau
        return X, X @ self.weights + spread * self.noise.draw(rng, (size, n))

    def risk(self, w: Array) -> Array:
        error = w - self.weights
        return self.tau**2 + np.sum(error**2, axis=-1) + (self.shift * error.sum(axis=-1)) ** 2


independent_points = Assumption(
    "the points are drawn independently from one law, with finite second moments",
    lambda population: isinstance(population, Population),
)
unused_test_set = Assumption(
    "the test set plays no part in choosing the fit", lambda chosen: not chosen
)
exact_minimiser = Assumption("ŵ minimises the training error", lambda shrink: shrink == 1)
fixed_class = Assumption("d stays fixed as n grows", lambda growing: not growing)
centred_inputs = Assumption(
    "in the second line, x has mean 0 and a covariance of full rank, so there is no intercept",
    lambda population: not (population.shift or population.intercept),
)
independent_noise = Assumption(
    "in the second line, y = xᵀw* + ε, where ε is independent of x, with mean 0 and variance τ²",
    lambda population: not population.uneven,
)
enough_points = Assumption(
    "in the second line, n > d + 1", lambda population, sizes: min(sizes) > population.d + 1
)


def empirical_risk(X: Array, y: Array, w: Array) -> Array:
    return np.mean((y - np.einsum("...ij,...j->...i", X, w)) ** 2, axis=-1)


def excess_risk(population: Population, n: Array) -> Array:
    """E R(ŵ) − R(w*), for centred Gaussian inputs."""
    return population.tau**2 * population.d / (n - population.d - 1)


@theorem(
    "erm.holdout",
    r"\mathbb{E}\,[\hat R_{\text{test}}(\hat w) \mid \hat w] = R(\hat w)",
    about=kinds.MinNorm,
    assuming=[independent_points, unused_test_set],
    scenarios={
        "Gaussian": Population(2),
        "uniform inputs, skewed noise": Population(3, uniform, skewed),
    },
    fails_when={"the test set picks among four": {"population": Population(2), "chosen": True}},
    also_true_of=dict.fromkeys(
        ["all zeros", "twice the right answer", "the answer for other labels"],
        "Held-out data estimate the risk of any weights without bias, however bad they are.",
    ),
    names=("holdout method", "validation set", "test set"),
)
def holdout_error_eq_risk(fit: Fit, population: Population, chosen: bool = False) -> Claims:
    """The error on held-out data is an unbiased estimate of the risk, however the fit was made.

    Several fits are held fixed, and each is tested on new points again and again. Once the test set
    has chosen among them it is training data, and flatters the winner.
    """
    d = population.d
    training = LinearModel(design(5, d, np.linspace(1.3, 2.1, d)), population.weights)
    w = fit(training.X, training.mean + training.tau * np.r_[training.U.T, -training.U.T])
    risk = population.risk(w)

    def errors(rng: Rng, size: int) -> Array:
        X, y = population.samples(rng, size, 8)
        return np.mean((y[..., None] - X @ w.T) ** 2, axis=-2)

    def winner_over_its_risk(rng: Rng, size: int) -> Array:
        tested = errors(rng, size)
        return tested.min(axis=1) / risk[tested.argmin(axis=1)]

    return Mean(winner_over_its_risk, equals=1) if chosen else Mean(errors, equals=risk)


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
    names=("optimism of the training error", "generalisation gap"),
)
def train_error_le_best_risk_le_risk(
    fit: Fit, population: Population, shrink: float = 1.0
) -> Claims:
    """On average, training error is at most the best risk, and the fit's risk is at least that.

    ŵ does at least as well as w* on the sample, where the error of w* is right on average. Nothing
    beats w* on new points. Here the best risk is R(w*) = τ² > 0, and both inequalities are strict.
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
    assuming=[linear_mean],
    scenarios=EVERY_SHAPE,
    names=("empirical risk minimisation", "ERM"),
)
def train_error_le_of_minimiser(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """On every sample, no weights beat the fit on the training data, nor w* on new data.

    Each minimises its own criterion, and wins by the same amount, ‖X(ŵ − w*)‖²/n. Here new data are
    new labels at the same inputs.
    """
    X, n, y = model.X, model.n, model.labels(rng, 16)
    w = fit(X, y)
    rivals = np.stack([np.broadcast_to(model.weights, w.shape), 0.99 * w, 1.01 * w, w[::-1]])
    fitted, predicted = w @ X.T, rivals @ X.T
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
    assuming=[independent_points, fixed_class, centred_inputs, independent_noise, enough_points],
    scenarios={
        "Gaussian": Population(3),
        "uniform inputs, skewed noise": Population(3, uniform, skewed),
    },
    fails_when={
        "d = n/2": {"population": Population(3), "growing": True},
        "inputs of mean 3": {"population": Population(1, shift=3), "sizes": [10], "within": 0.03},
        "an intercept": {
            "population": Population(2, intercept=True),
            "sizes": [10],
            "within": 0.03,
        },
        "noise proportional to x": {"population": Population(1, uneven=True), "sizes": [50]},
    },
    names=("consistency of empirical risk minimisation", "excess risk"),
)
def risk_tendsto_best_risk(
    fit: Fit,
    population: Population,
    growing: bool = False,
    sizes: Sequence[int] = (16, 64),
    within: float = 0.1,
) -> Claims:
    """With enough data, minimising the training error minimises the risk.

    In the second line the excess risk falls as 1/n. If the model grows with the data, as d = n/2,
    it stays near τ².
    """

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
            equals=excess_risk(population, np.array(sizes)),
            within=within,
            along=("n", sizes),
        )
    return claims
