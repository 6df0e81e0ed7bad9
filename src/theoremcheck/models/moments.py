"""Moments with no sampling error, read off the fits to unit vectors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theoremcheck._base import EPSILON, Array, NotLinear

_NUMBERS_PER_BLOCK = 2**22


@dataclass(frozen=True)
class Moments:
    """A random array, as `mean + Σ zⱼ·response[j]` for uncorrelated zⱼ of variance one."""

    mean: Array
    response: Array

    @property
    def variance(self) -> Array:
        """The variance of each entry."""
        return np.sum(self.response**2, axis=0)

    @property
    def covariance(self) -> Array:
        """The covariance matrix of a random vector."""
        return self.response.T @ self.response

    @property
    def mean_square(self) -> Array:
        """E‖·‖² over the last axis: squared bias plus variance."""
        return np.sum(self.mean**2 + self.variance, axis=-1)


def affine_moments(
    function: Callable[[Array], Array], mean: Array, tau: float, mixing: Array | None
) -> Moments:
    n = len(mean)
    # Steps as large as the labels keep the differences clear of rounding, whatever the units.
    step = max(np.abs(mean).max(), tau) or 1.0
    centre = np.asarray(function(mean[None]))[0]
    rows = max(1, _NUMBERS_PER_BLOCK // n)
    blocks = (np.eye(min(rows, n - first), n, first) for first in range(0, n, rows))
    slopes = np.concatenate([function(mean + step * block) - centre for block in blocks]) / step

    elsewhere = step * np.random.default_rng(n).standard_normal((2, n))
    gap = np.abs(function(mean + elsewhere) - centre - np.tensordot(elsewhere, slopes, 1)).max()
    size = np.abs(centre).max() + step * np.abs(slopes).sum(axis=0).max()
    # A function that is zero but for rounding, such as an interpolant's residual, is linear too.
    # Its rounding is in the units of the labels, or else in those of the weights.
    if gap > max(EPSILON**0.25 * size, EPSILON**0.5 * max(step, 1.0)):
        raise NotLinear(
            f"the estimator is not linear in y: its fits to the unit vectors miss another fit by "
            f"{gap:.3g}, on a scale of {size:.3g}"
        )
    return Moments(centre, tau * (slopes if mixing is None else np.tensordot(mixing.T, slopes, 1)))
