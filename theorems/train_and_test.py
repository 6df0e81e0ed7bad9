"""Training and test error."""

import numpy as np
from scipy import stats

from theoremcheck import Claims, Distribution, LeastSquares, theorem, two_routes
from theoremcheck.models import LinearModel, full_column_rank, gaussian, linear_mean, white_noise
from theoremcheck.typing import Array, Fit

from ._scenarios import FULL_COLUMN_RANK, smallest


def train_mse(model: LinearModel) -> float:
    return model.tau**2 * (1 - model.d / model.n)


@theorem(
    "mse.train",
    [
        r"\mathbb{E}\,\frac{\|X\hat w - y\|^2}{n} = \tau^2 \left(1 - \frac{d}{n}\right)",
        r"\|X\hat w - y\|^2 / \tau^2 \sim \chi^2_{n-d} \quad \text{for Gaussian noise}",
    ],
    about=LeastSquares,
    assuming=[linear_mean, white_noise, full_column_rank],
    scenarios=FULL_COLUMN_RANK,
    fails_when={"a curved truth": smallest.but(offset=np.array([0.5, -0.5, -0.5, 0.5]))},
)
def train_mse_eq(fit: Fit, model: LinearModel) -> Claims:
    """Training error understates the noise: each weight absorbs one dimension of it."""
    X, n, d = model.X, model.n, model.d

    def residual(y: Array) -> Array:
        return y - fit(X, y) @ X.T

    mean = two_routes.mean_square(lambda y: residual(y) / n**0.5, model, equals=train_mse(model))
    if model.law is not gaussian:
        return {"mean": mean}
    law = Distribution(
        lambda rng, size: np.sum(residual(model.labels(rng, size)) ** 2, axis=1) / model.tau**2,
        stats.chi2(n - d),
    )
    return {"mean": mean, "law": law}
