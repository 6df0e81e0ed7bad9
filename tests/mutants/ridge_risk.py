from theoremcheck.estimators import ridge, solve_qr

from . import WrongEstimator, WrongFormula
from ._common import forgets_n
from .ridge import inverted, penalty_times

inflates = WrongEstimator(
    "the penalty's sign", lambda X, y, lam: 2 * solve_qr(X, y) - ridge(X, y, lam)
)
capped = WrongEstimator("a cap on λ", lambda X, y, lam: ridge(X, y, min(lam, 1e3)))

MUTANTS = {
    "ridge.bias": [forgets_n],
    "ridge.variance": [forgets_n, WrongFormula("s for s²", "equals=s**2 *", "equals=s *")],
    "ridge.risk": [
        forgets_n,
        WrongFormula("τ² for τ", "(model.tau * model", "(model.tau**2 * model"),
    ],
    "ridge.monotone": [inverted, forgets_n, penalty_times(2, "2λ for λ")],
    "ridge.slope0": [forgets_n, WrongFormula("no factor n", "-2 * model.n * ", "-2 * ")],
    "ridge.beats": [inflates, penalty_times(0.01, "a hundredth of λ")],
    "ridge.too_large": [capped, WrongEstimator("zeros", lambda X, y, lam: 0 * ridge(X, y, lam))],
}
