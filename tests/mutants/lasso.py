import numpy as np

from theoremcheck.estimators import elastic_net, lasso, min_norm

from . import WrongEstimator, WrongFormula


def _refitted(X, y, lam):
    return min_norm(X * (lasso(X, y, lam) != 0)[..., None, :], y)


refitted = WrongEstimator("refits least squares on the support", _refitted)
half = WrongEstimator("RSS/n in place of RSS/2n", lambda X, y, lam: lasso(X, y, lam / 2))
double = WrongEstimator("twice the penalty", lambda X, y, lam: lasso(X, y, 2 * lam))
positive = WrongEstimator("no negative weights", lambda X, y, lam: np.maximum(lasso(X, y, lam), 0))

MUTANTS = {
    "lasso.kkt": [half, refitted, positive],
    "lasso.soft_threshold": [half, refitted],
    "lasso.zero": [half, double],
    "lasso.slow_rate": [
        half,
        WrongFormula("half the bound", "2 * lam * norm(weights, 1)", "lam * norm(weights, 1)"),
    ],
    "lasso.df": [refitted, double],
    "enet.grouping": [
        WrongEstimator("halves λ₂", lambda X, y, l1, l2: elastic_net(X, y, l1, l2 / 2)),
        WrongEstimator("ignores λ₂", lambda X, y, l1, l2: lasso(X, y, l1)),
    ],
}
