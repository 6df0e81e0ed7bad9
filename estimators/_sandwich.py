"""Covariances that allow each row its own noise variance."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_row_weights, require_tall, times, weighted


def robust_covariance(
    X: ArrayLike, y: ArrayLike, flavour: str, *, sample_weight: ArrayLike | None = None
) -> Array:
    """G⁻¹Xᵀ diag(aᵢeᵢ²) XG⁻¹, from the residuals eᵢ and the leverages hᵢ.

    aᵢ is 1 for "HC0", n/(n − d) for "HC1", 1/(1 − hᵢ) for "HC2" and 1/(1 − hᵢ)² for "HC3".
    Row weights are inverse variances, and a row of weight zero does not count in n.
    """
    X, y = weighted(X, y, sample_weight)
    require_tall(X)
    n, d = np.count_nonzero(as_row_weights(sample_weight, y.shape[-1])), X.shape[-1]
    Q, R = np.linalg.qr(X)
    free = 1 - np.vecdot(Q, Q)
    divisors = {"HC0": 1.0, "HC1": (n - d) / n, "HC2": free, "HC3": free**2}
    if flavour not in divisors:
        raise ValueError(f"flavour is {flavour!r}. Choose from {list(divisors)}.")
    variances = (y - times(times(y, Q), Q.mT)) ** 2 / divisors[flavour]
    influence = Q @ np.linalg.inv(R).mT
    outer = (influence[..., :, None] * influence[..., None, :]).reshape(*X.shape[:-1], d * d)
    covariance = times(variances, outer)
    return covariance.reshape(*covariance.shape[:-1], d, d)
