"""The study whose checkpoint and record are kept beside this file."""

import numpy as np

from theoremcheck import study


def sample(rng, n):
    return rng.standard_t(5, n)


def mean(x):
    return x.mean(), x.std(ddof=1) / np.sqrt(len(x))


def picky(x):
    if x[0] > 1.5:
        raise ValueError("too large")
    return np.median(x)


def run(reps, checkpoint=None):
    methods = {"mean": mean, "picky": picky}
    return study(sample, methods, {"n": [10, 20]}, truth=0.0, reps=reps, checkpoint=checkpoint)
