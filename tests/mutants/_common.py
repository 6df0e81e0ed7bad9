"""Wrong estimators that several chapters use."""

import numpy as np

from theoremcheck.estimators import min_norm, ridge

from . import WrongEstimator


def _basic_solution(X, y):
    n, d = X.shape[-2:]
    w = min_norm(X[..., :n], y)
    return np.concatenate([w, np.zeros((*w.shape[:-1], max(d - n, 0)))], axis=-1)


basic_solution = WrongEstimator("uses the first n columns alone", _basic_solution)
hidden_ridge = WrongEstimator("a hidden ridge", lambda X, y: ridge(X, y, 0.02))
drops_a_row = WrongEstimator("drops a row", lambda X, y: min_norm(X[..., 1:, :], y[..., 1:]))
forgets_n = WrongEstimator("λ in place of nλ", lambda X, y, lam: ridge(X, y, lam / X.shape[-2]))
