"""Robust losses.

Quantile regression minimises Σ rᵢ·(q − [rᵢ < 0]) over the residuals r. Huber's regression solves
Xᵀψ(r) = 0, where ψ clips a residual to a threshold ±t.
"""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import inv, pinv

from theoremcheck import Caveat, Claims, Covariance, Exact, Mean, Proportion, kinds, theorem
from theoremcheck.models import (
    Assumption,
    LinearModel,
    NoiseLaw,
    gaussian,
    laplace,
    linear_mean,
    skewed,
    two_point,
)
from theoremcheck.typing import Array, Fit, Rng

from ._densities import density_of
from ._figures import robust_losses as figures
from ._scenarios import economy, plant, smallest

constant = LinearModel([[1.0]], [2.0])
two_inputs = LinearModel([[1.0, 0.0], [1.0, 3.0]], [1.0, 2.0])

intercept = Assumption(
    "there is an intercept: the columns of X span the vector of ones",
    lambda model: np.allclose(model.U @ model.U.sum(axis=0), 1),
)
iid_noise = Assumption(
    "the εᵢ are independent, and all have one density f",
    lambda model: model.mixing is None and model.law is not two_point and model.tau > 0,
)
# The checks observe each row of a model many times, which sends every leverage to zero.
small_leverage = Assumption(
    "X has full column rank, d is fixed, and the largest leverage tends to 0",
    lambda model: model.rank == model.d,
)


def repeated(model: LinearModel, m: int) -> Array:
    """The design that observes each row m times."""
    return np.tile(model.X, (m, 1))


def repeated_labels(model: LinearModel, m: int, rng: Rng, size: int) -> Array:
    return model.labels(rng, size * m).reshape(size, -1)


def quantile_variance(law: NoiseLaw, q: float | Array) -> Array:
    """q(1 − q)/f(ξ)², in units of τ²."""
    density = density_of(law)
    return q * (1 - q) / density.pdf(density.ppf(q)) ** 2


def sample_quantile_moments(law: NoiseLaw, q: float, m: int) -> tuple[float, float]:
    """The mean and variance of the ⌈mq⌉-th smallest of m draws, whose level has a beta law."""
    density, k = density_of(law), np.ceil(m * q)
    x = density.ppf(q) + np.linspace(-12, 12, 1001) * np.sqrt(quantile_variance(law, q) / m)
    mass = scipy.stats.beta.pdf(density.cdf(x), k, m + 1 - k) * density.pdf(x)
    mean = np.average(x, weights=mass)
    return mean, np.average((x - mean) ** 2, weights=mass)


def share_within(law: NoiseLaw, t: float | Array) -> Array:
    """Eψ′ = Pr(|ε| ≤ t), with t in units of τ."""
    return density_of(law).cdf(t) - density_of(law).cdf(-t)


def huber_variance(law: NoiseLaw, t: float | Array) -> Array:
    """Eψ²/(Eψ′)², in units of τ². Eψ² is the integral of 2x·Pr(|ε| > x) from 0 to t."""
    x = np.linspace(0, t, 101)
    mean_square = scipy.integrate.simpson(2 * x * (1 - share_within(law, x)), x=x, axis=0)
    return mean_square / share_within(law, t) ** 2


@theorem(
    "quantile.balance",
    r"|\{i : y_i < x_i^\top \hat w\}| \le nq \le |\{i : y_i \le x_i^\top \hat w\}|",
    about=kinds.Quantile,
    assuming=[intercept],
    scenarios={
        "stack loss": plant,
        "Longley, skewed noise": economy.but(law=skewed),
        "unequal variances": plant.heteroscedastic(),
        "tied labels": LinearModel(np.ones((10, 1)), [2.0], law=two_point),
    },
    fails_when={
        "stack loss without its intercept": LinearModel(
            plant.X[:, 1:], plant.weights[1:], offset=np.full(plant.n, plant.weights[0])
        )
    },
    caveats=[
        Caveat(
            "A share q of the labels lies below the fit.",
            "At most q lies strictly below. The fit can pass through d of the points, or more if "
            "there are ties, and in a small sample those are a large share.",
            shown_by="Longley, skewed noise",
        )
    ],
    figure=partial(figures.shares_below, plant),
    names=("quantile property", "regression quantiles", "pinball loss", "check loss"),
    source="Koenker and Bassett (1978)",
)
def quantile_count_le(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Quantile regression leaves at most a share q of the labels below it, and 1 − q above.

    Raising the intercept costs 1 − q for each label on or below the fit, and saves q for each
    above. At a minimiser neither raising nor lowering it can pay. This holds in every sample,
    whether or not the model is right.
    """
    # The fitted values depend on the span of the columns alone.
    X = model.X if model.rank == model.d else model.U
    y, levels = model.labels(rng, 16), np.array([0.1, 0.5, 0.73])
    residuals = np.array([y - fit(X, y, q) @ X.T for q in levels])
    nq, rounding = model.n * levels[:, None], 1e-6 * np.abs(y).max()
    return {
        "strictly below": Exact(np.sum(residuals < -rounding, axis=-1), at_most=nq),
        "on or below": Exact(np.sum(residuals <= rounding, axis=-1), at_least=nq),
    }


@theorem(
    "quantile.asymptotic",
    r"G^{1/2} (\hat w - w^\star - \xi\, X^+ \mathbf{1}) \to"
    r" N\left(0,\ \frac{q(1 - q)}{f(\xi)^2}\, I\right) \quad \text{as } n \to \infty",
    about=kinds.Quantile,
    assuming=[
        linear_mean,
        intercept,
        iid_noise,
        Assumption("f is continuous and positive at its q-quantile ξ", lambda q: 0 < q < 1),
        small_leverage,
    ],
    scenarios={
        "a line, Gaussian noise, q = 0.3": two_inputs,
        "a constant, skewed noise, q = 0.7": {"model": constant.but(law=skewed), "q": 0.7},
    },
    fails_when={"noise that grows with x": two_inputs.but(mixing=np.diag([0.4, 1.4]))},
    figure=partial(figures.variance_against_level, quantile_variance),
    names=("asymptotic normality of regression quantiles", "sparsity function"),
    source="Koenker and Bassett (1978)",
)
def quantile_tendsto_normal(fit: Fit, model: LinearModel, rng: Rng, q: float = 0.3) -> Claims:
    """A fitted quantile is precise where the noise is dense.

    Only the intercept depends on q in the limit: it moves by ξ. If the spread of the noise changes
    with x, then the slopes can move too, and the covariance becomes a sandwich.

    Here each of d inputs is observed m times. The fit then passes through d sample quantiles,
    whose law is known at every m. The simulation is held to that law at m = 11, and the law
    to its limit, within 2/√m.
    """
    law, tau, X = model.law, model.tau, repeated(model, 11)
    mean, variance = sample_quantile_moments(law, q, 11)
    limit, density = quantile_variance(law, q), density_of(law)

    m, z = np.array([101, 10_001, 1_000_001]), np.linspace(-3, 3, 13)[:, None]
    variances = m * [sample_quantile_moments(law, q, each)[1] for each in m]
    # The sample quantile is below a point if ⌈mq⌉ of the draws are.
    level = density.cdf(density.ppf(q) + z * np.sqrt(limit / m))
    chance = scipy.stats.binom.sf(np.ceil(m * q) - 1, m, level)

    def weights(rng: Rng, size: int) -> Array:
        return fit(X, repeated_labels(model, 11, rng, size), q)

    y = repeated_labels(model, 201, rng, 2)
    ranked = np.sort(y.reshape(2, 201, -1), axis=1)
    return {
        "through the sample quantiles, m = 201": Exact(
            fit(repeated(model, 201), y, q) @ model.X.T, equals=ranked[:, int(201 * q)], scale=tau
        ),
        "below the true quantile, m = 11": Proportion(
            lambda rng, size: weights(rng, size) @ model.X.T < model.mean + tau * density.ppf(q),
            equals=scipy.stats.binom.sf(np.ceil(11 * q) - 1, 11, q),
            within=0.05,
        ),
        "covariance, m = 11": Covariance(
            weights,
            mean=model.weights + tau * mean * pinv(X).sum(axis=1),
            equals=11 * tau**2 * variance * inv(X.T @ X),
            within=0.1,
        ),
        "the variance converges": Exact(np.abs(variances / limit - 1), at_most=2 / m**0.5),
        "the law is normal": Exact(np.abs(chance - scipy.special.ndtr(z)), at_most=2 / m**0.5),
    }


@theorem(
    "huber.efficiency",
    [
        r"G^{1/2} (\hat w - w^\star) \to N(0,\, vI) \quad \text{as } n \to \infty, \qquad"
        r" v = \frac{\mathbb{E}\, \psi(\varepsilon)^2}{(\mathbb{E}\, \psi'(\varepsilon))^2}",
        r"\tau^2/v \approx 0.95 \quad \text{for Gaussian noise and } t = 1.345\,\tau",
    ],
    about=kinds.Huber,
    assuming=[
        linear_mean,
        iid_noise,
        Assumption(
            "f is symmetric about 0, and Pr(|ε| < t) > 0", lambda model: model.law is not skewed
        ),
        small_leverage,
    ],
    scenarios={
        "stack loss, Gaussian noise": {"model": plant, "m": 3},
        "a line, Laplace noise": smallest.but(law=laplace),
    },
    fails_when={"skewed noise, which shifts the intercept": smallest.but(law=skewed)},
    figure=partial(figures.variance_against_threshold, huber_variance),
    names=("Huber loss", "M-estimator", "asymptotic relative efficiency", "95% efficiency"),
    source="Huber (1964, 1973)",
)
def huber_tendsto_normal(fit: Fit, model: LinearModel, rng: Rng, m: int = 8) -> Claims:
    """Huber's loss can cap each residual's pull, and give up only 5% efficiency on Gaussian noise.

    Here ψ clips its argument to ±t. To first order the fit is least squares with the noise
    ψ(ε)/Eψ′ in place of ε, and v is the variance of that noise. Under Laplace noise it is below τ².

    Each row is observed m times. The check is that the fit solves Xᵀψ(r) = 0, that this noise has
    variance v, and that what the first-order term leaves has a mean square under d/n of the whole.
    """
    X, tau, t = repeated(model, m), model.tau, 1.345
    v, share = tau**2 * huber_variance(model.law, t), share_within(model.law, t)
    Q, root = np.linalg.qr(X)

    def error(y: Array) -> Array:
        return (fit(X, y, t * tau) - model.weights) @ root.T

    def clipped(y: Array) -> Array:
        return np.clip(y - X @ model.weights, -t * tau, t * tau) / share

    def remainder(rng: Rng, size: int) -> Array:
        y = repeated_labels(model, m, rng, size)
        return np.mean((error(y) - clipped(y) @ Q) ** 2, axis=1)

    labels = partial(repeated_labels, model, m)
    y = labels(rng, 8)
    pulls = np.clip(y - fit(X, y, t * tau) @ X.T, -t * tau, t * tau) @ Q
    return {
        "the clipped residuals pull at nothing": Exact(pulls, equals=0, scale=tau * len(X)),
        "as often low as high": Proportion(
            lambda rng, size: error(labels(rng, size)) < 0, equals=0.5, within=0.05
        ),
        "the first-order term": Mean(
            lambda rng, size: np.mean(clipped(labels(rng, size)) ** 2, axis=1), equals=v
        ),
        "the remainder": Mean(remainder, at_most=v * model.d / len(X)),
        "95%, to three places": Exact(abs(1 / huber_variance(gaussian, t) - 0.95), at_most=5e-4),
    }
