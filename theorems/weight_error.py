"""The error of the fitted weights."""

from functools import partial
from itertools import product

import numpy as np
import scipy
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Distribution, Exact, Mean, MinNorm, theorem, two_routes
from theoremcheck.models import Assumption, LinearModel, gaussian, linear_mean, white_noise
from theoremcheck.typing import Array, Fit, Rng

from ._figures.weight_error import risk_against_noise
from ._scenarios import ANY_RANK, EVERY_SHAPE, deficient, smallest, tall, wide
from .minimum_norm import FULL_RANK, full_rank

# A variance for each direction takes many more draws than their sum.
FEW = {name: ANY_RANK[name] for name in ("tall", "wide, Laplace noise", "rank deficient, ±τ noise")}

isotropic = Assumption(
    "E xxᵀ = I, and x is independent of the training noise",
    lambda inputs: np.allclose(inputs.T @ inputs / len(inputs), np.eye(inputs.shape[1])),
)


def corners(d: int) -> Array:
    return np.array(list(product([-1.0, 1.0], repeat=d)))


def cosines(points: int) -> Array:
    """Four slow cosines, each of mean square one, at evenly spaced points of [−1, 1]."""
    phi = np.cos(np.outer(np.linspace(-1, 1, points), [0.4, 0.9, 1.3, 1.8]) + np.arange(4))
    return phi / np.sqrt(np.mean(phi**2, axis=0))


def noise_term(model: LinearModel) -> float:
    return model.tau**2 * np.sum(model.sigma**-2.0)


def min_norm_risk(model: LinearModel) -> float:
    return model.missing @ model.missing + noise_term(model)


@theorem(
    "risk.isotropic",
    [
        r"\mathbb{E}_x (x^\top \Delta)^2 = \Delta^\top \mathbb{E}[x x^\top]\, \Delta"
        r" = \|\Delta\|^2",
        r"\Delta = \hat w - w^\star",
    ],
    about=MinNorm,
    assuming=[isotropic],
    scenarios={
        "wide, tested on the corners of a cube": {"model": wide, "inputs": corners(9)},
        "tall, tested on the axes": {"model": tall, "inputs": 2 * np.eye(4)},
    },
    fails_when={
        "unit covariance, but not centred": {"model": tall, "inputs": corners(4) + 1},
        "cosine features": {"model": tall.but(X=cosines(12)), "inputs": cosines(200)},
    },
    caveats=[
        Caveat(
            "The error of the weights is the error of the predictions.",
            "Only for isotropic test inputs. In general a direction counts as much as the inputs "
            "extend along it. Smooth features, like the cosines of the double-descent experiment, "
            "are nearly collinear: the weights can be far off while the predictions are good.",
            shown_by="cosine features",
        )
    ],
    names=("excess risk", "isotropic inputs"),
)
def prediction_error_eq_of_isotropic(
    fit: Fit, model: LinearModel, inputs: Array, rng: Rng
) -> Claims:
    """On isotropic test inputs, the error of the predictions is the error of the weights.

    This is why ‖ŵ − w*‖² is called the risk. Here x is drawn uniformly from a list of points.
    """

    def squared_error(rng: Rng, size: int) -> Array:
        x = inputs[rng.integers(len(inputs), size=size)]
        return np.vecdot(x, fit(model.X, model.labels(rng, size)) - model.weights) ** 2

    delta = fit(model.X, model.labels(rng, 64)) - model.weights
    return {
        "given ŵ": Exact(np.mean((inputs @ delta.T) ** 2, axis=0), equals=norm(delta, axis=1) ** 2),
        "over x and the noise": Mean(squared_error, equals=min_norm_risk(model)),
    }


@theorem(
    "minnorm.error",
    r"\hat w - w^\star = -w^\star_\perp"
    r" + \sum_{i=1}^r \frac{u_i^\top \varepsilon}{\sigma_i}\, v_i",
    about=MinNorm,
    assuming=[linear_mean],
    scenarios=EVERY_SHAPE,
    fails_when={"an unmodelled offset": wide.but(offset=np.ones(wide.n))},
)
def min_norm_error_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The error has two orthogonal parts: signal in the null space, and noise in the row space.

    This holds for every draw of the noise, whatever its law.
    """
    noise = model.noise(rng, 64)
    error = fit(model.X, model.mean + noise) - model.weights
    return Exact(error, equals=-model.missing + (noise @ model.U / model.sigma) @ model.V.T)


@theorem(
    "minnorm.direction",
    [
        r"\mathbb{E}\, v_i^\top \hat w = c_i, \qquad"
        r" \operatorname{Var}\, v_i^\top \hat w = \frac{\tau^2}{\sigma_i^2}",
        r"v_i^\top \hat w \sim N(c_i, \tau^2/\sigma_i^2) \quad \text{for Gaussian noise}",
    ],
    about=MinNorm,
    assuming=[linear_mean, white_noise],
    scenarios=FEW,
    fails_when={"unequal variances": smallest.heteroscedastic()},
    names=("noise amplification", "multicollinearity"),
)
def min_norm_direction_var_eq(fit: Fit, model: LinearModel) -> Claims:
    """Along each singular direction the fit is unbiased, with the noise magnified by 1/σᵢ."""
    sd = model.tau / model.sigma

    def error(y: Array) -> Array:
        return fit(model.X, y) @ model.V - model.signal

    claims = {
        "mean": two_routes.mean(error, model, equals=0, scale=sd),
        "variance": two_routes.mean_square(
            lambda y: error(y)[..., None], model, equals=sd**2, along=("σᵢ", model.sigma)
        ),
    }
    if model.law is gaussian:
        claims["law along the weakest"] = Distribution(
            lambda rng, size: error(model.labels(rng, size))[:, -1], scipy.stats.norm(0, sd[-1])
        )
    return claims


@theorem(
    "minnorm.missing",
    [r"X^+ X w^\star = w^\star - w^\star_\perp", r"d \le n \implies w^\star_\perp = 0"],
    about=MinNorm,
    assuming=[full_rank],
    scenarios=FULL_RANK,
    fails_when={"tall, with dependent columns": deficient},
    names=("identifiability",),
)
def missing_eq_zero_of_full_rank(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Signal in the null space leaves no trace in the data.

    At any rank, two truths that differ by a null vector give the same labels, so no estimator can
    tell them apart, even without noise. Only independent columns rule this out.
    """
    X, truth, size = model.X, model.weights, norm(model.weights)
    lookalikes = truth + size * rng.normal(size=(64, model.d - model.rank)) @ model.null.T
    seen = truth if model.d <= model.n else truth - model.missing
    return Exact(fit(X, lookalikes @ X.T), equals=seen, scale=size)


@theorem(
    "minnorm.risk",
    r"\mathbb{E}\,\|\hat w - w^\star\|^2 = \|w^\star_\perp\|^2 + \tau^2 \sum_{i=1}^r \sigma_i^{-2}",
    about=MinNorm,
    assuming=[linear_mean, white_noise],
    scenarios=ANY_RANK,
    fails_when={"correlated noise": smallest.correlated()},
    figure=partial(risk_against_noise, min_norm_risk),
    names=("mean squared error of least squares",),
)
def min_norm_risk_eq(fit: Fit, model: LinearModel) -> Claims:
    """The weight error is the signal that the data miss, plus amplified noise.

    Each direction magnifies the noise by 1/σᵢ, so the weakest directions dominate.
    """
    return two_routes.mean_square(
        lambda y: fit(model.X, y) - model.weights,
        model,
        equals=min_norm_risk(model),
        constant=model.missing @ model.missing,
    )
