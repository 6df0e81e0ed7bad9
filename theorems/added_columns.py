"""Adding columns."""

import numpy as np

from theoremcheck import Claims, Exact, MinNorm, theorem, two_routes
from theoremcheck.models import LinearModel, any_model, full_row_rank, laplace, skewed, white_noise
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import smallest, square, tall, wide


def new_column(model: LinearModel) -> Array:
    """A fixed column of about the size of the others."""
    return 0.4 * model.sigma[0] * np.cos(2.0 * np.arange(model.n))


def noise_drop(model: LinearModel, c: Array) -> float:
    """τ²‖K⁻¹c‖²/(1 + cᵀK⁻¹c), where K = XXᵀ."""
    solved = model.U @ (c @ model.U / model.sigma**2)
    return model.tau**2 * (solved @ solved) / (1 + c @ solved)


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
    c = new_column(model)
    extended, pure_noise = np.column_stack([model.X, c]), model.but(weights=0 * model.weights)
    before = model.tau**2 * np.sum(model.sigma**-2.0)
    return two_routes.mean_square(
        lambda noise: fit(extended, noise), pure_noise, equals=before - noise_drop(model, c)
    )
