"""Ridge regression.

ŵ_λ is the fit with a penalty λ > 0, and ŵ = X⁺y is the fit with none.
"""

import numpy as np
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Exact, Ridge, theorem
from theoremcheck.estimators import min_norm
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_SHAPE, smallest, wide

some_penalty = Assumption("λ > 0", lambda strength: strength > 0)
even_penalty = Assumption("every weight is penalised alike", lambda costs: np.all(costs == 1))

through_origin = smallest.but(weights=[0.0, 2.0], tau=0.1)


def shrinkage(model: LinearModel, lam: float | Array) -> Array:
    """sᵢ, with a row for each λ."""
    return model.sigma**2 / np.add.outer(model.n * lam, model.sigma**2)


def penalty_grid(model: LinearModel, size: int) -> Array:
    """From a λ that barely shrinks the weakest direction to one that flattens the strongest."""
    return np.geomspace(0.1 * model.sigma[-1] ** 2, 10 * model.sigma[0] ** 2, size) / model.n


def with_residuals(model: LinearModel) -> Array:
    """As rows, labels σᵢuᵢ plus a residual. Least squares fits them with the weights vᵢ."""
    bend = np.linspace(0.5, 1, model.n) ** 2
    return (model.U.T + bend - model.U @ (bend @ model.U)) * model.sigma[:, None]


def with_costs(fit: Fit, X: Array, y: Array, lam: float, costs: float | Array) -> Array:
    """The fit whose penalty is λΣ(costⱼwⱼ)²."""
    return fit(X / costs, y, lam) / costs


@theorem(
    "ridge.formula",
    r"\operatorname{argmin}_w \frac{\|Xw - y\|^2}{n} + \lambda\|w\|^2"
    r" = \sum_{i=1}^r \frac{\sigma_i\, u_i^\top y}{\sigma_i^2 + n\lambda}\, v_i",
    about=Ridge,
    assuming=[some_penalty],
    scenarios=EVERY_SHAPE,
    fails_when={"equal columns, λ = 0": {"model": LinearModel([[1, 1]], [1, 2]), "strength": 0}},
    names=("ridge regression", "Tikhonov regularisation", "L2 regularisation", "weight decay"),
    source="Hoerl and Kennard (1970)",
)
def ridge_eq(fit: Fit, model: LinearModel, rng: Rng, strength: float = 0.07) -> Claims:
    """Ridge replaces each 1/σᵢ by σᵢ/(σᵢ² + nλ).

    The penalty curves the objective in every direction, so there is one minimiser at any shape and
    rank. Note the n: halving the loss would double the penalty.
    """
    X, y, n, sigma = model.X, model.labels(rng, 64), model.n, model.sigma
    lam = strength * sigma[0] ** 2 / n
    w = fit(X, y, lam) if lam else min_norm(X, y)
    curvatures = np.linalg.eigvalsh(model.gram / n) + lam
    return {
        "formula": Exact(w, equals=(y @ model.U * sigma / (sigma**2 + n * lam)) @ model.V.T),
        "zero gradient": Exact(lam * w, equals=(y - w @ X.T) @ X / n, scale=abs(y @ X).max() / n),
        "no other minimiser": Exact(curvatures, above=0, scale=curvatures[-1]),
    }


@theorem(
    "ridge.shrink",
    r"v_i^\top \hat w_\lambda = s_i\, v_i^\top \hat w, \qquad"
    r" s_i = \frac{\sigma_i^2}{\sigma_i^2 + n\lambda}",
    about=Ridge,
    assuming=[even_penalty],
    scenarios=EVERY_SHAPE,
    fails_when={"an intercept let off lightly": {"model": smallest, "costs": np.array([0.01, 1])}},
    names=("shrinkage factors", "filter factors"),
)
def ridge_eq_shrink_min_norm(fit: Fit, model: LinearModel, costs: float | Array = 1.0) -> Claims:
    """Ridge shrinks each singular direction by its own factor, and the weakest the most.

    Directions with σᵢ² far above nλ pass almost untouched, and those far below it almost vanish.
    Nothing enters the null space.
    """
    lam = 0.3 * model.sigma[0] * model.sigma[-1] / model.n
    s = shrinkage(model, lam)
    w = with_costs(fit, model.X, with_residuals(model), lam, costs)
    factors = np.vecdot(w, model.V.T)
    return {
        "vᵢ becomes sᵢvᵢ": Exact(w, equals=(model.V * s).T),
        "sᵢ > 0": Exact(factors, above=0, scale=s),
        "sᵢ < 1": Exact(factors, below=1, scale=1 - s),
        "weaker directions shrink more": Exact(np.diff(factors), at_most=0, scale=1),
    }


@theorem(
    "ridge.limit",
    r"\|\hat w_\lambda - X^+ y\| \le \frac{n\lambda}{\sigma_r^2 + n\lambda}\, \|X^+ y\|",
    about=Ridge,
    assuming=[even_penalty],
    scenarios=EVERY_SHAPE,
    fails_when={"an uneven penalty": {"model": wide, "costs": np.linspace(0.3, 1, wide.d)}},
    names=("ridgeless limit",),
)
def ridge_tendsto_min_norm(
    fit: Fit, model: LinearModel, rng: Rng, costs: float | Array = 1.0
) -> Claims:
    """As λ falls to zero, ridge tends to the minimum-norm solution.

    Labels along the weakest direction attain the bound. An uneven penalty tends to another
    minimiser: the shortest in its own norm.
    """
    penalties = model.sigma[-1] ** 2 / model.n * np.logspace(0, -4, 5)
    y = np.vstack([model.labels(rng, 64), model.tau * model.U[:, -1]])
    limit = (y @ model.U / model.sigma) @ model.V.T
    gaps = norm([with_costs(fit, model.X, y, lam, costs) - limit for lam in penalties], axis=-1)
    bounds = np.outer(1 - shrinkage(model, penalties)[:, -1], norm(limit, axis=1))
    return {
        "bound": Exact(gaps, at_most=bounds),
        "attained": Exact(gaps[:, -1], equals=bounds[:, -1]),
    }


@theorem(
    "ridge.path",
    [
        r"\lambda < \lambda' \implies \|X\hat w_\lambda - y\| \le \|X\hat w_{\lambda'} - y\|",
        r"\lambda < \lambda' \implies \|\hat w_\lambda\| \ge \|\hat w_{\lambda'}\|",
    ],
    about=Ridge,
    scenarios={**EVERY_SHAPE, "one weight grows": {"model": through_origin, "grows": 0}},
    caveats=[
        Caveat(
            "A larger penalty shrinks every weight.",
            "It shrinks the length of the whole vector. A single weight can grow, as it takes over "
            "part of the work of a correlated column.",
            shown_by="one weight grows",
        )
    ],
    names=("regularisation path", "ridge trace"),
)
def ridge_path_mono(fit: Fit, model: LinearModel, rng: Rng, grows: int | None = None) -> Claims:
    """A larger penalty buys shorter weights with a worse fit.

    So the training error cannot choose λ: it always prefers the smallest.
    """
    X, y, penalties = model.X, model.labels(rng, 64), penalty_grid(model, 8)
    path = np.array([fit(X, y, lam) for lam in penalties])
    length, loss = norm(path, axis=-1), norm(path @ X.T - y, axis=-1) ** 2
    given_up = (1 - shrinkage(model, penalties)) ** 2 @ (y @ model.U).T ** 2
    claims = {
        "the length falls": Exact(np.diff(length, axis=0), at_most=0, scale=length.max()),
        "the loss rises": Exact(np.diff(loss, axis=0), at_least=0, scale=loss.max()),
        "with Σ(1 − sᵢ)²(uᵢᵀy)²": Exact(loss - loss[0], equals=given_up - given_up[0]),
    }
    if grows is not None:
        before, after = (abs(fit(X, model.mean, lam)[grows]) for lam in penalties[:2])
        claims["yet one weight grows"] = Exact(after, above=before)
    return claims
