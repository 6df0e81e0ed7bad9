"""Two estimators to try the new kind on."""

import numpy as np


def by_multiplier(X, y):
    d = X.shape[1]
    system = np.block([[X.T @ X, np.ones((d, 1))], [np.ones(d), 0]])
    return np.linalg.solve(system, np.append(X.T @ y, 1))[:d]


def by_rescaling(X, y):
    w = np.linalg.lstsq(X, y)[0]
    return w / w.sum()
