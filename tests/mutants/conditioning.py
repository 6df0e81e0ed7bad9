from functools import partial

import numpy as np

from theoremcheck.estimators import solve_normal_equations, solve_qr
from theoremcheck.theorems._flops import householder

from . import WrongEstimator, WrongFormula
from ._common import hidden_ridge


def _transposed_factor(X, y):
    Q, R = np.linalg.qr(X)
    return y @ Q @ np.linalg.inv(R)


def _reflect_by_matrix(block, v):
    return (np.outer(v * -2 / (v @ v), v) + np.eye(len(v))) @ block


scrambled = WrongEstimator("−7ŵ, reversed", lambda X, y: -7 * solve_qr(X, y)[..., ::-1])

MUTANTS = {
    "cond.square": [
        WrongFormula("the Frobenius norm", "cond(model.gram)", "cond(model.gram, 'fro')"),
        WrongFormula("σᵣ for σ_d", " if model.rank == model.d else 0.0", ""),
    ],
    "cond.amplify": [
        hidden_ridge,
        scrambled,
        WrongFormula(
            "a ratio of eigenvalues",
            "at_most=model.condition",
            "at_most=np.linalg.cond(np.diag(np.linalg.eigvals(model.X))).real",
        ),
    ],
    "cond.residual": [
        hidden_ridge,
        scrambled,
        WrongFormula("κ for κ²", "tilted = kappa**2", "tilted = kappa"),
        WrongFormula("1 for κ", "bound = (kappa +", "bound = (1 +"),
        WrongFormula("first order only", " / (1 - step) ** 2", ""),
    ],
    "solver.agree": [WrongEstimator("solves with Rᵀ", _transposed_factor)],
    "solver.digits": [WrongEstimator("forms G after all", solve_normal_equations)],
    "solver.cost": [
        WrongEstimator("forms each reflection", partial(householder, reflect=_reflect_by_matrix)),
        WrongFormula("LU's count for Cholesky's", "+ d**3 / 3", "+ 2 * d**3 / 3"),
    ],
}
