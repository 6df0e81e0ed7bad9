"""The lasso, the elastic net and non-negative least squares."""

from numpy.typing import ArrayLike

from ._active_set import sticky_squares
from ._batch import Array, as_row_weights, weighted


def elastic_net(
    X: ArrayLike,
    y: ArrayLike,
    l1: float,
    l2: float,
    *,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
) -> Array:
    """A minimiser of ‖Xw − y‖²/2n + l1·‖w‖₁ + l2·‖w‖², over w ≥ 0 if `positive`.

    With weights, n is their sum.
    """
    if not (l1 >= 0 and l2 >= 0):
        raise ValueError(f"The penalties are {l1!r} and {l2!r}. Pass 0 or more.")
    X, y = weighted(X, y, sample_weight)
    n = as_row_weights(sample_weight, y.shape[-1]).sum()
    return sticky_squares(X, y, n * l1, n * l2, positive=positive)


def lasso(
    X: ArrayLike, y: ArrayLike, lam: float, *, sample_weight: ArrayLike | None = None
) -> Array:
    """A minimiser of ‖Xw − y‖²/2n + λ‖w‖₁, at any shape and rank. scikit-learn's `alpha` is λ."""
    return elastic_net(X, y, lam, 0.0, sample_weight=sample_weight)


def non_negative(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """A minimiser of ‖Xw − y‖ over w ≥ 0, at any shape and rank."""
    return elastic_net(X, y, 0.0, 0.0, sample_weight=sample_weight, positive=True)
