"""The minimum-norm least-squares solution."""

from numpy.typing import ArrayLike

from ._batch import Array, weighted
from ._svd import above_rounding, filtered, reciprocal


def min_norm(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """X⁺y, the shortest minimiser of ‖Xw − y‖, at any shape and rank."""
    X, y = weighted(X, y, sample_weight)
    return filtered(X, y, lambda sigma: reciprocal(sigma, above_rounding(sigma, X)))
