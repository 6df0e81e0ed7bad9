"""Correct minimisers, two of each kind, by methods that the built-in ones do not use."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog, lsq_linear, minimize, nnls
from scipy.special import expit

from theoremcheck import kinds

from .lasso import centring, coordinate_descent, lasso


def net_as_a_lasso(X, y, l1, l2):
    d = X.shape[1]
    return lasso(np.vstack([X, l2**0.5 * np.eye(d)]), np.append(y, np.zeros(d)), l1)


def net_by_descent(X, y, l1, l2):
    return coordinate_descent(X, y, l1 + 2 * l2, share=l1 / (l1 + 2 * l2 or 1))


def lawson_hanson(X, y):
    """A trace of ridge keeps its steps defined on dependent columns."""
    d = X.shape[1]
    ridge = 1e-7 * np.linalg.norm(X, axis=0).min() * np.eye(d)
    return nnls(np.vstack([X, ridge]), np.append(y, np.zeros(d)), maxiter=100 * d)[0]


def bounded_variables(X, y):
    return lsq_linear(1.0 * X, 1.0 * y, (0, np.inf), "bvls", tol=1e-13, max_iter=10**4).x


def _prepared(X, y, sample_weight, offset):
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    return np.asarray(X, float), np.asarray(y, float), weights, 0.0 if offset is None else offset


def quantile_by_its_dual(X, y, q, sample_weight=None, offset=None):
    X, y, weights, offset = _prepared(X, y, sample_weight, offset)
    bounds = np.outer(weights, [q - 1, q])
    options = {"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10}
    found = linprog(
        offset - y, A_eq=X.T, b_eq=0 * X[0], bounds=bounds, method="highs-ipm", options=options
    )
    return -found.eqlin.marginals


def quantile_by_slacks(X, y, q):
    n, d = X.shape
    costs = np.r_[np.zeros(d), np.full(n, q), np.full(n, 1 - q)]
    equations = sparse.hstack([1.0 * X, sparse.eye(n), -sparse.eye(n)])
    bounds = [(None, None)] * d + [(0, None)] * 2 * n
    return linprog(costs, A_eq=equations, b_eq=y, bounds=bounds, method="highs-ds").x[:d]


def huber_by_reweighting(X, y, t, sample_weight=None, offset=None):
    X, y, weights, offset = _prepared(X, y, sample_weight, offset)
    Q, R = np.linalg.qr(X)
    v, trust = np.zeros(X.shape[1]), weights
    for _ in range(20_000):
        v, last = np.linalg.solve(Q.T * trust @ Q, Q.T @ (trust * (y - offset))), v
        if np.abs(v - last).max() <= 1e-12 * np.abs(y).max():
            break
        trust = weights * t / np.maximum(np.abs(y - offset - Q @ v), t)
    return np.linalg.solve(R, v)


def huber_by_quasi_newton(X, y, t):
    Q, R = np.linalg.qr(X)

    def objective(v):
        r = y - Q @ v
        kept = np.clip(r, -t, t)
        return kept @ (r - kept / 2), -kept @ Q

    return np.linalg.solve(R, _quasi_newton(objective, Q.T @ y))


def _quasi_newton(objective, start):
    options = {"gtol": 1e-13, "ftol": 0, "maxiter": 10**4, "maxcor": 30, "maxls": 100}
    return minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x


# Each row's loss, its slope and its curvature.
LOSSES = {
    "logistic": lambda e, y: (np.logaddexp(0, e) - y * e, expit(e) - y, expit(e) * expit(-e)),
    "poisson": lambda e, y: (np.exp(e) - y * e, np.exp(e) - y, np.exp(e)),
    "gamma": lambda e, y: (y * np.exp(-e) + e, 1 - y * np.exp(-e), y * np.exp(-e)),
}


def by_halved_newton(loss, steps=200):
    def fit(X, y, penalty, sample_weight=None, offset=None):
        X, y, weights, offset = _prepared(X, y, sample_weight, offset)
        A = np.insert(X, 0, 1, axis=1)
        ridge, theta = np.append(0, np.full(X.shape[1], penalty)), np.zeros(A.shape[1])

        def value(theta):
            return weights @ loss(A @ theta + offset, y)[0] + ridge @ theta**2

        for _ in range(steps):
            _, slope, curvature = loss(A @ theta + offset, y)
            hessian = A.T * (weights * curvature) @ A + 2 * np.diag(ridge)
            step = np.linalg.solve(hessian, weights * slope @ A + 2 * ridge * theta)
            now = value(theta)
            with np.errstate(all="ignore"):
                while np.abs(A @ step).max() > 1e-3 and not value(theta - step) <= now:
                    step /= 2
            theta -= step
            if np.abs(A @ step).max() < 1e-9:
                break
        return theta[1:], theta[0]

    return fit


def by_quasi_newton(loss):
    def fit(X, y, penalty):
        def objective(w):
            value, slope, _ = loss(np.minimum(X @ w, 300), y)
            return value.mean() + penalty * w @ w, slope @ X / len(y) + 2 * penalty * w

        return _quasi_newton(objective, np.zeros(X.shape[1]))

    return fit


def _scores(X, y):
    inverse = np.linalg.pinv(1.0 * X)
    return inverse * (y - X @ (inverse @ y))


def cluster_by_masks(X, y, groups):
    scores = _scores(X, y)
    return sum(
        scores[:, groups == g].sum(1)[:, None] * scores[:, groups == g].sum(1) for g in set(groups)
    )


def cluster_by_counting(X, y, groups):
    members = np.unique(groups, return_inverse=True)[1]
    sums = np.array([np.bincount(members, each) for each in _scores(X, y)])
    (n, d), G = X.shape, members.max() + 1
    return sums @ sums.T * G / (G - 1) * (n - 1) / (n - d)


def hac_by_convolution(X, y, lags, width=None):
    scores = _scores(X, y)
    kernel = 1 - np.abs(np.arange(-lags, lags + 1)) / (width or lags + 1)
    smooth = [np.convolve(each, kernel)[lags : lags + len(y)] for each in scores]
    return scores @ np.transpose(smooth)


def hac_by_windows(X, y, lags):
    sums = np.array([np.convolve(each, np.ones(lags + 1)) for each in _scores(X, y)])
    return sums @ sums.T / (lags + 1)


FULL = {"weights": True, "offset": True}
GLMS = {"logistic": kinds.Logistic, "poisson": kinds.Poisson, "gamma": kinds.Gamma}
SOUND = [
    kinds.ElasticNet(
        centring(net_as_a_lasso), loss="sum", intercept=True, weights=True, name="net_as_a_lasso"
    ),
    kinds.ElasticNet(net_by_descent, loss="half-mean"),
    kinds.NonNegative(lawson_hanson),
    kinds.NonNegative(bounded_variables),
    kinds.Quantile(quantile_by_its_dual, **FULL),
    kinds.Quantile(quantile_by_slacks),
    kinds.Huber(huber_by_reweighting, **FULL),
    kinds.Huber(huber_by_quasi_newton),
    *(
        kind(
            by_halved_newton(LOSSES[name]),
            loss="sum",
            intercept=True,
            name=f"{name}_by_newton",
            **FULL,
        )
        for name, kind in GLMS.items()
    ),
    *(
        kind(by_quasi_newton(LOSSES[name]), loss="mean", name=f"{name}_by_quasi_newton")
        for name, kind in GLMS.items()
    ),
    kinds.ClusterCovariance(cluster_by_masks, flavour="CR0"),
    kinds.ClusterCovariance(cluster_by_counting, flavour="CR1"),
    kinds.HACCovariance(hac_by_convolution),
    kinds.HACCovariance(hac_by_windows),
]
