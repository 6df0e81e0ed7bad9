from . import WrongFormula
from ._common import drops_a_row, forgets_n, hidden_ridge

MUTANTS = {
    "gauss.risk": [drops_a_row, WrongFormula("the limit at finite n", "(n - d) - 1)", "(n - d))")],
    "ridgeless.limit": [
        hidden_ridge,
        WrongFormula("a limit 10% low", "ridgeless_limit(model))", "0.9 * ridgeless_limit(model))"),
    ],
    "ridge.optimal": [forgets_n],
    "ridge.limit_mp": [
        forgets_n,
        WrongFormula(
            "a limit 5% low", "tuned_ridge_limit(model)", "0.95 * tuned_ridge_limit(model)"
        ),
    ],
}
