"""Gradient descent."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Exact, kinds, theorem
from theoremcheck.models import Assumption, LinearModel, any_model, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._figures.gradient_descent import against_step_size
from ._objective import QUICK_TO_CONVERGE, Objective, curvatures
from ._scenarios import EVERY_FULL_COLUMN_RANK, EVERY_SHAPE, deficient, economy, smallest, tall

unscaled = smallest.but(X=smallest.X * [1, 10])


def stability_bound(model: LinearModel) -> float:
    return 2 / curvatures(model)[0]


def best_step(model: LinearModel) -> float:
    h = curvatures(model)
    return 2 / (h[0] + h[-1])


def best_rate(model: LinearModel) -> float:
    kappa = model.condition**2
    return (kappa - 1) / (kappa + 1)


def error_left(fit: Fit, J: Objective, eta: float, steps: int) -> Array:
    """‖wₜ − ŵ‖ from each of the starts ŵ + vᵢ."""
    ends = fit(J.X, J.y, eta, steps, start=J.minimiser + J.model.V.T)
    return norm(ends - J.minimiser, axis=1)


@theorem(
    "gd.steepest",
    [
        r"J(w - \eta \nabla J) \le J(w + z)",
        r"\text{if } \|z\| = \eta \|\nabla J\| \text{ and } \angle(z, -\nabla J) \ge \theta",
    ],
    about=kinds.GradientDescent,
    assuming=[
        Assumption(
            "the step is short: 0 < ηh₁ ≤ 2(1 − cos θ)",
            lambda eta_h, degrees: 0 < eta_h <= 2 * (1 - np.cos(np.radians(degrees))),
        )
    ],
    scenarios=EVERY_SHAPE,
    fails_when={
        "a long step": {"model": smallest, "eta_h": 1.9},
        "η = 0.001, and a rival 0.03° away": {
            "model": smallest,
            "eta_h": 0.001 * curvatures(smallest)[0],
            "degrees": 0.03,
        },
    },
    caveats=[
        Caveat(
            "No step of the same length lowers the loss more than the gradient step.",
            "Only in the limit. At any fixed length a slightly different direction does better, "
            "unless the gradient is an eigenvector of H.",
            shown_by="η = 0.001, and a rival 0.03° away",
        )
    ],
    names=("steepest descent",),
    source="Cauchy (1847)",
)
def loss_step_le_of_short_step(
    fit: Fit, model: LinearModel, rng: Rng, eta_h: float = 0.1, degrees: float = 20.0
) -> Claims:
    """In the limit of short steps, the direction against the gradient descends furthest.

    Here z is a rival step of the same Euclidean length, at an angle of at least θ to −∇J, and
    h₁ = σ₁²/n is the largest curvature. As η shrinks, θ may too.
    """
    J, w = Objective(model, model.labels(rng)), rng.normal(size=(32, model.d))
    # At the first point the gradient lies midway between the steepest and the flattest direction.
    w[0] = J.minimiser + model.V[:, [0, -1]] @ (1 / curvatures(model)[[0, -1]])
    eta = eta_h / curvatures(model)[0]
    stepped, step = fit(J.X, J.y, eta, 1, start=w), -eta * J.gradient(w)
    rivals = -step[None]
    if model.d > 1:
        length, across = norm(step, axis=1, keepdims=True), rng.normal(size=(8, *w.shape))
        across -= np.vecdot(across, step / length)[..., None] * step / length
        across = np.vstack([across, -across])
        across *= length / norm(across, axis=-1, keepdims=True)
        angles = np.radians(np.geomspace(degrees, 180, 6))[:, None, None, None]
        rivals = np.cos(angles) * step + np.sin(angles) * across
    return {
        "the step is −η∇J": Exact(stepped, equals=w + step, scale=np.abs([w, step]).max()),
        "no rival is lower": Exact(J(w + rivals) - J(stepped), at_least=0, scale=eta_h * J(w)),
    }


@theorem(
    "gd.recursion",
    r"w_t - \hat w = (I - \eta H)^t (w_0 - \hat w)",
    about=kinds.GradientDescent,
    scenarios=EVERY_SHAPE,
    names=("error recursion of gradient descent", "Richardson iteration"),
)
def descent_error_eq_pow(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Each step multiplies the error along vᵢ by 1 − ηhᵢ, where hᵢ = σᵢ²/n.

    The directions never mix, so one step size has to serve them all. The loss is J = ‖Xw − y‖²/2n:
    without the ½, the same iterates come from half the step.
    """
    J, eta = Objective(model, model.labels(rng)), 0.7 * stability_bound(model)
    start = rng.normal(size=model.d)
    path = fit(J.X, J.y, eta, range(12), start=start)
    powers = [np.linalg.matrix_power(np.eye(model.d) - eta * J.hessian, t) for t in range(12)]
    return Exact(path - J.minimiser, equals=np.array(powers) @ (start - J.minimiser))


@theorem(
    "gd.stable",
    [
        r"w_t \text{ converges to a minimiser from every start}",
        r"\text{and does so only if } 0 < \eta < \frac{2}{h_1} = \frac{2n}{\sigma_1^2}",
    ],
    about=kinds.GradientDescent,
    assuming=[Assumption("0 < η < 2/h₁, for the first line", lambda share: 0 < share < 1)],
    scenarios={
        "tall": tall,
        "tall, half the bound": {"model": tall, "share": 0.5},
        "rank deficient": deficient,
        "Longley": economy,
        "any design": any_model(log_condition=2),
    },
    fails_when={
        "η = 0": {"model": tall, "share": 0.0},
        "1% past the bound": {"model": tall, "share": 1.01},
        "η = 0.01, and a feature that runs to 30": {
            "model": unscaled,
            "share": 0.01 / stability_bound(unscaled),
        },
    },
    caveats=[
        Caveat(
            "A small step, such as 0.01, is always safe.",
            "Small is relative to the units of X. A step of 0.01 diverges once the largest "
            "curvature passes 200, and one feature with values around 15 is enough for that.",
            shown_by="η = 0.01, and a feature that runs to 30",
        )
    ],
    figure=partial(against_step_size, stability_bound=stability_bound, best_step=best_step),
    names=("stability of gradient descent", "largest learning rate", "step size 2/L"),
)
def descent_converges_iff_step_lt(
    fit: Fit, model: LinearModel, rng: Rng, share: float = 0.99
) -> Claims:
    """Descent finds a minimiser from every start exactly when 0 < η < 2/h₁.

    Here h₁ is the largest curvature. At the bound the error along v₁ changes sign for ever and
    keeps its size. Past it, that error grows geometrically, however small it began.
    """
    J, bound = Objective(model, model.labels(rng)), stability_bound(model)
    # Steps of length zero are the same as no steps.
    left = error_left(fit, J, share * bound, 50) if share else error_left(fit, J, bound, 0)
    return {
        "every error shrinks": Exact(left, below=1),
        "at the bound one stays": Exact(error_left(fit, J, bound, 50)[0], equals=1),
        "past it one grows": Exact(error_left(fit, J, 1.01 * bound, 50)[0], above=1),
    }


@theorem(
    "gd.optimal",
    r"\operatorname{argmin}_\eta \max_i |1 - \eta h_i| = \eta^\star = \frac{2}{h_1 + \mu}",
    about=kinds.GradientDescent,
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    caveats=[
        Caveat(
            "No fixed step converges faster than η*.",
            "It is best for the worst start. An error along v₁ alone is gone after one step "
            "of 1/h₁.",
            shown_by="tall",
        )
    ],
    names=("optimal step size", "optimal learning rate"),
)
def worst_contraction_min_at_best_step(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The best fixed step balances the steepest direction against the flattest.

    With μ the least curvature, η* overshoots along v₁ by as much as it falls short along the
    flattest direction.
    """
    J, h = Objective(model, model.labels(rng)), curvatures(model)
    etas = best_step(model) * np.array([1, 0.1, 0.5, 0.9, 0.999, 1.001, 1.1, 2])
    worst = np.array([error_left(fit, J, eta, 1).max() for eta in etas])
    return {
        "the worst error left": Exact(
            worst, equals=np.abs(1 - np.outer(etas, h)).max(axis=1), scale=1
        ),
        "is least at η*": Exact(worst[1:], at_least=worst[0], scale=1),
        "1/h₁ clears v₁": Exact(error_left(fit, J, 1 / h[0], 1)[0], equals=0, scale=1),
    }


@theorem(
    "gd.rate",
    [
        r"\|w_t - \hat w\| \le \rho^t \|w_0 - \hat w\|",
        r"J(w_t) - J(\hat w) \le \rho^{2t} (J(w_0) - J(\hat w))",
        r"\rho = \frac{\kappa - 1}{\kappa + 1}, \quad \kappa = \kappa(H) = \kappa(X)^2",
    ],
    about=kinds.GradientDescent,
    assuming=[full_column_rank, Assumption("η = η*", lambda share: share == 1)],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"half the best step": {"model": tall, "share": 0.5}},
    names=("linear convergence", "convergence rate of gradient descent"),
)
def descent_error_le_rate_pow(fit: Fit, model: LinearModel, rng: Rng, share: float = 1.0) -> Claims:
    """Even at the best step, the condition number sets the pace.

    For large κ, each further digit of the weights costs about 1.15κ steps. A start that errs only
    along the steepest and flattest directions meets both bounds exactly.
    """
    J, t = Objective(model, model.labels(rng)), np.arange(12)
    errors = np.vstack([model.V[:, 0] + model.V[:, -1], rng.normal(size=(16, model.d))])
    paths = fit(J.X, J.y, share * best_step(model), t, start=J.minimiser + errors)
    distance, excess = norm(paths - J.minimiser, axis=-1), J(paths) - J(J.minimiser)
    # Rounding is relative to the first error, even where ρ is nearly zero.
    left, far, high = best_rate(model) ** t, distance[:, :1], excess[:, :1]
    return {
        "distance": Exact(distance, at_most=left * far, scale=far),
        "excess loss": Exact(excess, at_most=left**2 * high, scale=high.max()),
        "distance, worst start": Exact(distance[0], equals=left * far[0], scale=far[0]),
        "excess loss, worst start": Exact(excess[0], equals=left**2 * high[0], scale=high[0]),
    }


@theorem(
    "gd.stop",
    r"\|w - \hat w\| \le \|\nabla J(w)\| / \mu",
    about=kinds.GradientDescent,
    assuming=[full_column_rank],
    scenarios=QUICK_TO_CONVERGE,
    fails_when={"rank deficient": deficient},
    names=("stopping criterion", "gradient norm"),
)
def dist_le_norm_gradient_div(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Stopping once ‖∇J‖ ≤ δ leaves the weights within δ/μ of the minimiser.

    So the gradient vanishes at ŵ and nowhere else. Along the flattest direction the bound is met:
    where μ is tiny, a small gradient says little about the weights.
    """
    J, mu, radius = Objective(model, model.labels(rng)), curvatures(model)[-1], 0.01

    def distance_at_stop(errors: Array) -> Array:
        start = J.minimiser + errors
        w = fit(J.X, J.y, best_step(model), 10_000, start=start, tolerance=mu * radius)
        return norm(w - J.minimiser, axis=-1)

    nearly = 0.999 * radius
    return {
        "within δ/μ": Exact(distance_at_stop(rng.normal(size=(16, model.d))), at_most=radius),
        "and no nearer": Exact(distance_at_stop(nearly * model.V[:, -1]), equals=nearly),
        "ŵ is at rest": Exact(
            fit(J.X, J.y, best_step(model), 1, start=J.minimiser), equals=J.minimiser
        ),
    }
