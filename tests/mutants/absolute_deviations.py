import numpy as np

from theoremcheck.estimators import lad, solve_qr

from . import WrongEstimator, WrongFormula


def _penalised(X, y):
    d = X.shape[-1]
    return lad(np.r_[X, 2 * np.eye(d)], np.c_[y, np.zeros((len(y), d))])


squared_loss = WrongEstimator("squared loss", solve_qr)

MUTANTS = {
    "lad.median": [squared_loss],
    "lad.robust": [squared_loss, WrongEstimator("zeros", lambda X, y: 0 * lad(X, y))],
    "lad.not_lasso": [squared_loss, WrongEstimator("a lasso penalty", _penalised)],
    "lad.asymptotic": [squared_loss, WrongFormula("2 for 4", "(4 * f**2)", "(2 * f**2)")],
}
