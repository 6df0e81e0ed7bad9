"""The James–Stein estimator."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array


def james_stein(y: ArrayLike, tau: float) -> Array:
    """(1 − (d − 2)τ²/‖y‖²)·y, which estimates θ from one observation y ~ N(θ, τ²I) of length d.

    This is the original rule, whose factor is negative for a short y. It leaves y = 0 at zero.
    """
    y = np.asarray(y, dtype=float)
    if y.ndim < 1 or y.shape[-1] < 3:
        raise ValueError(
            f"y has shape {y.shape}. Pass at least 3 coordinates, on the last axis: with fewer, "
            "no estimator is always better than y itself."
        )
    if not tau > 0:
        raise ValueError(f"tau is {tau!r}. Pass the noise's standard deviation.")
    length = np.einsum("...i,...i", y, y)[..., None]
    return (1 - (y.shape[-1] - 2) * tau**2 / np.where(length > 0, length, np.inf)) * y
