"""Gradient descent."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Exact, theorem
from theoremcheck.estimators import gradient_descent
from theoremcheck.models import Assumption, LinearModel, any_model, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._figures.gradient_descent import against_step_size
from ._objective import QUICK_TO_CONVERGE, Objective, curvatures, halved_loss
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
        r"\text{if } \|z\| = \eta \|\nabla J\| \text{ and } \eta h_1 \le 2(1 - \cos\theta)",
    ],
    about=gradient_descent,
    assuming=[
        Assumption(
            "the step is short: ηh₁ ≤ 2(1 − cos θ)",
            lambda eta_h, degrees: eta_h <= 2 * (1 - np.cos(np.radians(degrees))),
        )
    ],
    scenarios=EVERY_SHAPE,
    fails_when={"a long step": {"model": smallest, "eta_h": 1.9}},
)
def loss_step_le_of_short_step(
    fit: Fit, model: LinearModel, rng: Rng, eta_h: float = 0.1, degrees: float = 20.0
) -> Claims:
    """Of all short steps of one Euclidean length, the one against the gradient descends furthest.

    Here z is a rival step at an angle of at least θ to −∇J, and h₁ = σ₁²/n is the largest
    curvature. As η shrinks, θ may too. A long step overshoots, and other directions beat it.
    """
    J, w = Objective(model, model.labels(rng)), rng.normal(size=(32, model.d))
    stepped = fit(J.X, J.y, eta_h / curvatures(model)[0], 1, start=w)
    z = rng.normal(size=(64, *w.shape))
    z /= norm(z, axis=-1, keepdims=True)
    cosines = -np.vecdot(z, J.gradient(w)) / norm(J.gradient(w), axis=1)
    regret = J(w + z * norm(stepped - w, axis=1, keepdims=True)) - J(stepped)
    return Exact(regret[cosines <= np.cos(np.radians(degrees))], at_least=0, scale=J(w).max())


@theorem(
    "gd.recursion",
    r"w_t - \hat w = (I - \eta H)^t (w_0 - \hat w)",
    about=gradient_descent,
    assuming=[halved_loss],
    scenarios=EVERY_SHAPE,
    fails_when={"the loss ‖Xw − y‖²/n": {"model": smallest, "halved": False}},
)
def descent_error_eq_pow(fit: Fit, model: LinearModel, rng: Rng, halved: bool = True) -> Claims:
    """Each step multiplies the error along vᵢ by 1 − ηhᵢ, where hᵢ = σᵢ²/n.

    The directions never mix, so one step size has to serve them all. On the loss without the ½,
    the same iterates come from half the step.
    """
    J, eta = Objective(model, model.labels(rng)), 0.7 * stability_bound(model)
    start, root = rng.normal(size=model.d), 1.0 if halved else np.sqrt(2)
    path = fit(root * J.X, root * J.y, eta, range(12), start=start)
    powers = [np.linalg.matrix_power(np.eye(model.d) - eta * J.hessian, t) for t in range(12)]
    return Exact(path - J.minimiser, equals=np.array(powers) @ (start - J.minimiser))


@theorem(
    "gd.stable",
    [
        r"w_t \text{ converges from every start}",
        r"\iff 0 < \eta < \frac{2}{h_1} = \frac{2n}{\sigma_1^2}",
    ],
    about=gradient_descent,
    assuming=[Assumption("0 < η < 2/h₁", lambda share: 0 < share < 1)],
    scenarios={
        "tall": tall,
        "tall, half the bound": {"model": tall, "share": 0.5},
        "rank deficient": deficient,
        "Longley": economy,
        "any design": any_model(log_condition=2),
    },
    fails_when={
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
)
def descent_converges_iff_step_lt(
    fit: Fit, model: LinearModel, rng: Rng, share: float = 0.99
) -> Claims:
    """Gradient descent converges exactly when the step is below 2 over the largest curvature.

    At the bound the error along v₁ changes sign for ever and keeps its size. Past it, that error
    grows geometrically, however small it began.
    """
    J, bound = Objective(model, model.labels(rng)), stability_bound(model)
    return {
        "every error shrinks": Exact(error_left(fit, J, share * bound, 50), below=1),
        "at the bound one stays": Exact(error_left(fit, J, bound, 50)[0], equals=1),
        "past it one grows": Exact(error_left(fit, J, 1.01 * bound, 50)[0], above=1),
    }


@theorem(
    "gd.optimal",
    r"\operatorname{argmin}_\eta \max_i |1 - \eta h_i| = \eta^\star = \frac{2}{h_1 + \mu}",
    about=gradient_descent,
    assuming=[
        full_column_rank,
        Assumption("the start may err in any direction", lambda modes: modes is None),
    ],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"an error along v₁ alone": {"model": tall, "modes": 1}},
)
def worst_contraction_min_at_best_step(
    fit: Fit, model: LinearModel, rng: Rng, modes: int | None = None
) -> Claims:
    """The best fixed step balances the steepest direction against the flattest.

    With μ the least curvature, η* overshoots along v₁ by as much as it falls short along the
    flattest direction. It is best for the worst start: an error along v₁ alone is gone after one
    step of 1/h₁.
    """
    J, best = Objective(model, model.labels(rng)), best_step(model)

    def worst(eta: float) -> float:
        return error_left(fit, J, eta, 1)[:modes].max()

    rivals = best * np.array([0.1, 0.5, 0.9, 0.999, 1.001, 1.1, 2])
    return Exact([worst(eta) for eta in rivals], at_least=worst(best), scale=1)


@theorem(
    "gd.rate",
    [
        r"\|w_t - \hat w\| \le \rho^t \|w_0 - \hat w\|",
        r"J(w_t) - J(\hat w) \le \rho^{2t} (J(w_0) - J(\hat w))",
        r"\rho = \frac{\kappa - 1}{\kappa + 1}, \quad \kappa = \kappa(H) = \kappa(X)^2",
    ],
    about=gradient_descent,
    assuming=[full_column_rank, Assumption("η = η*", lambda share: share == 1)],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"half the best step": {"model": tall, "share": 0.5}},
)
def descent_error_le_rate_pow(fit: Fit, model: LinearModel, rng: Rng, share: float = 1.0) -> Claims:
    """Even at the best step, the condition number sets the pace.

    Each further digit of the weights costs about 1.15κ steps. A start that errs only along the
    steepest and flattest directions meets both bounds exactly.
    """
    J, t = Objective(model, model.labels(rng)), np.arange(12)
    errors = np.vstack([model.V[:, 0] + model.V[:, -1], rng.normal(size=(16, model.d))])
    paths = fit(J.X, J.y, share * best_step(model), t, start=J.minimiser + errors)
    distance, excess = norm(paths - J.minimiser, axis=-1), J(paths) - J(J.minimiser)
    left = best_rate(model) ** t
    return {
        "distance": Exact(distance, at_most=left * distance[:, :1]),
        "excess loss": Exact(excess, at_most=left**2 * excess[:, :1]),
        "distance, worst start": Exact(distance[0], equals=left * distance[0, 0]),
        "excess loss, worst start": Exact(excess[0], equals=left**2 * excess[0, 0]),
    }


@theorem(
    "gd.stop",
    r"\|w - \hat w\| \le \|\nabla J(w)\| / \mu",
    about=gradient_descent,
    assuming=[full_column_rank],
    scenarios=QUICK_TO_CONVERGE,
    fails_when={"rank deficient": deficient},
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
