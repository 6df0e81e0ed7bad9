"""The subjects of the records beside this file. Each record's replay commands name its own."""

import numpy as np


def shortest(X, y):
    return np.linalg.lstsq(X, y)[0]


def textbook(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def slipped(X, y, penalty):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    return (y @ U * sigma / (sigma**2 + 1.05 * penalty)) @ Vt
