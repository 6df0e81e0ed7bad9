"""What gradient descent and SGD share: their arguments, and how theorems call them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression.kind import Range


def counts_from(least: int) -> Range:
    return Range(f"a whole number, {least} or more", lambda it: isinstance(it, int) and it >= least)


RANGES = {"step_size": Range("above 0", lambda step: step > 0), "steps": counts_from(0)}
# The gradient of each loss on m rows, as a multiple of Xᵀ(Xw − y).
SLOPES: dict[str, Callable[[Any], Any]] = {
    "sum": lambda m: 2.0,
    "mean": lambda m: 2 / m,
    "half-mean": lambda m: 1 / m,
}


def from_start(fit: Callable[[Array], Array], X: Array, y: Array, start: Any) -> Array:
    """To descend from a start is to descend from zero, on the labels that the start leaves."""
    start = np.zeros(X.shape[-1]) if start is None else np.asarray(start, dtype=float)
    return start + fit(y - np.vecdot(X, start[..., None, :]))


def after_each(steps: Any, fit: Callable[[int], Array]) -> Array:
    """The weights after one count of steps, or after each of several."""
    if not np.ndim(steps):
        return fit(int(steps))
    return np.stack([fit(int(count)) for count in steps], axis=-2)
