"""Figures for added columns."""

import numpy as np
from numpy.linalg import svdvals

from theoremcheck import Plot, Series
from theoremcheck.typing import Fit, Rng


def spectrum_against_columns(fit: Fit, rng: Rng) -> Plot:
    n, widest = 4, 16
    X, columns = rng.normal(size=(n, widest)), np.arange(1, widest + 1)
    direct = [svdvals(X[:, :d]) for d in columns]
    # The fits to the unit vectors form X⁺, whose singular values are the reciprocals.
    fitted = [1 / svdvals(fit(X[:, :d], np.eye(n)))[::-1] for d in columns]
    series = []
    for i, name in enumerate(["σ₁", "σ₂", "σ₃", "σ₄"]):
        series += [
            Series.of(name, columns[i:], [sigma[i] for sigma in direct[i:]]),
            Series.of("", columns[i:], [sigma[i] for sigma in fitted[i:]], "points"),
        ]
    return Plot(
        f"Gaussian columns join a design of n = {n} rows one at a time, and no singular value ever "
        "falls. Up to d = n each column brings a new one, below all the others; from there on even "
        "the smallest can only rise. Lines join the singular values of X, and points are read off "
        "the minimum-norm fits.",
        series,
        x_label="columns, d",
        y_label="singular value σᵢ",
        marks={"d = n": n},
    )
