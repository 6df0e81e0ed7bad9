"""The minimum-norm least-squares solution."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, weighted
from ._svd import filtered, reciprocal

# A zero singular value comes out as a few ε·σ₁ even for the smallest matrices, where LAPACK's
# usual cutoff of max(n, d)·ε·σ₁ would sometimes keep it.
_LEAST_CUTOFF = 32


def min_norm(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """X⁺y, the shortest minimiser of ‖Xw − y‖, at any shape and rank."""
    X, y = weighted(X, y, sample_weight)
    cutoff = max(*X.shape[-2:], _LEAST_CUTOFF) * np.finfo(float).eps
    return filtered(X, y, lambda sigma: reciprocal(sigma, sigma > cutoff * sigma[..., :1]))
