import numpy as np

from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator
from ._common import basic_solution, hidden_ridge

MUTANTS = {
    "dd.first_descent": [WrongEstimator("weights in reverse", lambda X, y: min_norm(X, y)[::-1])],
    "dd.peak": [WrongEstimator("a default penalty of 1", lambda X, y: ridge(X, y, 1 / len(X)))],
    "dd.interpolate": [hidden_ridge],
    "dd.second_descent": [basic_solution],
    "dd.sigma_min": [
        WrongEstimator(
            "uses the last n columns alone", lambda X, y: basic_solution.fit(X[:, ::-1], y)
        ),
        WrongEstimator("y cut or padded to length d", lambda X, y: y @ np.eye(*X.shape)),
    ],
}
