import numpy as np

from . import WrongEstimator, WrongFormula
from ._descent import gradient_doubled, one_step_short, per_coordinate


def _one_leap(X, y, step_size, steps, *, start):
    return np.repeat((start + y @ X)[..., None, :], len(steps), axis=-2)


one_leap = WrongEstimator("w₀ + Xᵀy at every step", _one_leap)

MUTANTS = {
    "gd.rowspace": [per_coordinate, one_leap],
    "gd.iterate_minnorm": [per_coordinate, one_leap],
    "gd.minnorm_limit": [per_coordinate],
    "gd.early_stop": [
        gradient_doubled,
        one_step_short,
        WrongFormula("the noise is not filtered", "(f * model.tau /", "(model.tau /"),
    ],
}
