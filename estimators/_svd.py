"""Least squares by the singular value decomposition, and the filters built on it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._batch import ROUNDING, Array, once_per_design, times, weighted


@once_per_design
def _factorise(X: Array) -> tuple[Array, Array, Array]:
    return np.linalg.svd(X, full_matrices=False)


def filtered(X: Array, y: Array, gain: Callable[[Array], Array]) -> Array:
    """Σ gain(σᵢ)(uᵢᵀy)vᵢ, with the singular values in decreasing order."""
    U, sigma, Vt = _factorise(X)
    return times(times(y, U) * gain(sigma), Vt)


def above_rounding(sigma: Array, X: Array) -> Array:
    """Which singular values of X are surely not zero.

    A zero comes out as a few ε·σ₁ even for the smallest matrices, where LAPACK's usual cutoff of
    max(n, d)·ε·σ₁ would sometimes keep it.
    """
    return sigma > max(max(X.shape[-2:]) * np.finfo(float).eps, ROUNDING) * sigma[..., :1]


def reciprocal(sigma: Array, keep: Array) -> Array:
    """1/σ where `keep` holds, and zero elsewhere."""
    return np.divide(1.0, sigma, out=np.zeros_like(sigma), where=keep)


def solve_svd(
    X: ArrayLike, y: ArrayLike, *, threshold: float = 0.0, sample_weight: ArrayLike | None = None
) -> Array:
    """VΣ⁺Uᵀy, inverting the singular values above an absolute `threshold` and zeroing the rest.

    With the default threshold this is least squares for X of full column rank. At any other rank
    use `min_norm`, which sets the threshold at the level of rounding.
    """
    if not threshold >= 0:
        raise ValueError(f"threshold is {threshold!r}. Pass a singular value, or 0 for none.")
    X, y = weighted(X, y, sample_weight)
    return filtered(X, y, lambda sigma: reciprocal(sigma, sigma > threshold))
