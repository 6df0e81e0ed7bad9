"""Stochastic gradients."""

from collections.abc import Callable
from functools import partial

import numpy as np

from theoremcheck import Caveat, Claims, Exact, Mean, kinds, theorem
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Array, Fit, Rng

from . import _stochastic as runs
from ._figures.stochastic_gradients import noise_floor, schedules
from ._objective import Objective, curvatures
from ._scenarios import smallest
from ._stochastic import ANY_DATA, RUN_MARGIN, line, location, plane

one_point = Objective(LinearModel([[1.0]], [1.0]), np.ones(1))

settles = Assumption(
    "the recursion is stable in mean square",
    lambda J, eta_r, beta: (
        np.abs(np.linalg.eigvals(runs.momentum_map(J, eta_r / runs.reach(J), beta))).max() < 1
    ),
)


@theorem(
    "sgd.lms",
    r"w \leftarrow w - \eta \nabla \frac{(x_i^\top w - y_i)^2}{2}"
    r" = w + \eta\, (y_i - x_i^\top w)\, x_i",
    about=kinds.SGD,
    scenarios=ANY_DATA,
    names=("LMS rule", "Widrow–Hoff rule", "delta rule"),
    source="Widrow and Hoff (1960)",
)
def sgd_step_eq_lms(fit: Fit, J: Objective, rng: Rng) -> Claims:
    """Stochastic gradient descent on half the squared error is the LMS rule of Widrow and Hoff.

    Each update moves w along one row, in proportion to the error on that row.
    """
    rows, eta = rng.integers(J.model.n, size=20), 0.7 / runs.reach(J)
    x, y = J.X[rows], J.y[rows]
    w = fit(x, y, eta, range(21), order="cyclic", start=rng.normal(size=J.model.d))
    return Exact(w[1:], equals=w[:-1] + eta * (y - np.vecdot(x, w[:-1]))[:, None] * x)


@theorem(
    "sgd.unbiased",
    r"\mathbb{E}\, g_i(w) = \nabla J(w), \quad g_i(w) = x_i (x_i^\top w - y_i)",
    about=kinds.SGD,
    assuming=[Assumption("every row is equally likely", lambda odds: np.ptp(odds) == 0)],
    scenarios=ANY_DATA,
    fails_when={"long rows drawn more often": {"J": line, "odds": [1, 2, 5, 10]}},
    names=("unbiased stochastic gradient",),
)
def mean_row_gradient_eq(fit: Fit, J: Objective, rng: Rng, odds: int | list[int] = 1) -> Claims:
    """The gradient of one random row is, on average, the gradient of the whole loss.

    Rows drawn unevenly must be reweighted, or the method descends another loss.
    """
    w, rows = rng.normal(size=J.model.d), np.repeat(np.arange(J.model.n), odds)
    spread = np.sqrt(np.trace(runs.gradient_covariance(J, w)))
    every = runs.batch_gradients(fit, J, w, rows[:, None])
    return {
        "every row": Exact(every.mean(axis=0), equals=J.gradient(w), scale=np.abs(every).max()),
        "rows drawn": Mean(
            partial(runs.drawn_gradients, fit, J, w), equals=J.gradient(w), scale=spread
        ),
    }


@theorem(
    "sgd.noise",
    [
        r"\operatorname{tr} \Sigma = \mathbb{E}\,\|g_i - \nabla J\|^2"
        r" = \frac{1}{n} \sum_i \|g_i\|^2 - \|\nabla J\|^2",
        r"\operatorname{tr} \Sigma > 0 \quad \text{even at } \hat w",
    ],
    about=kinds.SGD,
    assuming=[runs.noisy_gradients],
    scenarios=ANY_DATA,
    fails_when={
        "points on a line": Objective(smallest, smallest.mean),
        "a residual only where x = 0": Objective(LinearModel([[1.0], [0.0]], [1.0]), np.ones(2)),
    },
    caveats=[
        Caveat(
            "With a fixed step, SGD never comes to rest.",
            "It does if the step is stable and some weights fit every row. Then each row's "
            "gradient vanishes at ŵ, and the noise floor is zero.",
            shown_by="points on a line",
        )
    ],
    names=("gradient noise", "variance of the stochastic gradient"),
)
def gradient_noise_pos_at_minimiser(fit: Fit, J: Objective, rng: Rng) -> Claims:
    """At the minimiser the rows' gradients cancel, but they do not all vanish.

    Σ is their covariance, with every row equally likely. Each row still pulls towards a fit of its
    own label. The first line holds at any w and needs no hypothesis.
    """
    w, rows = np.stack([J.minimiser, rng.normal(size=J.model.d)]), np.arange(J.model.n)[:, None]
    followed = runs.batch_gradients(fit, J, w[:, None], rows)
    noise = followed.var(axis=1).sum(axis=1)
    mean_square = np.sum(J.row_gradients(w) ** 2, axis=2).mean(axis=1)
    unit = runs.reach(J) * np.mean(J.y**2)
    return {
        "each step is −ηgᵢ": Exact(
            followed, equals=J.row_gradients(w), scale=np.sqrt(unit + mean_square.max())
        ),
        "positive at ŵ": Exact(noise[0], above=0, scale=unit),
        "formula": Exact(
            noise, equals=mean_square - np.sum(J.gradient(w) ** 2, axis=1), scale=unit + mean_square
        ),
    }


@theorem(
    "sgd.floor",
    [
        r"\mathbb{E}\,(w_t - \hat w)(w_t - \hat w)^\top \to S",
        r"HS + SH - \eta\, \mathbb{E}\,[x_i x_i^\top S x_i x_i^\top] = \eta\, \Sigma",
        r"\frac{\eta \operatorname{tr} \Sigma}{4} \le \mathbb{E}\,J(w_\infty) - J(\hat w)"
        r" \le \frac{\eta \operatorname{tr} \Sigma}{4 - 2\eta R^2}",
    ],
    about=kinds.SGD,
    assuming=[runs.independent_columns, runs.with_replacement, runs.safe_step],
    scenarios=runs.SMALL_DATA,
    fails_when={
        "a step that suits gradient descent": {"J": line, "eta": 0.3},
        "reshuffled passes": {"J": location, "order": "shuffled"},
        "reshuffled passes, a long step": {"J": location, "eta": 2 / 3, "order": "shuffled"},
    },
    caveats=[
        Caveat(
            "With any step that suits gradient descent, SGD settles near the solution.",
            "It must also survive the longest rows. On these four points gradient descent is "
            "stable up to η = 0.476, but the mean squared error of SGD explodes beyond 0.261.",
            shown_by="a step that suits gradient descent",
        ),
        Caveat(
            "The usual bound, η tr Σ/μ, tells the height of the noise floor.",
            "It is true for ηR² ≤ 1, but loose. For small steps the floor is (η/2) tr H⁻¹Σ. On "
            "these four points, at η = 0.1, it is under a tenth of the bound.",
            shown_by="a line",
        ),
        Caveat(
            "Reshuffling lowers the noise floor.",
            "It does for small steps. On these five points, at ηR² = 1.5, the mean squared error "
            "runs from 5.1 to 5.9 over a pass, against 4.88 with replacement.",
            shown_by="reshuffled passes, a long step",
        ),
    ],
    figure=noise_floor,
    names=("noise floor", "noise ball", "constant step size SGD"),
)
def sgd_floor_eq(fit: Fit, J: Objective, eta: float = 0.1, order: str = "random") -> Claims:
    """With a fixed step and noisy gradients, SGD hovers at a noise floor of order η.

    Every row is equally likely. Σ is the covariance of the rows' gradients at ŵ, and the floor
    tr S is zero only if Σ is. For small steps reshuffled passes have a lower floor, since the
    noise of a pass nearly cancels.
    """
    return runs.floor_claims(fit, J, eta, 1, order)


def decaying(J: Objective, power: float, gain: float = 2.0) -> Callable[..., Array]:
    """ηₜ ∝ (t + t₀)^−power, from η = 1/2R². At power 1 it is η₀/(t + t₀), with η₀μ = `gain`."""
    first = 1 / (2 * runs.reach(J))
    delay = gain / (first * curvatures(J.model)[-1])
    return lambda t: first * (1 + t / delay) ** -power


def obeys(fit: Fit, J: Objective, eta: Callable[..., Array], rng: Rng) -> Exact:
    """Each update of one long run, on given rows, is −ηₜgᵢ."""
    t = np.arange(400)
    rows = rng.integers(J.model.n, size=len(t))
    w = runs.on_rows(fit, J, rows, eta, range(len(t) + 1))
    updates = -eta(t)[:, None] * J.row_gradients(w[:-1])[t, rows]
    return Exact(np.diff(w, axis=0), equals=updates, scale=np.abs(updates).max())


def follows(fit: Fit, J: Objective, eta: Callable[..., Array], errors: Array) -> Claims:
    """The method has these mean squared `errors`, on all short paths and on long random ones."""
    ends = runs.on_rows(fit, J, runs.every_draw(J.model.n, 4), eta, 4)
    return {
        "every path of 4 steps": Exact(
            np.sum(np.mean((ends - J.minimiser) ** 2, 0)), equals=errors[4]
        ),
        "runs of 30 steps": Mean(
            partial(runs.squared_errors, fit, J, eta, 30), equals=errors[30], within=RUN_MARGIN
        ),
    }


@theorem(
    "sgd.robbins_monro",
    r"\mathbb{E}\,\|w_t - \hat w\|^2 \to 0",
    about=kinds.SGD,
    assuming=[
        runs.independent_columns,
        Assumption("every ηₜ > 0, and Σηₜ = ∞", lambda power: power <= 1),
        Assumption("Σηₜ² < ∞", lambda power: power > 1 / 2),
    ],
    scenarios={"a line, 1/t": line, "three features, 1/t^¾": {"J": plane, "power": 0.75}},
    fails_when={"1/t²": {"J": location, "power": 2.0}, "a fixed step": {"J": line, "power": 0.0}},
    caveats=[
        Caveat(
            "With decaying steps SGD finds the true weights.",
            "It finds ŵ, the minimiser of the training loss: here (0.7, 2.2), from labels "
            "scattered about w* = (1, 2). More passes over the same rows cannot close that gap.",
            shown_by="a line, 1/t",
        )
    ],
    names=("Robbins–Monro conditions", "stochastic approximation"),
    source="Robbins and Monro (1951)",
)
def sgd_tendsto_of_robbins_monro(fit: Fit, J: Objective, rng: Rng, power: float = 1.0) -> Claims:
    """Steps that shrink, but not too fast, take SGD through its noise floor to the minimiser.

    Rows are drawn uniformly and with replacement. The steps must add up to any distance, while
    their noise adds up to a finite amount. The exact moments are held against the method early
    on, and then followed for 4000 steps.
    """
    eta = decaying(J, power)
    errors = runs.mean_square_errors(J, eta(np.arange(4000)))
    return {
        "ten times the steps, under half the error": Exact(errors[4000], below=errors[400] / 2),
        "a long run": obeys(fit, J, eta, rng),
        "the method": follows(fit, J, eta, errors),
    }


@theorem(
    "sgd.rate",
    [
        r"\eta_t = \eta: \quad e_t \le (1 - \eta\mu)^t e_0 + 2\eta \operatorname{tr} \Sigma / \mu",
        r"\eta_t = \eta_0 / \sqrt{t + t_0}: \quad e_t \asymp 1 / \sqrt{t}",
        r"\eta_t = \eta_0 / (t + t_0): \quad e_t \asymp 1 / t",
        r"\text{in each case } e_t \le e_0 + \operatorname{tr} \Sigma / (\mu R^2)",
    ],
    about=kinds.SGD,
    assuming=[
        runs.independent_columns,
        runs.noisy_gradients,
        Assumption("2η₀μ > 1, for the rate 1/t", lambda gain: 2 * gain > 1),
        Assumption("0 < ηₜ ≤ 1/2R², for R = max ‖xᵢ‖", lambda delayed: delayed),
    ],
    scenarios={"a location": location, "three features": plane},
    fails_when={
        "η₀μ = 0.1": {"J": location, "gain": 0.1},
        "η₀/t from t = 1": {"J": line, "delayed": False},
        "one point, and so no noise": one_point,
    },
    caveats=[
        Caveat(
            "Steps η₀/t give an error of order 1/t.",
            "Only if 2η₀μ > 1. At 2η₀μ < 1 the order is t^(−2η₀μ): at η₀μ = 0.1, halving the "
            "squared error takes 32 times the steps.",
            shown_by="η₀μ = 0.1",
        ),
        Caveat(
            "Then a large η₀ is the safe choice.",
            "Its first steps are unstable, and the error grows by many powers of ten before it "
            "falls. Delay the schedule: η₀/(t + t₀).",
            shown_by="η₀/t from t = 1",
        ),
    ],
    figure=partial(schedules, decaying=decaying),
    names=("convergence rate of SGD", "learning rate schedule"),
)
def sgd_rate_eq(
    fit: Fit, J: Objective, rng: Rng, gain: float = 2.0, delayed: bool = True
) -> Claims:
    """A fixed step is fast down to its floor, and decaying steps go on, but only as a power of t.

    Rows are drawn uniformly and with replacement. Here eₜ = E‖wₜ − ŵ‖², and μ is the least
    curvature. An order is read off the exact moments as a slope on logarithmic axes, between 1000
    and 2000 steps, to one decimal place.
    """
    t, mu, eta = np.arange(2000), curvatures(J.model)[-1], 1 / (2 * runs.reach(J))
    harmonic = decaying(J, 1, gain) if delayed else lambda t: gain / mu / (t + 1)
    fixed = runs.mean_square_errors(J, np.full(200, eta))
    root, fast = (runs.mean_square_errors(J, each(t)) for each in (decaying(J, 0.5), harmonic))
    floor = 2 * eta * runs.gradient_noise(J) / mu
    return {
        "a fixed step": Exact(fixed, at_most=(1 - eta * mu) ** t[:201] * fixed[0] + floor),
        "no explosion": Exact([root, fast], at_most=fast[0] + floor),
        "the order 1/√t": Exact(np.log2(root[2000] / root[1000]).round(1), equals=-0.5),
        "the order 1/t": Exact(np.log2(fast[2000] / fast[1000]).round(1), equals=-1),
        "a long run": {
            "fixed": obeys(fit, J, decaying(J, 0), rng),
            "1/√t": obeys(fit, J, decaying(J, 0.5), rng),
            "1/t": obeys(fit, J, harmonic, rng),
        },
        "the method": follows(fit, J, harmonic, fast),
    }


@theorem(
    "sgd.momentum",
    [
        r"v \leftarrow \beta v + g_i(w), \quad w \leftarrow w - \eta v",
        r"\mathbb{E}\,\|w_\infty - \hat w\|^2"
        r" \ge \frac{\eta \operatorname{tr} H^{-1} \Sigma}{2(1 - \beta)}",
    ],
    about=kinds.SGD,
    assuming=[
        runs.independent_columns,
        Assumption("0 ≤ β < 1", lambda beta: 0 <= beta < 1),
        settles,
    ],
    scenarios={
        "a location": location,
        "three features": plane,
        "a long step": {"J": location, "eta_r": 1.5, "beta": 0.2},
    },
    fails_when={"an unstable step": {"J": location, "eta_r": 4.0}},
    caveats=[
        Caveat(
            "Momentum averages the gradients, and so lowers the noise floor.",
            "It adds them up, so that a small step is in effect η/(1 − β). At equal η, a momentum "
            "of 0.9 then raises the floor about tenfold.",
            shown_by="a location",
        ),
        Caveat(
            "Then momentum always raises the floor.",
            "It can damp a step that overshoots. On these five points, at ηR² = 1.5, a momentum "
            "of 0.2 lowers the floor from 4.88 to 4.07.",
            shown_by="a long step",
        ),
    ],
    names=("SGD with momentum", "heavy ball method"),
)
def momentum_gradient_eq(
    fit: Fit, J: Objective, rng: Rng, eta_r: float = 0.05, beta: float = 0.9
) -> Claims:
    """Momentum leaves the gradients as noisy as they were, and for small steps it raises the floor.

    Rows are drawn uniformly and with replacement, and Σ is the covariance of their gradients at ŵ.
    For small steps the bound is nearly met, and it is 1/(1 − β) times the floor of plain SGD.
    """
    eta, t = eta_r / runs.reach(J), np.arange(100)
    rows, starts = rng.integers(J.model.n, size=len(t)), np.outer([0, 1], J.minimiser)
    w, other = runs.on_rows(fit, J, rows, eta, range(len(t) + 1), momentum=beta, start=starts)
    velocity, apart = -np.diff(w, axis=0, prepend=w[:1]) / eta, np.sum((w - other) ** 2, axis=1)
    g = J.row_gradients(w[:-1])[t, rows]
    floor, Sigma = runs.momentum_floor(J, eta, beta), runs.gradient_covariance(J, J.minimiser)
    first_order = eta / 2 * np.trace(np.linalg.solve(J.hessian, Sigma))
    plain = np.trace(runs.floor_matrix(J, eta))
    return {
        "the same gradients": Exact(
            velocity[1:] - beta * velocity[:-1], equals=g, scale=np.abs(g).max()
        ),
        "the start is forgotten": Exact(apart[-1], below=apart[0]),
        "the bound": Exact(floor, at_least=first_order / (1 - beta)),
        "beside plain SGD": Exact(floor, above=plain) if eta_r < 1 else Exact(floor, below=plain),
        "long runs": Mean(
            partial(runs.settled_errors, fit, J, eta, momentum=beta),
            equals=floor,
            within=RUN_MARGIN,
        ),
    }
