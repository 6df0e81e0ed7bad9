"""Polynomial features of one input."""

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike

from ._batch import Array


def polynomial_features(x: ArrayLike, degree: int, *, orthogonal: bool = False) -> Array:
    """The design with columns 1, x, ..., x^degree, for x as (..., n).

    With `orthogonal`, the columns are the Legendre polynomials. They give the same fitted curve,
    and are far better conditioned for x spread over [−1, 1]. Either way the first columns are the
    design of a lower degree.
    """
    if not isinstance(degree, int | np.integer) or degree < 0:
        raise ValueError(f"degree is {degree!r}. Pass a whole number, zero or more.")
    return (legvander if orthogonal else polyvander)(np.asarray(x, dtype=float), degree)
