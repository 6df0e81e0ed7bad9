"""The lasso."""

from numpy.typing import ArrayLike

from ._active_set import sticky_squares
from ._batch import Array, as_row_weights, weighted


def lasso(
    X: ArrayLike, y: ArrayLike, lam: float, *, sample_weight: ArrayLike | None = None
) -> Array:
    """A minimiser of ‖Xw − y‖²/2n + λ‖w‖₁, at any shape and rank.

    With weights, n is their sum. scikit-learn's `alpha` is λ.
    """
    if not lam >= 0:
        raise ValueError(f"lam is {lam!r}. Pass a penalty of 0 or more.")
    X, y = weighted(X, y, sample_weight)
    return sticky_squares(X, y, lam * as_row_weights(sample_weight, y.shape[-1]).sum(), 0.0)
