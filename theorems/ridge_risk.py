"""The risk of ridge regression.

λ > 0 is fixed in advance. R(0) is the risk of the minimum-norm fit, ridge's limit as λ falls to 0.
"""

from functools import partial

import numpy as np
from numpy.linalg import norm

from theoremcheck import Claims, Exact, Mean, Ridge, theorem, two_routes
from theoremcheck.estimators import min_norm
from theoremcheck.models import Assumption, LinearModel, linear_mean, some_noise, white_noise
from theoremcheck.typing import Array, Fit, Rng

from ._figures.ridge_risk import risk_near_zero, trade_off
from ._scenarios import ANY_RANK, EVERY_SHAPE, smallest
from .ridge import penalty_grid, shrinkage, through_origin
from .weight_error import FEW, noise_term

# The signal adds nothing to the slope at zero, but adds to the spread of its estimate.
WEAK_SIGNAL = {name: model.but(weights=model.weights / 8) for name, model in ANY_RANK.items()}

small_penalty = Assumption("λ > 0 and nλ maxᵢ cᵢ² ≤ 2τ²", lambda reach: 0 < reach <= 1)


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


def with_penalties(models: dict[str, LinearModel]) -> dict[str, dict[str, object]]:
    """So that a card prints λ."""
    return {name: {"model": it, "lam": moderate_penalty(it)} for name, it in models.items()}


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
    scenarios=with_penalties({**FEW, "correlated noise": smallest.correlated()}),
    fails_when={"noise with a non-zero mean": smallest.but(offset=np.full(4, 0.5))},
    names=("bias of ridge", "shrinkage bias"),
    source="Hoerl and Kennard (1970)",
)
def ridge_bias_eq(fit: Fit, model: LinearModel, lam: float = 0.0) -> Claims:
    """Ridge is biased towards zero, by the share of the signal that it shrinks away."""
    lam = lam or moderate_penalty(model)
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
    scenarios=with_penalties(FEW),
    fails_when={"correlated noise": smallest.correlated()},
    names=("variance of ridge",),
    source="Hoerl and Kennard (1970)",
)
def ridge_var_eq(fit: Fit, model: LinearModel, lam: float = 0.0) -> Claims:
    """Ridge cuts the variance along each direction by the square of its shrinkage.

    However small σᵢ is, what remains is at most τ²/4nλ.
    """
    lam = lam or moderate_penalty(model)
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
    names=("bias–variance trade-off", "mean squared error of ridge"),
    source="Hoerl and Kennard (1970)",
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
        Assumption("λ > 0", lambda from_zero: not from_zero),
        Assumption("a is a singular direction vᵢ", lambda a: a is None),
        Assumption("cᵢ ≠ 0", lambda model: model.signal.all()),
    ],
    scenarios=EVERY_SHAPE,
    fails_when={
        "a coordinate axis": {"model": through_origin, "a": np.array([[1.0], [0.0]])},
        "at λ = 0": {"model": smallest, "from_zero": True},
    },
    names=("bias–variance trade-off",),
    source="Hoerl and Kennard (1970)",
)
def ridge_bias_mono_var_anti(
    fit: Fit, model: LinearModel, a: Array | None = None, from_zero: bool = False
) -> Claims:
    """As λ grows, squared bias rises and variance falls.

    This holds along each singular direction, and so in total, while the missing signal stays as it
    is. Along another direction the biases can cancel, and their sum need not be monotone.
    """
    penalties, V, c, sd = penalty_grid(model, 8), model.V, model.signal, model.tau / model.sigma
    if from_zero:
        penalties[0] = 0
    error = model.moments(lambda y: weight_errors(fit, model, y, penalties))

    def steps(a: Array) -> Array:
        """The changes in squared bias and in variance, from each λ to the next."""
        return np.diff([(error.mean @ a) ** 2, np.sum((error.response @ a) ** 2, axis=0)], axis=1)

    s, a = shrinkage(model, penalties), V if a is None else a
    rise, fall = np.diff(((1 - s) * c) ** 2, axis=0), -np.diff((s * sd) ** 2, axis=0)
    # dŵ/dλ = −n(G + nλI)⁺ŵ, here at the least λ.
    drift = -model.n * V @ ((error.mean[0] @ V + c) * s[0] / model.sigma**2)
    slope = 2 * (error.mean[0] @ a) * (drift @ a)
    # Each sign is measured against the size that theory gives it, which spans many powers of ten.
    (in_bias, in_variance), along = steps(a), (V.T @ a) ** 2
    return {
        "squared bias rises": Exact(in_bias, above=0, scale=rise @ along),
        "with a positive slope": Exact(slope, above=0, scale=rise[0] @ along / penalties[1]),
        "variance falls": Exact(in_variance, below=0, scale=fall @ along),
        "the size of the rise": Exact(steps(V)[0], equals=rise, scale=c @ c),
        "the size of the fall": Exact(steps(V)[1], equals=-fall, scale=sd**2),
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
    figure=partial(risk_near_zero, ridge_risk, slope_at_zero),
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
    r"R(\lambda) < R(0)",
    about=Ridge,
    assuming=[linear_mean, white_noise, some_noise, small_penalty],
    scenarios=ANY_RANK,
    fails_when={"fifty times the bound": {"model": smallest, "reach": 50.0}},
    names=("ridge existence theorem",),
    source="Hoerl and Kennard (1970)",
)
def ridge_risk_lt_of_small_penalty(fit: Fit, model: LinearModel, reach: float = 1.0) -> Claims:
    """With any noise at all, some ridge beats least squares.

    Every penalty up to 2τ²/(n maxᵢ cᵢ²) lowers the risk, along each singular direction. The bound
    depends on the true weights, so it does not say which λ to use.
    """
    V, c, noise = model.V, model.signal, (model.tau / model.sigma) ** 2
    # With no signal there is no bound, and any penalty will do.
    bound = 2 * model.tau**2 / (model.n * np.max(c**2)) if c.any() else moderate_penalty(model)
    penalties = reach * bound * np.array([0, 0.1, 0.5, 1])
    error = model.moments(lambda y: weight_errors(fit, model, y, penalties) @ V)
    along, s = error.mean**2 + error.variance, shrinkage(model, penalties[1:])
    saved, gain = along[0] - along[1:], (1 - s**2) * noise - ((1 - s) * c) ** 2

    def change(rng: Rng, size: int) -> Array:
        risk = risks(fit, model, rng, size, penalties)
        return risk[:, 1:] - risk[:, :1]

    total = np.abs(gain.sum(axis=1))
    return {
        "Monte Carlo": Mean(change, below=0, scale=total, along=("λ", penalties[1:])),
        "exact moments": Exact(-saved.sum(axis=1), below=0, scale=total),
        "each direction gains": Exact(saved, above=0, scale=np.abs(gain)),
        "by how much": Exact(saved, equals=gain, scale=noise),
    }


@theorem(
    "ridge.too_large",
    [
        r"R(\infty) = \|w^\star\|^2",
        r"R(\infty) - R(0) = \sum_{i=1}^r c_i^2 - \tau^2 \sum_{i=1}^r \sigma_i^{-2}",
    ],
    about=Ridge,
    assuming=[linear_mean, white_noise],
    scenarios={
        **FEW,
        "stack loss": ANY_RANK["stack loss"],
        "a weak signal": smallest.but(weights=[0.1, 0.2]),
    },
    fails_when={"correlated noise": smallest.correlated()},
    names=("over-regularisation", "underfitting"),
)
def ridge_risk_top_gt_of_strong_signal(fit: Fit, model: LinearModel) -> Claims:
    """Endless ridge is worse than none exactly when the signal exceeds the amplified noise.

    A huge penalty returns zero, whose error is w* itself. The difference is positive when
    Σcᵢ² > τ²Σσᵢ⁻². When the signal is weaker than that, even zero beats least squares.
    """
    strongest, weakest = model.sigma[[0, -1]] ** 2 / model.n
    ends, between = (
        np.array([0, 1e12 * strongest]),
        [weakest / 1e3, 10 * strongest, 100 * strongest],
    )
    grid = np.r_[ends, between]
    none, huge, *others = model.moments(lambda y: weight_errors(fit, model, y, grid)).mean_square
    excess = model.signal @ model.signal - noise_term(model)
    unit = model.weights @ model.weights + noise_term(model)
    return {
        "the limit": Exact(huge, equals=model.weights @ model.weights),
        "on the way": Exact(others, equals=[ridge_risk(model, lam) for lam in between], scale=unit),
        "by how much, exact moments": Exact(huge - none, equals=excess, scale=unit),
        "by how much, Monte Carlo": Mean(
            lambda rng, size: risks(fit, model, rng, size, ends) @ [-1, 1],
            equals=excess,
            scale=noise_term(model),
        ),
    }
