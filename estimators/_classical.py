"""Least squares with its classical covariance."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights, times, weighted
from ._qr import solve_qr


def classical_fit(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Array, Array, Array, int]:
    """ŵ, s², G⁻¹ and the residual degrees of freedom."""
    X, y = weighted(X, y, sample_weight)
    n, d = int(np.count_nonzero(as_row_weights(sample_weight, y.shape[-1]))), X.shape[-1]
    if n <= d:
        raise ValueError(f"{n} rows leave no residual to estimate the noise from: use over {d}.")
    w = solve_qr(X, y)
    residual = y - times(w, X.mT)
    root = np.linalg.inv(np.linalg.qr(X, mode="r"))
    return w, np.asarray(np.vecdot(residual, residual) / (n - d)), root @ root.mT, n - d


def classical_covariance(
    X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The least-squares weights and s²(XᵀX)⁻¹, where s² = RSS/(n − d).

    Row weights are inverse variances, and a row of weight zero does not count in n.
    """
    w, s2, inverse_gram, _ = classical_fit(X, y, sample_weight)
    return w, s2[..., None, None] * inverse_gram


def gls(X: ArrayLike, y: ArrayLike, omega: ArrayLike) -> tuple[Array, Array]:
    """Generalised least squares and s²(XᵀΩ⁻¹X)⁻¹, for noise of covariance proportional to Ω."""
    X, y = as_problem(X, y)
    whiten = np.linalg.inv(np.linalg.cholesky(np.asarray(omega, dtype=float)))
    return classical_covariance(whiten @ X, y @ whiten.T)
