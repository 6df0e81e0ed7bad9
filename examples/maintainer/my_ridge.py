"""The estimator to be guarded."""

import numpy as np


def my_ridge(X, y, penalty):
    X = np.asarray(X, dtype=float)  # XᵀX would overflow in integers.
    n, d = X.shape
    return np.linalg.solve(X.T @ X / n + penalty * np.eye(d), X.T @ y / n)
