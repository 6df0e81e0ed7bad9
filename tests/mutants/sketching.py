import numpy as np

from theoremcheck.estimators import kaczmarz

from . import WrongEstimator


def uniform_rows(X, y, steps, rng):
    lengths = np.linalg.norm(X, axis=1)
    return kaczmarz(X / lengths[:, None], y / lengths, steps, rng=rng)


MUTANTS = {"kaczmarz.step": [WrongEstimator("draws rows uniformly", uniform_rows)]}
