"""Least squares by Householder QR."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dtrsm

from ._batch import Array, once_per_design, require_tall, solve, times, weighted


@once_per_design
def _factorise(X: Array) -> tuple[Array, Array]:
    require_tall(X)
    Q, R = np.linalg.qr(X)
    if not np.diagonal(R, axis1=-2, axis2=-1).all():
        raise ValueError("The columns of X are dependent, so the fit is not unique. Use min_norm.")
    return Q, R


def solve_qr(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """Solve Rw = Qᵀy, where X = QR has full column rank.

    Backward stable, and indifferent to the scales of the columns.
    """
    X, y = weighted(X, y, sample_weight)
    Q, R = _factorise(X)
    projected = times(y, Q)
    if R.ndim > 2:
        return solve(R, projected)
    rows = projected.reshape(-1, len(R))
    return dtrsm(1.0, R, rows, side=1, trans_a=1).reshape(projected.shape)
