"""The risk of ridge regression."""

import numpy as np

from theoremcheck import Claims, Exact, Mean, Ridge, theorem, two_routes
from theoremcheck.estimators import min_norm
from theoremcheck.models import LinearModel, linear_mean, some_noise, white_noise
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import ANY_RANK, smallest

# The signal adds nothing to the slope at zero, but adds to the spread of its estimate.
WEAK_SIGNAL = {name: model.but(weights=model.weights / 8) for name, model in ANY_RANK.items()}


def squared_bias(model: LinearModel, lam: complex) -> float:
    penalty = model.n * lam
    return np.sum((penalty * model.signal / (model.sigma**2 + penalty)) ** 2)


def variance(model: LinearModel, lam: complex) -> float:
    return np.sum((model.tau * model.sigma / (model.sigma**2 + model.n * lam)) ** 2)


def ridge_risk(model: LinearModel, lam: complex) -> float:
    return model.missing @ model.missing + squared_bias(model, lam) + variance(model, lam)


def slope_at_zero(model: LinearModel) -> float:
    return -2 * model.n * model.tau**2 * np.sum(model.sigma**-4.0)


def weight_errors(fit: Fit, model: LinearModel, y: Array, penalties: Array) -> Array:
    """ŵ_λ − w* for each draw and each λ. At λ = 0 ridge is the minimum-norm fit."""
    fits = [fit(model.X, y, lam) if lam else min_norm(model.X, y) for lam in penalties]
    return np.stack(fits, axis=-2) - model.weights


def risks(fit: Fit, model: LinearModel, rng: Rng, size: int, penalties: Array) -> Array:
    """‖ŵ_λ − w*‖² for each draw and each λ, on shared noise."""
    errors = weight_errors(fit, model, model.labels(rng, size), penalties)
    return np.vecdot(errors, errors)


@theorem(
    "ridge.risk",
    r"R(\lambda) = \mathbb{E}\,\|\hat w_\lambda - w^\star\|^2 = \|w^\star_\perp\|^2"
    r" + \sum_{i=1}^r \frac{(n\lambda)^2 c_i^2 + \tau^2\sigma_i^2}{(\sigma_i^2 + n\lambda)^2}",
    about=Ridge,
    assuming=[linear_mean, white_noise],
    scenarios=ANY_RANK,
    fails_when={"correlated noise": smallest.correlated()},
)
def ridge_risk_eq(fit: Fit, model: LinearModel) -> Claims:
    """Ridge's error is missing signal, plus squared bias, plus variance.

    λ must be chosen without looking at y.
    """
    penalties = np.geomspace(0.03 * model.sigma[-1] ** 2, 3 * model.sigma[0] ** 2, 5) / model.n
    return two_routes.mean_square(
        lambda y: weight_errors(fit, model, y, penalties),
        model,
        equals=[ridge_risk(model, lam) for lam in penalties],
        constant=model.missing @ model.missing,
        along=("λ", penalties),
    )


@theorem(
    "ridge.slope0",
    r"R'(0) = -2n\tau^2 \sum_{i=1}^r \sigma_i^{-4} < 0",
    about=Ridge,
    assuming=[linear_mean, white_noise, some_noise],
    scenarios=WEAK_SIGNAL,
    fails_when={"no noise": smallest.but(tau=0.0)},
)
def ridge_risk_deriv_neg_at_zero(fit: Fit, model: LinearModel) -> Claims:
    """The first touch of ridge always helps.

    Variance falls in proportion to λ, while squared bias grows only as λ². The simulation takes a
    three-point difference on shared noise, and compares it with the same difference of R.
    """
    h = 0.005 * model.sigma[-1] ** 2 / model.n
    penalties, stencil = h * np.arange(3), np.array([-3, 4, -1]) / (2 * h)
    slope = ridge_risk(model, 1e-9j * h).imag / (1e-9 * h)
    scale = max(-slope_at_zero(model), float(model.weights @ model.weights))
    return {
        "derivative of R": Exact(slope, equals=slope_at_zero(model), scale=scale),
        "its sign": Exact(slope, below=0, scale=scale),
        "simulated difference": Mean(
            lambda rng, size: risks(fit, model, rng, size, penalties) @ stencil,
            equals=[ridge_risk(model, lam) for lam in penalties] @ stencil,
        ),
    }


@theorem(
    "ridge.beats",
    r"0 < \lambda \le \frac{2\tau^2}{n \max_i c_i^2} \implies R(\lambda) < R(0)",
    about=Ridge,
    assuming=[linear_mean, white_noise, some_noise],
    scenarios=ANY_RANK,
    fails_when={"no noise": smallest.but(tau=0.0)},
)
def ridge_risk_lt_of_small_penalty(fit: Fit, model: LinearModel) -> Claims:
    """Some ridge always beats least squares.

    Every penalty up to this bound lowers the risk, along each singular direction.
    """
    # Without noise the bound is zero, and any penalty shows that none helps.
    bound = 2 * (model.tau or 0.5) ** 2 / (model.n * np.max(model.signal**2))
    penalties = bound * np.array([0, 0.1, 0.5, 1])
    exact = model.moments(lambda y: weight_errors(fit, model, y, penalties)).mean_square
    gain = np.abs([ridge_risk(model, 0) - ridge_risk(model, lam) for lam in penalties[1:]])

    def change(rng: Rng, size: int) -> Array:
        risk = risks(fit, model, rng, size, penalties)
        return risk[:, 1:] - risk[:, :1]

    return {
        "Monte Carlo": Mean(change, below=0, scale=gain, along=("λ", penalties[1:])),
        "exact moments": Exact(exact[1:] - exact[0], below=0, scale=gain),
    }
