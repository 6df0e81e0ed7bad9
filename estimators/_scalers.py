"""Feature scaling.

Each scaler takes its statistics from the training rows X, and returns X scaled or, if they are
given, the `new` rows scaled by the same map. A column with no spread is shifted but not divided.
"""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array


def scale_zscore(X: ArrayLike, new: ArrayLike | None = None) -> Array:
    """(x − mean)/sd for each column of X, or of `new` by X's statistics. The variance is over n."""
    X = _as_rows(X)
    # About one of its own entries a constant column is exactly zero. About its mean it may not be.
    spread = np.std(X - X[..., :1, :], axis=-2)
    return _scaled(X, new, X.mean(axis=-2), spread)


def scale_minmax(X: ArrayLike, new: ArrayLike | None = None) -> Array:
    """(x − min)/(max − min) for each column of X, or of `new` by X's statistics."""
    X = _as_rows(X)
    return _scaled(X, new, X.min(axis=-2), np.ptp(X, axis=-2))


def scale_robust(X: ArrayLike, new: ArrayLike | None = None) -> Array:
    """(x − median)/IQR for each column of X, or of `new` by X's statistics."""
    X = _as_rows(X)
    lower, median, upper = np.quantile(X, [0.25, 0.5, 0.75], axis=-2)
    return _scaled(X, new, median, upper - lower)


def _as_rows(X: ArrayLike) -> Array:
    X = np.asarray(X, dtype=float)
    if X.ndim < 2 or not X.shape[-2]:
        raise ValueError(f"X has shape {X.shape}. Pass it as (n, d), with at least one row.")
    return X


def _scaled(X: Array, new: ArrayLike | None, centre: Array, spread: Array) -> Array:
    rows, d = X if new is None else np.asarray(new, dtype=float), X.shape[-1]
    if rows.ndim < 2 or rows.shape[-1] != d:
        raise ValueError(f"new has shape {rows.shape}. Pass it as (m, {d}), with X's columns.")
    return (rows - centre[..., None, :]) / np.where(spread == 0, 1.0, spread)[..., None, :]
