"""Newton's method for a smooth convex loss of η = Xw + b + offset, on whole batches."""

from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights, qr, times

_MOST_STEPS, _MOST_HALVINGS = 120, 60
# In the unit of η: the longest step that is tried, and one so short that it is the last.
_LONG, _SHORT = 10.0, 1e-9
# Where the curvature is singular, this turns a step into a slide down the slope.
_DAMPING = 1e-13


class Extras(TypedDict, total=False):
    """With an `intercept`, which is never penalised, a fit returns (w, b)."""

    sample_weight: ArrayLike | None
    offset: ArrayLike | None
    intercept: bool


def newton(
    X: ArrayLike,
    y: ArrayLike,
    derivatives: Callable[[Array, Array], tuple[Array, Array]],
    lam: float = 0.0,
    unit: Any = 1.0,
    *,
    sample_weight: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    intercept: bool = False,
) -> Any:
    """The minimiser of the mean loss + λ‖w‖², given the loss's slope and curvature at (η, y)."""
    if not lam >= 0:
        raise ValueError(f"lam is {lam!r}. Pass a penalty of 0 or more.")
    X, y = as_problem(X, y)
    shares = as_row_weights(sample_weight, y.shape[-1])
    shares = shares / shares.sum()
    means = shares @ X * intercept
    A = np.insert(X - means[..., None, :], 0, 1.0, axis=-1) if intercept else X
    root = np.diag(np.sqrt(2 * lam) * (np.arange(A.shape[-1]) >= intercept))
    stacked = [A * np.sqrt(shares)[:, None], np.broadcast_to(root, A.shape[:-2] + root.shape)]
    # In the basis Z the design is orthonormal, however it was scaled.
    basis = np.linalg.inv(qr(np.concatenate(stacked, axis=-2), "Drop it, or add a penalty.")[1])
    Z, ridge = A @ basis, (root @ basis).mT @ (root @ basis)

    def gradient(theta: Array) -> tuple[Array, Array]:
        slope, curvature = derivatives(times(theta, Z.mT) + (0 if offset is None else offset), y)
        return times(shares * slope, Z) + times(theta, ridge), shares * curvature

    theta = np.zeros((*np.broadcast_shapes(X.shape[:-2], y.shape[:-1]), A.shape[-1]))
    slope, curvature = gradient(theta)
    for _ in range(_MOST_STEPS):
        hessian = Z.mT * curvature[..., None, :] @ Z + ridge
        size = np.linalg.diagonal(hessian)
        damping = _DAMPING * np.where(size > 0, size, 1)[..., None] * np.eye(theta.shape[-1])
        step = -np.linalg.solve(hessian + damping, slope[..., None])[..., 0]
        longest = np.abs(times(step, Z.mT)).max(axis=-1) / unit
        if (longest <= _SHORT).all():
            theta = times(theta + step, basis.mT)
            w = theta[..., intercept:]
            return (w, theta[..., 0] - np.vecdot(means, w)) if intercept else w
        step /= np.maximum(longest / _LONG, 1)[..., None]
        theta, slope, curvature = _line_search(gradient, theta, step, slope, longest <= _SHORT)
    raise ValueError(
        "The objective has no single minimiser, as when the classes can be separated. Add a "
        "penalty, or more rows."
    )


def _line_search(
    gradient: Callable[[Array], tuple[Array, Array]],
    theta: Array,
    step: Array,
    slope: Array,
    done: Array,
) -> tuple[Array, Array, Array]:
    """The whole step, unless it overshoots. Then bisect for a place that is nearly flat."""
    first = np.vecdot(slope, step)
    low, high, length = 0 * first, 0 * first + 1, 0 * first + 1
    for _ in range(_MOST_HALVINGS):
        moved = theta + length[..., None] * step
        slope, curvature = gradient(moved)
        rate = np.vecdot(slope, step)
        done = done | (rate <= -first / 10) & ((length == 1) | (rate >= first / 10))
        if done.all():
            break
        low, high = np.where(rate < 0, length, low), np.where(rate < 0, high, length)
        length = np.where(done, length, (low + high) / 2)
    return moved, slope, curvature
