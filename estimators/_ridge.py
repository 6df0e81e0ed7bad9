"""Ridge regression."""

from numpy.typing import ArrayLike

from ._batch import Array, as_row_weights, weighted
from ._svd import filtered


def ridge(
    X: ArrayLike, y: ArrayLike, lam: float, *, sample_weight: ArrayLike | None = None
) -> Array:
    """The minimiser of ‖Xw − y‖²/n + λ‖w‖², at any shape and rank.

    With weights, n is their sum. scikit-learn's `alpha` is nλ.
    """
    if not lam > 0:
        raise ValueError(f"lam is {lam!r}. Pass a positive penalty, or use min_norm for none.")
    X, y = weighted(X, y, sample_weight)
    penalty = lam * as_row_weights(sample_weight, y.shape[-1]).sum()
    return filtered(X, y, lambda sigma: sigma / (sigma**2 + penalty))
