"""The noise laws as densities, for the theorems that need more than their draws."""

import functools
from typing import Any

import numpy as np
import scipy

from theoremcheck.models import LinearModel, NoiseLaw, gaussian, laplace, skewed, uniform
from theoremcheck.typing import Array


@functools.cache
def density_of(law: NoiseLaw) -> Any:
    return {
        gaussian: scipy.stats.norm(),
        laplace: scipy.stats.laplace(scale=0.5**0.5),
        uniform: scipy.stats.uniform(-(3**0.5), 12**0.5),
        skewed: scipy.stats.expon(-1),
    }[law]


def log_density(model: LinearModel, y: Array, w: Array) -> Array:
    """log p(y | w), from SciPy's density of the independent variables behind the noise."""
    root = model.tau * (np.eye(model.n) if model.mixing is None else model.mixing)
    z = (y - w @ model.X.T) @ np.linalg.inv(root).T
    return density_of(model.law).logpdf(z).sum(axis=-1) - np.linalg.slogdet(root).logabsdet


def median_variance(law: NoiseLaw, n: int) -> float:
    """The variance of the median of n draws, for odd n and a symmetric law of variance one."""
    # The median's quantile has a beta law. Beyond 30/√n its density is lost in rounding.
    density, half = density_of(law), (n + 1) / 2
    x = np.linspace(0, min(30 / n**0.5, density.support()[1]), 1001)
    return 2 * scipy.integrate.simpson(
        x**2 * scipy.stats.beta.pdf(density.cdf(x), half, half) * density.pdf(x), x=x
    )
