"""Training and test error."""

from functools import partial

import numpy as np
import scipy

from theoremcheck import (
    Caveat,
    Claims,
    Distribution,
    Exact,
    LeastSquares,
    Mean,
    MinNorm,
    theorem,
    two_routes,
)
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    full_column_rank,
    full_row_rank,
    gaussian,
    laplace,
    linear_mean,
    skewed,
    two_point,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.train_and_test import errors_against_columns, training_error_against_columns
from ._scenarios import FULL_COLUMN_RANK, deficient, economy, smallest, square, tall, wide

curved = smallest.but(offset=np.array([0.5, -0.5, -0.5, 0.5]))

NEW_INPUTS = {"model": smallest, "inputs": [[1, 1], [1, 2], [1, 3], [1, 4]]}

same_inputs = Assumption(
    "the test is on new, independent labels at the training inputs", lambda inputs: inputs is None
)


def train_mse(model: LinearModel) -> float:
    return model.tau**2 * (1 - model.rank / model.n)


def mean_test_mse(model: LinearModel) -> float:
    return model.tau**2 * (1 + model.rank / model.n)


def optimism(model: LinearModel) -> float:
    return 2 * model.tau**2 * model.rank / model.n


@theorem(
    "mse.train",
    [
        r"\mathbb{E}\,\frac{\|X\hat w - y\|^2}{n} = \tau^2 \left(1 - \frac{d}{n}\right)",
        r"\|X\hat w - y\|^2 / \tau^2 \sim \chi^2_{n-d}"
        r" \quad \text{for Gaussian noise, } \tau > 0,\; n > d",
    ],
    about=LeastSquares,
    assuming=[linear_mean, white_noise, full_column_rank],
    scenarios=FULL_COLUMN_RANK,
    fails_when={"a curved truth": curved},
    caveats=[
        Caveat(
            "The training error of least squares averages τ²(1 − d/n).",
            "Only if the model is right. Whatever part of the true mean the columns cannot express "
            "adds its square to the training error, and to the test error alike.",
            shown_by="a curved truth",
        )
    ],
    figure=partial(training_error_against_columns, train_mse),
    names=("expected training error", "residual sum of squares"),
)
def train_mse_eq(fit: Fit, model: LinearModel) -> Claims:
    """Training error understates the noise: each weight absorbs one dimension of it."""
    X, n, d = model.X, model.n, model.d

    def residual(y: Array) -> Array:
        return y - fit(X, y) @ X.T

    mean = two_routes.mean_square(lambda y: residual(y) / n**0.5, model, equals=train_mse(model))
    if model.law is not gaussian or model.tau == 0 or n == d:
        return {"mean": mean}
    law = Distribution(
        lambda rng, size: np.sum(residual(model.labels(rng, size)) ** 2, axis=1) / model.tau**2,
        scipy.stats.chi2(n - d),
    )
    return {"mean": mean, "law": law}


@theorem(
    "mse.test",
    r"\mathbb{E}\,\frac{\|X\hat w - y_{\text{new}}\|^2}{n} = \tau^2 \left(1 + \frac{d}{n}\right)",
    about=LeastSquares,
    assuming=[linear_mean, white_noise, full_column_rank, same_inputs],
    scenarios={
        "tall": tall,
        "square, skewed noise": square.but(law=skewed),
        "Longley, Laplace noise": economy.but(law=laplace),
    },
    fails_when={"new inputs": NEW_INPUTS},
    caveats=[
        Caveat(
            "The test error of least squares averages τ²(1 + d/n).",
            "That is for new labels at the old inputs. Test a line fitted at 0, 1, 2, 3 at the "
            "inputs 1, 2, 3, 4, and 1.5τ² becomes 1.7τ². If all rows are independent draws of one "
            "centred Gaussian, with no intercept and n > d + 1, the mean is τ²(1 + d/(n − d − 1)).",
            shown_by="new inputs",
        )
    ],
    names=("in-sample prediction error", "fixed-design test error"),
)
def mean_test_mse_eq(fit: Fit, model: LinearModel, inputs: Array | None = None) -> Claims:
    """Test error overstates the noise by as much as training error understates it.

    The new noise contributes τ². The rest is the old noise that the fit absorbed.
    """
    new = model if inputs is None else model.but(X=inputs)

    def error(y: Array, labels: Array) -> Array:
        return (fit(model.X, y) @ new.X.T - labels) / new.n**0.5

    def new_error(rng: Rng, size: int) -> Array:
        return np.sum(error(model.labels(rng, size), new.labels(rng, size)) ** 2, axis=1)

    return {
        "on new labels": Mean(new_error, equals=mean_test_mse(model)),
        "the excess over τ²": two_routes.mean_square(
            lambda y: error(y, new.mean), model, equals=mean_test_mse(model) - model.tau**2
        ),
    }


@theorem(
    "mse.gap",
    r"\mathbb{E}\,(\text{test MSE} - \text{training MSE}) = \frac{2\tau^2 r}{n}",
    about=MinNorm,
    assuming=[white_noise, same_inputs],
    scenarios={
        "tall": tall,
        "a curved truth": curved,
        "wide, Laplace noise": wide.but(law=laplace),
        "rank deficient, ±τ noise": deficient.but(law=two_point),
        "any design": any_model(),
    },
    fails_when={
        "variance rising with leverage": smallest.heteroscedastic(),
        "new inputs": NEW_INPUTS,
    },
    caveats=[
        Caveat(
            "Every added weight widens the gap between test and training error.",
            "The gap counts the rank of X, not its columns. A column that depends on the others "
            "adds nothing, so the gap stops growing at 2τ², when the rank reaches n.",
            shown_by="wide, Laplace noise",
        )
    ],
    figure=partial(errors_against_columns, train=train_mse, test=mean_test_mse),
    names=("optimism", "Mallows's Cp", "covariance penalty"),
    source="Mallows (1973)",
)
def mse_gap_eq(fit: Fit, model: LinearModel, inputs: Array | None = None) -> Claims:
    """Training error falls short of test error by 2τ²/n for each dimension fitted.

    The test is on new labels at the same inputs. The gap is twice the mean covariance of a label
    with its own fitted value, so it holds even when the model is wrong.
    """
    X, n, new = model.X, model.n, model if inputs is None else model.but(X=inputs)

    def fitted(y: Array) -> Array:
        return fit(X, y) @ X.T

    def twice_covariance(rng: Rng, size: int) -> Array:
        noise = model.noise(rng, size)
        return 2 / n * np.vecdot(noise, fitted(model.mean + noise) - fitted(model.mean))

    train = model.moments(lambda y: fitted(y) - y).mean_square / n
    test = (
        model.moments(lambda y: fit(X, y) @ new.X.T - new.mean).mean_square / new.n + model.tau**2
    )
    return {
        "Monte Carlo": Mean(twice_covariance, equals=optimism(model)),
        "exact moments": Exact(test - train, equals=optimism(model)),
    }


@theorem(
    "mse.interpolate",
    r"X\hat w = y",
    about=MinNorm,
    assuming=[full_row_rank],
    scenarios={"square": square, "wide": wide, "any design": any_model("full row")},
    fails_when={"a repeated row": LinearModel([[1, 2], [1, 2]], [1.0, 2.0])},
    names=("interpolation", "saturated model"),
)
def train_mse_eq_zero_of_full_row_rank(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """With n independent columns, the fit passes through every label, noise and all.

    Zero training error then says nothing about the model. Merely having d = n is not enough: no
    weights can give one input two different labels.
    """
    y = model.labels(rng, 64)
    return Exact(fit(model.X, y) @ model.X.T, equals=y)
