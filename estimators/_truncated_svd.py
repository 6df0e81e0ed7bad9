"""Regression on the strongest singular directions alone."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, weighted
from ._svd import above_rounding, filtered, reciprocal


def truncated_svd(
    X: ArrayLike, y: ArrayLike, rank: int, *, sample_weight: ArrayLike | None = None
) -> Array:
    """Σ(uᵢᵀy/σᵢ)vᵢ over the `rank` largest singular values, at any shape.

    On centred data this is principal component regression. A singular value that is zero but for
    rounding is never inverted, so from the rank of X upwards the result is `min_norm`'s. If
    singular values tie at the cut, which of their directions are kept is arbitrary.
    """
    X, y = weighted(X, y, sample_weight)
    n, d = X.shape[-2:]
    if not (isinstance(rank, Integral) and 0 <= rank <= min(n, d)):
        raise ValueError(
            f"rank is {rank!r}, and X is {n} × {d}. Pass an integer from 0 to {min(n, d)}, "
            "or use solve_svd to cut at a threshold."
        )
    leading = np.arange(min(n, d)) < rank
    return filtered(X, y, lambda sigma: reciprocal(sigma, leading & above_rounding(sigma, X)))
