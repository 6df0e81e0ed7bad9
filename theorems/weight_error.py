"""The error of the fitted weights."""

import numpy as np

from theoremcheck import Claims, MinNorm, theorem, two_routes
from theoremcheck.models import LinearModel, linear_mean, white_noise
from theoremcheck.typing import Fit

from ._scenarios import ANY_RANK, smallest


def noise_term(model: LinearModel) -> float:
    return model.tau**2 * np.sum(model.sigma**-2.0)


def min_norm_risk(model: LinearModel) -> float:
    return model.missing @ model.missing + noise_term(model)


@theorem(
    "minnorm.risk",
    r"\mathbb{E}\,\|\hat w - w^\star\|^2 = \|w^\star_\perp\|^2 + \tau^2 \sum_{i=1}^r \sigma_i^{-2}",
    about=MinNorm,
    assuming=[linear_mean, white_noise],
    scenarios=ANY_RANK,
    fails_when={"correlated noise": smallest.correlated()},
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
