"""Claims about a linear function of the labels, each checked twice.

One route is Monte Carlo. The other reads the moments off the fits to the unit vectors, and has no
sampling error. `function` takes label vectors as rows, and returns one result a row.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import Array, Rng
from theoremcheck.claims.kinds import Claims, ClaimsByLabel, Covariance, Exact, Mean
from theoremcheck.models import LinearModel

__all__ = ["covariance", "mean", "mean_square"]


def mean(
    function: Callable[[Array], Array],
    model: LinearModel,
    *,
    equals: ArrayLike,
    scale: ArrayLike | None = None,
) -> Claims:
    """E function(y), entry by entry."""

    def statistic(rng: Rng, size: int) -> Array:
        return function(model.labels(rng, size))

    return _both(
        Mean(statistic, equals=equals, scale=scale),
        Exact(model.moments(function).mean, equals=equals, scale=scale),
    )


def mean_square(
    function: Callable[[Array], Array],
    model: LinearModel,
    *,
    equals: ArrayLike,
    constant: float | Array = 0.0,
    along: tuple[str, ArrayLike] | None = None,
) -> Claims:
    """E‖function(y)‖², the norm being over the last axis.

    A `constant` that every draw contains does not count towards the Monte Carlo claim's margin,
    which it would widen enough to hide the other terms.
    """

    def statistic(rng: Rng, size: int) -> Array:
        value = function(model.labels(rng, size))
        return np.einsum("...i,...i", value, value)

    return _both(
        Mean(statistic, equals=equals, scale=np.abs(np.subtract(equals, constant)), along=along),
        Exact(model.moments(function).mean_square, equals=equals),
    )


def covariance(function: Callable[[Array], Array], model: LinearModel, *, equals: Array) -> Claims:
    """Cov function(y)."""
    moments = model.moments(function)

    def statistic(rng: Rng, size: int) -> Array:
        return function(model.labels(rng, size))

    return _both(
        Covariance(statistic, mean=moments.mean, equals=equals),
        Exact(moments.covariance, equals=equals),
    )


def _both(simulated: Mean | Covariance, exact: Exact) -> Claims:
    return ClaimsByLabel({"Monte Carlo": simulated, "exact moments": exact})
