"""Principal components."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array


def pca(X: ArrayLike, k: int) -> Array:
    """The first k principal directions of the centred X, as the rows of a (k, d) array.

    Each is a unit vector, whose sign is arbitrary.
    """
    X = np.asarray(X, dtype=float)
    n, d = X.shape[-2:]
    if not (isinstance(k, Integral) and 1 <= k <= min(n, d)):
        raise ValueError(f"k is {k!r}, and X is {n} × {d}. Pass an integer from 1 to {min(n, d)}.")
    return np.linalg.svd(X - X.mean(axis=-2, keepdims=True), full_matrices=False).Vh[..., :k, :]
