import numpy as np

from theoremcheck.estimators import sgd

from . import WrongEstimator, WrongFormula
from ._descent import altered, uphill


def _normalised(X, y, *arguments, **options):
    lengths = np.linalg.norm(X, axis=-1)
    return sgd(X / lengths[..., None], y / lengths, *arguments, **options)


def _misses_the_last_row(X, y, *arguments, **options):
    rows = slice(-1) if "rng" in options else slice(None)
    return sgd(X[..., rows, :], y[..., rows], *arguments, **options)


def _averages(X, y, step_size, steps, *, momentum=0.0, **options):
    return sgd(X, y, (1 - momentum) * step_size, steps, momentum=momentum, **options)


normalised = WrongEstimator("normalised LMS", _normalised)
stuck = altered("the schedule never advances", sgd, step_size=lambda eta: eta(0))
frozen = altered(
    "the schedule freezes at step 30", sgd, step_size=lambda eta: lambda t: eta(min(t, 30))
)

MUTANTS = {
    "sgd.lms": [normalised],
    "sgd.unbiased": [WrongEstimator("never draws the last row", _misses_the_last_row)],
    "sgd.noise": [
        normalised,
        uphill,
        WrongFormula("the mean is not removed", " - np.sum(J.gradient(w) ** 2, axis=1)", ""),
    ],
    "sgd.floor": [altered("the step doubled", sgd, step_size=lambda eta: 2 * eta)],
    "sgd.robbins_monro": [stuck, frozen],
    "sgd.rate": [
        altered("the schedule is one step ahead", sgd, step_size=lambda eta: lambda t: eta(t + 1)),
        stuck,
        frozen,
    ],
    "sgd.momentum": [WrongEstimator("v ← βv + (1 − β)g", _averages)],
}
