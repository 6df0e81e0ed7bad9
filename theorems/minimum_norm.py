"""The minimum-norm solution."""

import numpy as np
from numpy.linalg import norm

from theoremcheck import Claims, Exact, MinNorm, theorem
from theoremcheck.models import Assumption, LinearModel, any_model, full_column_rank
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_FULL_COLUMN_RANK, EVERY_SHAPE, deficient, wide

WITH_NULL_SPACE = {
    "wide": wide,
    "rank deficient": deficient,
    "any design": any_model("below column"),
}
FULL_RANK = {"wide": wide, **EVERY_FULL_COLUMN_RANK, "any wide design": any_model("full row")}

full_rank = Assumption("X has rank min(n, d)", lambda model: model.rank == min(model.n, model.d))


def pseudoinverse(fit: Fit, X: Array) -> Array:
    """X⁺, whose columns are the fits to the unit vectors."""
    return fit(X, np.eye(len(X))).T


@theorem(
    "pinv.left",
    r"X^+ = G^{-1} X^\top, \qquad X^+ X = I",
    about=MinNorm,
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"dependent columns": deficient},
    names=("Moore–Penrose pseudoinverse", "left inverse"),
)
def pinv_mul_eq_one_of_full_rank(fit: Fit, model: LinearModel) -> Claims:
    """With independent columns, the pseudoinverse is a left inverse.

    It recovers w from Xw. It is a right inverse only if X is square, so that every y is some Xw.
    """
    X, inverse = model.X, pseudoinverse(fit, model.X)
    return {
        "X⁺X = I": Exact(inverse @ X, equals=np.eye(model.d)),
        "GX⁺ = Xᵀ": Exact(model.gram @ inverse, equals=X.T),
    }


@theorem(
    "pinv.projector",
    r"P = X X^+ = P^\top = P^2, \qquad P X = X",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("hat matrix", "projection matrix"),
)
def mul_pinv_eq_projector(fit: Fit, model: LinearModel) -> Claims:
    """The fitted values are the orthogonal projection of y onto the column space.

    This holds at any rank, even when the weights that give them are not unique.
    """
    X = model.X
    P = X @ pseudoinverse(fit, X)
    return {
        "symmetric": Exact(P, equals=P.T),
        "idempotent": Exact(P @ P, equals=P),
        "it keeps the column space": Exact(P @ X, equals=X),
        "and nothing more": Exact(np.trace(P), equals=model.rank),
    }


@theorem(
    "svd.loss",
    r"\|Xw - y\|^2 = \sum_{i=1}^r (\sigma_i\, v_i^\top w - u_i^\top y)^2 + \|y - Py\|^2",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("least squares by the SVD",),
)
def loss_eq_sum_singular(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """In the singular bases, least squares falls apart into r problems of one unknown each.

    Each term of the sum can be made zero on its own. No choice of w touches the last term.
    """
    X, y, w = model.X, model.labels(rng, 64), rng.normal(size=(64, model.d))
    misfit = model.sigma * (w @ model.V) - y @ model.U
    out_of_reach = norm(y - fit(X, y) @ X.T, axis=1) ** 2
    return Exact(np.sum(misfit**2, axis=1) + out_of_reach, equals=norm(w @ X.T - y, axis=1) ** 2)


@theorem(
    "minnorm.formula",
    r"X^+y = \sum_{i=1}^r \frac{u_i^\top y}{\sigma_i}\, v_i",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("minimum-norm solution", "pseudoinverse solution"),
)
def min_norm_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The shortest minimiser divides each component of y by its singular value.

    The sum runs over the non-zero singular values, so the solution lies in the row space.
    """
    X, y = model.X, model.labels(rng, 64)
    w = fit(X, y)
    return {
        "formula": Exact(w, equals=(y @ model.U / model.sigma) @ model.V.T),
        "it is a minimiser": Exact(w @ model.gram, equals=y @ X),
        "nothing in the null space": Exact(w @ model.null, equals=0, scale=np.abs(w).max()),
    }


@theorem(
    "minnorm.solutions",
    r"\operatorname{argmin}_w \|Xw - y\| = \{\, \hat w + z : Xz = 0 \,\}",
    about=MinNorm,
    scenarios=WITH_NULL_SPACE,
    names=("general solution of least squares", "null space"),
)
def minimisers_eq_add_null(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The minimisers are ŵ plus the null space.

    A step within the null space changes no prediction. A step out of it raises the loss.
    """
    X, y = model.X, model.labels(rng, 64)
    w = fit(X, y)
    inside = rng.normal(size=(64, model.d - model.rank)) @ model.null.T
    outside = rng.normal(size=(64, model.rank)) @ model.V.T
    least = norm(y - y @ model.U @ model.U.T, axis=1) ** 2

    def loss(weights: Array) -> Array:
        return norm(weights @ X.T - y, axis=1) ** 2

    return {
        "a null step is free": Exact(loss(w + inside), equals=least, scale=np.max(y**2)),
        "any other costs ‖Xz‖²": Exact(
            loss(w + outside), equals=least + norm(outside @ X.T, axis=1) ** 2
        ),
    }


@theorem(
    "minnorm.regimes",
    [
        r"d < n: \quad \text{one minimiser, with loss } \|y - Py\|^2",
        r"d = n: \quad \text{one minimiser, with loss } 0",
        r"d > n: \quad \text{many minimisers, with loss } 0",
    ],
    about=MinNorm,
    assuming=[full_rank],
    scenarios=FULL_RANK,
    fails_when={"a repeated row": LinearModel([[1, 2, 0], [1, 2, 0]], [1.0, -1.0, 2.0])},
    names=("overdetermined system", "underdetermined system"),
)
def minimisers_of_full_rank(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The shape of X decides whether the fit is exact, and whether it is unique.

    At d = n the residual runs out of dimensions, and beyond it the minimisers gain one a column.
    """
    X, y, n, d = model.X, model.labels(rng, 64), model.n, model.d
    out_of_reach = y - y @ model.U @ model.U.T if d < n else 0
    # X⁺X projects onto the row space, and the minimisers are free to move across it.
    freedom = d - np.trace(pseudoinverse(fit, X) @ X)
    return {
        "residual": Exact(y - fit(X, y) @ X.T, equals=out_of_reach, scale=np.abs(y).max()),
        "dimension of the minimisers": Exact(freedom, equals=max(d - n, 0), scale=1),
    }


@theorem(
    "minnorm.pythagoras",
    r"Xz = 0 \implies \|\hat w + z\|^2 = \|\hat w\|^2 + \|z\|^2",
    about=MinNorm,
    scenarios=WITH_NULL_SPACE,
    names=("minimum-norm property",),
)
def norm_add_null_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Every other minimiser is longer, by Pythagoras.

    ŵ lies in the row space, which is orthogonal to the null space.
    """
    X, y = model.X, model.labels(rng, 64)
    w = fit(X, y)
    z = np.abs(w).max() * rng.normal(size=(64, model.d - model.rank)) @ model.null.T
    return {
        "ŵ + z is a minimiser": Exact((w + z) @ model.gram, equals=y @ X),
        "its length": Exact(np.vecdot(w + z, w + z), equals=np.vecdot(w, w) + np.vecdot(z, z)),
    }


@theorem(
    "pred.lipschitz",
    r"|\hat w^\top (x + h) - \hat w^\top x| \le \|\hat w\|\, \|h\|",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
    names=("Lipschitz constant", "Cauchy–Schwarz inequality"),
)
def prediction_change_le(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Short weights give steady predictions.

    The bound is Cauchy–Schwarz, and a change along ŵ attains it. So of all the minimisers, the
    shortest is the least sensitive. Here h changes the features themselves: a nonlinear map ahead
    of the weights can stretch a change first.
    """
    y = model.labels(rng, 64)
    w, shortest = fit(model.X, y), (y @ model.U / model.sigma) @ model.V.T
    x, step = rng.normal(size=(2, 64, model.d))

    def change(h: Array) -> Array:
        return np.vecdot(w, x + h) - np.vecdot(w, x)

    def bound(h: Array) -> Array:
        return norm(shortest, axis=1) * norm(h, axis=1)

    return {
        "in any direction": Exact(np.abs(change(step)), at_most=bound(step)),
        "along X⁺y": Exact(change(shortest), equals=bound(shortest)),
    }
