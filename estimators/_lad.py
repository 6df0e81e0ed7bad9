"""Least absolute deviations."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights, require_tall, solve

# Labels are nudged by this much of their size while the corner is chosen, so that ties cannot
# make the search cycle. The answer is then read from the labels as given.
_NUDGE = 1e-11


def lad(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """A minimiser of Σ|yᵢ − xᵢᵀw|, for X of full column rank.

    Some minimiser passes through d of the points. The simplex method walks between such corners,
    for a whole batch at once, going as far along each edge as the loss keeps falling.
    """
    X, y = as_problem(X, y)
    require_tall(X)
    n, d = X.shape[-2:]
    weights = as_row_weights(sample_weight, n)
    batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
    # The loss depends on X through its column space alone, and Q is a well-conditioned basis.
    Q, R = np.linalg.qr(X * weights[:, None])
    start = np.broadcast_to(_independent_rows(Q), (*batch, d)).reshape(-1, d)
    Q = np.broadcast_to(Q, (*batch, n, d)).reshape(-1, n, d)
    y = np.broadcast_to(y * weights, (*batch, n)).reshape(-1, n)

    nudge = _NUDGE * np.abs(y).mean(axis=1, keepdims=True) * np.sin(np.arange(1, n + 1) ** 2)
    corner = _best_corner(Q, y + nudge, start.copy())
    each = np.arange(len(y))[:, None]
    return solve(R, solve(Q[each, corner], y[each, corner]).reshape(*batch, d))


def _independent_rows(Q: Array) -> Array:
    """d rows far from dependent, by Gram–Schmidt with pivoting."""
    rows = []
    for _ in range(Q.shape[-1]):
        rows.append(np.sum(Q**2, axis=-1).argmax(axis=-1))
        pivot = np.take_along_axis(Q, rows[-1][..., None, None], axis=-2)
        Q = Q - (Q @ pivot.mT) * pivot / (pivot @ pivot.mT)
    return np.stack(rows, axis=-1)


def _best_corner(Q: Array, y: Array, corner: Array) -> Array:
    walking = np.flatnonzero(y.any(axis=1))
    for _ in range(20 * y.shape[1]):
        if not walking.size:
            return corner
        each, rows = np.arange(len(walking))[:, None], corner[walking]
        # Column j moves the fit off the j-th point of the corner and keeps it on the others.
        edges = Q[walking] @ np.linalg.inv(Q[walking[:, None], rows])
        residual = y[walking] - (edges @ y[walking[:, None], rows][..., None])[..., 0]
        residual[each, rows] = 0.0
        pull = np.abs(np.sign(residual)[:, None, :] @ edges)[:, 0]

        downhill = np.flatnonzero(pull.max(axis=1) > 1 + _NUDGE)
        leaving = pull.argmax(axis=1)[downhill]
        walking = walking[downhill]
        corner[walking, leaving] = _line_search(residual[downhill], edges[downhill, :, leaving])
    raise ValueError("The search for a minimiser did not end. X must have full column rank.")


def _line_search(residual: Array, edge: Array) -> Array:
    """The point that minimises Σ|residual − t·edge|: a weighted median of the crossings."""
    crossing = np.divide(residual, edge, out=np.zeros_like(residual), where=edge != 0)
    order = crossing.argsort(axis=1)
    mass = np.take_along_axis(np.abs(edge), order, axis=1).cumsum(axis=1)
    median = (mass >= mass[:, -1:] / 2).argmax(axis=1)
    return order[np.arange(len(order)), median]
