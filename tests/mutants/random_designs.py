from theoremcheck.estimators import min_norm

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row, forgets_n, hidden_ridge
from .ridge import penalty_times

MUTANTS = {
    "gauss.risk": [drops_a_row, WrongFormula("the limit at finite n", "(n - d) - 1)", "(n - d))")],
    "ridgeless.limit": [
        hidden_ridge,
        WrongEstimator("3% short", lambda X, y: 0.97 * min_norm(X, y)),
        WrongFormula("a limit 10% low", "ridgeless_limit(model))", "0.9 * ridgeless_limit(model))"),
    ],
    "ridge.optimal": [forgets_n],
    "ridge.limit_mp": [
        forgets_n,
        penalty_times(1.25, "λ a quarter too large"),
        WrongFormula(
            "a limit 5% low", "tuned_ridge_limit(model)", "0.95 * tuned_ridge_limit(model)"
        ),
    ],
}
