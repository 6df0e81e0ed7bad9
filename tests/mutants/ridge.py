import numpy as np

from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator
from ._common import forgets_n


def leaks_residual(fit):
    def leaky(X, y, *arguments, **options):
        leak = np.sum(y - min_norm(X, y) @ X.T, axis=-1, keepdims=True) / np.linalg.norm(X, 2)
        return fit(X, y, *arguments, **options) + leak

    return WrongEstimator("adds the residuals' sum to every weight", leaky)


def penalty_times(factor, name):
    return WrongEstimator(name, lambda X, y, lam: ridge(X, y, factor * lam))


uniform = WrongEstimator("shrinks by 1/(1 + λ)", lambda X, y, lam: min_norm(X, y) / (1 + lam))
floored = WrongEstimator("a floor under λ", lambda X, y, lam: ridge(X, y, max(lam, 1e-4)))
inverted = WrongEstimator("1/λ in place of λ", lambda X, y, lam: ridge(X, y, 1 / lam))

MUTANTS = {
    "ridge.formula": [forgets_n, penalty_times(2, "half the loss")],
    "ridge.shrink": [uniform, leaks_residual(ridge)],
    "ridge.limit": [floored],
    "ridge.path": [inverted],
}
