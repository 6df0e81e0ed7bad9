import numpy as np

from theoremcheck.estimators import ridge

from . import WrongEstimator, WrongFormula


def _three_steps(X, y):
    w, step = 0, 1 / np.linalg.norm(X, 2, axis=(-2, -1))[..., None] ** 2
    residual = y
    for _ in range(3):
        w = w + step * np.einsum("...ij,...i->...j", X, residual)
        residual = y - np.einsum("...ij,...j->...i", X, w)
    return w


stops_early = WrongEstimator("three steps of gradient descent", _three_steps)
fixed_penalty = WrongEstimator("a penalty that never shrinks", lambda X, y: ridge(X, y, 0.3))

MUTANTS = {
    "erm.holdout": [
        WrongFormula(
            "tests at the training inputs",
            "population.samples(rng, size, 8)",
            "training.X, training.labels(rng, size)",
        ),
        WrongFormula("one risk for every fit", "equals=risk)", "equals=risk.mean())"),
    ],
    "erm.order": [fixed_penalty],
    "erm.order_path": [
        stops_early,
        WrongFormula(
            "a rival that memorises labels", "rivals @ X.T", "0.1 * rivals @ X.T + 0.9 * y"
        ),
    ],
    "erm.consistent": [fixed_penalty],
}
