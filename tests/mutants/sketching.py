import numpy as np

from theoremcheck.estimators import kaczmarz

from . import WrongEstimator


def uniform_rows(X, y, steps, rng):
    lengths = np.linalg.norm(X, axis=1)
    return kaczmarz(X / lengths[:, None], y / lengths, steps, rng=rng)


def falls_short(X, y, steps, rng):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w + 0.9 * (kaczmarz(X, y, 1, rng=rng, start=w) - w)
    return w


def stops_early(X, y, steps, rng):
    return kaczmarz(X, y, min(steps, 4), rng=rng)


MUTANTS = {
    "kaczmarz.step": [
        WrongEstimator("draws rows uniformly", uniform_rows),
        WrongEstimator("90% of each projection", falls_short),
        WrongEstimator("stops after 4 steps", stops_early),
    ]
}
