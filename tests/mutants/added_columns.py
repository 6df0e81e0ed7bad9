from theoremcheck.estimators import min_norm

from . import WrongEstimator

rescales = WrongEstimator("scales by 1/√d", lambda X, y: min_norm(X / X.shape[-1] ** 0.5, y))

MUTANTS = {
    "append.singular": [rescales],
    "append.noise": [rescales],
}
