"""Adding columns."""

import numpy as np
from numpy.linalg import norm

from theoremcheck import Caveat, Claims, Exact, MinNorm, theorem, two_routes
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    full_row_rank,
    laplace,
    skewed,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_SHAPE, economy, ill_conditioned, smallest, square, tall, wide

# Each column dwarfs those before it, so a coarse cutoff would give up the old ones.
monomials = LinearModel(np.vander(np.linspace(0, 10, 12), 5, increasing=True), [9, -4, 0.3, 0, 0])

nested = Assumption("the old columns are kept", lambda replaced: not replaced)
same_scale = Assumption("the old columns keep their scale", lambda rescaled: not rescaled)
noise_alone = Assumption("w* = 0: the labels are noise", lambda model: not model.weights.any())
room_for_more = Assumption(
    "[X c] has full column rank", lambda model: model.rank == model.d < model.n
)


def new_column(model: LinearModel) -> Array:
    """A fixed column of about the size of the others."""
    return 0.4 * model.sigma[0] * np.cos(2.0 * np.arange(model.n))


def widened(model: LinearModel, rescaled: bool = False) -> Array:
    """[X c]. Features that are divided by the root of their number all shrink as c joins them."""
    factor = np.sqrt(model.d / (model.d + 1)) if rescaled else 1.0
    return factor * np.column_stack([model.X, new_column(model)])


def without_signal(model: LinearModel) -> LinearModel:
    return model.but(weights=0 * model.weights)


def noise_term(model: LinearModel) -> float:
    """τ²Σσᵢ⁻²."""
    return model.tau**2 * np.sum(model.sigma**-2.0)


def noise_drop(model: LinearModel, c: Array) -> float:
    """τ²‖K⁻¹c‖²/(1 + cᵀK⁻¹c), where K = XXᵀ."""
    solved = model.U @ (c @ model.U / model.sigma**2)
    return model.tau**2 * (solved @ solved) / (1 + c @ solved)


@theorem(
    "append.train",
    r"\min_w \|[X\; c]\,w - y\|^2 \le \min_w \|Xw - y\|^2",
    about=MinNorm,
    assuming=[nested],
    scenarios={**EVERY_SHAPE, "raw monomials": monomials},
    fails_when={"other columns each time": {"model": tall, "replaced": True}},
)
def train_error_anti_of_append_columns(
    fit: Fit, model: LinearModel, replaced: bool = False
) -> Claims:
    """A new column never raises the training error.

    The wider model can give it weight zero. So a better fit to the training data is no evidence
    that a column belongs in the model.
    """
    # As labels, each column of X and each unit vector.
    X, y = model.X, np.vstack([model.X.T / model.sigma[0], np.eye(model.n)])
    designs = [X[:, -k:] if replaced and k % 2 else X[:, :k] for k in range(1, model.d + 1)]
    errors = [norm(y - fit(columns, y) @ columns.T, axis=1) ** 2 for columns in designs]
    return Exact(np.diff([norm(y, axis=1) ** 2, *errors], axis=0), at_most=0, scale=1)


@theorem(
    "append.before",
    r"\sum_i \sigma_i^{-2}([X\; c]) - \sum_i \sigma_i^{-2}(X)"
    r" = \frac{1 + \|X^+c\|^2}{\|(I - P)c\|^2}",
    about=MinNorm,
    assuming=[room_for_more],
    scenarios={
        "tall": tall,
        "ill conditioned": ill_conditioned,
        "Longley": economy,
        "any design": any_model("full column").filter(lambda model: model.n > model.d),
    },
    fails_when={"as many columns as rows": square},
)
def noise_term_add_of_append_column(fit: Fit, model: LinearModel) -> Claims:
    """Before the interpolation threshold, each new column raises the amplified noise.

    The rise is large when the old columns nearly span c, as they must once d is close to n. The
    sum Σσᵢ⁻² is read off the estimator, as the squared length of its fits to the unit vectors.
    """
    c = new_column(model)
    before, after = (np.sum(fit(X, np.eye(model.n)) ** 2) for X in (model.X, widened(model)))
    unexplained = norm(c - model.U @ (c @ model.U)) ** 2
    rise = 1 + norm(c @ model.U / model.sigma) ** 2
    return {
        "it rises": Exact(after, at_least=before),
        "by this much": Exact(after * unexplained, equals=before * unexplained + rise),
    }


@theorem(
    "append.gram",
    [
        r"[X\; c]\,[X\; c]^\top = XX^\top + cc^\top",
        r"\|[X\; c]^\top a\|^2 = \|X^\top a\|^2 + (c^\top a)^2",
    ],
    assuming=[same_scale],
    scenarios={"tall": tall, "wide": wide, "any design": any_model()},
    fails_when={"features divided by √d": {"model": wide, "rescaled": True}},
)
def outer_gram_append_eq(model: LinearModel, rng: Rng, rescaled: bool = False) -> Claims:
    """A new column adds a term of rank one to XXᵀ, so no combination of rows gets shorter."""
    X, c, wider = model.X, new_column(model), widened(model, rescaled)
    a = rng.normal(size=(32, model.n))
    return {
        "matrix": Exact(wider @ wider.T, equals=X @ X.T + np.outer(c, c)),
        "lengths": Exact(
            norm(a @ wider, axis=1) ** 2, equals=norm(a @ X, axis=1) ** 2 + (a @ c) ** 2
        ),
    }


@theorem(
    "append.singular",
    r"\sigma_i([X\; c]) \ge \sigma_i(X), \quad i = 1, \dots, n",
    about=MinNorm,
    assuming=[full_row_rank],
    scenarios={"square": square, "wide": wide, "any design": any_model("full row")},
    fails_when={"fewer columns than rows": tall},
)
def singular_values_mono_of_append_columns(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Once the rows are independent, a new column lowers no singular value.

    Before that it brings a new singular value, which may be the smallest yet. The singular values
    are read off the estimator: its fits to the unit vectors form X⁺, which has their reciprocals.
    """
    strengths = model.sigma[0] * np.geomspace(1e-3, 1, 32)[:, None]
    columns = strengths * rng.normal(size=(32, model.n))
    extended = np.stack([np.column_stack([model.X, c]) for c in columns])
    inverses = fit(extended[:, None], np.eye(model.n))
    smallest_first = 1 / np.linalg.svdvals(inverses)[:, : model.rank]
    return Exact(smallest_first / model.sigma[::-1], at_least=1)


@theorem(
    "append.noise_path",
    r"\|[X\; c]^+ \varepsilon\| \le \|X^+ \varepsilon\| \quad \text{for every } \varepsilon",
    about=MinNorm,
    assuming=[full_row_rank, same_scale, noise_alone],
    scenarios={
        "square": without_signal(square),
        "wide": without_signal(wide),
        "any design": any_model("full row").map(without_signal),
    },
    fails_when={
        "fewer columns than rows": without_signal(tall),
        "features divided by √d": {"model": without_signal(wide), "rescaled": True},
        "a signal in the old column": LinearModel([[1.0]], [1.0], tau=0.1),
    },
    caveats=[
        Caveat(
            "Beyond d = n, more columns lower the error.",
            "They lower the amplified noise. The total error can rise, because the shortest fit "
            "moves some of the signal onto the new column, where it does not belong.",
            shown_by="a signal in the old column",
        ),
        Caveat(
            "It makes no difference whether the features are divided by √d.",
            "It makes none to the predictions. But the old columns then shrink as new ones join, "
            "so singular values can fall and the noise in the weights can grow.",
            shown_by="features divided by √d",
        ),
    ],
)
def norm_fit_noise_anti_of_append_column(
    fit: Fit, model: LinearModel, rng: Rng, rescaled: bool = False
) -> Claims:
    """Past the interpolation threshold, a new column shortens the fit to every noise vector.

    The old fit, with a zero for c, still interpolates. The shortest interpolant can be no longer.
    """
    y = model.labels(rng, 256)
    before = norm(fit(model.X, y) - model.weights, axis=1)
    after = norm(fit(widened(model, rescaled), y) - np.append(model.weights, 0), axis=1)
    return Exact(after, at_most=before)


@theorem(
    "append.noise",
    [
        r"\tau^2 \sum_i \sigma_i^{-2}(X) - \tau^2 \sum_i \sigma_i^{-2}([X\; c])"
        r" = \frac{\tau^2 \|K^{-1}c\|^2}{1 + c^\top K^{-1} c}",
        r"K = XX^\top",
    ],
    about=MinNorm,
    assuming=[full_row_rank, white_noise],
    scenarios={
        "square": square,
        "wide, Laplace noise": wide.but(law=laplace),
        "wide, skewed noise": wide.but(law=skewed),
    },
    fails_when={"fewer columns than rows": smallest},
)
def noise_term_sub_of_append_column(fit: Fit, model: LinearModel) -> Claims:
    """Past the interpolation threshold, each new column lowers the amplified noise."""
    extended, after = widened(model), noise_term(model) - noise_drop(model, new_column(model))
    return two_routes.mean_square(
        lambda noise: fit(extended, noise), without_signal(model), equals=after
    )
