"""The lasso.

xⱼ is the j-th column of X, e = y − Xŵ, and the pull on a weight is xⱼᵀe/n. Soft thresholding is
S(z, λ) = sign(z)·max(|z| − λ, 0).
"""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import norm, pinv

from theoremcheck import Caveat, Claims, Exact, Mean, kinds, theorem
from theoremcheck.models import (
    Assumption,
    LinearModel,
    design,
    full_column_rank,
    gaussian_noise,
    linear_mean,
    some_noise,
    two_point,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures import lasso as figures
from ._scenarios import EVERY_SHAPE, economy, plant, tall, wide

orthogonal = LinearModel(design(6, 3, np.full(3, 6**0.5)), [0.9, -0.3, 0.0])
components = economy.but(X=economy.U * economy.sigma)
sparse = LinearModel(design(8, 14, np.linspace(5, 2.5, 8)), np.r_[1.5, -0.8, np.zeros(12)])


def has_orthogonal_columns(model: LinearModel) -> bool:
    sizes = norm(model.X, axis=0)
    return sizes.all() and np.allclose(model.gram / np.outer(sizes, sizes), np.eye(model.d))


def soft(z: Array, lam: float) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0)


def pull(X: Array, y: Array, w: Array) -> Array:
    return (y - w @ X.T) @ X / len(X)


def support(X: Array, y: Array, w: Array) -> Array:
    """A solver may leave tiny numbers in place of zeros."""
    return np.abs(w) * norm(X, axis=0) > 1e-6 * norm(y, axis=-1, keepdims=True)


def large_penalty(model: LinearModel) -> float:
    """About the least λ that leaves no weight."""
    return np.max(np.abs(model.mean @ model.X) + model.tau * norm(model.X, axis=0)) / model.n


def coordinate_descent(X: Array, y: Array, lam: float, sweeps: int) -> Array:
    w, curvature = np.zeros((len(y), X.shape[1])), np.mean(X**2, axis=0)
    for j in list(range(X.shape[1])) * sweeps:
        w[:, j] = soft(pull(X, y, w)[:, j] + curvature[j] * w[:, j], lam) / curvature[j]
    return w


def chance_of_keeping(model: LinearModel, lam: float) -> Array:
    """Pr(|xⱼᵀy|/n > λ), for each column."""
    centre, sd = model.mean @ model.X, model.tau * norm(model.X, axis=0)
    return scipy.special.ndtr((np.array([centre, -centre]) - model.n * lam) / sd).sum(axis=0)


@theorem(
    "lasso.kkt",
    [
        r"\hat w_j \ne 0 \implies x_j^\top (y - X\hat w)/n = \lambda \operatorname{sign} \hat w_j",
        r"\hat w_j = 0 \implies |x_j^\top (y - X\hat w)|/n \le \lambda",
    ],
    about=kinds.Lasso,
    assuming=[Assumption("ŵ minimises J + λ‖w‖₁, with λ ≥ 0", lambda sweeps: sweeps is None)],
    scenarios=EVERY_SHAPE | {"stack loss": plant},
    fails_when={"ten sweeps of coordinate descent on Longley": {"model": economy, "sweeps": 10}},
    figure=partial(figures.path_and_pulls, plant),
    names=("Karush–Kuhn–Tucker conditions", "KKT conditions", "subgradient conditions"),
    source="Osborne, Presnell and Turlach (2000)",
)
def lasso_pull_eq(fit: Fit, model: LinearModel, rng: Rng, sweeps: int | None = None) -> Claims:
    """The residual pulls on each weight that the lasso keeps by exactly λ, and on none by more.

    The pull on a weight is xⱼᵀ(y − Xŵ)/n, where xⱼ is its column of X.

    The penalty has a corner at zero, which holds a weight there against any pull up to λ. The
    objective is convex, so the conditions are also sufficient, at any shape and rank. That makes
    them the test of whether a solver has converged: on collinear columns, coordinate descent is
    slow to meet them.
    """
    X, y = model.X, model.labels(rng, 16)

    def conditions(lam: float) -> Claims:
        w = fit(X, y, lam) if sweeps is None else coordinate_descent(X, y, lam, sweeps)
        kept, pulls = support(X, y, w), pull(X, y, w)
        return {
            "λ on the support": Exact(kept * pulls, equals=kept * lam * np.sign(w), scale=lam),
            "at most λ off it": Exact(~kept * np.abs(pulls), at_most=lam),
        }

    top = large_penalty(model)
    return {"a large λ": conditions(0.4 * top), "a small λ": conditions(0.03 * top)}


@theorem(
    "lasso.soft_threshold",
    r"\hat w_j = \frac{\operatorname{sign}(z_j) \max(|z_j| - \lambda,\, 0)}{H_{jj}},"
    r" \qquad z = \frac{X^\top y}{n}",
    about=kinds.Lasso,
    assuming=[Assumption("the columns of X are orthogonal, and not zero", has_orthogonal_columns)],
    scenarios={"XᵀX = nI": orthogonal, "Longley's principal components": components},
    fails_when={"Longley's own columns": economy},
    caveats=[
        Caveat(
            "The lasso only drops the small weights.",
            "It also moves those that it keeps. On orthogonal columns it takes λ/Hⱼⱼ off each, "
            "however large the weight is. On others ‖w‖₁ shrinks, but a single weight can grow.",
            shown_by="XᵀX = nI",
        )
    ],
    figure=partial(figures.thresholding, orthogonal, soft),
    names=("soft thresholding", "shrinkage operator", "orthonormal design"),
    source="Tibshirani (1996)",
)
def lasso_eq_soft_threshold(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """On orthogonal columns, the lasso moves each weight towards zero, and stops it there.

    The objective splits into one problem for each weight. If XᵀX = nI, then Hⱼⱼ = 1 and z is the
    least-squares fit, so each weight loses λ or vanishes. Correlated columns compete for the same
    part of y, and cannot be treated one at a time.
    """
    X, y, curvature = model.X, model.labels(rng, 32), np.diag(model.gram) / model.n
    z, penalties = y @ X / model.n, large_penalty(model) * np.array([0.01, 0.1, 0.5])
    return Exact(
        np.array([fit(X, y, lam) for lam in penalties]),
        equals=np.array([soft(z, lam) / curvature for lam in penalties]),
        scale=np.abs(z / curvature).max(),
    )


@theorem(
    "lasso.zero",
    r"\hat w = 0 \iff \lambda \ge \lambda_{\max} = \frac{\|X^\top y\|_\infty}{n}",
    about=kinds.Lasso,
    assuming=[
        Assumption("every weight is penalised, by λ > 0", lambda free_intercept: not free_intercept)
    ],
    scenarios=EVERY_SHAPE | {"stack loss": plant},
    fails_when={"an intercept that is not penalised": {"model": plant, "free_intercept": True}},
    figure=figures.chance_of_nothing,
    names=("lambda max", "start of the lasso path"),
    source="Osborne, Presnell and Turlach (2000)",
)
def lasso_eq_zero_iff(
    fit: Fit, model: LinearModel, rng: Rng, free_intercept: bool = False
) -> Claims:
    """The lasso sets every weight to zero once the penalty reaches λmax, and no sooner.

    At w = 0 the residual is y, and no weight moves unless its pull |xⱼᵀy|/n exceeds λ. Below λmax
    the fit grows until the largest pull is down to λ. An intercept that is not penalised stays at
    ȳ, and the rule then holds for the other weights, with y centred.
    """
    X, lam, y = model.X, 0.6 * large_penalty(model), model.labels(rng, 8)
    y *= lam * model.n / np.abs(y @ X).max(axis=1, keepdims=True)
    # The labels are rescaled, so that λmax is each of these multiples of λ.
    multiples = np.array([0.5, 0.999, 1, 1.001, 1.5])[:, None]
    y = multiples[..., None] * y
    if free_intercept:
        means = X[:, 1:].mean(axis=0)
        slopes = fit(X[:, 1:] - means, y, lam)
        w = np.insert(slopes, 0, y.mean(axis=-1) - slopes @ means, axis=-1)
    else:
        w = fit(X, y, lam)
    length, unit = norm(w, 1, axis=-1), model.n * lam / model.gram.max()
    return {
        "zero from λmax on": Exact(length[:3], equals=0, scale=unit),
        "not zero below it": Exact(length[3:], above=0, scale=(multiples[3:] - 1) * unit),
        "the largest pull is min(λ, λmax)": Exact(
            np.abs(pull(X, y, w)).max(axis=-1), equals=lam * np.minimum(multiples, 1)
        ),
    }


@theorem(
    "lasso.slow_rate",
    r"\frac{\|X(\hat w - w^\star)\|^2}{n} \le 2\lambda\, \|w^\star\|_1",
    about=kinds.Lasso,
    assuming=[Assumption("y = Xw* + ε, and λ ≥ ‖Xᵀε‖∞/n", lambda noise_pull: noise_pull <= 1)],
    scenarios={"two weights in fourteen": sparse} | EVERY_SHAPE,
    fails_when={"a penalty too small for the noise": {"model": sparse, "noise_pull": 20.0}},
    figure=partial(figures.error_and_bound, sparse),
    names=("slow rate", "lasso prediction bound", "basic inequality"),
    source="Bühlmann and van de Geer (2011)",
)
def lasso_prediction_error_le(
    fit: Fit, model: LinearModel, rng: Rng, noise_pull: float = 1.0
) -> Claims:
    """A penalty that outweighs the noise bounds the error in the fitted values, on any design.

    With Gaussian noise and standardised columns, a λ of order τ√(log(d)/n) is enough with high
    probability. So d may far exceed n, and the columns may be as collinear as they like.

    Comparing the objective at ŵ and at w* gives the usual constant, 4. Multiplying the optimality
    conditions by ŵ − w* gives 2, which cannot be improved: it is attained when the noise hides
    half of a single weight, and the penalty removes the rest. Here each draw of ε is rescaled to
    pull as hard as λ allows.
    """
    X, n, z = model.X, model.n, rng.standard_normal((32, model.n))
    z *= noise_pull * n / np.abs(z @ X).max(axis=1, keepdims=True)

    def error(weights: Array, noise: Array, lam: float) -> Array:
        return np.mean(((fit(X, X @ weights + noise, lam) - weights) @ X.T) ** 2, axis=-1)

    def bound(weights: Array, lam: float) -> float:
        return 2 * lam * norm(weights, 1)

    lam, longest = 0.1 * large_penalty(model), model.gram.diagonal().argmax()
    single = np.eye(model.d)[longest] * 2 * n * lam / model.gram.max()
    return {
        "bound": Exact(error(model.weights, lam * z, lam), at_most=bound(model.weights, lam)),
        "attained": Exact(error(single, -X @ single / 2, lam), equals=bound(single, lam)),
    }


@theorem(
    "lasso.df",
    r"\frac{1}{\tau^2} \sum_i \operatorname{Cov}(\hat y_i, y_i)"
    r" = \mathbb{E}\, |\{j : \hat w_j \ne 0\}| \quad \text{at a fixed } \lambda",
    about=kinds.Lasso,
    assuming=[linear_mean, gaussian_noise, some_noise, full_column_rank],
    scenarios={"XᵀX = nI": orthogonal, "stack loss": plant},
    fails_when={"±τ noise": LinearModel([[1.7]], [0.0], law=two_point)},
    figure=partial(figures.degrees_of_freedom, chance_of_keeping),
    names=("degrees of freedom of the lasso", "effective number of parameters"),
    source="Zou, Hastie and Tibshirani (2007)",
)
def lasso_df_eq_support(fit: Fit, model: LinearModel) -> Claims:
    """The lasso spends one degree of freedom for each weight that it keeps, on average.

    That is what least squares would spend on as many columns chosen in advance: the shrinkage
    exactly offsets the search. The proof is Stein's lemma, so it needs Gaussian noise. On
    orthogonal columns, both sides are Σ Pr(|xⱼᵀy|/n > λ).
    """
    X, tau = model.X, model.tau
    lam = 0.6 * tau * norm(X, axis=0).mean() / model.n
    clean = fit(X, model.mean, lam)
    fixed = support(X, model.mean, clean)
    projector = (X * fixed) @ pinv(X * fixed)

    def excess(rng: Rng, size: int) -> Array:
        noise = model.noise(rng, size)
        w = fit(X, model.mean + noise, lam)
        # A fixed projection spends its rank. Taking it out of both sides saves draws.
        rest = np.vecdot(noise, (w - clean) @ X.T - noise @ projector) / tau**2
        return rest + fixed.sum() - support(X, model.mean + noise, w).sum(axis=1)

    def kept(rng: Rng, size: int) -> Array:
        y = model.labels(rng, size)
        return support(X, y, fit(X, y, lam)).sum(axis=1)

    claims = {"covariance less count": Mean(excess, equals=0, scale=model.d)}
    if has_orthogonal_columns(model):
        claims["count"] = Mean(kept, equals=chance_of_keeping(model, lam).sum(), scale=model.d)
    return claims


@theorem(
    "enet.grouping",
    [
        r"\hat w_i \hat w_j > 0 \implies"
        r" \hat w_i - \hat w_j = \frac{(x_i - x_j)^\top (y - X\hat w)}{2n\lambda_2}",
        r"|\hat w_i - \hat w_j| \le \frac{\|x_i - x_j\|\, \|y\|}{2n\lambda_2}"
        r" \quad \text{for all } i, j",
    ],
    about=kinds.ElasticNet,
    assuming=[
        Assumption("ŵ minimises J + λ₁‖w‖₁ + λ₂‖w‖², with λ₁ ≥ 0, λ₂ > 0", lambda ridge: ridge > 0)
    ],
    scenarios={
        "tall": tall,
        "wide": wide,
        "Longley": economy,
        "stack loss": plant,
        "any design": EVERY_SHAPE["any design"],
    },
    fails_when={"the lasso, which may pick one of two copies": {"model": plant, "ridge": 0.0}},
    figure=figures.gap_against_correlation,
    names=("grouping effect", "elastic net"),
    source="Zou and Hastie (2005)",
)
def elastic_net_sub_le(fit: Fit, model: LinearModel, rng: Rng, ridge: float = 0.05) -> Claims:
    """The elastic net gives similar columns similar weights.

    Each weight is its pull xⱼᵀ(y − Xŵ)/n, soft-thresholded at λ₁, over 2λ₂. Thresholding moves no
    two numbers further apart, and the residual is no longer than y, so the bound holds whatever
    the signs.

    Here one column is repeated, and its copies get equal weights. The lasso may split their sum
    in any proportion.
    """
    n, y, repeated = model.n, model.labels(rng, 16), np.abs(model.mean @ model.X).argmax()
    X = np.column_stack([model.X, model.X[:, repeated]])
    l1, l2 = 0.1 * large_penalty(model), ridge * model.sigma[0] ** 2 / n
    w = fit(X, y, l1, l2)
    i, j = np.triu_indices(model.d + 1, 1)
    signs, apart = np.sign(w) * support(X, y, w), X[:, i] - X[:, j]
    alike, gaps = signs[:, i] * signs[:, j] > 0, 2 * n * l2 * (w[:, i] - w[:, j])
    return {
        "thresholded pull": Exact(2 * l2 * w, equals=soft(pull(X, y, w), l1), scale=l1),
        "gap": Exact(alike * gaps, equals=alike * ((y - w @ X.T) @ apart), scale=n * l1),
        "bound": Exact(
            np.abs(gaps), at_most=np.outer(norm(y, axis=1), norm(apart, axis=0)), scale=n * l1
        ),
        "copies agree": Exact(w[:, -1], equals=w[:, repeated], scale=n * l1 / model.gram.max()),
    }
