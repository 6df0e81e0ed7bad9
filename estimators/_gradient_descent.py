"""Gradient descent."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, times
from ._iterates import after, as_start, as_step_size


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    step_size: float,
    steps: ArrayLike,
    *,
    start: ArrayLike | None = None,
    tolerance: float = 0.0,
) -> Array:
    """The weights after `steps` steps of w ← w − η∇J(w), where J = ‖Xw − y‖²/2n.

    It converges if η = `step_size` is below 2n/σ₁². From the default `start`, zero, the limit is
    X⁺y, and stopping short of it regularises. With a `tolerance`, each problem of a batch stops as
    soon as its ‖∇J‖ is that small.

    For the trajectory pass several counts, such as `range(101)`: the result is then (..., 101, d).
    """
    X, y = as_problem(X, y)
    if not tolerance >= 0:
        raise ValueError(f"tolerance is {tolerance!r}. Pass a bound on ‖∇J‖, or 0 for none.")
    return after(steps, _iterates(X, y, as_step_size(step_size), as_start(X, y, start), tolerance))


def _iterates(X: Array, y: Array, step_size: float, w: Array, tolerance: float) -> Iterator[Array]:
    mean_over_rows = X / X.shape[-2]
    while True:
        yield w
        gradient = times(times(w, X.mT) - y, mean_over_rows)
        if tolerance:
            stopped = np.linalg.norm(gradient, axis=-1) <= tolerance
            if stopped.all():
                return
            gradient[stopped] = 0
        w = w - step_size * gradient
