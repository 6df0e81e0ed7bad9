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
from ._rounding import Problems
from ._scenarios import EVERY_FULL_COLUMN_RANK, economy, plant, square, tall, wide

thin = LinearModel(np.eye(3, 2) * [1, 1e-3], [1.0, 0.0])


def relative(change: Array, value: Array) -> Array:
    return norm(change, axis=-1) / norm(value, axis=-1)


def cholesky_flops(n: int, d: int) -> float:
    return n * d**2 + d**3 / 3


def householder_flops(n: int, d: int) -> float:
    return 2 * n * d**2 - 2 * d**3 / 3


@theorem(
    "cond.square",
    r"\kappa(G) = \kappa(H) = \frac{\sigma_1^2}{\sigma_r^2} = \kappa(X)^2",
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"more columns than rows": wide},
)
def cond_gram_eq_sq(model: LinearModel) -> Claims:
    """Forming XᵀX squares the condition number.

    κ is the ratio of the largest stretch to the smallest. For H that is the ratio of the greatest
    curvature of the loss to the least. Reciprocals are compared, as a singular G has κ = ∞.
    """
    curvatures = np.linalg.eigvalsh(model.gram / model.n)
    return {
        "1/κ(G)": Exact(1 / np.linalg.cond(model.gram), equals=model.condition**-2),
        "ratio of curvatures": Exact(curvatures[0] / curvatures[-1], equals=model.condition**-2),
    }


@theorem(
    "cond.amplify",
    r"\frac{\|\delta w\|}{\|w\|} \le \kappa(X)\, \frac{\|\delta y\|}{\|y\|}",
    about=LeastSquares,
    assuming=[
        Assumption("X is square and invertible", lambda model: model.n == model.d == model.rank)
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
            "κ/cos θ, and an error in X by as much as κ² tan θ.",
            shown_by="tall, with a large residual",
        )
    ],
)
def relative_error_le_cond(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Solving Xw = y magnifies a relative error in y by at most κ.

    The worst case has y along the strongest direction, and its error along the weakest.
    """
    strongest = model.but(weights=model.V[:, 0])
    y = np.vstack([strongest.mean, model.labels(rng, 64)])
    dy = np.vstack([model.tau * model.U[:, -1], model.noise(rng, 64)])
    # The fit is linear, so the change in w is the fit to the change in y.
    gain = relative(fit(model.X, dy), fit(model.X, y)) / relative(dy, y)
    return {
        "bound": Exact(gain, at_most=model.condition),
        "attained": Exact(gain[0], equals=model.condition),
    }


@theorem(
    "cond.residual",
    [
        r"\frac{\|\delta w\|}{\|w\|} \le \frac{\kappa}{\cos\theta}\, \frac{\|\delta y\|}{\|y\|}",
        r"\frac{\|\delta w\|}{\|w\|}"
        r" \le (\kappa + \kappa^2 \tan\theta)\, \frac{\|\delta X\|}{\|X\|}",
    ],
    about=LeastSquares,
    assuming=[
        full_column_rank,
        Assumption("‖δX‖ is far below the least singular value", lambda step: step < 1e-4),
    ],
    scenarios={"tall": tall, "κ = 1000": thin, "Longley": economy},
    fails_when={"a change as large as that singular value": {"model": tall, "step": 1.0}},
)
def relative_error_le_of_angle(
    fit: Fit, model: LinearModel, rng: Rng, step: float = 1e-5
) -> Claims:
    """With a large residual, least squares is as sensitive as κ².

    θ is the angle between y and the column space. Tilting the weakest direction of X towards the
    residual attains the term κ² tan θ: at κ = 1000 and θ = 45°, a gain of a million. That belongs
    to the problem, so no solver escapes it.
    """
    X, U, kappa, theta = model.X, model.U, model.condition, np.radians([10, 45, 80])
    outside = np.linalg.qr(U, mode="complete").Q[:, -1]
    y = np.outer(np.cos(theta), U[:, 0]) + np.outer(np.sin(theta), outside)
    w, size = fit(X, y), step / kappa

    def gain(dX: Array) -> Array:
        moved = X + size * norm(X, 2) * dX / norm(dX, 2)
        return relative(fit(moved, y) - w, w) / size

    dy = np.vstack([U[:, -1], model.noise(rng, 64)])[:, None]
    from_y = relative(fit(X, dy), w) / relative(dy, y)
    tilt, flatten = np.outer(outside, model.V[:, -1]), -np.outer(U[:, -1], model.V[:, -1])
    from_X = [gain(dX) for dX in [flatten + tilt / 10, *rng.normal(size=(16, *X.shape))]]
    return {
        "error in y": Exact(from_y, at_most=kappa / np.cos(theta)),
        "error in y, attained": Exact(from_y[0], equals=kappa / np.cos(theta)),
        "error in X": Exact(from_X, at_most=kappa + kappa**2 * np.tan(theta)),
        "error in X, attained": Exact(
            gain(tilt), equals=kappa**2 * np.tan(theta), condition=1 / size
        ),
    }


@theorem(
    "solver.agree",
    r"G^{-1} X^\top y = R^{-1} Q^\top y = V \Sigma^{-1} U^\top y",
    about=LeastSquares,
    assuming=[
        full_column_rank,
        Assumption("κ(X) is below 2000", lambda model: model.condition < 2000),
    ],
    scenarios={
        "tall": tall,
        "square": square,
        "Longley": economy,
        "stack loss": plant,
        "any design": any_model("full column", log_condition=3),
    },
    fails_when={"κ = 10⁷": tall.but(X=design(12, 4, np.geomspace(3, 3e-7, 4)))},
)
def solvers_eq_of_well_conditioned(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The normal equations, QR and the SVD give one answer.

    In exact arithmetic they always do. In floating point they share at least half their digits
    while κ is small, and part ways as it grows.
    """
    X, y = model.X, model.labels(rng, 64)
    by_qr = fit(X, y)
    return {
        "normal equations": Exact(solve_normal_equations(X, y), equals=by_qr, condition=1),
        "SVD": Exact(solve_svd(X, y), equals=by_qr, condition=1),
    }


@theorem(
    "solver.digits",
    [
        r"\frac{\|\delta w\|}{\|w\|} \approx u\,\kappa^2 \quad \text{by the normal equations}",
        r"\frac{\|\delta w\|}{\|w\|} \approx u\,\kappa \quad \text{by QR or the SVD}",
    ],
    about=solve_qr,
    assuming=[
        Assumption("the singular vectors are generic", lambda problems: not problems.column_scales),
        Assumption("the residual is small", lambda problems: not problems.residual),
    ],
    scenarios={"κ = 10⁷": Problems(1e7), "κ = 10⁵": Problems(1e5), "κ = 10³": Problems(1e3)},
    fails_when={
        "κ = 10⁸, from column scales alone": Problems(1e8, column_scales=True),
        "κ = 10⁷, with a large residual": Problems(1e7, residual=True),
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
)
def solver_flops_eq(qr: Fit, n: int, d: int, rng: Rng) -> Claims:
    """On tall data QR takes twice the arithmetic of the normal equations, to leading order.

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
