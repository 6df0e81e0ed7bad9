import numpy as np

from theoremcheck.estimators import centred, min_norm, ridge

from . import WrongEstimator, WrongFormula
from ._common import hidden_ridge


def _intercept_read_last(fit, X, y):
    w = fit(np.insert(X, 0, 1.0, axis=1), y)
    return w[..., :-1], w[..., -1]


def _mixed_divisors(fit, X, y):
    w = centred(fit, X, y)[0] * len(X) / (len(X) - 1)
    return w, y.mean(axis=-1) - w @ X.mean(axis=0)


def _without_last_column(X, y):
    return min_norm(X * (np.arange(X.shape[1]) < X.shape[1] - 1), y)


not_halved = WrongFormula("the loss is not halved", "(2 * len(X))", "len(X)")

MUTANTS = {
    "ols.augment": [
        WrongEstimator("the intercept in the wrong slot", _intercept_read_last),
        WrongEstimator("centres instead", centred),
    ],
    "ols.quadratic": [
        hidden_ridge,
        not_halved,
        WrongFormula("no 2 in the cross term", "- 2 * w @", "- w @"),
    ],
    "ols.gradient": [not_halved, WrongFormula("no 1/n", "@ X / model.n", "@ X")],
    "ols.normal": [WrongEstimator("a ridge of 10⁻⁵", lambda X, y: ridge(X, y, 1e-5))],
    "ols.unique": [WrongEstimator("drops a column as redundant", _without_last_column)],
    "ols.centre": [WrongEstimator("n − 1 in one covariance only", _mixed_divisors)],
    "ols.consistent": [hidden_ridge],
}
