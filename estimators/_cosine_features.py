"""Random cosine features."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ._batch import Array


def cosine_features(X: ArrayLike, d: int, *, bandwidth: float = 1.0, seed: int = 0) -> Array:
    """The d features cos(ωⱼᵀx + bⱼ) of each row x, with ωⱼ ~ N(0, bandwidth²·I) and bⱼ uniform.

    The seed fixes the features, so give training and test inputs the same one. A larger d keeps
    the earlier features as they are, with no factor 1/√d. Over many features, 2φ(x)ᵀφ(x′)/d tends
    to the Gaussian kernel exp(−bandwidth²‖x − x′‖²/2).
    """
    X = np.asarray(X, dtype=float)
    if X.ndim < 2:
        raise ValueError(f"X has shape {X.shape}. Pass one input a row, as (n, p).")
    if not (isinstance(d, int | np.integer) and d > 0):
        raise ValueError(f"d is {d!r}. Pass the number of features, 1 or more.")
    if not bandwidth > 0:
        raise ValueError(f"bandwidth is {bandwidth!r}. Pass a positive standard deviation.")
    if not isinstance(seed, int | np.integer):
        raise ValueError(f"seed is {seed!r}. Pass a whole number, which names one set of features.")
    # A row for each feature, its phase included, so that no feature depends on d.
    normals = np.random.default_rng(seed).standard_normal((d, X.shape[-1] + 1))
    angles = X @ (bandwidth * normals[:, 1:].T)
    angles += 2 * np.pi * ndtr(normals[:, 0])
    return np.cos(angles, out=angles)
