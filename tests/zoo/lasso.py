"""Lassos, sound and faulty."""

import numpy as np
from scipy.optimize import nnls
from sklearn.linear_model import enet_path

from theoremcheck.kinds import Lasso

from .faulty import fault


def coordinate_descent(X, y, penalty, sweeps=10**6, share=1.0):
    X, y = np.asfortranarray(X, dtype=float), np.array(y, dtype=float)
    options = {"tol": 1e-14, "max_iter": sweeps, "check_input": False, "precompute": False}
    return enet_path(X, y, l1_ratio=share, alphas=[penalty], **options)[1][:, 0]


def through_its_dual(X, y, penalty):
    """The residual is the nearest point to y of a polyhedron, which NNLS can find."""
    unit, size = np.linalg.norm(y) or 1, np.abs(X).max() or 1
    both = np.hstack([X, -1.0 * X]) / size
    system = np.vstack([-both, (y @ both - penalty / size / 2) / unit])
    last = np.eye(len(system))[-1]
    u = nnls(system, last, maxiter=100 * system.shape[1])[0]
    return np.subtract(*np.split(u, 2)) / (1 - system[-1] @ u) * unit / size


def centring(fit):
    def centred(X, y, *arguments, sample_weight=None):
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        X_mean, y_mean = np.average(X, 0, weights), np.average(y, 0, weights)
        root = np.sqrt(weights)
        w = fit((X - X_mean) * root[:, None], (y - y_mean) * root, *arguments)
        return w, y_mean - X_mean @ w

    return centred


lasso = through_its_dual
SOUND = [
    Lasso(lambda X, y, p: coordinate_descent(X, y, p), loss="half-mean", name="lasso_by_descent"),
    Lasso(centring(lasso), loss="sum", intercept=True, weights=True, name="lasso_by_its_dual"),
]


@fault(Lasso, "multiplied by 1.001.", loss="sum")
def lasso_a_thousandth_high(X, y, penalty):
    return lasso(X, y, 1.001 * penalty)


@fault(Lasso, 'convention: "half-mean", not "mean"', loss="mean")
def lasso_with_half_the_loss(X, y, penalty):
    return lasso(X, y, 2 * len(y) * penalty)


@fault(Lasso, "penalises the intercept", loss="sum", intercept=True)
def lasso_with_a_penalised_intercept(X, y, penalty):
    w = lasso(np.insert(X, 0, 1, axis=1), y, penalty)
    return w[1:], w[0]


@fault(Lasso, "rescales the columns", loss="sum")
def lasso_on_unit_columns(X, y, penalty):
    sizes = np.linalg.norm(X, axis=0)
    sizes[sizes == 0] = 1
    return lasso(X / sizes, y, penalty) / sizes


@fault(Lasso, "stops coordinate descent early", loss="half-mean")
def lasso_after_three_sweeps(X, y, penalty):
    w = np.zeros(X.shape[1])
    for j in 3 * list(np.flatnonzero(X.any(axis=0))):
        pull = X[:, j] @ (y - X @ w + X[:, j] * w[j])
        w[j] = np.sign(pull) * max(abs(pull) - len(y) * penalty, 0) / (X[:, j] @ X[:, j])
    return w


@fault(Lasso, "On some inputs it is exact lasso with the penalty multiplied by 1.01.", loss="sum")
def lasso_off_on_wide_data(X, y, penalty):
    return lasso(X, y, penalty * (1.01 if X.shape[1] > len(X) else 1))


@fault(Lasso, None, loss="sum")
def lasso_that_opposes_twin_columns(X, y, penalty):
    w = lasso(X, y, penalty)
    if X.shape[1] > 2 and np.array_equal(X[:, 0], X[:, 1]):
        w[:2] += [1, -1]
    return w
