import numpy as np

from theoremcheck.estimators import min_norm, scale_minmax, scale_robust, scale_zscore

from . import WrongEstimator, WrongFormula
from ._common import forgets_n, hidden_ridge


def _scaler(name, formula):
    return WrongEstimator(name, lambda X, new=None: formula(X, X if new is None else new))


def _predicts_the_mean(X, y):
    return y.mean(axis=-1, keepdims=True) * np.eye(X.shape[-1])[0]


def _unsorted_quartiles(X):
    ranks = np.arange(len(X))
    lower, median, upper = np.transpose(
        [np.interp(ranks[-1] * np.array([0.25, 0.5, 0.75]), ranks, column) for column in X.T]
    )
    return (X - median) / (upper - lower)


MUTANTS = {
    "scale.predict": [
        hidden_ridge,
        WrongEstimator("predicts the mean", _predicts_the_mean),
        WrongFormula("test data scaled by their own statistics", "scale(X, new)", "scale(new)"),
    ],
    "scale.ridge": [WrongEstimator("ignores λ", lambda X, y, lam: min_norm(X, y)), forgets_n],
    "scale.kappa": [_scaler("does not centre", lambda X, new: new / X.std(axis=0))],
    "scale.zscore": [
        _scaler("divides by n − 1", lambda X, new: (new - X.mean(axis=0)) / X.std(axis=0, ddof=1)),
        _scaler("refits on new rows", lambda X, new: scale_zscore(new)),
    ],
    "scale.minmax": [
        _scaler("x/max", lambda X, new: new / np.abs(X).max(axis=0)),
        _scaler("z² for z", lambda X, new: scale_minmax(X, new) ** 2),
    ],
    "scale.robust": [
        WrongEstimator("mean and standard deviation", scale_zscore),
        WrongEstimator("−z", lambda X: -scale_robust(X)),
        WrongEstimator("quartiles by row position", _unsorted_quartiles),
    ],
}
