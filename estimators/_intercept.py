"""Two ways to give any estimator an intercept."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights


def centred(
    fit: Callable[..., Array],
    X: ArrayLike,
    y: ArrayLike,
    *args: float,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """(w, b) from a squared-loss `fit` on centred data. The intercept escapes penalty and norm."""
    X, y = as_problem(X, y)
    weights = None if sample_weight is None else as_row_weights(sample_weight, y.shape[-1])
    X_mean, X = _centre(X.mT, weights)
    y_mean, y = _centre(y, weights)
    w = fit(X.mT, y, *args) if weights is None else fit(X.mT, y, *args, sample_weight=weights)
    return w, y_mean - np.vecdot(w, X_mean)


def augmented(
    fit: Callable[..., Array],
    X: ArrayLike,
    y: ArrayLike,
    *args: float,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """(w, b) from `fit` on [1 X]. The intercept is one more weight, penalised like the rest."""
    X, y = as_problem(X, y)
    X = np.insert(X, 0, 1.0, axis=-1)
    w = fit(X, y, *args) if sample_weight is None else fit(X, y, *args, sample_weight=sample_weight)
    return w[..., 1:], w[..., 0]


def _centre(values: Array, weights: Array | None) -> tuple[Array, Array]:
    mean = np.average(values, axis=-1, weights=weights)
    values = values - mean[..., None]
    # The rounding of a large mean would otherwise look like one more direction in the data.
    rest = np.average(values, axis=-1, weights=weights)
    return mean + rest, values - rest[..., None]
