"""Least squares."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.linalg import matrix_rank, norm

from theoremcheck import Caveat, Claims, Exact, LeastSquares, MinNorm, Proportion, theorem
from theoremcheck.estimators import augmented, centred, min_norm, ridge
from theoremcheck.models import Assumption, LinearModel, any_model, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_FULL_COLUMN_RANK, EVERY_SHAPE, deficient, economy, plant, tall, wide

Curve = Callable[[Array], Array]
WithIntercept = Callable[..., tuple[Array, Array]]

half_loss = Assumption("J = ‖Xw − y‖²/2n", lambda loss_divisor: loss_divisor == 2)
in_column_space = Assumption(
    "a lies in the column space of X",
    lambda model, a: a is None or matrix_rank(np.c_[model.X, a]) == model.rank,
)
WITHOUT_THE_HALF = {"the mean squared error, not halved": {"model": tall, "loss_divisor": 1}}


def loss(X: Array, y: Array, w: Array, divisor: int) -> Array:
    return np.sum((w @ X.T - y) ** 2, axis=-1) / (divisor * len(X))


def with_ones(model: LinearModel, shift: float = 1.5) -> LinearModel:
    """The model on [1 X], its features moved off centre."""
    X = np.insert(model.X + shift, 0, 1.0, axis=1)
    return model.but(X=X, weights=np.r_[0.7, model.weights])


@theorem(
    "ols.augment",
    r"Xw + b\,\mathbf{1} = [\,\mathbf{1}\;\; X\,] \binom{b}{w}",
    about=augmented,
    scenarios=EVERY_SHAPE,
)
def affine_eq_ones_column(fit: WithIntercept, model: LinearModel, rng: Rng) -> Claims:
    """An intercept is the weight of a column of ones.

    So whatever is proved of Xw holds with an intercept too, which then counts among the d weights.
    """
    y = rng.normal(size=(64, 1 + model.d)) @ np.insert(model.X, 0, 1.0, axis=1).T
    w, b = fit(min_norm, model.X, y)
    return Exact(w @ model.X.T + b[:, None], equals=y)


@theorem(
    "ols.quadratic",
    [
        r"J(w) = \frac{w^\top G w - 2\,y^\top X w + y^\top y}{2n}",
        r"J(w) = J(\hat w) + \frac{1}{2}\,(w - \hat w)^\top H\, (w - \hat w)",
    ],
    about=MinNorm,
    assuming=[half_loss],
    scenarios=EVERY_SHAPE,
    fails_when=WITHOUT_THE_HALF,
)
def loss_eq_quadratic(fit: Fit, model: LinearModel, rng: Rng, loss_divisor: int = 2) -> Claims:
    """The loss is a quadratic bowl, with the fit at its bottom.

    The design alone sets the shape of the bowl. The labels only move it.
    """
    X, G, n, y = model.X, model.gram, model.n, model.labels(rng)
    w, best = rng.normal(size=(64, model.d)), fit(X, y)
    J, least = loss(X, y, w, loss_divisor), loss(X, y, best, loss_divisor)
    return {
        "expanded": Exact(J, equals=(np.vecdot(w @ G, w) - 2 * w @ X.T @ y + y @ y) / (2 * n)),
        "about the fit": Exact(J, equals=least + norm((w - best) @ X.T, axis=1) ** 2 / (2 * n)),
    }


@theorem(
    "ols.gradient",
    r"\nabla J = \frac{X^\top (Xw - y)}{n}, \qquad \nabla^2 J = H",
    assuming=[half_loss],
    scenarios=EVERY_SHAPE,
    fails_when=WITHOUT_THE_HALF,
)
def loss_grad_eq(model: LinearModel, rng: Rng, loss_divisor: int = 2) -> Claims:
    """The gradient correlates the errors with each column, and the curvature is constant.

    On a quadratic, central differences are exact whatever the length of the step.
    """
    X, y, steps = model.X, model.labels(rng), np.eye(model.d)
    w = rng.normal(size=(16, 1, model.d))

    def gradient(at: Array) -> Array:
        return (loss(X, y, at + steps, loss_divisor) - loss(X, y, at - steps, loss_divisor)) / 2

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
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"dependent columns": deficient, "fewer rows than columns": wide},
)
def minimiser_unique_of_full_rank(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """There is always a minimiser, and just one if the columns are independent.

    Any w minimises the loss on the labels Xw, so if the minimiser is unique the fit must return w.
    Independent columns need n ≥ d, but n ≥ d does not make them independent.
    """
    w = rng.normal(size=(64, model.d))
    return {
        "no other minimiser": Exact(fit(model.X, w @ model.X.T), equals=w),
        "G ≻ 0": Exact(np.linalg.eigvalsh(model.gram), above=0, scale=model.sigma[-1] ** 2),
    }


@theorem(
    "ols.centre",
    r"\hat w = \hat K_{xx}^{-1}\, \hat k_{xy}, \qquad \hat b = \bar y - \hat w^\top \bar x",
    about=centred,
    assuming=[
        Assumption("[1 X] has full column rank", full_column_rank.test),
        Assumption("there is no penalty", lambda lam: lam == 0),
    ],
    scenarios={
        "tall": with_ones(tall),
        "far from the origin": with_ones(tall, shift=40),
        "Longley": economy,
        "any design": any_model("full column", log_condition=2, log_scale=0)
        .filter(lambda model: model.n > model.d + 1)
        .map(with_ones),
    },
    fails_when={
        "two points, three unknowns": LinearModel([[1, 1, 0], [1, 0, 2]], [0, 1, 1.5], tau=0.0),
        "a ridge penalty": {"model": with_ones(tall), "lam": 0.3},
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
)
def centred_eq_augmented(
    fit: WithIntercept, model: LinearModel, rng: Rng, lam: float = 0
) -> Claims:
    """The slopes come from the sample covariances, and the fit passes through the means.

    This is the best linear predictor, with the sample's moments in place of the population's. It is
    also what a column of ones gives.
    """
    X, y = model.X[:, 1:], model.labels(rng, 64)
    solver = (lambda X, y: ridge(X, y, lam)) if lam else min_norm
    w, b = fit(solver, X, y)
    w_ones, b_ones = augmented(solver, X, y)
    K, k = np.split(np.cov(X.T, y)[:, : X.shape[1]], [X.shape[1]])
    return {
        "as with a column of ones": Exact(np.c_[b, w], equals=np.c_[b_ones, w_ones]),
        "slopes": Exact(w @ K, equals=k),
        "through the means": Exact(b + w @ X.mean(axis=0), equals=y.mean(axis=1)),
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
