import numpy as np

from theoremcheck import Mean, theorem
from theoremcheck.estimators import solve_qr
from theoremcheck.models import LinearModel, design, laplace, white_noise

model = LinearModel(design(10, 3, [4, 2, 1.5]), [1, -2, 0.5], tau=0.5)


@theorem(
    "mine.fitted",
    r"\mathbb{E}\,\|X\hat w - Xw^\star\|^2 = d\,\tau^2",
    assuming=[white_noise],
    scenarios={"Gaussian noise": model, "Laplace noise": model.but(law=laplace)},
    fails_when={"unequal variances": model.heteroscedastic()},
)
def fitted_error_eq(model):
    """Each weight lets one dimension of the noise into the fit."""

    def error(rng, size):
        fitted = solve_qr(model.X, model.labels(rng, size)) @ model.X.T
        return np.sum((fitted - model.mean) ** 2, axis=-1)

    return Mean(error, equals=model.d * model.tau**2)
