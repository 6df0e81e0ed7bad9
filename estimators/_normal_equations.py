"""Least squares by the normal equations."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, once_per_design, require_tall, solve, times, weighted


@once_per_design
def _gram(X: Array) -> Array:
    return X.mT @ X


def solve_normal_equations(
    X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Array:
    """Solve XᵀX w = Xᵀy, for X of full column rank.

    The cheapest of the three solvers, and the least accurate: forming XᵀX squares κ(X).
    """
    X, y = weighted(X, y, sample_weight)
    require_tall(X)
    try:
        return solve(_gram(X), times(y, X))
    except np.linalg.LinAlgError:
        raise ValueError(
            "XᵀX is singular in double precision. Use solve_qr, or min_norm if the columns of X "
            "are dependent."
        ) from None
