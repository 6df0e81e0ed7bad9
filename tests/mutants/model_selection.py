from theoremcheck.estimators import james_stein, leave_one_out, ridge

from . import WrongEstimator, WrongFormula
from ._common import forgets_n

MUTANTS = {
    "loo.shortcut": [
        WrongEstimator("training residuals", lambda X, y, a: y - ridge(X, y, a / len(X)) @ X.T),
        WrongEstimator("keeps λ", lambda X, y, a: leave_one_out(X, y, a * (1 - 1 / len(X)))),
    ],
    "stein.df": [forgets_n, WrongFormula("no factor 2", "equals=2 * spent", "equals=spent")],
    "js.risk": [
        WrongEstimator("τ for τ²", lambda y, tau: james_stein(y, tau**0.5)),
        WrongEstimator(
            "d for d − 2", lambda y, tau: james_stein(y, tau * (1 - 2 / y.shape[-1]) ** -0.5)
        ),
    ],
    "ridge.bayes": [forgets_n],
}
