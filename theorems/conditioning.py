"""Conditioning, and the three solvers."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Exact, LeastSquares, Proportion, theorem
from theoremcheck.estimators import solve_normal_equations, solve_qr, solve_svd
from theoremcheck.models import Assumption, LinearModel, any_model, design, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._figures.conditioning import digits_lost
from ._flops import cholesky, counted, householder
from ._rounding import UNIT_ROUNDOFF, Problems
from ._scenarios import EVERY_SHAPE, economy, plant, square, tall

thin = LinearModel(np.eye(3, 2) * [1, 1e-3], [1.0, 0.0])


def relative(change: Array, value: Array) -> Array:
    return norm(change, axis=-1) / norm(value, axis=-1)


def outside(model: LinearModel) -> Array:
    """A unit vector orthogonal to the columns, if n > d."""
    return np.linalg.qr(model.U, mode="complete").Q[:, -1]


def nearly_orthogonal_labels() -> LinearModel:
    model = tall.but(X=design(12, 4, np.geomspace(3, 3e-3, 4)), tau=0.0)
    return model.but(weights=model.V[:, 0], offset=3 * np.tan(np.radians(89.9999)) * outside(model))


def rounding_gain(model: LinearModel) -> float:
    """κ²(1 + tan θ), for labels of typical size within the column space and outside it."""
    fitted = model.U @ (model.mean @ model.U)
    within = np.hypot(norm(fitted), model.tau * model.rank**0.5)
    beyond = np.hypot(norm(model.mean - fitted), model.tau * (model.n - model.rank) ** 0.5)
    return model.condition**2 * (1 + beyond / within)


def normal_equations(X: Array, y: Array, w: Array) -> Exact:
    """Xᵀ(y − Xw) = 0. Ratios of lengths alone would not show that w is the fit."""
    return Exact(w @ X.T @ X, equals=y @ X, scale=norm(X, 2) * norm(y, axis=-1, keepdims=True))


def cholesky_flops(n: int, d: int) -> float:
    return n * d**2 + d**3 / 3


def householder_flops(n: int, d: int) -> float:
    return 2 * n * d**2 - 2 * d**3 / 3


@theorem(
    "cond.square",
    r"\kappa(G) = \kappa(H) = \frac{\sigma_1^2}{\sigma_d^2} = \kappa(X)^2",
    scenarios=EVERY_SHAPE,
    names=("condition number of the normal equations",),
)
def cond_gram_eq_sq(model: LinearModel) -> Claims:
    """Forming XᵀX squares the condition number.

    κ is the ratio of the largest stretch to the smallest. For H that is the ratio of the greatest
    curvature of the loss to the least. With dependent columns σ_d = 0, and κ = ∞ for all three, so
    reciprocals are compared.
    """
    curvatures = np.linalg.eigvalsh(model.gram / model.n)
    ratio = model.condition**-2 if model.rank == model.d else 0.0
    return {
        "1/κ(G)": Exact(1 / np.linalg.cond(model.gram), equals=ratio, scale=ratio or 1),
        "ratio of curvatures": Exact(
            curvatures[0] / curvatures[-1], equals=ratio, scale=ratio or 1
        ),
    }


@theorem(
    "cond.amplify",
    r"\frac{\|\delta w\|}{\|w\|} \le \kappa(X)\, \frac{\|\delta y\|}{\|y\|}",
    about=LeastSquares,
    assuming=[
        Assumption("X is square and invertible", lambda model: model.n == model.d == model.rank),
        Assumption("y ≠ 0", lambda model: model.tau > 0 or model.mean.any()),
    ],
    scenarios={
        "square": square,
        "a shear": LinearModel([[1, 20], [0, 1]], [1.0, 2.0]),
        "any square design": any_model("full column").filter(lambda model: model.n == model.d),
    },
    fails_when={"tall, with a large residual": thin.but(offset=np.array([0.0, 0.0, 3.0]))},
    caveats=[
        Caveat(
            "The condition number caps how much an error in the data can grow.",
            "It does for the right side of a square system. In least squares the residual counts "
            "too. With θ the angle between y and the column space, an error in y can grow by "
            "κ/cos θ, and a small error in X by up to κ + κ² tan θ.",
            shown_by="tall, with a large residual",
        )
    ],
    names=("condition number", "perturbation bound"),
)
def relative_error_le_cond(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Solving Xw = y magnifies a relative error in y by at most κ.

    The worst case has y along the strongest direction, and its error along the weakest.
    """
    strongest = model.but(weights=model.V[:, 0])
    y = np.vstack([strongest.mean, model.labels(rng, 64)])
    dy = model.sigma[0] * np.vstack([model.U[:, -1], rng.normal(size=(64, model.n))])
    w = fit(model.X, y)
    # The fit is linear, so the change in w is the fit to the change in y.
    gain = relative(fit(model.X, dy), w) / relative(dy, y)
    return {
        "bound": Exact(gain, at_most=model.condition),
        "attained": Exact(gain[0], equals=model.condition),
        "w solves the system": normal_equations(model.X, y, w),
    }


@theorem(
    "cond.residual",
    [
        r"\frac{\|\delta w\|}{\|w\|} \le \frac{\kappa}{\cos\theta}\, \frac{\|\delta y\|}{\|y\|}",
        r"\frac{\|\delta w\|}{\|w\|}"
        r" \le \frac{(\kappa + \kappa^2 \tan\theta)\, \eta}{(1 - \kappa\eta)^2},"
        r" \qquad \eta = \frac{\|\delta X\|}{\|X\|}",
    ],
    about=LeastSquares,
    assuming=[
        full_column_rank,
        Assumption("θ < 90°, so that w ≠ 0", lambda degrees: max(degrees) < 90),
        Assumption("‖δX‖ is below the least singular value", lambda step: step < 1),
    ],
    scenarios={
        "tall": tall,
        "κ = 1000": thin,
        "Longley": economy,
        "κ = 10, a tiny change": {"model": thin.but(X=np.eye(3, 2) * [1, 0.1]), "step": 1e-5},
        "a change of half the least singular value": {"model": tall, "step": 0.5},
    },
    fails_when={"a change of three times that singular value": {"model": tall, "step": 3.0}},
    names=("sensitivity of least squares", "least-squares perturbation bound"),
)
def relative_error_le_of_angle(
    fit: Fit,
    model: LinearModel,
    rng: Rng,
    step: float = 0.01,
    degrees: tuple[float, ...] = (0, 10, 45, 80),
) -> Claims:
    """With a large residual, least squares can be as sensitive as κ².

    θ is the angle between y and the column space. As η → 0, each term is attained by some y.
    For κ, y lies along the weakest direction, which δX shrinks. For κ² tan θ, the fitted values lie
    along the strongest, and δX tilts the weakest towards the residual: at κ = 1000 and θ = 45°, a
    gain of a million. That belongs to the problem, so no solver escapes it.
    """
    X, U, v, kappa = model.X, model.U, model.V[:, -1], model.condition
    # A square X leaves no residual.
    theta, away = (
        (np.radians(degrees), outside(model)) if model.n > model.d else ([0.0], 0 * U[:, 0])
    )
    # By the direction of the fitted values, strongest or weakest, and then by angle.
    y = np.array([np.outer(np.cos(theta), u) + np.outer(np.sin(theta), away) for u in U.T[[0, -1]]])
    w, eta = fit(X, y), step / kappa

    def gain(dX: Array) -> Array:
        return relative(fit(X + eta * norm(X, 2) * dX / norm(dX, 2), y) - w, w) / eta

    dy = np.vstack([U[:, -1], rng.normal(size=(64, model.n))])[:, None, None]
    from_y = relative(fit(X, dy), w) / relative(dy, y)
    tilt, flatten = np.outer(away, v), -np.outer(U[:, -1], v)
    from_X = [gain(dX) for dX in [flatten, flatten + tilt / 10, *rng.normal(size=(8, *X.shape))]]
    bound = (kappa + kappa**2 * np.tan(theta)) / (1 - step) ** 2
    claims = {
        "error in y": Exact(from_y, at_most=kappa / np.cos(theta)),
        "error in y, attained": Exact(from_y[0, 0], equals=kappa / np.cos(theta)),
        "error in X": Exact(from_X, at_most=bound),
        "the term κ": Exact(from_X[0][1, 0], equals=kappa / (1 - step), condition=kappa / eta),
        "w is the fit": normal_equations(X, y, w),
    }
    if model.n > model.d > 1:
        tilted = kappa**2 * np.tan(theta) / (1 + step**2)
        claims["the term κ² tan θ"] = Exact(
            gain(tilt)[0], equals=tilted, scale=bound, condition=kappa / eta
        )
    return claims


@theorem(
    "solver.agree",
    r"G^{-1} X^\top y = R^{-1} Q^\top y = V \Sigma^{-1} U^\top y",
    about=LeastSquares,
    assuming=[
        full_column_rank,
        Assumption(
            "for agreement in floating point only, uκ²(1 + tan θ) < 10⁻⁹",
            lambda model: UNIT_ROUNDOFF * rounding_gain(model) < 1e-9,
        ),
    ],
    scenarios={
        "tall": tall,
        "square": square,
        "Longley": economy,
        "stack loss": plant,
        "any design": any_model("full column", log_condition=3),
    },
    fails_when={
        "κ = 10⁷": tall.but(X=design(12, 4, np.geomspace(3, 3e-7, 4))),
        "κ = 1000, θ = 89.9999°": nearly_orthogonal_labels(),
    },
    names=("normal equations", "QR decomposition", "SVD"),
)
def solvers_eq_of_well_conditioned(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The normal equations, QR and the SVD give one answer.

    In exact arithmetic they always do. In floating point they share about half their digits or
    more while uκ²(1 + tan θ) is small, and part ways as it grows. u ≈ 10⁻¹⁶ is the unit roundoff,
    and θ is the angle between y and the column space.
    """
    X, y = model.X, model.labels(rng, 64)
    by_qr = fit(X, y)
    # Rounding is relative to the length of the solution, not to each weight.
    size = norm(by_qr, axis=1, keepdims=True)
    return {
        "normal equations": Exact(
            solve_normal_equations(X, y), equals=by_qr, scale=size, condition=1
        ),
        "SVD": Exact(solve_svd(X, y), equals=by_qr, scale=size, condition=1),
    }


@theorem(
    "solver.digits",
    [
        r"\frac{\|\delta w\|}{\|w\|} \approx u\,\kappa^2 \quad \text{by the normal equations}",
        r"\frac{\|\delta w\|}{\|w\|} \approx u\,\kappa \quad \text{by QR or the SVD}",
    ],
    about=solve_qr,
    assuming=[
        Assumption("10 ≤ κ ≤ 10⁷", lambda problems: 10 <= problems.kappa <= 1e7),
        Assumption("the singular vectors are generic", lambda problems: not problems.column_scales),
        Assumption("the residual is small", lambda problems: not problems.residual),
    ],
    scenarios={
        "κ = 10⁷": Problems(1e7),
        "κ = 10⁵": Problems(1e5),
        "κ = 10³": Problems(1e3),
        "κ = 10": Problems(10.0),
    },
    fails_when={
        "κ = 10⁸, from column scales alone": Problems(1e8, column_scales=True),
        "κ = 10⁷, with a large residual": Problems(1e7, residual=True),
        "κ = 10¹⁰": Problems(1e10),
        "κ = 1": Problems(1.0),
    },
    caveats=[
        Caveat(
            "At a condition number of 10⁸, every digit is lost.",
            "Nearly every digit of the weights, by the normal equations, for a generic X. Their "
            "predictions keep about eight, as do the weights by QR or the SVD if the residual is "
            "small. If κ comes only from the units of the columns, next to nothing is lost.",
            shown_by="κ = 10⁸, from column scales alone",
        )
    ],
    figure=digits_lost,
    names=("numerical stability", "loss of precision"),
)
def solver_error_approx(qr: Fit, problems: Problems) -> Claims:
    """The normal equations lose twice as many digits as QR or the SVD.

    u ≈ 10⁻¹⁶ is the unit roundoff, and ≈ means between a hundredth and three times, on most random
    problems. The fitted values suffer less: even by the normal equations their error is about uκ.
    """
    kappa, weights, predictions = problems.kappa, problems.weight_errors, problems.prediction_errors

    def about(growth: float, errors: Callable[[Fit, Rng, int], Array], solver: Fit) -> Proportion:
        def near(rng: Rng, size: int) -> Array:
            ratio = errors(solver, rng, size) / growth
            return (ratio > 0.01) & (ratio < 3)

        return Proportion(near, above=0.5)

    return {
        "normal equations": about(kappa**2, weights, solve_normal_equations),
        "QR": about(kappa, weights, qr),
        "SVD": about(kappa, weights, solve_svd),
        "predictions by the normal equations": about(kappa, predictions, solve_normal_equations),
    }


@theorem(
    "solver.cost",
    [
        r"\text{normal equations:} \quad n d^2 + \frac{1}{3} d^3",
        r"\text{Householder QR:} \quad 2 n d^2 - \frac{2}{3} d^3",
    ],
    about=householder,
    assuming=[Assumption("X is dense, and n ≥ d", lambda n, d: n >= d)],
    scenarios={f"n : d = {n} : {d}": {"n": n, "d": d} for n, d in [(3, 2), (1, 1), (7, 1), (5, 3)]},
    names=("flop count", "cost of least squares"),
)
def solver_flops_eq(qr: Fit, n: int, d: int, rng: Rng) -> Claims:
    """For n ≫ d, QR takes twice the arithmetic of the normal equations; at n = d, the same.

    To leading order the ratio is (6n − 2d)/(3n + d), which is only 1.27 at n = 1.5d.

    Textbook Cholesky and Householder routines run on numbers that count each +, −, ×, ÷ and root.
    At size tn × td the count is a cubic in t, whose third difference gives the leading term.

    Time is not measured, nor is the work of the built-in solvers, which do somewhat more: one
    solves by LU and the other forms Q. The SVD iterates, and has no fixed count. Its usual
    estimate, 2nd² + 11d³, is not checked.
    """
    sizes = [(t * n, t * d) for t in (1, 2, 3, 4)]
    problems = [(design(n, d, np.linspace(3, 2, d)), rng.normal(size=n)) for n, d in sizes]

    def costs(routine: Fit, flops: float, built_in: Fit) -> Claims:
        answers, counts = zip(*(counted(routine, X, y) for X, y in problems), strict=True)
        return {
            "leading term": Exact(np.diff(counts, 3) / 6, equals=flops),
            "answer": Exact(answers[-1], equals=built_in(*problems[-1])),
        }

    return {
        "Cholesky": costs(cholesky, cholesky_flops(n, d), solve_normal_equations),
        "Householder": costs(qr, householder_flops(n, d), solve_qr),
    }
