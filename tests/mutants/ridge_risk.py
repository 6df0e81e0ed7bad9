from theoremcheck.estimators import ridge, solve_qr

from . import WrongEstimator, WrongFormula
from ._common import forgets_n

inflates = WrongEstimator(
    "the penalty's sign", lambda X, y, lam: 2 * solve_qr(X, y) - ridge(X, y, lam)
)

MUTANTS = {
    "ridge.risk": [
        forgets_n,
        WrongFormula("τ² for τ", "(model.tau * model", "(model.tau**2 * model"),
    ],
    "ridge.slope0": [forgets_n, WrongFormula("no factor n", "-2 * model.n * ", "-2 * ")],
    "ridge.beats": [inflates],
}
