"""Covariances that allow each row its own noise variance."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import ROUNDING, Array, times
from ._classical import classical_fit


def robust_covariance(
    X: ArrayLike, y: ArrayLike, flavour: str, *, sample_weight: ArrayLike | None = None
) -> Array:
    """G⁻¹Xᵀ diag(aᵢeᵢ²) XG⁻¹, from the residuals eᵢ and the leverages hᵢ.

    aᵢ is 1 for "HC0", n/(n − d) for "HC1", 1/(1 − hᵢ) for "HC2" and 1/(1 − hᵢ)² for "HC3".
    Row weights are inverse variances, and a row of weight zero does not count in n.
    """
    fit = classical_fit(X, y, sample_weight)
    d, free = fit.Q.shape[-1], 1 - np.vecdot(fit.Q, fit.Q)
    divisors = {"HC0": 1.0, "HC1": fit.freedom / (fit.freedom + d), "HC2": free, "HC3": free**2}
    if flavour not in divisors:
        raise ValueError(f"flavour is {flavour!r}. Choose from {list(divisors)}.")
    if flavour in ("HC2", "HC3") and (pinned := free <= ROUNDING).any():
        raise ValueError(
            f"Row {np.nonzero(pinned)[-1][0]} has leverage one, so {flavour} is 0/0 there. "
            "Drop that row and the column that only it determines."
        )
    influence = fit.Q @ fit.inverse_R.mT
    outer = (influence[..., :, None] * influence[..., None, :]).reshape(*free.shape, d * d)
    covariance = times(fit.residual**2 / divisors[flavour], outer)
    return covariance.reshape(*covariance.shape[:-1], d, d)
