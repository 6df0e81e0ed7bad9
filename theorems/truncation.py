"""Thresholds and the truncated SVD."""

from functools import partial

import numpy as np
from numpy.linalg import matrix_rank, norm

from theoremcheck import Caveat, Claims, Exact, kinds, theorem, two_routes
from theoremcheck.estimators import solve_svd
from theoremcheck.models import Assumption, LinearModel, any_model, design, linear_mean, white_noise
from theoremcheck.typing import Array, Fit

from ._figures.truncation import risk_against_rank
from ._scenarios import EVERY_SHAPE, deficient, ill_conditioned, smallest, tall, wide
from .ridge import with_residuals
from .weight_error import FEW

EPSILON = np.finfo(float).eps

small_column = np.eye(100, 2) * [1, 1e-14]

separates = Assumption(
    "for the second line, δ lies between rounding and the least non-zero singular value",
    # Columns of one length show the rank, whatever their units.
    lambda X, cutoff: matrix_rank(X, rtol=cutoff) == matrix_rank(X / norm(X, axis=0), rtol=1e-12),
)
no_tie = Assumption(
    "σₖ > σₖ₊₁", lambda model: not np.isclose(model.sigma[1:] / model.sigma[:-1], 1).any()
)


def dropped_signal(model: LinearModel, k: int) -> float:
    return np.sum(model.signal[k:] ** 2)


def kept_noise(model: LinearModel, k: int) -> float:
    return model.tau**2 * np.sum(model.sigma[:k] ** -2.0)


def truncated_risk(model: LinearModel, k: int) -> float:
    return model.missing @ model.missing + dropped_signal(model, k) + kept_noise(model, k)


@theorem(
    "svd.threshold",
    [
        r"\hat w_\delta = \sum_{\sigma_i > \delta} \frac{u_i^\top y}{\sigma_i}\, v_i",
        r"X \hat w_\delta = P y",
    ],
    about=solve_svd,
    assuming=[separates],
    scenarios={
        "tall": tall.X,
        "wide": wide.X,
        "rank deficient": deficient.X,
        "ill conditioned": ill_conditioned.X,
        "a small column, δ = eps·σ₁": {"X": small_column, "cutoff": EPSILON},
        "any design": any_model().map(lambda model: model.X),
    },
    fails_when={"a small column, δ = n·eps·σ₁": {"X": small_column, "cutoff": 100 * EPSILON}},
    caveats=[
        Caveat(
            "The threshold below which a singular value counts as zero is a detail.",
            "Libraries choose it differently, and it can change the answer. On a 100 × 2 design "
            "with σ = (1, 10⁻¹⁴), NumPy's pinv and SciPy's lstsq keep the second direction, while "
            "NumPy's lstsq and SciPy's pinv drop it. Once a real direction is dropped the fit is "
            "not least squares, so adding a column can even make it worse.",
            shown_by="a small column, δ = n·eps·σ₁",
        )
    ],
    names=("numerical rank", "rcond", "pseudoinverse cutoff"),
)
def thresholded_eq(fit: Fit, X: Array, cutoff: float = 1e-10) -> Claims:
    """The SVD solver inverts the singular values above a threshold δ, and zeroes the rest.

    Some threshold is needed, as rounding turns a zero singular value into about eps·σ₁, with
    eps ≈ 2·10⁻¹⁶. The result is least squares only if δ drops nothing else.
    """
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    delta, columns = cutoff * sigma[0], (X / norm(X, axis=0)).T
    bend = np.linspace(0.5, 1, len(X)) ** 2
    residual = bend - U @ (bend @ U)
    # Least squares fits the labels σᵢuᵢ, plus any residual, with the weights vᵢ.
    labels, thresholds = (U.T + residual) * sigma[:, None], [delta, *0.6 * sigma[sigma > 2 * delta]]
    fitted = fit(X, columns + residual, threshold=delta) @ X.T
    return {
        "what is kept": Exact(
            [fit(X, labels, threshold=each) for each in thresholds],
            equals=[Vt * (sigma > each)[:, None] for each in thresholds],
            scale=1,
        ),
        "every column is fitted": Exact(fitted, equals=columns),
    }


@theorem(
    "tsvd.filter",
    [
        r"\hat w_k = \sum_{i=1}^r f_i\, \frac{u_i^\top y}{\sigma_i}\, v_i",
        r"f_i = 1 \text{ for } i \le k, \qquad f_i = 0 \text{ for } i > k",
    ],
    about=kinds.TruncatedSVD,
    assuming=[no_tie],
    scenarios={**EVERY_SHAPE, "any design": any_model().filter(no_tie.test)},
    fails_when={"a tie at the cut": tall.but(X=design(12, 4, [5.0, 2.1, 2.1, 1.6]))},
    names=("truncated SVD", "principal component regression", "spectral cut-off"),
)
def truncated_eq_filter(fit: Fit, model: LinearModel) -> Claims:
    """Truncation keeps the k strongest directions whole, and drops the others.

    It is a sharp filter where ridge is a gradual one. With a tie at the cut it is not well defined:
    the answer then depends on the axes in which the data happen to be written.
    """
    X, V, labels = model.X, model.V, with_residuals(model)
    ranks = range(1, model.rank + 1)
    filtered = [V.T * (np.arange(model.rank) < k)[:, None] for k in ranks]
    rows, columns = (design(size, size, np.ones(size), seed=1) for size in X.shape)
    turned = [fit(rows.T @ X @ columns, labels @ rows, k) @ columns.T for k in ranks]
    return {
        "filter": Exact([fit(X, labels, k) for k in ranks], equals=filtered),
        "in other axes": Exact(turned, equals=filtered),
    }


@theorem(
    "tsvd.risk",
    r"\mathbb{E}\,\|\hat w_k - w^\star\|^2 = \|w^\star_\perp\|^2"
    r" + \sum_{i > k} c_i^2 + \tau^2 \sum_{i \le k} \sigma_i^{-2}",
    about=kinds.TruncatedSVD,
    assuming=[linear_mean, white_noise, no_tie],
    scenarios=FEW,
    fails_when={"correlated noise": smallest.correlated()},
    figure=partial(risk_against_rank, dropped_signal, kept_noise),
    names=("risk of principal component regression",),
)
def truncated_risk_eq(fit: Fit, model: LinearModel) -> Claims:
    """Dropping a direction gives up its signal, and is spared its noise.

    That pays when cᵢ² < τ²/σᵢ². k must be chosen without looking at y.
    """
    ranks = range(1, model.rank + 1)
    return two_routes.mean_square(
        lambda y: np.stack([fit(model.X, y, k) for k in ranks], axis=-2) - model.weights,
        model,
        equals=[truncated_risk(model, k) for k in ranks],
        constant=np.array([truncated_risk(model.but(tau=0.0), k) for k in ranks]),
        along=("k", ranks),
    )
