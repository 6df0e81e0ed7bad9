"""The minimum-norm solution."""

import numpy as np
from numpy.linalg import norm

from theoremcheck import Claims, Exact, MinNorm, theorem
from theoremcheck.models import Assumption, LinearModel, any_model
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_SHAPE, deficient, wide

WITH_NULL_SPACE = {
    "wide": wide,
    "rank deficient": deficient,
    "any design": any_model("below column"),
}

null_step = Assumption("Xz = 0", lambda leak: leak == 0)


@theorem(
    "minnorm.formula",
    r"X^+y = \sum_{i=1}^r \frac{u_i^\top y}{\sigma_i}\, v_i",
    about=MinNorm,
    scenarios=EVERY_SHAPE,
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
    assuming=[null_step],
    scenarios=WITH_NULL_SPACE,
    fails_when={"a step outside the null space": {"model": wide, "leak": 0.1}},
)
def minimisers_eq_add_null(fit: Fit, model: LinearModel, rng: Rng, leak: float = 0.0) -> Claims:
    """The minimisers are ŵ plus the null space.

    A step within the null space changes no prediction. A step out of it raises the loss.
    """
    X, y = model.X, model.labels(rng, 64)
    w = fit(X, y)
    inside = rng.normal(size=(64, model.d - model.rank)) @ model.null.T + leak * model.V[:, 0]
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
    "minnorm.pythagoras",
    r"\|\hat w + z\|^2 = \|\hat w\|^2 + \|z\|^2",
    about=MinNorm,
    assuming=[null_step],
    scenarios=WITH_NULL_SPACE,
    fails_when={"a step outside the null space": {"model": wide, "leak": 0.1}},
)
def norm_add_null_eq(fit: Fit, model: LinearModel, rng: Rng, leak: float = 0.0) -> Claims:
    """Every other minimiser is longer, by Pythagoras.

    ŵ lies in the row space, which is orthogonal to the null space.
    """
    w = fit(model.X, model.labels(rng, 64))
    z = rng.normal(size=(64, model.d - model.rank)) @ model.null.T + leak * model.V[:, 0]
    z *= np.abs(w).max()
    return Exact(norm(w + z, axis=1) ** 2, equals=norm(w, axis=1) ** 2 + norm(z, axis=1) ** 2)
