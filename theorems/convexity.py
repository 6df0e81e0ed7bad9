"""Convexity."""

import numpy as np
from numpy.linalg import norm

from theoremcheck import Claims, Exact, LeastSquares, kinds, theorem
from theoremcheck.estimators import min_norm
from theoremcheck.models import LinearModel, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._objective import QUICK_TO_CONVERGE, Objective, curvatures, stable_step
from ._scenarios import EVERY_FULL_COLUMN_RANK, EVERY_SHAPE, deficient, smallest


@theorem(
    "convex.chord",
    [
        r"t J(v) + (1 - t) J(w) - J(tv + (1 - t) w)",
        r"= \frac{t(1 - t)}{2}\, (w - v)^\top H (w - v) \ge 0, \quad 0 \le t \le 1",
    ],
    scenarios=EVERY_SHAPE,
    names=("convexity of least squares", "convex loss"),
)
def loss_le_chord(model: LinearModel, rng: Rng) -> Claims:
    """The squared loss is convex: between its ends, no chord dips below it.

    The Hessian H = XᵀX/n is the same everywhere, and no direction has negative curvature.
    """
    y, H = model.labels(rng), model.gram / model.n
    (v, w), t = rng.normal(size=(2, 256, model.d)), rng.random(256)

    def J(weights: Array) -> Array:
        predictions = weights @ model.X.T
        return np.mean((predictions - y) ** 2, axis=1) / 2

    chord, curve = t * J(v) + (1 - t) * J(w), J(w + t[:, None] * (v - w))
    return {
        "the chord is above": Exact(curve, at_most=chord),
        "by this much": Exact(
            chord - curve, equals=t * (1 - t) / 2 * np.vecdot((w - v) @ H, w - v)
        ),
    }


@theorem(
    "convex.global",
    r"w_t \to \hat w = \operatorname{argmin} J \quad \text{for every } w_0",
    about=kinds.GradientDescent,
    assuming=[full_column_rank, stable_step],
    scenarios=QUICK_TO_CONVERGE,
    fails_when={
        "rank deficient": deficient,
        "a line, η = 0.5": {"model": smallest, "eta_h": 0.5 * curvatures(smallest)[0]},
    },
    names=("global convergence of gradient descent", "global minimum"),
)
def descent_tendsto_minimiser(fit: Fit, model: LinearModel, rng: Rng, eta_h: float = 1.0) -> Claims:
    """Every local minimum is global, so stable descent ends at one point wherever it starts.

    With dependent columns every start still reaches the least loss, but at a point of its own.
    Convexity does not save a step that is too long for h₁, the largest curvature.
    """
    J, h = Objective(model, model.labels(rng)), curvatures(model)
    starts = rng.normal(size=(16, model.d))
    # The step 1/h₁ leaves at most exp(−t/κ) of the error.
    ends = fit(J.X, J.y, eta_h / h[0], round(25 * h[0] / h[-1]), start=starts)
    return {
        "the least loss": Exact(J(ends), equals=J(J.minimiser), scale=J(starts).max()),
        "one limit": Exact(ends, equals=J.minimiser, scale=np.abs(starts).max()),
    }


@theorem(
    "convex.strong",
    [
        r"J(w) \ge J(v) + \nabla J(v)^\top (w - v) + \frac{\mu}{2} \|w - v\|^2",
        r"\mu = \sigma_d^2 / n > 0",
    ],
    about=LeastSquares,
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"rank deficient": deficient},
    names=("strong convexity",),
)
def tangent_add_sq_le_loss(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """With independent columns the loss is strongly convex: it rises above each tangent as a bowl.

    At ŵ the tangent is flat, so a loss near the least implies weights near ŵ. Along a null
    direction J is constant, and no μ > 0 will do.
    """
    J, mu = Objective(model, model.labels(rng)), curvatures(model)[-1]
    v, w_hat = rng.normal(size=model.d), (fit if model.rank == model.d else min_norm)(J.X, J.y)
    # Long enough for the bowl's rise to be of the size of the loss itself.
    length = np.sqrt((J(v) + J(np.zeros(model.d))) / mu)
    directions = np.vstack([model.V.T, model.null.T, rng.normal(size=(32, model.d))])
    moves = length * directions / norm(directions, axis=1, keepdims=True)

    bowl = mu / 2 * length**2
    above_tangent = J(v + moves) - J(v) - moves @ J.gradient(v)
    return {
        "in every direction": Exact(above_tangent, at_least=bowl),
        "equality in the flattest": Exact(above_tangent[model.rank - 1], equals=bowl),
        "about ŵ": Exact(J(w_hat + moves) - J(w_hat), at_least=bowl),
    }
