"""Implicit regularisation."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck import Claims, Exact, kinds, theorem, two_routes
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    laplace,
    linear_mean,
    skewed,
    two_point,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.implicit_regularisation import three_filters
from ._objective import curvatures, stable_step
from ._scenarios import deficient, economy, smallest, tall, wide

WITH_NULL_SPACE = {
    "wide": wide,
    "rank deficient": deficient,
    "any design": any_model("below column", log_condition=1),
}
RANDOM_START = {"a random start": {"model": wide, "spread": 0.3}}

zero_start = Assumption("w₀ = 0", lambda spread: spread == 0)


def filter_factors(model: LinearModel, eta: float, steps: ArrayLike) -> Array:
    """fᵢ = 1 − (1 − ηhᵢ)ᵗ, with a row for each t if there are several."""
    return 1 - (1 - eta * curvatures(model)) ** np.expand_dims(steps, -1)


def early_stopping_risk(model: LinearModel, eta: float, steps: ArrayLike) -> Array:
    f = filter_factors(model, eta, steps)
    squared_bias, variance = ((1 - f) * model.signal) ** 2, (f * model.tau / model.sigma) ** 2
    return model.missing @ model.missing + np.sum(squared_bias + variance, axis=-1)


def first_iterates(fit: Fit, model: LinearModel, rng: Rng, spread: float) -> tuple[Array, Claims]:
    """Twenty iterates for each of several label vectors, and the claims that they descend."""
    y, eta = model.labels(rng, 8), 1 / curvatures(model)[0]
    w = fit(model.X, y, eta, range(20), start=spread * rng.normal(size=model.d))
    residuals = w @ model.X.T - y[:, None]
    J, gradients = np.mean(residuals**2, axis=-1) / 2, residuals[:, :-1] @ model.X / model.n
    return w, {
        "each step combines the rows": Exact(
            np.diff(w, axis=1), equals=-eta * gradients, scale=eta * np.abs(gradients).max()
        ),
        "J falls": Exact(
            -np.diff(J), at_least=eta / 2 * np.vecdot(gradients, gradients), scale=J.max()
        ),
    }


@theorem(
    "gd.rowspace",
    r"w_t \in \operatorname{row}(X) \text{ for all } t",
    about=kinds.GradientDescent,
    assuming=[zero_start],
    scenarios=WITH_NULL_SPACE,
    fails_when=RANDOM_START,
    names=("gradient descent stays in the row space", "span of the data"),
)
def iterate_mem_row_space(fit: Fit, model: LinearModel, rng: Rng, spread: float = 0.0) -> Claims:
    """From zero, gradient descent never leaves the row space.

    Every gradient is a combination of the rows of X. Methods that give each coordinate a step size
    of its own lose this property.
    """
    w, descent = first_iterates(fit, model, rng, spread)
    return {
        "no part in the null space": Exact(w @ model.null, equals=0, scale=np.abs(w).max()),
        "descent": descent,
    }


@theorem(
    "gd.iterate_minnorm",
    r"w_t = X^+ X w_t",
    about=kinds.GradientDescent,
    assuming=[zero_start],
    scenarios=WITH_NULL_SPACE,
    fails_when=RANDOM_START,
    names=("minimum-norm iterates",),
)
def iterate_eq_min_norm_of_predictions(
    fit: Fit, model: LinearModel, rng: Rng, spread: float = 0.0
) -> Claims:
    """From zero, each iterate is the shortest vector that makes its predictions.

    The preference for short weights is there from the first step, and not only in the limit.
    """
    w, descent = first_iterates(fit, model, rng, spread)
    predictions = w @ model.X.T
    shortest = (predictions @ model.U / model.sigma) @ model.V.T
    return {"the shortest": Exact(w, equals=shortest), "descent": descent}


@theorem(
    "gd.minnorm_limit",
    [r"w_t \to X^+ y", r"\text{from any start, } w_t \to X^+ y + (I - X^+ X)\, w_0"],
    about=kinds.GradientDescent,
    assuming=[Assumption("w₀ = 0, for the first line", zero_start.test), stable_step],
    scenarios=WITH_NULL_SPACE,
    fails_when=RANDOM_START,
    names=("implicit bias of gradient descent", "implicit regularisation"),
)
def descent_tendsto_min_norm(
    fit: Fit, model: LinearModel, rng: Rng, spread: float = 0.0, eta_h: float = 1.5
) -> Claims:
    """Of all the minimisers, gradient descent from zero finds the shortest.

    Nothing in the loss asks for that. From another start it finds the minimiser nearest to that
    start, since the part of w₀ in the null space is never touched.
    """
    y, h = model.labels(rng, 8), curvatures(model)
    starts = rng.normal(size=(2, 1, model.d)) * [[[spread]], [[1.0]]]
    ends = fit(model.X, y, eta_h / h[0], 40 + round(20 * h[0] / h[-1]), start=starts)
    shortest = (y @ model.U / model.sigma) @ model.V.T
    return {
        "the shortest": Exact(ends[0], equals=shortest),
        "from any start": Exact(ends[1], equals=shortest + starts[1] @ model.null @ model.null.T),
    }


@theorem(
    "gd.early_stop",
    [
        r"w_t = \sum_{i=1}^r f_i \frac{u_i^\top y}{\sigma_i}\, v_i,"
        r" \quad f_i = 1 - \left(1 - \frac{\eta \sigma_i^2}{n}\right)^t",
        r"1 \ge f_1 \ge \dots \ge f_r \ge 0",
        r"\mathbb{E}\,\|w_t - w^\star\|^2 = \|w^\star_\perp\|^2"
        r" + \sum_{i=1}^r (1 - f_i)^2 c_i^2 + \frac{f_i^2 \tau^2}{\sigma_i^2}",
    ],
    about=kinds.GradientDescent,
    assuming=[
        linear_mean,
        white_noise,
        Assumption("w₀ = 0 and, for the second line, 0 < η ≤ 1/h₁", lambda eta_h: 0 < eta_h <= 1),
    ],
    scenarios={
        "tall": tall,
        "wide, Laplace noise": wide.but(law=laplace),
        "rank deficient, ±τ noise": deficient.but(law=two_point),
        "Longley, skewed noise": economy.but(law=skewed),
        "any design": any_model(),
    },
    fails_when={"a stable step above 1/h₁": {"model": smallest, "eta_h": 1.9}},
    figure=partial(three_filters, filter_factors=filter_factors),
    names=("early stopping", "Landweber iteration", "spectral filter"),
)
def early_stopping_risk_eq(fit: Fit, model: LinearModel, eta_h: float = 0.8) -> Claims:
    """Stopping early regularises, because the weak directions are fitted last.

    The risk is that of ridge, with fᵢ in place of σᵢ²/(σᵢ² + nλ), and 1/ηt plays the part of λ.
    A step above 1/h₁ leaves the formulas true but spoils the order: strong directions overshoot.
    """
    eta, t = eta_h / curvatures(model)[0], np.array([1, 3, 8, 20])
    # The labels σᵢuᵢ have the least-squares fit vᵢ, of which a filter keeps fᵢ.
    fits = fit(model.X, (model.U * model.sigma).T, eta, t).swapaxes(0, 1)
    f = np.vecdot(fits, model.V.T)
    return {
        "filter factors": Exact(fits, equals=filter_factors(model, eta, t)[..., None] * model.V.T),
        "their order": Exact(np.diff(f, prepend=1, append=0), at_most=0, scale=1),
        "risk": two_routes.mean_square(
            lambda y: fit(model.X, y, eta, t) - model.weights,
            model,
            equals=early_stopping_risk(model, eta, t),
            constant=model.missing @ model.missing,
            along=("steps t", t),
        ),
    }
