import numpy as np

from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator, WrongFormula
from ._common import basic_solution, hidden_ridge

jitter = WrongEstimator("jitter added to G", lambda X, y: ridge(X, y, 1e-6))
oblique = WrongEstimator(
    "weights the rows", lambda X, y: min_norm(X, y, sample_weight=np.linspace(1, 2, len(X)))
)

leak = WrongFormula(
    "a step outside the null space", "@ model.null.T", "@ model.null.T + 0.1 * model.V[:, 0]"
)

MUTANTS = {
    "pinv.left": [jitter],
    "pinv.projector": [oblique],
    "svd.loss": [
        hidden_ridge,
        WrongFormula("σ² for σ", "= model.sigma *", "= model.sigma**2 *"),
        WrongFormula("the weakest direction left out", "misfit**2", "misfit[:, :-1] ** 2"),
    ],
    "minnorm.formula": [
        basic_solution,
        WrongFormula("σ² for σ", "/ model.sigma)", "/ model.sigma**2)"),
    ],
    "minnorm.solutions": [hidden_ridge, leak],
    "minnorm.regimes": [jitter],
    "minnorm.pythagoras": [basic_solution, leak, WrongEstimator("Xᵀy", lambda X, y: y @ X)],
    "pred.lipschitz": [
        basic_solution,
        WrongFormula("the maximum norm", "shortest, axis=1", "shortest, np.inf, axis=1"),
        WrongEstimator("entries reversed", lambda X, y: min_norm(X, y)[..., ::-1]),
    ],
}
