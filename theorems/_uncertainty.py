"""What the chapters on inference share: row weights, other units, and quadratic statistics."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck import Claims, Exact, Mean
from theoremcheck.models import Assumption, LinearModel, design, gaussian
from theoremcheck.typing import Array

# Nine degrees of freedom, and a last weight small enough that a test often misses it.
small_sample = LinearModel(design(12, 3, [4.2, 2.3, 1.7]), [1.5, -0.5, 0.4])


def in_units(model: LinearModel, columns: float | Array, labels: float) -> LinearModel:
    """The same model, with the columns and the labels multiplied by these factors."""
    return model.but(
        X=model.X * columns, weights=model.weights * labels / columns, tau=model.tau * labels
    )


def with_weights(model: LinearModel, *, zeros: int = 0) -> dict[str, Any]:
    """Rows of unequal precision. Those of weight zero are so noisy that any use of them shows."""
    precision = np.geomspace(0.3, 6.0, model.n)
    precision[1 : 2 * zeros : 2] = 0
    spread = np.where(precision > 0, precision, 1e-3) ** -0.5
    return {"model": model.but(mixing=np.diag(spread)), "sample_weight": precision}


def unweighted(model: LinearModel, sample_weight: Array | None) -> LinearModel:
    """The model that weights amount to: each row times the root of its weight, if it has any."""
    if sample_weight is None:
        return model
    rows = np.diag(np.sqrt(sample_weight))[sample_weight > 0]
    mixing = rows if model.mixing is None else rows @ model.mixing
    return model.but(X=rows @ model.X, mixing=np.linalg.cholesky(mixing @ mixing.T))


def noise_covariance(model: LinearModel) -> Array:
    """Ω = Cov ε."""
    mixing = np.eye(model.n) if model.mixing is None else model.mixing
    return model.tau**2 * mixing @ mixing.T


def _is_white(model: LinearModel, sample_weight: Array | None) -> bool:
    plain = unweighted(model, sample_weight)
    return plain.tau > 0 and np.allclose(noise_covariance(plain) / plain.tau**2, np.eye(plain.n))


white_once_weighted = Assumption(
    "the rows' noise is uncorrelated, with variance τ² (over the row's weight, if any)", _is_white
)
normal = Assumption("the noise is Gaussian", lambda model: model.law is gaussian)
spare_rows = Assumption(
    "X has full column rank, and n > d", lambda model: model.rank == model.d < model.n
)


def exact_mean(quadratic: Callable[[Array], Array], model: LinearModel) -> Array:
    """E quadratic(y), as an average over 2n label vectors with y's mean and covariance."""
    steps = (
        np.sqrt(model.n) * model.tau * np.linalg.cholesky(noise_covariance(model.but(tau=1.0))).T
    )
    return quadratic(model.mean + np.concatenate([steps, -steps])).mean(axis=0)


def mean_by_two_routes(
    quadratic: Callable[[Array], Array], model: LinearModel, *, equals: float | Array
) -> Claims:
    """E quadratic(y), simulated and exactly."""
    return {
        "Monte Carlo": Mean(lambda rng, size: quadratic(model.labels(rng, size)), equals=equals),
        "exact moments": Exact(exact_mean(quadratic, model), equals=equals, scale=equals),
    }
