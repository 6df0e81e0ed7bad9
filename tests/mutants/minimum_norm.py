import numpy as np

from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator, WrongFormula
from ._common import basic_solution, hidden_ridge

jitter = WrongEstimator("jitter added to G", lambda X, y: ridge(X, y, 1e-6))
oblique = WrongEstimator(
    "weights the rows", lambda X, y: min_norm(X, y, sample_weight=np.linspace(1, 2, len(X)))
)

MUTANTS = {
    "pinv.left": [jitter],
    "pinv.projector": [oblique],
    "svd.loss": [hidden_ridge, WrongFormula("σ² for σ", "(model.sigma *", "(model.sigma**2 *")],
    "minnorm.formula": [
        basic_solution,
        WrongFormula("σ² for σ", "/ model.sigma)", "/ model.sigma**2)"),
    ],
    "minnorm.solutions": [hidden_ridge],
    "minnorm.regimes": [jitter],
    "minnorm.pythagoras": [basic_solution],
    "pred.lipschitz": [
        basic_solution,
        WrongFormula("the maximum norm", "model.sigma, axis=1", "model.sigma, np.inf, axis=1"),
    ],
}
