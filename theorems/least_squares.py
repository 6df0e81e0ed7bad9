"""Least squares."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from numpy.linalg import matrix_rank, norm

from theoremcheck import Caveat, Claims, Exact, LeastSquares, MinNorm, Proportion, theorem
from theoremcheck.estimators import augmented, centred, min_norm, ridge
from theoremcheck.models import Assumption, LinearModel, any_model
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_SHAPE, economy, plant, tall

Curve = Callable[[Array], Array]
WithIntercept = Callable[..., tuple[Array, Array]]

in_column_space = Assumption(
    "a lies in the column space of X",
    lambda model, a: a is None or matrix_rank(np.c_[model.X, a]) == model.rank,
)


def loss(X: Array, y: Array, w: Array) -> Array:
    return np.sum((w @ X.T - y) ** 2, axis=-1) / (2 * len(X))


def with_ones(model: LinearModel) -> LinearModel:
    """The same model, on [1 X]."""
    return model.but(X=np.insert(model.X, 0, 1.0, axis=1), weights=np.r_[0, model.weights])


def off_centre(model: LinearModel, shift: float = 1.5) -> LinearModel:
    """The model with an intercept, and its features moved away from the origin."""
    return model.but(X=model.X + shift, offset=np.full(model.n, 0.7))


@theorem(
    "ols.augment",
    [
        r"Xw + b\,\mathbf{1} = [\,\mathbf{1}\;\; X\,] \binom{b}{w}",
        r"\binom{\hat b}{\hat w} = [\,\mathbf{1}\;\; X\,]^+\, y",
    ],
    about=augmented,
    scenarios=EVERY_SHAPE,
    names=("intercept", "bias term", "column of ones"),
)
def affine_eq_ones_column(fit: WithIntercept, model: LinearModel, rng: Rng) -> Claims:
    """An intercept is the weight of a column of ones.

    So whatever is proved of Xw holds with an intercept too, which then counts among the d weights.
    Where several fits tie, the second line is the one with the least b² + ‖w‖².
    """
    ones = with_ones(model)
    clean, noisy = rng.normal(size=(64, ones.d)) @ ones.X.T, ones.labels(rng, 64)
    w, b = fit(min_norm, model.X, clean)
    claims = {"an affine truth is fitted": Exact(w @ model.X.T + b[:, None], equals=clean)}
    if ones.condition < 1e5:  # Beyond this, noisy labels leave the weights to rounding.
        w, b = fit(min_norm, model.X, noisy)
        shortest = (noisy @ ones.U / ones.sigma) @ ones.V.T
        claims["the weights"] = Exact(np.c_[b, w], equals=shortest, condition=ones.condition**2)
    return claims


@theorem(
    "ols.quadratic",
    [
        r"J(w) = \frac{\|Xw - y\|^2}{2n} = \frac{w^\top G w - 2\,y^\top X w + y^\top y}{2n}",
        r"J(w) = J(\hat w) + \frac{1}{2}\,(w - \hat w)^\top H\, (w - \hat w)",
    ],
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("quadratic loss",),
)
def loss_eq_quadratic(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The loss is a quadratic bowl, with the fit at its bottom.

    The design alone sets the shape of the bowl. The labels only move it.
    """
    X, G, n, y = model.X, model.gram, model.n, model.labels(rng)
    w, best = rng.normal(size=(64, model.d)), fit(X, y)
    J, least = loss(X, y, w), loss(X, y, best)
    return {
        "expanded": Exact(J, equals=(np.vecdot(w @ G, w) - 2 * w @ X.T @ y + y @ y) / (2 * n)),
        "about the fit": Exact(J, equals=least + norm((w - best) @ X.T, axis=1) ** 2 / (2 * n)),
    }


@theorem(
    "ols.gradient",
    r"\nabla J = \frac{X^\top (Xw - y)}{n}, \qquad \nabla^2 J = H = \frac{G}{n}",
    scenarios=EVERY_SHAPE,
    names=("gradient of the squared loss", "Hessian"),
)
def loss_grad_eq(model: LinearModel, rng: Rng) -> Claims:
    """The gradient correlates the errors with each column, and the curvature is constant.

    Here J = ‖Xw − y‖²/2n. On a quadratic, central differences are exact at any length of step.
    """
    X, y, steps = model.X, model.labels(rng), np.eye(model.d)
    w = rng.normal(size=(16, 1, model.d))

    def gradient(at: Array) -> Array:
        return (loss(X, y, at + steps) - loss(X, y, at - steps)) / 2

    hessian = (gradient(w[0] + steps[:, None]) - gradient(w[0] - steps[:, None])) / 2
    return {
        "gradient": Exact(gradient(w), equals=(w[:, 0] @ X.T - y) @ X / model.n),
        "Hessian": Exact(hessian, equals=model.gram / model.n),
    }


@theorem(
    "ols.normal",
    [r"G \hat w = X^\top y", r"a^\top (y - X \hat w) = 0"],
    about=MinNorm,
    assuming=[in_column_space],
    scenarios={**EVERY_SHAPE, "ones, with an intercept": {"model": plant, "a": np.ones(plant.n)}},
    fails_when={"ones, without an intercept": {"model": tall, "a": np.ones(tall.n)}},
    names=("normal equations", "orthogonality principle"),
)
def residual_orthogonal(fit: Fit, model: LinearModel, rng: Rng, a: Array | None = None) -> Claims:
    """The residual is orthogonal to every column: these are the normal equations.

    They hold at any rank. Take a to be all ones: the residuals sum to zero if the model has an
    intercept, and need not otherwise.
    """
    X, y = model.X, model.labels(rng, 64)
    w, a = fit(X, y), X if a is None else a
    return {
        "normal equations": Exact(w @ model.gram, equals=y @ X),
        "orthogonality": Exact((y - w @ X.T) @ a, equals=0, scale=np.abs(y).max() * norm(a)),
    }


@theorem(
    "ols.unique",
    r"\hat w \text{ is unique} \iff G \succ 0 \iff r = d",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("uniqueness of least squares", "perfect multicollinearity"),
)
def minimiser_unique_of_full_rank(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """There is always a minimiser, and just one exactly when the columns are independent.

    Any w minimises the loss on the labels Xw, so if the minimiser is unique the fit must return w.
    Independent columns need n ≥ d, but n ≥ d does not make them independent.
    """
    X, w = model.X, rng.normal(size=(64, model.d))
    found, least = fit(X, w @ X.T), np.linalg.eigvalsh(model.gram)[0]
    if model.rank == model.d:
        return {
            "no other minimiser": Exact(found, equals=w),
            "G ≻ 0": Exact(least, above=0, scale=model.sigma[-1] ** 2),
        }
    return {
        "the fit is a minimiser too": Exact(found @ X.T, equals=w @ X.T),
        "but another one": Exact(norm(found - w), above=0, scale=1),
        "G is singular": Exact(least, equals=0, scale=model.sigma[0] ** 2),
    }


@theorem(
    "ols.centre",
    r"\hat w = \hat K_{xx}^{-1}\, \hat k_{xy}, \qquad \hat b = \bar y - \hat w^\top \bar x",
    about=centred,
    assuming=[
        Assumption("[1 X] has full column rank", lambda model: with_ones(model).rank > model.d),
        Assumption("there is no penalty", lambda lam: lam == 0),
    ],
    scenarios={
        "tall": off_centre(tall),
        "far from the origin": off_centre(tall, shift=40),
        "Longley": economy.but(X=economy.X[:, 1:], weights=economy.weights[1:]),
        "any design": any_model("full column", log_condition=2, log_scale=0)
        .filter(lambda model: model.n > model.d + 1)
        .map(off_centre),
    },
    fails_when={
        "two points, three unknowns": LinearModel([[1, 0], [0, 2]], [1, 1.5], tau=0.0),
        "a ridge penalty": {"model": off_centre(tall), "lam": 0.3},
    },
    caveats=[
        Caveat(
            "Centring the data and adding a column of ones are the same thing.",
            "They agree when [1 X] has full column rank and nothing is penalised. Otherwise the "
            "column of ones puts the intercept into the norm or the penalty, and centring leaves "
            "it out. For X = diag(1, 2) and y = (1, 3), the shortest fit has the intercept 7/5 one "
            "way and 7/9 the other.",
            shown_by="two points, three unknowns",
        )
    ],
    names=("centring", "centering"),
)
def centred_eq_augmented(
    fit: WithIntercept, model: LinearModel, rng: Rng, lam: float = 0
) -> Claims:
    """The slopes come from the sample covariances, and the fit passes through the means.

    This is the best linear predictor, with the sample's moments in place of the population's. It is
    also what a column of ones gives.
    """
    X, y = model.X, model.labels(rng, 64)
    solver = (lambda X, y: ridge(X, y, lam)) if lam else min_norm
    w, b = fit(solver, X, y)
    w_ones, b_ones = augmented(solver, X, y)
    K, k = np.split(np.cov(X.T, y)[:, : X.shape[1]], [X.shape[1]])
    exact = partial(Exact, condition=with_ones(model).condition ** 2)
    return {
        "as with a column of ones": exact(np.c_[b, w], equals=np.c_[b_ones, w_ones]),
        "slopes": exact(w @ K, equals=k),
        "through the means": exact(b + w @ X.mean(axis=0), equals=y.mean(axis=1)),
    }


def best_line(truth: Curve, tau: float) -> tuple[Array, Array]:
    """w∞ and S for x = (1, t), with t uniform on [0, 2], by quadrature."""
    nodes, mass = np.polynomial.legendre.leggauss(20)
    x, f = np.c_[np.ones(20), nodes + 1], truth(nodes + 1)
    solved = np.linalg.solve(x.T * mass / 2 @ x, x.T)
    limit = solved @ (f * mass / 2)
    return limit, solved * (((f - x @ limit) ** 2 + tau**2) * mass / 2) @ solved.T


@theorem(
    "ols.consistent",
    [
        r"\hat w \to w_\infty = K^{-1}\, \mathbb{E}[x y], \qquad K = \mathbb{E}[x x^\top]",
        r"\sqrt{n}\,(\hat w - w_\infty) \to N(0, S)",
        r"S = K^{-1}\, \mathbb{E}[(y - x^\top w_\infty)^2\, x x^\top]\, K^{-1}",
    ],
    about=LeastSquares,
    assuming=[
        Assumption(
            "the rows are independent draws from one law, with K ≻ 0 and finite fourth moments",
            lambda shared_noise: not shared_noise,
        )
    ],
    scenarios={"an exponential truth": np.exp, "a truth that turns back": lambda t: np.sin(2 * t)},
    fails_when={"one noise value for all rows": {"truth": np.exp, "shared_noise": True}},
    names=("consistency of least squares", "best linear predictor", "asymptotic normality"),
    source="White (1980)",
)
def ols_tendsto_best_linear(fit: Fit, truth: Curve, shared_noise: bool = False) -> Claims:
    """With more data the fit tends to the best linear predictor, even if the truth is curved.

    The error falls as 1/√n. A line is fitted to a curve, and as n grows sixteenfold √n times its
    error goes on landing in the same ellipse half of the time.
    """
    tau = 0.3
    limit, S = best_line(truth, tau)

    def half_inside(n: int) -> Proportion:
        def inside(rng: Rng, size: int) -> Array:
            t = rng.uniform(0, 2, (size, n))
            y = truth(t) + tau * rng.normal(size=(size, 1 if shared_noise else n))
            error = fit(np.stack([np.ones_like(t), t], axis=-1), y) - limit
            return n * np.vecdot(error @ np.linalg.inv(S), error) < scipy.stats.chi2.median(2)

        return Proportion(inside, equals=0.5, within=0.05)

    return {f"n = {n}": half_inside(n) for n in (40, 160, 640)}
