"""Huber's regression."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array
from ._newton import Extras, newton


def huber(X: ArrayLike, y: ArrayLike, threshold: float, **extras: Unpack[Extras]) -> Any:
    """The minimiser of Σh(rᵢ), where h(r) is r²/2 up to the threshold t, and t·|r| − t²/2 beyond.

    No scale is estimated.
    """

    def derivatives(eta: Array, y: Array) -> tuple[Array, Array]:
        return np.clip(eta - y, -threshold, threshold), np.abs(eta - y) <= threshold

    if not threshold > 0:
        raise ValueError(f"threshold is {threshold!r}. Pass a positive one.")
    return newton(X, y, derivatives, unit=np.abs(y).max(axis=-1) + threshold, **extras)
