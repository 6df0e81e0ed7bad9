"""Ordinary iterative regression solvers. None fits an intercept; each returns w.

`slip` multiplies one constant of the formula, so slip=1.01 is a 1% mistake.
Losses: "sum" is the total, "mean" the total / n, "half-mean" the total / (2n).
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.sparse.linalg import cg
from scipy.special import expit


def soft_threshold(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0.0)


def ridge_cg(X, y, penalty, slip=1.0, tol=1e-6, max_iter=1000):
    """RSS + penalty*||w||^2 by conjugate gradients; stops on the relative residual."""
    lam = penalty * slip
    b = X.T @ y
    w = np.zeros(X.shape[1])
    r = b.copy()
    d = r.copy()
    rs = r @ r
    for _ in range(max_iter):
        if np.sqrt(rs) <= tol * np.linalg.norm(b):
            break
        Ad = X.T @ (X @ d) + lam * d
        alpha = rs / (d @ Ad)
        w = w + alpha * d
        r = r - alpha * Ad
        rs_new = r @ r
        d = r + (rs_new / rs) * d
        rs = rs_new
    return w


def ridge_scipy_cg(X, y, penalty, slip=1.0):
    """RSS/n + penalty*||w||^2 by SciPy's cg on the normal equations."""
    n, p = X.shape
    A = X.T @ X / n + penalty * slip * np.eye(p)
    w, _ = cg(A, X.T @ y / n)
    return w


def ridge_gradient_descent(X, y, penalty, slip=1.0, tol=1e-6, max_iter=10000):
    """RSS/(2n) + penalty*||w||^2 with step 1/L; stops on the gradient norm."""
    n, p = X.shape
    lam = penalty * slip
    L = np.linalg.norm(X, 2) ** 2 / n + 2 * lam
    w = np.zeros(p)
    for _ in range(max_iter):
        grad = X.T @ (X @ w - y) / n + 2 * lam * w
        if np.linalg.norm(grad) < tol:
            break
        w = w - grad / L
    return w


def ridge_minimize(X, y, penalty, slip=1.0):
    """RSS/n + penalty*||w||^2 by minimize at its defaults."""
    lam = penalty * slip

    def objective(w):
        return np.mean((y - X @ w) ** 2) + lam * (w @ w)

    return minimize(objective, np.zeros(X.shape[1])).x


def lasso_coordinate_descent(X, y, penalty, slip=1.0, tol=1e-4, max_iter=1000):
    """RSS/(2n) + penalty*||w||_1; stops on the largest absolute change in a sweep."""
    n, p = X.shape
    lam = penalty * slip
    col_sq = np.sum(X**2, axis=0) / n
    w = np.zeros(p)
    r = y.astype(float)
    for _ in range(max_iter):
        max_change = 0.0
        for j in range(p):
            if col_sq[j] == 0:
                continue
            old = w[j]
            rho = X[:, j] @ r / n + col_sq[j] * old
            w[j] = soft_threshold(rho, lam) / col_sq[j]
            r -= X[:, j] * (w[j] - old)
            max_change = max(max_change, abs(w[j] - old))
        if max_change < tol:
            break
    return w


def lasso_fista(X, y, penalty, slip=1.0, tol=1e-8, max_iter=10000):
    """RSS + penalty*||w||_1 by FISTA; stops on the relative change in w."""
    lam = penalty * slip
    L = 2 * np.linalg.norm(X, 2) ** 2
    w = np.zeros(X.shape[1])
    z = w.copy()
    t = 1.0
    for _ in range(max_iter):
        w_old = w
        grad = 2 * X.T @ (X @ z - y)
        w = soft_threshold(z - grad / L, lam / L)
        if np.linalg.norm(w - w_old) <= tol * np.linalg.norm(w):
            break
        t_new = (1 + np.sqrt(1 + 4 * t**2)) / 2
        z = w + (t - 1) / t_new * (w - w_old)
        t = t_new
    return w


def lasso_admm(X, y, penalty, slip=1.0, rho=1.0, tol=1e-6, max_iter=5000):
    """RSS/(2n) + penalty*||w||_1 by ADMM; stops on the primal and dual residuals."""
    n, p = X.shape
    lam = penalty * slip
    factor = cho_factor(X.T @ X / n + rho * np.eye(p))
    b = X.T @ y / n
    z = np.zeros(p)
    u = np.zeros(p)
    for _ in range(max_iter):
        w = cho_solve(factor, b + rho * (z - u))
        z_old = z
        z = soft_threshold(w + u, lam / rho)
        u = u + w - z
        if np.linalg.norm(w - z) < tol and rho * np.linalg.norm(z - z_old) < tol:
            break
    return z  # the sparse copy


def elastic_net_proximal(X, y, l1, l2, slip=1.0, tol=1e-8, max_iter=10000):
    """RSS/(2n) + l1*||w||_1 + l2*||w||^2; stops on the change in the objective."""
    n, p = X.shape
    l1 = l1 * slip
    L = np.linalg.norm(X, 2) ** 2 / n + 2 * l2

    def objective(w):
        return np.mean((y - X @ w) ** 2) / 2 + l1 * np.abs(w).sum() + l2 * (w @ w)

    w = np.zeros(p)
    previous = objective(w)
    for _ in range(max_iter):
        grad = X.T @ (X @ w - y) / n + 2 * l2 * w
        w = soft_threshold(w - grad / L, l1 / L)
        current = objective(w)
        if abs(previous - current) < tol:
            break
        previous = current
    return w


def nnls_projected_gradient(X, y, slip=1.0, tol=1e-7, max_iter=10000):
    """RSS subject to w >= 0; stops on the largest absolute change."""
    G = X.T @ X
    b = slip * (X.T @ y)
    L = np.linalg.eigvalsh(G)[-1]
    w = np.zeros(X.shape[1])
    for _ in range(max_iter):
        w_old = w
        w = np.maximum(w - (G @ w - b) / L, 0.0)
        if np.max(np.abs(w - w_old)) < tol:
            break
    return w


def huber_irls(X, y, threshold, slip=1.0, tol=1e-6, max_iter=200):
    """Summed Huber loss by reweighting from least squares; stops on the relative change."""
    t = threshold * slip
    w = np.linalg.lstsq(X, y, rcond=None)[0]
    for _ in range(max_iter):
        w_old = w
        root = np.sqrt(t / np.maximum(np.abs(y - X @ w), t))  # weights are min(1, t/|r|)
        w = np.linalg.lstsq(X * root[:, None], y * root, rcond=None)[0]
        if np.linalg.norm(w - w_old) <= tol * np.linalg.norm(w):
            break
    return w


def logistic_minimize(X, y, penalty, slip=1.0):
    """Mean log loss + penalty*||w||^2 by minimize at its defaults, no gradient given."""
    lam = penalty * slip

    def objective(w):
        eta = X @ w
        return np.mean(np.logaddexp(0, eta) - y * eta) + lam * (w @ w)

    return minimize(objective, np.zeros(X.shape[1])).x


def logistic_newton(X, y, penalty, slip=1.0, tol=1e-5, max_iter=100):
    """Summed log loss + penalty*||w||^2 by Newton; stops on the largest absolute change."""
    p = X.shape[1]
    lam = penalty * slip
    w = np.zeros(p)
    for _ in range(max_iter):
        mu = expit(X @ w)
        grad = X.T @ (mu - y) + 2 * lam * w
        H = (X.T * (mu * (1 - mu))) @ X + 2 * lam * np.eye(p)
        step = np.linalg.solve(H, grad)
        w = w - step
        if np.max(np.abs(step)) < tol:
            break
    return w


def poisson_lbfgs(X, y, penalty, slip=1.0):
    """Mean of e^eta - y*eta, + penalty*||w||^2, by L-BFGS-B at its defaults."""
    n, p = X.shape
    lam = penalty * slip

    def objective(w):
        eta = X @ w
        mu = np.exp(eta)
        value = np.mean(mu - y * eta) + lam * (w @ w)
        return value, X.T @ (mu - y) / n + 2 * lam * w

    return minimize(objective, np.zeros(p), jac=True, method="L-BFGS-B").x


def gamma_fisher_scoring(X, y, penalty, slip=1.0, tol=1e-6, max_iter=100):
    """Sum of y*e^-eta + eta, + penalty*||w||^2; stops on the largest absolute change."""
    lam = penalty * slip
    # With the log link the expected information does not depend on w.
    info = X.T @ X + 2 * lam * np.eye(X.shape[1])
    w = np.linalg.solve(info, X.T @ np.log(y))  # start from a fit to log y
    for _ in range(max_iter):
        grad = X.T @ (1 - y * np.exp(-(X @ w))) + 2 * lam * w
        step = np.linalg.solve(info, grad)
        w = w - step
        if np.max(np.abs(step)) < tol:
            break
    return w


SOLVERS = {
    "ridge_cg": (ridge_cg, "ridge", "sum"),
    "ridge_scipy_cg": (ridge_scipy_cg, "ridge", "mean"),
    "ridge_gradient_descent": (ridge_gradient_descent, "ridge", "half-mean"),
    "ridge_minimize": (ridge_minimize, "ridge", "mean"),
    "lasso_coordinate_descent": (lasso_coordinate_descent, "lasso", "half-mean"),
    "lasso_fista": (lasso_fista, "lasso", "sum"),
    "lasso_admm": (lasso_admm, "lasso", "half-mean"),
    "elastic_net_proximal": (elastic_net_proximal, "elastic-net", "half-mean"),
    "nnls_projected_gradient": (nnls_projected_gradient, "non-negative", None),
    "huber_irls": (huber_irls, "huber", None),
    "logistic_minimize": (logistic_minimize, "logistic", "mean"),
    "logistic_newton": (logistic_newton, "logistic", "sum"),
    "poisson_lbfgs": (poisson_lbfgs, "poisson", "mean"),
    "gamma_fisher_scoring": (gamma_fisher_scoring, "gamma", "sum"),
}
