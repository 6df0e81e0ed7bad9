"""Intervals around a ridge fit, whose only fault is its bias."""

import numpy as np

from theoremcheck.estimators import ridge
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Array


def ridge_mean(model: LinearModel, lam: float) -> Array:
    return model.V @ (model.signal * model.sigma**2 / (model.sigma**2 + model.n * lam))


def ridge_sd(model: LinearModel, lam: float) -> Array:
    """The standard deviation of each weight."""
    gain = model.sigma / (model.sigma**2 + model.n * lam)
    return model.tau * np.linalg.norm(model.V * gain, axis=1)


def around_ridge(
    model: LinearModel, y: Array, lam: float, low: Array, high: Array
) -> tuple[Array, Array]:
    """Least squares' intervals, moved to the ridge fit and narrowed to its standard errors."""
    centre = ridge(model.X, y, lam)
    radius = (high - low) / 2 * (ridge_sd(model, lam) / ridge_sd(model, 0))
    return centre - radius, centre + radius


aimed_at_mean = Assumption(
    "the target is the mean of the interval's centre",
    lambda model, lam, target: np.allclose(
        model.weights if target is None else target, ridge_mean(model, lam)
    ),
)
