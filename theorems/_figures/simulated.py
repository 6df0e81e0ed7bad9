"""Simulated points for a figure whose theory is a curve of its own."""

import numpy as np

from theoremcheck import Series
from theoremcheck.typing import Array


def points(label: str, x: Array, draws: Array) -> Series:
    """Means ± 2 standard errors, to lie over a curve that is drawn on a finer grid."""
    mean, error = draws.mean(axis=0), 2 * draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
    return Series.of(label, x, mean, "points", low=mean - error, high=mean + error)
