import numpy as np

from theoremcheck.estimators import min_norm, solve_svd, truncated_svd

from . import WrongEstimator
from .ridge import leaks_residual


def _relative_threshold(X, y, threshold):
    return solve_svd(X, y, threshold=threshold * np.linalg.norm(X, 2))


def _keeps_the_smallest(X, y, k):
    return min_norm(X, y) - truncated_svd(X, y, min(X.shape) - k)


MUTANTS = {
    "svd.threshold": [
        WrongEstimator("reads δ as relative to σ₁", _relative_threshold),
        leaks_residual(solve_svd),
    ],
    "tsvd.filter": [
        WrongEstimator("keeps the k smallest", _keeps_the_smallest),
        leaks_residual(truncated_svd),
    ],
    "tsvd.risk": [WrongEstimator("k off by one", lambda X, y, k: truncated_svd(X, y, k - 1))],
}
