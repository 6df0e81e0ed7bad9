"""Covariances of the least-squares weights that allow the rows' noise to be correlated."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array
from ._classical import classical_fit


def _influence(X: ArrayLike, y: ArrayLike) -> Array:
    """Row i is G⁻¹xᵢeᵢ."""
    fit = classical_fit(X, y, None)
    return fit.Q @ fit.inverse_R.mT * fit.residual[..., None]


def cluster_covariance(X: ArrayLike, y: ArrayLike, groups: ArrayLike, flavour: str) -> Array:
    """G⁻¹(Σ X_gᵀe_g e_gᵀX_g)G⁻¹ over k groups is "CR0".

    "CR1" is that times k/(k − 1)·(n − 1)/(n − d).
    """
    influence, (names, members) = _influence(X, y), np.unique(groups, return_inverse=True)
    k, (n, d) = len(names), influence.shape[-2:]
    if flavour not in ("CR0", "CR1"):
        raise ValueError(f"flavour is {flavour!r}. Choose CR0 or CR1.")
    if members.shape != (n,) or k < 2:
        raise ValueError(f"groups has {members.size} labels of {k} groups. Pass {n} of 2 or more.")
    order = members.argsort()
    sums = np.add.reduceat(influence[..., order, :], members[order].searchsorted(range(k)), axis=-2)
    return sums.mT @ sums * (k / (k - 1) * (n - 1) / (n - d) if flavour == "CR1" else 1)


def hac_covariance(X: ArrayLike, y: ArrayLike, lags: int) -> Array:
    """Newey and West's, with Bartlett weights 1 − l/(lags + 1) and no small-sample factor."""
    if not (isinstance(lags, int | np.integer) and lags >= 0):
        raise ValueError(f"lags is {lags!r}. Pass a whole number, 0 or more.")
    influence = _influence(X, y)
    covariance = influence.mT @ influence
    for lag in range(1, min(lags + 1, influence.shape[-2])):
        lagged = influence[..., lag:, :].mT @ influence[..., :-lag, :]
        covariance += (1 - lag / (lags + 1)) * (lagged + lagged.mT)
    return covariance
