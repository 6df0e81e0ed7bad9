"""Correct estimators, none of which shares code with the built-in ones."""

import numpy as np
import scipy.linalg
from scipy.optimize import linprog
from scipy.sparse.linalg import lsqr

from theoremcheck import LAD, Inference, LeastSquares, MinNorm, Ridge


def lstsq(X, y):
    return np.linalg.lstsq(X, y)[0]


def pseudoinverse(X, y):
    return np.linalg.pinv(X.astype(float), rtol=None) @ y


def householder(X, y):
    Q, R = np.linalg.qr(X)
    return scipy.linalg.solve_triangular(R, Q.T @ y)


def normal_equations(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def explicit_inverse(X, y):
    return (np.linalg.inv(X.T @ X) @ X.T @ y).tolist()


def ridge_by_svd(X, y, penalty):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    return (y @ U * sigma / (sigma**2 + penalty)) @ Vt


def ridge_by_cholesky(X, y, penalty):
    n, d = X.shape
    factor = scipy.linalg.cho_factor(X.T @ X / n + penalty * np.eye(d))
    return scipy.linalg.cho_solve(factor, X.T @ y / n)


def ridge_in_dual_form(X, y, penalty):
    return X.T @ np.linalg.solve(X @ X.T + penalty * np.eye(len(X)), y)


def ridge_by_augmented_rows(X, y, penalty):
    n, d = X.shape
    return lstsq(np.vstack([X, np.sqrt(2 * n * penalty) * np.eye(d)]), np.append(y, np.zeros(d)))


def ridge_by_lsqr(X, y, penalty):
    return lsqr(X, y, damp=penalty**0.5, atol=1e-15, btol=1e-15, conlim=0, iter_lim=10_000)[0]


def ridge_by_centring(X, y, penalty, sample_weight=None):
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    X_mean, y_mean = np.average(X, axis=0, weights=weights), np.average(y, weights=weights)
    root = np.sqrt(weights)
    w = ridge_by_svd((X - X_mean) * root[:, None], (y - y_mean) * root, penalty)
    return w, y_mean - X_mean @ w


def ridge_with_a_column_of_ones(X, y, penalty):
    A = np.insert(X, 0, 1, axis=1)
    w = np.linalg.solve(A.T @ A + np.diag([0] + [penalty] * X.shape[1]), A.T @ y)
    return w[1:], w[0]


def linear_programme(X, y):
    n, d = X.shape
    costs, bounds = np.append(np.zeros(d), np.ones(2 * n)), [(None, None)] * d + [(0, None)] * 2 * n
    slack = scipy.sparse.eye(n)
    equations = scipy.sparse.hstack([X, slack, -slack])
    return linprog(costs, A_eq=equations, b_eq=y, bounds=bounds).x[:d]


def classical(X, y, sample_weight=None):
    if sample_weight is not None:
        kept = sample_weight > 0
        root = np.sqrt(sample_weight[kept])
        X, y = X[kept] * root[:, None], y[kept] * root
    inverse = np.linalg.pinv(X.astype(float), rtol=None)
    w, (n, d) = inverse @ y, X.shape
    return w, np.sum((y - X @ w) ** 2) / (n - d) * inverse @ inverse.T


STABLE = [MinNorm(lstsq), Ridge(ridge_by_svd, loss="sum")]
SOUND = [
    *STABLE,
    MinNorm(pseudoinverse),
    LeastSquares(householder),
    LeastSquares(normal_equations),
    LeastSquares(explicit_inverse),
    Ridge(ridge_by_cholesky, loss="mean"),
    Ridge(ridge_in_dual_form, loss="sum"),
    Ridge(ridge_by_augmented_rows, loss="half-mean"),
    Ridge(ridge_by_lsqr, loss="sum"),
    Ridge(ridge_by_centring, loss="sum", intercept=True, weights=True),
    Ridge(ridge_with_a_column_of_ones, loss="sum", intercept=True),
    LAD(linear_programme),
    Inference(classical, weights=True),
]
