"""Least-squares problems that floating point holds exactly, so that all error is the solver's."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm

from theoremcheck.typing import Array, Fit, Rng

UNIT_ROUNDOFF = 2.0**-53
ROWS, COLUMNS = 12, 4


def _on_grid(values: Array) -> Array:
    """Leaves enough spare bits that the sums which make the labels are exact."""
    return np.round(values * 2.0**46) / 2.0**46


def _solutions(solver: Fit, X: Array, y: Array) -> Array:
    """One for each problem of a stack. Where the solver breaks down, its error is infinite."""
    try:
        return solver(X, y)
    except ValueError:
        if X.ndim == 2:
            return np.full(X.shape[1], np.inf)
        return np.array([_solutions(solver, *problem) for problem in zip(X, y, strict=True)])


@dataclass(frozen=True)
class Problems:
    """Random designs of condition number about κ, whose solutions are known to the last bit.

    With `column_scales` the columns are orthogonal, and only their lengths differ. With `residual`,
    y lies at about 45° to the column space.
    """

    kappa: float
    column_scales: bool = False
    residual: bool = False

    def draw(self, rng: Rng, size: int) -> tuple[Array, Array, Array]:
        """Stacks of X, of y and of the minimiser."""
        U = np.linalg.qr(rng.normal(size=(size, ROWS // 2, COLUMNS))).Q
        V = np.linalg.qr(rng.normal(size=(size, COLUMNS, COLUMNS))).Q
        sigma = np.geomspace(1, 1 / self.kappa, COLUMNS)
        A = _on_grid(U if self.column_scales else U * sigma @ V.mT)
        w = rng.choice([-1.0, 1.0], size=(size, COLUMNS))
        fitted = np.vecdot(A, w[:, None])
        e = _on_grid(self.residual * rng.normal(size=fitted.shape) / np.sqrt(ROWS // 2))
        # (4e, −3e) is exactly orthogonal to the columns of (3A, 4A).
        X, y = np.hstack([3 * A, 4 * A]), np.hstack([3 * fitted + 4 * e, 4 * fitted - 3 * e])
        scales = 2.0 ** np.round(np.log2(sigma)) if self.column_scales else 1.0
        return X * scales, y, w / scales

    def weight_errors(self, solver: Fit, rng: Rng, size: int) -> Array:
        """The relative error of each solution, in units of roundoff."""
        X, y, w = self.draw(rng, size)
        return norm(_solutions(solver, X, y) - w, axis=1) / norm(w, axis=1) / UNIT_ROUNDOFF

    def prediction_errors(self, solver: Fit, rng: Rng, size: int) -> Array:
        """The error of the fitted values relative to y, in units of roundoff."""
        X, y, w = self.draw(rng, size)
        error = np.vecdot(X, (solver(X, y) - w)[:, None])
        return norm(error, axis=1) / norm(y, axis=1) / UNIT_ROUNDOFF
