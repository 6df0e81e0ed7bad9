"""The risk of ridge regression."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from theoremcheck import Claims, Exact, Mean, Ridge, theorem, two_routes
from theoremcheck.estimators import min_norm
from theoremcheck.models import Assumption, LinearModel, linear_mean, some_noise, white_noise
from theoremcheck.typing import Array, Fit, Rng

from ._figures.ridge_risk import trade_off
from ._scenarios import ANY_RANK, EVERY_SHAPE, smallest
from .ridge import penalty_grid, shrinkage, through_origin
from .weight_error import FEW, noise_term

# The signal adds nothing to the slope at zero, but adds to the spread of its estimate.
WEAK_SIGNAL = {name: model.but(weights=model.weights / 8) for name, model in ANY_RANK.items()}

strong_signal = Assumption(
    "Σcᵢ² > τ²Σσᵢ⁻²", lambda model: model.signal @ model.signal > noise_term(model)
)


def squared_bias(model: LinearModel, lam: complex) -> float:
    penalty = model.n * lam
    return np.sum((penalty * model.signal / (model.sigma**2 + penalty)) ** 2)


def variance(model: LinearModel, lam: complex) -> float:
    return np.sum((model.tau * model.sigma / (model.sigma**2 + model.n * lam)) ** 2)


def ridge_risk(model: LinearModel, lam: complex) -> float:
    return model.missing @ model.missing + squared_bias(model, lam) + variance(model, lam)


def slope_at_zero(model: LinearModel) -> float:
    return -2 * model.n * model.tau**2 * np.sum(model.sigma**-4.0)


def moderate_penalty(model: LinearModel) -> float:
    return 0.7 * model.sigma[0] * model.sigma[-1] / model.n


def weight_errors(fit: Fit, model: LinearModel, y: Array, penalties: Array) -> Array:
    """ŵ_λ − w* for each draw and each λ. At λ = 0 ridge is the minimum-norm fit."""
    fits = [fit(model.X, y, lam) if lam else min_norm(model.X, y) for lam in penalties]
    return np.stack(fits, axis=-2) - model.weights


def risks(fit: Fit, model: LinearModel, rng: Rng, size: int, penalties: Array) -> Array:
    """‖ŵ_λ − w*‖² for each draw and each λ, on shared noise."""
    errors = weight_errors(fit, model, model.labels(rng, size), penalties)
    return np.vecdot(errors, errors)


@theorem(
    "ridge.bias",
    r"\mathbb{E}\, v_i^\top (\hat w_\lambda - w^\star) = -(1 - s_i)\, c_i"
    r" = -\frac{n\lambda\, c_i}{\sigma_i^2 + n\lambda}",
    about=Ridge,
    assuming=[linear_mean],
    scenarios={**FEW, "correlated noise": smallest.correlated()},
    fails_when={"noise with a non-zero mean": smallest.but(offset=np.full(4, 0.5))},
)
def ridge_bias_eq(fit: Fit, model: LinearModel) -> Claims:
    """Ridge is biased towards zero, by the share of the signal that it shrinks away."""
    lam = moderate_penalty(model)
    s = shrinkage(model, lam)
    bias = -(1 - s) * model.signal
    return two_routes.mean(
        lambda y: (fit(model.X, y, lam) - model.weights) @ model.V,
        model,
        equals=bias,
        scale=np.hypot(bias, s * model.tau / model.sigma),
    )


@theorem(
    "ridge.variance",
    r"\operatorname{Var}\, v_i^\top \hat w_\lambda = s_i^2\, \frac{\tau^2}{\sigma_i^2}"
    r" = \frac{\tau^2 \sigma_i^2}{(\sigma_i^2 + n\lambda)^2}",
    about=Ridge,
    assuming=[linear_mean, white_noise],
    scenarios=FEW,
    fails_when={"correlated noise": smallest.correlated()},
)
def ridge_var_eq(fit: Fit, model: LinearModel) -> Claims:
    """Ridge cuts the variance along each direction by the square of its shrinkage.

    However small σᵢ is, what remains is at most τ²/4nλ.
    """
    lam = moderate_penalty(model)
    s = shrinkage(model, lam)
    return two_routes.mean_square(
        lambda y: (fit(model.X, y, lam) @ model.V - s * model.signal)[..., None],
        model,
        equals=s**2 * model.tau**2 / model.sigma**2,
        along=("σᵢ", model.sigma),
    )


@theorem(
    "ridge.risk",
    r"R(\lambda) = \mathbb{E}\,\|\hat w_\lambda - w^\star\|^2 = \|w^\star_\perp\|^2"
    r" + \sum_{i=1}^r \frac{(n\lambda)^2 c_i^2 + \tau^2\sigma_i^2}{(\sigma_i^2 + n\lambda)^2}",
    about=Ridge,
    assuming=[linear_mean, white_noise],
    scenarios=ANY_RANK,
    fails_when={"correlated noise": smallest.correlated()},
    figure=partial(trade_off, squared_bias, variance),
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
    "ridge.monotone",
    [
        r"\frac{d}{d\lambda} (\mathbb{E}\, a^\top \hat w_\lambda - a^\top w^\star)^2 > 0",
        r"\frac{d}{d\lambda} \operatorname{Var}\, a^\top \hat w_\lambda < 0",
    ],
    about=Ridge,
    assuming=[
        linear_mean,
        white_noise,
        some_noise,
        Assumption("a is a singular direction vᵢ", lambda a: a is None),
        Assumption("cᵢ ≠ 0", lambda model: model.signal.all()),
    ],
    scenarios=EVERY_SHAPE,
    fails_when={"a coordinate axis": {"model": through_origin, "a": np.array([[1.0], [0.0]])}},
)
def ridge_bias_mono_var_anti(fit: Fit, model: LinearModel, a: Array | None = None) -> Claims:
    """As λ grows, squared bias rises and variance falls.

    This holds along each singular direction, and so in total, while the missing signal stays as it
    is. Along another direction the biases can cancel, and their sum need not be monotone.
    """
    penalties, a = penalty_grid(model, 8), model.V if a is None else a
    error = model.moments(lambda y: weight_errors(fit, model, y, penalties))
    bias2, var = (error.mean @ a) ** 2, np.sum((error.response @ a) ** 2, axis=0)
    # Each step is measured against the size that theory gives it, which spans many powers of ten.
    s, along = shrinkage(model, penalties), (model.V.T @ a) ** 2
    rise = np.diff(((1 - s) * model.signal) ** 2 @ along, axis=0)
    fall = -np.diff((s * model.tau / model.sigma) ** 2 @ along, axis=0)
    return {
        "squared bias rises": Exact(np.diff(bias2, axis=0), above=0, scale=rise),
        "variance falls": Exact(np.diff(var, axis=0), below=0, scale=fall),
        "the missing signal stays": Exact(
            error.mean @ model.null, equals=-model.weights @ model.null, scale=norm(model.weights)
        ),
    }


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


@theorem(
    "ridge.too_large",
    [
        r"R(\infty) = \|w^\star\|^2",
        r"R(\infty) - R(0) = \sum_{i=1}^r c_i^2 - \tau^2 \sum_{i=1}^r \sigma_i^{-2} > 0",
    ],
    about=Ridge,
    assuming=[linear_mean, white_noise, strong_signal],
    scenarios={**FEW, "stack loss": ANY_RANK["stack loss"]},
    fails_when={"a weak signal": smallest.but(weights=[0.1, 0.2])},
)
def ridge_risk_top_gt_of_strong_signal(fit: Fit, model: LinearModel) -> Claims:
    """Too much ridge is worse than none, if the signal is stronger than the amplified noise.

    A huge penalty returns zero, whose error is w* itself. When the signal is weak, even that beats
    least squares.
    """
    penalties = np.array([0, 1e12 * model.sigma[0] ** 2 / model.n])
    none, huge = model.moments(lambda y: weight_errors(fit, model, y, penalties)).mean_square
    excess = model.signal @ model.signal - noise_term(model)
    return {
        "the limit": Exact(huge, equals=model.weights @ model.weights),
        "worse than no penalty": Exact(huge, above=none, scale=abs(excess)),
        "by how much, exact moments": Exact(huge - none, equals=excess),
        "by how much, Monte Carlo": Mean(
            lambda rng, size: risks(fit, model, rng, size, penalties) @ [-1, 1],
            equals=excess,
            scale=noise_term(model),
        ),
    }
