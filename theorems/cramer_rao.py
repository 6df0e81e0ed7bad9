"""The Cramér–Rao bound."""

import numpy as np

from theoremcheck import Claims, Covariance, LeastSquares, theorem, two_routes
from theoremcheck.models import LinearModel, full_column_rank, gaussian_noise, laplace, linear_mean
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import ill_conditioned, plant, smallest, tall

# Fisher information for location, at variance one.
LOCATION_INFORMATION = {"Gaussian": 1.0, "Laplace": 2.0}

location = LinearModel(np.ones((15, 1)), [2.0])


def inverse_fisher(model: LinearModel) -> Array:
    information = LOCATION_INFORMATION[model.law.name] / model.tau**2
    return model.V / (information * model.sigma**2) @ model.V.T


@theorem(
    "crb.attained",
    r"\operatorname{Cov} \hat w = \mathcal{I}^{-1} = \tau^2 G^{-1}",
    about=LeastSquares,
    assuming=[linear_mean, gaussian_noise, full_column_rank],
    scenarios={
        "tall": tall,
        "square": LinearModel([[2.0, 1.0], [-1.0, 3.0]], [1.0, 2.0]),
        "ill conditioned": ill_conditioned,
        "stack loss": plant,
    },
    fails_when={"Laplace noise": smallest.but(law=laplace)},
)
def ols_cov_eq_inv_fisher(fit: Fit, model: LinearModel) -> Claims:
    """Least squares attains the Cramér–Rao bound, at every n ≥ d.

    Laplace noise of the same variance carries twice the information, and least squares wastes it.
    """
    return two_routes.covariance(lambda y: fit(model.X, y), model, equals=inverse_fisher(model))


@theorem(
    "crb.bound",
    r"\mathbb{E}\,\tilde w = w^\star \text{ for all } w^\star"
    r" \implies \operatorname{Cov} \tilde w \succeq \tau^2 G^{-1}",
    about=LeastSquares,
    assuming=[linear_mean, gaussian_noise, full_column_rank],
    scenarios={"a line": smallest, "a location": location},
    fails_when={"Laplace noise": location.but(law=laplace)},
)
def inv_fisher_le_cov_of_unbiased(fit: Fit, model: LinearModel) -> Claims:
    """Under Gaussian noise no unbiased estimator, linear or not, has less variance than τ²G⁻¹.

    The bound is tried on three unbiased rivals: least squares, which meets it, a fit that drops a
    row, and a fit that moves its intercept to the median residual.
    """
    X, bound = model.X, model.tau**2 * np.linalg.inv(model.gram)

    def median_corrected(y: Array) -> Array:
        w = fit(X, y)
        return w + np.median(y - w @ X.T, axis=1, keepdims=True) * np.eye(model.d)[0]

    def obeys_bound(rival: Fit) -> Covariance:
        def estimates(rng: Rng, size: int) -> Array:
            return rival(model.labels(rng, size))

        return Covariance(estimates, mean=model.weights, at_least=bound)

    return {
        "median residual": obeys_bound(median_corrected),
        "a row dropped": obeys_bound(lambda y: fit(X[1:], y[:, 1:])),
        "least squares": obeys_bound(lambda y: fit(X, y)),
    }
