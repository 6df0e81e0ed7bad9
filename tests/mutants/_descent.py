"""Wrong gradient methods that several chapters use."""

import numpy as np

from theoremcheck.estimators import gradient_descent, sgd

from . import WrongEstimator


def altered(name, method, **changes):
    """`method`, with each named argument passed through a function first."""

    def fit(X, y, step_size, steps, **options):
        arguments = {"step_size": step_size, "steps": steps, **options}
        changed = {key: changes[key](arguments[key]) for key in changes.keys() & arguments.keys()}
        return method(X, y, **arguments | changed)

    return WrongEstimator(name, fit)


def _per_coordinate(X, y, step_size, steps, *, start=None):
    lengths = np.linalg.norm(X, axis=0)
    root = lengths.min() / lengths
    start = None if start is None else start / root
    return root * gradient_descent(X * root, y, step_size, steps, start=start)


def _never_moves(X, y, step_size, steps, **options):
    return gradient_descent(X, y, step_size, 0 * np.asarray(steps), **options)


def _uphill(X, y, step_size, steps, *, start=None, **options):
    return (0 if start is None else 2 * start) - sgd(X, y, step_size, steps, start=start, **options)


uphill = WrongEstimator("steps of the wrong sign", _uphill)
never_moves = WrongEstimator("never moves", _never_moves)
gradient_doubled = altered("the gradient doubled", gradient_descent, step_size=lambda eta: 2 * eta)
one_step_short = altered(
    "one step short", gradient_descent, steps=lambda t: np.maximum(np.asarray(t) - 1, 0)
)
per_coordinate = WrongEstimator("a step size for each coordinate", _per_coordinate)
