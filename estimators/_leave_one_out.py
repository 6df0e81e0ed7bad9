"""Leave-one-out residuals of ridge regression, from one fit."""

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, times


def leave_one_out(X: ArrayLike, y: ArrayLike, penalty: float) -> Array:
    """Each label less its prediction by the minimiser of RSS + penalty·‖w‖² on the other rows.

    The penalty is on the sum of squares, nλ, so that it stays put when a row leaves.
    """
    if not penalty > 0:
        raise ValueError(f"penalty is {penalty!r}. Pass a positive number.")
    X, y = as_problem(X, y)
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    # I − S, as what the penalty removes plus what X cannot reach. Subtracting S from I instead
    # would cancel every digit of a near-interpolating fit.
    removed, components = penalty / (sigma**2 + penalty), times(y, U)
    residual = times(components * removed, U.mT)
    free = np.vecdot(U**2, removed[..., None, :])
    if X.shape[-2] > X.shape[-1]:
        residual += y - times(components, U.mT)
        free += 1 - np.vecdot(U, U)
    return residual / free
