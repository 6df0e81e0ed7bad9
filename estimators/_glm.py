"""Generalised linear models. Each minimises its mean loss + λ‖w‖², where η = Xw + b + offset."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array
from ._newton import Extras, newton


def logistic(X: ArrayLike, y: ArrayLike, lam: float = 0.0, **extras: Unpack[Extras]) -> Any:
    """The loss is log(1 + e^η) − yη, for y in {0, 1}."""

    def derivatives(eta: Array, y: Array) -> tuple[Array, Array]:
        # 1 − p would round to zero, and make separated classes look fitted.
        p, not_p = np.exp(-np.logaddexp(0, -eta)), np.exp(-np.logaddexp(0, eta))
        return np.where(y, -not_p, p), p * not_p

    _require(np.isin(y, (0, 1)), "0 or 1")
    return newton(X, y, derivatives, lam, **extras)


def poisson(X: ArrayLike, y: ArrayLike, lam: float = 0.0, **extras: Unpack[Extras]) -> Any:
    """The loss is e^η − yη, for y ≥ 0."""

    def derivatives(eta: Array, y: Array) -> tuple[Array, Array]:
        mean = np.exp(eta)
        return mean - y, mean

    _require(np.greater_equal(y, 0), "0 or more")
    return newton(X, y, derivatives, lam, **extras)


def gamma(X: ArrayLike, y: ArrayLike, lam: float = 0.0, **extras: Unpack[Extras]) -> Any:
    """The loss is y·e^−η + η, for y > 0."""

    def derivatives(eta: Array, y: Array) -> tuple[Array, Array]:
        ratio = y * np.exp(-eta)
        return 1 - ratio, ratio

    _require(np.greater(y, 0), "above 0")
    return newton(X, y, derivatives, lam, **extras)


def _require(allowed: Array, what: str) -> None:
    if not allowed.all():
        raise ValueError(
            f"Label {np.nonzero(~allowed)[-1][0]} is out of range. Pass labels that are {what}."
        )
