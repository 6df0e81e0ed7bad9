"""What the iterative methods share: where they start, and which iterates they return."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array


def as_step_size(step_size: float) -> float:
    if np.ndim(step_size) or not 0 < step_size < np.inf:
        raise ValueError(f"step_size is {step_size!r}. Pass one positive number.")
    return step_size


def as_start(X: Array, y: Array, start: ArrayLike | None) -> Array:
    """w₀ as (..., d), with one row for each problem of the batch; zeros if none is given."""
    d = X.shape[-1]
    w = np.zeros(d) if start is None else np.asarray(start, dtype=float)
    if w.shape[-1:] != (d,):
        raise ValueError(f"start has shape {w.shape}. Pass {d} weights, or many as (k, {d}).")
    return np.broadcast_to(w, (*np.broadcast_shapes(X.shape[:-2], y.shape[:-1], w.shape[:-1]), d))


def after(steps: ArrayLike, iterates: Iterator[Array]) -> Array:
    """Of w₀, w₁, ..., the one after `steps` steps, or those after each of several counts.

    If the iterates end sooner, the last stands for all that would follow.
    """
    counts = np.asarray(steps)
    if counts.ndim > 1 or not counts.size or counts.dtype.kind not in "iu" or counts.min() < 0:
        raise ValueError(f"steps is {steps!r}. Pass a count from 0 up, or a list of such counts.")
    wanted, kept = set(counts.ravel().tolist()), {}
    with np.errstate(over="ignore", invalid="ignore"):
        for t, w in zip(range(max(wanted) + 1), iterates, strict=False):
            if t in wanted:
                kept[t] = w
    if not np.isfinite(w).all():
        raise ValueError(
            f"The weights are not finite after {t} steps. Lower step_size or scale the columns "
            "of X, and check that the data hold no NaN."
        )
    path = np.stack([kept.get(t, w) for t in counts.ravel().tolist()], axis=-2)
    return path if counts.ndim else path[..., 0, :]
