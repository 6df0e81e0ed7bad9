from theoremcheck.estimators import ridge, solve_qr

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row, forgets_n, hidden_ridge

inflates = WrongEstimator(
    "the penalty's sign", lambda X, y, lam: 2 * solve_qr(X, y) - ridge(X, y, lam)
)

MUTANTS = {
    "fisher.info": [
        WrongFormula("τ for τ²", "model.gram / model.tau**2", "model.gram / model.tau")
    ],
    "crb.attained": [drops_a_row],
    "crb.bound": [hidden_ridge, WrongEstimator("2ŵ", lambda X, y: 2 * solve_qr(X, y))],
    "crb.biased": [inflates, forgets_n],
}
