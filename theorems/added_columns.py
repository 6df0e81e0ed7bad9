"""Adding columns."""

import numpy as np
import scipy
from numpy.linalg import matrix_rank, norm, svdvals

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

from ._figures.added_columns import spectrum_against_columns
from ._scenarios import (
    EVERY_SHAPE,
    deficient,
    economy,
    ill_conditioned,
    smallest,
    square,
    tall,
    wide,
)

# Each column dwarfs those before it, so a coarse cutoff would give up the old ones.
monomials = LinearModel(np.vander(np.linspace(0, 10, 12), 5, increasing=True), [9, -4, 0.3, 0, 0])

room_for_more = Assumption(
    "[X c] has full column rank", lambda model, c: matrix_rank(widened(model, c)) > model.d
)


def new_column(model: LinearModel) -> Array:
    """A fixed column of about the size of the others."""
    return 0.4 * model.sigma[0] * np.cos(2.0 * np.arange(model.n))


def widened(model: LinearModel, c: Array | None = None) -> Array:
    """[X c]."""
    return np.column_stack([model.X, new_column(model) if c is None else c])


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
    scenarios={**EVERY_SHAPE, "raw monomials": monomials},
    names=("nested models", "R² never decreases"),
)
def train_error_anti_of_append_columns(fit: Fit, model: LinearModel) -> Claims:
    """A new column never raises the training error.

    The wider model can give it weight zero. So a better fit to the training data is no evidence
    that a column belongs in the model.
    """
    # As labels, each column of X and each unit vector.
    X, y = model.X, np.vstack([model.X.T / model.sigma[0], np.eye(model.n)])
    designs = [X[:, :k] for k in range(1, model.d + 1)]
    errors = [norm(y - fit(columns, y) @ columns.T, axis=1) ** 2 for columns in designs]
    bases = [scipy.linalg.orth(columns, rcond=1e-13) for columns in designs]
    total = norm(y, axis=1) ** 2
    return {
        "each is ‖(I − P)y‖²": Exact(
            errors, equals=[total - norm(y @ U, axis=1) ** 2 for U in bases], scale=1
        ),
        "none rises": Exact(np.diff([total, *errors], axis=0), at_most=0, scale=1),
    }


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
        "orthogonal columns": {"model": LinearModel(np.eye(10, 9), np.ones(9)), "c": np.eye(10)[9]},
        "any design": any_model("full column").filter(lambda model: model.n > model.d),
    },
    fails_when={"as many columns as rows": square},
    caveats=[
        Caveat(
            "The noise must blow up as d nears n.",
            "That is typical of random columns. With orthonormal ones the last adds 1 to the sum, "
            "just as the first did.",
            shown_by="orthogonal columns",
        )
    ],
    names=("variance inflation from an added column",),
)
def noise_term_add_of_append_column(fit: Fit, model: LinearModel, c: Array | None = None) -> Claims:
    """Before the interpolation threshold, each independent column raises the amplified noise.

    The rise is large when the old columns nearly span c, as is typical of random columns once d is
    close to n. The sum Σσᵢ⁻² is read off the estimator, as the squared length of its fits to the
    unit vectors.
    """
    wider = widened(model, c)
    c = wider[:, -1]
    before, after = (np.sum(fit(X, np.eye(model.n)) ** 2) for X in (model.X, wider))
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
    scenarios={"tall": tall, "wide": wide, "any design": any_model()},
    caveats=[
        Caveat(
            "It makes no difference whether the features are divided by √d.",
            "It makes none to the predictions of the shortest fit. But the old columns then shrink "
            "as c joins them, and so does a combination of rows with cᵀa = 0, which otherwise "
            "keeps its length.",
            shown_by="wide",
        )
    ],
    names=("rank-one update",),
)
def outer_gram_append_eq(model: LinearModel, rng: Rng) -> Claims:
    """A new column c adds ccᵀ to XXᵀ, so no combination of rows gets shorter.

    Each side is computed from a singular value decomposition, as UΣ²Uᵀ.
    """
    c, wider = new_column(model), LinearModel(widened(model), np.zeros(model.d + 1))
    old, new = model.U * model.sigma, wider.U * wider.sigma
    a, size = rng.normal(size=(32, model.n)), wider.sigma[0] ** 2
    across = a - np.outer(a @ c, c) / (c @ c)

    def gain(a: Array) -> Array:
        return norm(a @ new, axis=1) ** 2 - norm(a @ old, axis=1) ** 2

    return {
        "matrix": Exact(new @ new.T - old @ old.T, equals=np.outer(c, c), scale=size),
        "lengths": Exact(gain(a), equals=(a @ c) ** 2, scale=size),
        "no gain if cᵀa = 0": Exact(gain(across), equals=0, scale=size),
    }


@theorem(
    "append.singular",
    r"\sigma_i([X\; c]) \ge \sigma_i(X), \quad i = 1, \dots, r",
    about=MinNorm,
    scenarios={
        "square": square,
        "wide": wide,
        "fewer columns than rows": tall,
        "rank deficient": deficient,
        "any design": any_model("full row"),
    },
    caveats=[
        Caveat(
            "A new column never lowers the smallest singular value.",
            "Only once the rows are independent. Before that, a column outside the span of the "
            "others brings one more singular value, which is no larger than any before.",
            shown_by="fewer columns than rows",
        )
    ],
    figure=spectrum_against_columns,
    names=("interlacing of singular values",),
)
def singular_values_mono_of_append_columns(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Counted from the largest, no singular value falls when a column is added.

    Once the rows are independent there are n of them before and after, so the smallest cannot fall
    either. They are read off the estimator: its fits to the unit vectors form X⁺, which has their
    reciprocals.
    """
    strengths = model.sigma[0] * np.geomspace(1e-3, 1, 32)[:, None]
    extended = np.stack([widened(model, c) for c in strengths * rng.normal(size=(32, model.n))])
    rank = min(model.rank + 1, model.n)
    sigma = 1 / svdvals(fit(extended[:, None], np.eye(model.n)))[:, rank - 1 :: -1]
    claims = {
        "they are those of [X c]": Exact(sigma / svdvals(extended)[:, :rank], equals=1),
        "none falls": Exact(sigma[:, : model.rank] / model.sigma, at_least=1),
    }
    if rank > model.rank:
        claims["the new one is the smallest"] = Exact(sigma[:, -1], at_most=model.sigma[-1])
    return claims


@theorem(
    "append.noise_path",
    r"\|[X\; c]^+ \varepsilon\| \le \|X^+ \varepsilon\| \quad \text{for every } \varepsilon",
    about=MinNorm,
    assuming=[full_row_rank],
    scenarios={
        "square": square,
        "wide": wide,
        "a signal in the old column": {
            "model": LinearModel([[1.0]], [1.0], tau=0.1),
            "strong_signal": True,
        },
        "any design": any_model("full row"),
    },
    fails_when={"fewer columns than rows": tall},
    caveats=[
        Caveat(
            "Beyond d = n, more columns lower the error.",
            "They lower the amplified noise. The total error can rise, because the shortest fit "
            "moves some of the signal onto the new column, where it does not belong.",
            shown_by="a signal in the old column",
        )
    ],
    names=("minimum-norm interpolation",),
)
def norm_fit_noise_anti_of_append_column(
    fit: Fit, model: LinearModel, rng: Rng, strong_signal: bool = False
) -> Claims:
    """Past the interpolation threshold, a new column never lengthens the fit to the noise.

    The old fit, with a zero for c, still interpolates. The shortest interpolant can be no longer.
    """
    noise, designs = rng.normal(size=(256, model.n)), (model.X, widened(model))
    old, new = (fit(X, noise) for X in designs)

    def risk(X: Array) -> float:
        bias = fit(X, model.mean) - np.pad(model.weights, (0, X.shape[1] - model.d))
        return bias @ bias + model.tau**2 * np.sum(fit(X, np.eye(model.n)) ** 2)

    claims = {
        "no longer": Exact(norm(new, axis=1), at_most=norm(old, axis=1)),
        "both interpolate": Exact([old @ designs[0].T, new @ designs[1].T], equals=noise, scale=1),
    }
    if strong_signal:
        claims["yet the total error rises"] = Exact(risk(designs[1]), above=risk(designs[0]))
    return claims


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
    names=("Sherman–Morrison formula", "variance beyond the interpolation threshold"),
)
def noise_term_sub_of_append_column(fit: Fit, model: LinearModel) -> Claims:
    """Past the interpolation threshold, each non-zero column lowers any amplified noise."""
    extended, after = widened(model), noise_term(model) - noise_drop(model, new_column(model))
    return two_routes.mean_square(
        lambda noise: fit(extended, noise), without_signal(model), equals=after
    )
