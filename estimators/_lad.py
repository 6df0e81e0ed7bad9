"""Least absolute deviations, and quantile regression."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights, require_tall, solve, times

# Ties could make the search cycle, so the labels are nudged while the corner is chosen. The nudge
# starts far above the rounding of the largest label, and shrinks to below that of the smallest.
_FIRST_NUDGE, _SHRINK = 1e-6, 1e-6
# A slope this small is rounding.
_FLAT = 1e-11


def lad(X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Array:
    """A minimiser of Σ|yᵢ − xᵢᵀw|, for X of full column rank.

    Some minimiser passes through d of the points. The simplex method walks between such corners,
    for a whole batch at once, going as far along each edge as the loss keeps falling. Where
    several corners tie, any one may be returned.
    """
    return quantile(X, y, 0.5, sample_weight=sample_weight)


def quantile(
    X: ArrayLike, y: ArrayLike, q: float, *, sample_weight: ArrayLike | None = None
) -> Array:
    """A minimiser of Σ rᵢ·(q − [rᵢ < 0]) over the residuals r, for X of full column rank.

    That is half of Σ|rᵢ| + tilt·rᵢ, with a tilt of 2q − 1, so the method is that of `lad`.
    """
    if not 0 < q < 1:
        raise ValueError(f"q is {q!r}. Pass a fraction, such as 0.5 for the median.")
    X, y = as_problem(X, y)
    require_tall(X)
    if not (np.isfinite(X).all() and np.isfinite(y).all()):
        raise ValueError("X or y holds NaN or infinity. Drop or fill those entries.")
    n, d = X.shape[-2:]
    weights = as_row_weights(sample_weight, n)
    batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
    # The loss depends on X through its column space alone, and Q is a well-conditioned basis.
    Q, R = np.linalg.qr(X * weights[:, None])
    _require_independent(R, n)
    start = np.broadcast_to(_independent_rows(Q), (*batch, d)).reshape(-1, d)
    Q = np.broadcast_to(Q, (*batch, n, d)).reshape(-1, n, d)
    y = np.broadcast_to(y * weights, (*batch, n)).reshape(-1, n)
    corner = _best_corner(Q, y, start.copy(), 2 * q - 1)
    return solve(R, _through(Q, y, corner).reshape(*batch, d))


def _require_independent(R: Array, n: int) -> None:
    units = np.abs(R).max(axis=-2, keepdims=True)
    scaled = R / np.where(units > 0, units, 1.0)
    rank = np.min(np.linalg.matrix_rank(scaled, rtol=max(n, 32) * np.finfo(float).eps))
    if rank < R.shape[-1]:
        raise ValueError(
            f"The {R.shape[-1]} columns of X have rank {rank} on the rows of positive weight, so "
            "the fit is not unique. Drop the dependent columns."
        )


def _independent_rows(Q: Array) -> Array:
    """d rows far from dependent, by Gram–Schmidt with pivoting."""
    rows = []
    for _ in range(Q.shape[-1]):
        rows.append(np.sum(Q**2, axis=-1).argmax(axis=-1))
        pivot = np.take_along_axis(Q, rows[-1][..., None, None], axis=-2)
        Q = Q - (Q @ pivot.mT) * pivot / (pivot @ pivot.mT)
    return np.stack(rows, axis=-1)


def _through(Q: Array, y: Array, corner: Array) -> Array:
    """The fit that passes through the points of each corner."""
    each = np.arange(len(y))[:, None]
    return solve(Q[each, corner], y[each, corner])


def _best_corner(Q: Array, y: Array, corner: Array, tilt: float) -> Array:
    irregular = np.sin(np.arange(1, y.shape[1] + 1) ** 2)
    nudge = _FIRST_NUDGE * np.abs(y).mean(axis=1)
    finest = np.finfo(float).eps * np.abs(y).min(axis=1, where=y != 0, initial=np.inf)
    rough = np.flatnonzero(nudge)
    while rough.size:
        basis, labels, rows = Q[rough], y[rough], corner[rough]
        # Residuals have the same best corner as labels, and can take a finer nudge.
        residual = labels - times(_through(basis, labels, rows), basis.mT)
        corner[rough] = _walk(basis, residual + nudge[rough, None] * irregular, rows, tilt)
        rough = rough[nudge[rough] > finest[rough]]
        nudge *= _SHRINK
    return corner


def _walk(Q: Array, y: Array, corner: Array, tilt: float) -> Array:
    """Go from corner to corner until every edge leads uphill."""
    walking = np.arange(len(y))
    for _ in range(20 * y.shape[1]):
        each, rows = np.arange(len(walking))[:, None], corner[walking]
        # Column j moves the fit off the j-th point of the corner and keeps it on the others.
        edges = Q[walking] @ np.linalg.inv(Q[walking[:, None], rows])
        residual = y[walking] - times(y[walking[:, None], rows], edges.mT)
        residual[each, rows] = 0.0
        pull = times(np.sign(residual) + tilt, edges)

        downhill = np.flatnonzero(np.abs(pull).max(axis=1) > 1 + _FLAT)
        if not downhill.size:
            return corner
        walking, leaving = walking[downhill], np.abs(pull[downhill]).argmax(axis=1)
        edge = edges[downhill, :, leaving] * np.sign(pull[downhill, leaving, None])
        corner[walking, leaving] = _line_search(residual[downhill], edge, tilt)
    raise ValueError("The search for a minimiser did not end. Drop nearly dependent columns of X.")


def _line_search(residual: Array, edge: Array, tilt: float) -> Array:
    """The first t to minimise the loss of residual − t·edge: a weighted quantile of the crossings.

    Going on along a flat stretch would reach residuals whose rounding swamps the nudge.
    """
    # A point that the edge does not move would make the next corner singular.
    moved = np.abs(edge) > _FLAT
    crossing = np.divide(residual, edge, out=np.full_like(residual, np.inf), where=moved)
    order = crossing.argsort(axis=1)
    mass = np.take_along_axis(np.abs(edge), order, axis=1).cumsum(axis=1)
    needed = mass[:, -1:] + tilt * edge.sum(axis=1, keepdims=True)
    return order[np.arange(len(order)), (mass >= (needed - _FLAT) / 2).argmax(axis=1)]
