from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator
from ._common import forgets_n

uniform = WrongEstimator("shrinks by 1/(1 + λ)", lambda X, y, lam: min_norm(X, y) / (1 + lam))
floored = WrongEstimator("a floor under λ", lambda X, y, lam: ridge(X, y, max(lam, 1e-4)))
inverted = WrongEstimator("1/λ in place of λ", lambda X, y, lam: ridge(X, y, 1 / lam))

MUTANTS = {
    "ridge.formula": [forgets_n],
    "ridge.shrink": [uniform],
    "ridge.limit": [floored],
    "ridge.path": [inverted],
}
