"""The randomised Kaczmarz method."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem


def kaczmarz(
    X: ArrayLike,
    y: ArrayLike,
    steps: int,
    *,
    rng: np.random.Generator,
    start: ArrayLike | None = None,
) -> Array:
    """The weights after `steps` projections, each onto the solutions of one equation xᵢᵀw = yᵢ.

    Row i is drawn with probability ∝ ‖xᵢ‖², independently for each problem of a batch. If Xw = y
    has solutions, the weights tend to the one nearest `start`, which is zero unless given.
    """
    X, y = as_problem(X, y)
    n, d = X.shape[-2:]
    start = np.zeros(d) if start is None else np.asarray(start, dtype=float)
    if start.shape[-1:] != (d,):
        raise ValueError(f"start has shape {start.shape}. Pass {d} weights, on the last axis.")
    if not (isinstance(steps, int | np.integer) and steps >= 0):
        raise ValueError(f"steps is {steps!r}. Pass a whole number, 0 or more.")
    cumulative = np.cumsum(np.vecdot(X, X), axis=-1)
    if not cumulative[..., -1].all():
        raise ValueError("X is zero, so no row can be drawn. Pass a non-zero design.")

    batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1], start.shape[:-1])
    X, y = np.broadcast_to(X, (*batch, n, d)), np.broadcast_to(y, (*batch, n))
    w, problems = np.broadcast_to(start, (*batch, d)).copy(), np.indices(batch, sparse=True)
    thresholds = cumulative / cumulative[..., -1:]
    for _ in range(steps):
        drawn = (*problems, np.argmax(rng.random((*batch, 1)) < thresholds, axis=-1))
        x = X[drawn]
        w += x * ((y[drawn] - np.vecdot(x, w)) / np.vecdot(x, x))[..., None]
    return w
