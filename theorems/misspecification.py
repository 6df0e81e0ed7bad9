"""Missing and mismeasured inputs.

X = [X₁ X₂] splits the columns in two, w* = (w₁, w₂) splits the weights likewise, and P₁ = X₁X₁⁺.
"""

import numpy as np
from numpy.linalg import norm, pinv

from theoremcheck import Claims, Exact, LeastSquares, Mean, theorem, two_routes
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    full_column_rank,
    laplace,
    linear_mean,
    skewed,
)
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import EVERY_FULL_COLUMN_RANK, economy, plant, smallest, tall

classical_error = Assumption(
    "the rows are independent, and in each x, u and ε are independent Gaussians",
    lambda berkson: not berkson,
)
centred = Assumption(
    "x, u and ε have mean zero, as the fit has no intercept", lambda signal_mean: signal_mean == 0
)


def halves(model: LinearModel, least: int = 0) -> list[Array]:
    """X₁, which has at least this many columns, and X₂."""
    return np.hsplit(model.X, [max(model.d // 2, least)])


def omitted_variable_bias(model: LinearModel) -> Array:
    X1, X2 = halves(model, least=1)
    return pinv(X1) @ X2 @ model.weights[X1.shape[1] :]


def reliability(signal_sd: float, error_sd: float) -> float:
    return signal_sd**2 / (signal_sd**2 + error_sd**2)


@theorem(
    "ovb.bias",
    r"\mathbb{E}\,X_1^+ y = w_1 + X_1^+ X_2\, w_2",
    about=LeastSquares,
    assuming=[linear_mean, full_column_rank],
    scenarios={
        "a line without its slope": smallest,
        "tall, skewed noise": tall.but(law=skewed),
        "Longley, Laplace noise": economy.but(law=laplace),
        "stack loss, correlated noise": plant.correlated(),
    },
    fails_when={"a third effect, in neither part": smallest.but(offset=np.arange(4.0) ** 2)},
    names=("omitted-variable bias", "confounding"),
)
def short_fit_mean_eq(fit: Fit, model: LinearModel) -> Claims:
    """The columns that remain take the credit for those left out.

    Split X = [X₁ X₂] and w* = (w₁, w₂), and fit X₁ alone. The bias is the omitted effect X₂w₂,
    regressed on X₁. It vanishes if the two parts are orthogonal, and more rows do not cure it.
    """
    X1, bias = halves(model, least=1)[0], omitted_variable_bias(model)
    w1 = model.weights[: X1.shape[1]]
    return two_routes.mean(lambda y: fit(X1, y) - w1, model, equals=bias, scale=norm(bias))


@theorem(
    "fwl.partial",
    r"\hat w_2 = \left((I - P_1) X_2\right)^+ y",
    about=LeastSquares,
    assuming=[full_column_rank],
    scenarios={
        **EVERY_FULL_COLUMN_RANK,
        "any design": any_model("full column").filter(lambda model: model.d > 1),
    },
    names=("Frisch–Waugh–Lovell theorem", "partialling out", "partial regression"),
    source="Frisch and Waugh (1933); Lovell (1963)",
)
def ols_block_eq_partial_fit(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Frisch–Waugh–Lovell: a weight sees only what the other columns cannot explain.

    With X = [X₁ X₂] and P₁ = X₁X₁⁺, regress y on the residuals of X₂ from X₁. That gives the
    weights of X₂ in the full fit. Removing X₁ from y as well changes nothing, and leaves the full
    fit's residuals.
    """
    (X1, X2), y = halves(model), model.labels(rng, 16)
    Q1 = np.linalg.qr(X1).Q
    rest, y_rest = X2 - Q1 @ (Q1.T @ X2), y - y @ Q1 @ Q1.T
    w, w2 = fit(model.X, y), fit(rest, y_rest)
    in_full_fit, size = w[:, X1.shape[1] :], np.abs(w).max()
    return {
        "from y's residual": Exact(w2, equals=in_full_fit, scale=size),
        "from y itself": Exact(fit(rest, y), equals=in_full_fit, scale=size),
        "the same residuals": Exact(
            y_rest - w2 @ rest.T, equals=y - w @ model.X.T, scale=np.abs(y).max()
        ),
    }


@theorem(
    "eiv.attenuation",
    [
        r"y = w^\star x + \varepsilon, \quad \text{fitted on } x + u",
        r"\mathbb{E}\,\hat w = w^\star"
        r" \frac{\operatorname{Var} x}{\operatorname{Var} x + \operatorname{Var} u}",
    ],
    about=LeastSquares,
    assuming=[classical_error, centred, Assumption("n ≥ 2", lambda n: n >= 2)],
    scenarios={
        "a small error": {"n": 12, "error_sd": 0.75},
        "an error larger than the input": {"n": 8, "error_sd": 2.0},
        "forty rows": {"n": 40, "error_sd": 0.75},
    },
    fails_when={
        "x scatters about the recorded value": {"n": 8, "error_sd": 2.0, "berkson": True},
        "x is not centred": {"n": 40, "error_sd": 1.0, "signal_mean": 3.0},
    },
    names=("attenuation bias", "regression dilution", "errors in variables", "measurement error"),
)
def slope_mean_eq_of_input_noise(
    fit: Fit, n: int, error_sd: float, signal_mean: float = 0.0, berkson: bool = False
) -> Claims:
    """Noise in an input shrinks its slope towards zero, however many rows there are.

    Noise in the labels only adds variance. Nor is there any shrinkage under Berkson's error, where
    the recorded value is a setting and the true input scatters about it. The claim is made on the
    part of the slope that is lost.
    """
    slope, signal_sd, tau = 2.0, 1.5, 0.5

    def lost(rng: Rng, size: int) -> Array:
        first, u, noise = rng.standard_normal((3, size, n))
        clean = signal_mean + signal_sd * first
        blurred = clean + error_sd * u
        true, recorded = (blurred, clean) if berkson else (clean, blurred)
        return slope - fit(recorded[..., None], slope * true + tau * noise)[:, 0]

    return Mean(lost, equals=slope * (1 - reliability(signal_sd, error_sd)))
