"""Least squares by Householder QR."""

from numpy.typing import ArrayLike
from scipy.linalg.blas import dtrsm

from ._batch import Array, once_per_design, qr, require_tall, solve, times, weighted


@once_per_design
def _factorise(X: Array) -> tuple[Array, Array]:
    require_tall(X)
    return qr(X, "Use min_norm.")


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
