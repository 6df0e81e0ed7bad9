from functools import partial

import numpy as np

from theoremcheck.estimators import solve_normal_equations
from theoremcheck.theorems._flops import householder

from . import WrongEstimator, WrongFormula
from ._common import hidden_ridge


def _transposed_factor(X, y):
    Q, R = np.linalg.qr(X)
    return y @ Q @ np.linalg.inv(R)


def _reflect_by_matrix(block, v):
    return (np.outer(v * -2 / (v @ v), v) + np.eye(len(v))) @ block


MUTANTS = {
    "cond.square": [
        WrongFormula("the Frobenius norm", "cond(model.gram)", "cond(model.gram, 'fro')")
    ],
    "cond.amplify": [
        hidden_ridge,
        WrongFormula(
            "a ratio of eigenvalues",
            "at_most=model.condition",
            "at_most=np.linalg.cond(np.diag(np.linalg.eigvals(model.X))).real",
        ),
    ],
    "cond.residual": [hidden_ridge, WrongFormula("κ for κ²", "equals=kappa**2", "equals=kappa")],
    "solver.agree": [WrongEstimator("solves with Rᵀ", _transposed_factor)],
    "solver.digits": [WrongEstimator("forms G after all", solve_normal_equations)],
    "solver.cost": [
        WrongEstimator("forms each reflection", partial(householder, reflect=_reflect_by_matrix)),
        WrongFormula("LU's count for Cholesky's", "+ d**3 / 3", "+ 2 * d**3 / 3"),
    ],
}
