from theoremcheck.estimators import solve_qr

from . import WrongEstimator, WrongFormula
from ._common import hidden_ridge

MUTANTS = {
    "noise.clt": [WrongFormula("divides by k, not √k", "/ 48**0.5", "/ 48")],
    "noise.maxent": [WrongFormula("the scale taken for the sd", " / family.std()", "")],
    "noise.tails": [WrongFormula("the scale taken for the sd", "-np.sqrt(2) * k", "-k")],
    "mle.loglik": [WrongFormula("τ for τ²", "rss / (2 * model.tau**2)", "rss / (2 * model.tau)")],
    "mle.gauss": [hidden_ridge],
    "mle.laplace": [
        WrongEstimator("squared loss", solve_qr),
        WrongFormula("the sd taken for the scale", "model.tau / np.sqrt(2)", "model.tau"),
    ],
}
