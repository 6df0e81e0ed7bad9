import numpy as np

from theoremcheck.estimators import min_norm, scale_zscore

from . import WrongEstimator, WrongFormula
from ._common import forgets_n, hidden_ridge


def _scaler(name, formula):
    return WrongEstimator(name, lambda X, new=None: formula(X, X if new is None else new))


MUTANTS = {
    "scale.predict": [
        hidden_ridge,
        WrongFormula("test data scaled by their own statistics", "scale(X, new)", "scale(new)"),
    ],
    "scale.ridge": [WrongEstimator("ignores λ", lambda X, y, lam: min_norm(X, y)), forgets_n],
    "scale.kappa": [_scaler("does not centre", lambda X, new: new / X.std(axis=0))],
    "scale.zscore": [
        _scaler("divides by n − 1", lambda X, new: (new - X.mean(axis=0)) / X.std(axis=0, ddof=1)),
        _scaler("refits on new rows", lambda X, new: scale_zscore(new)),
    ],
    "scale.minmax": [_scaler("x/max", lambda X, new: new / np.abs(X).max(axis=0))],
    "scale.robust": [WrongEstimator("mean and standard deviation", scale_zscore)],
}
