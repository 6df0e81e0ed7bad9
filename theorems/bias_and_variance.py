"""Bias and variance.

Here f = E y is the true curve, which the columns of X need not be able to express.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from theoremcheck import Caveat, Claims, Exact, LeastSquares, Mean, Ridge, theorem, two_routes
from theoremcheck.estimators import polynomial_features
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    full_column_rank,
    laplace,
    skewed,
    uniform,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.bias_and_variance import bias_on_and_off_the_inputs, polynomial_trade_off
from ._scenarios import economy, smallest, tall, wide


def sine(x: Array) -> Array:
    return np.sin(np.pi * x)


def runge(x: Array) -> Array:
    return 1 / (1 + 25 * x**2)


def polynomial(f: Callable[[Array], Array], degree: int, n: int = 20) -> LinearModel:
    """The curve f at n even points of [−1, 1], with τ = 0.1, to be fitted by a polynomial."""
    x = np.linspace(-1, 1, n)
    X = polynomial_features(x, degree, orthogonal=True)
    return LinearModel(X, np.zeros(degree + 1), offset=f(x), tau=0.1)


def squared_bias(model: LinearModel) -> float:
    """‖(I − P)f‖²/n."""
    return np.sum((model.mean - model.U @ (model.mean @ model.U)) ** 2) / model.n


def variance(model: LinearModel) -> float:
    return model.d * model.tau**2 / model.n


interpolating, interval = polynomial(runge, 19), polynomial(runge, 19, n=401)
BETWEEN_THE_INPUTS = {"model": interpolating, "elsewhere": interval}

new_label = Assumption(
    "the noise in y₀ has mean 0 and is independent of the fit", lambda seen: not seen
)
same_inputs = Assumption("the average is over the training inputs", lambda elsewhere: not elsewhere)
nested_models = Assumption("each model keeps the columns of the last", lambda nested: nested)


@theorem(
    "bv.decomp",
    [
        r"\mathbb{E}\,(y_0 - \hat f(x_0))^2",
        r"= \tau^2 + (\mathbb{E}\,\hat f(x_0) - f(x_0))^2 + \operatorname{Var} \hat f(x_0)",
    ],
    about=Ridge,
    assuming=[white_noise, new_label],
    scenarios={
        "a line through a sine": polynomial(sine, 1, n=6).but(tau=0.5),
        "wide, uniform noise": wide.but(law=uniform),
    },
    fails_when={"y₀ is a training label": {"model": smallest, "seen": True}},
    names=("bias–variance decomposition", "irreducible error"),
)
def prediction_error_eq_noise_add_bias_add_variance(
    fit: Fit, model: LinearModel, seen: bool = False
) -> Claims:
    """The error of a prediction is noise, plus squared bias, plus variance.

    The cross terms vanish because the new noise knows nothing of the fit. This holds for any
    estimator. It is tried on ridge, which has all three terms, at the first and the third input.
    """
    X, at, lam = model.X, slice(0, 3, 2), 0.1 * model.sigma[-1] ** 2 / model.n
    smoother = (X @ np.linalg.solve(model.gram + model.n * lam * np.eye(model.d), X.T))[at]
    bias, spread = (
        smoother @ model.mean - model.mean[at],
        model.tau**2 * np.sum(smoother**2, axis=1),
    )

    def predict(y: Array) -> Array:
        return fit(X, y, lam) @ X[at].T

    def squared_error(rng: Rng, size: int) -> Array:
        y = model.labels(rng, size)
        y0 = y if seen else model.labels(rng, size)
        return (y0[:, at] - predict(y)) ** 2

    exact = model.moments(predict)
    return {
        "bias": Exact(exact.mean - model.mean[at], equals=bias),
        "variance": Exact(exact.variance, equals=spread),
        "their sum": Mean(squared_error, equals=model.tau**2 + bias**2 + spread),
    }


@theorem(
    "bv.variance",
    r"\frac{1}{n} \sum_{i=1}^n \operatorname{Var} \hat f(x_i)"
    r" = \frac{\tau^2 \operatorname{tr} P}{n} = \frac{d\,\tau^2}{n}",
    about=LeastSquares,
    assuming=[white_noise, full_column_rank, same_inputs],
    scenarios={
        "tall, skewed noise": tall.but(law=skewed),
        "a wrong model, Laplace noise": polynomial(runge, 4).but(law=laplace),
        "degree 19 on 20 points": interpolating,
    },
    fails_when={"between the inputs": BETWEEN_THE_INPUTS},
    caveats=[
        Caveat(
            "The variance of a least-squares prediction is dτ²/n.",
            "That is its average over the training inputs, and it bounds nothing elsewhere. For "
            "degree 19 on 20 even points it is τ², while the average over their interval is about "
            "180,000τ².",
            shown_by="between the inputs",
        )
    ],
    names=("average prediction variance", "trace of the hat matrix"),
    also_true_of={
        "the answer for other labels": "Reversing and shifting the labels leaves their "
        "covariance τ²I, and so that of the fit, as it was."
    },
)
def mean_variance_eq(fit: Fit, model: LinearModel, elsewhere: LinearModel | None = None) -> Claims:
    """Each weight adds τ²/n to the variance of the fitted values, be the model right or wrong."""
    test, centre = elsewhere or model, fit(model.X, model.mean)
    return two_routes.mean_square(
        lambda y: (fit(model.X, y) - centre) @ test.X.T / test.n**0.5, model, equals=variance(model)
    )


@theorem(
    "bv.bias_nested",
    r"\|(I - P_{d+1}) f\|^2 \le \|(I - P_d) f\|^2",
    about=LeastSquares,
    assuming=[nested_models, same_inputs, full_column_rank],
    scenarios={
        "Runge's curve": interpolating,
        "x² on lopsided inputs": LinearModel(
            [[1, 0], [1, 1], [1, 2]], [0, 0], offset=np.arange(3.0) ** 2
        ),
        "tall": tall,
        "Longley": economy,
        "any design": any_model("full column"),
    },
    fails_when={
        "between the inputs": BETWEEN_THE_INPUTS,
        "models that are not nested": {"model": polynomial(sine, 5), "nested": False},
    },
    caveats=[
        Caveat(
            "A model with more weights has less bias.",
            "It has no more bias, provided that it contains the smaller model and that bias is "
            "measured at the training inputs. Between them bias can soar: the polynomial through "
            "20 even points of 1/(1 + 25x²) is far worse there than a constant.",
            shown_by="between the inputs",
        )
    ],
    figure=partial(bias_on_and_off_the_inputs, model=interpolating, elsewhere=interval),
    names=("nested models", "approximation error"),
)
def squared_bias_antitone_of_nested(
    fit: Fit, model: LinearModel, elsewhere: LinearModel | None = None, nested: bool = True
) -> Claims:
    """Adding a column never raises the squared bias at the training inputs.

    The mean fit is the projection of f onto the columns, and a larger space lies at least as close.
    It may lie no closer: on inputs symmetric about 0, an odd power does nothing for an even curve.
    On the inputs 0, 1, 2 it does: adding x to a constant cuts the bias² for x² from 2.89 to 0.22.
    """
    X, test = model.X, elsewhere or model
    # The models that are not nested take their columns from the two ends in turn.
    columns = [slice(d) if nested or d % 2 else slice(-d, None) for d in range(1, model.d + 1)]
    mean_fits = [test.X[:, some] @ fit(X[:, some], model.mean) for some in columns]
    bias = np.mean((np.array([0 * test.mean, *mean_fits]) - test.mean) ** 2, axis=1)
    # Gram–Schmidt gives the part of each column that is new.
    gain = (model.mean @ np.linalg.qr(X).Q) ** 2 / model.n
    return {
        "it never rises": Exact(np.diff(bias), at_most=0, scale=bias[0]),
        "it falls by f's share in the new column": Exact(
            -np.diff(bias), equals=gain, scale=bias[0]
        ),
    }


@theorem(
    "bv.poly",
    [
        r"\mathbb{E}\,\text{test MSE} = \text{bias}^2 + \tau^2 (1 + d/n)",
        r"\mathbb{E}\,\text{training MSE} = \text{bias}^2 + \tau^2 (1 - d/n)",
        r"\text{bias}^2 = \|(I - P) f\|^2 / n",
    ],
    about=LeastSquares,
    assuming=[white_noise, full_column_rank, same_inputs],
    scenarios={
        "sin πx on 20 points": polynomial(sine, 15),
        "a constant curve": polynomial(np.ones_like, 3, n=8),
    },
    fails_when={
        "correlated noise": polynomial(sine, 5).correlated(),
        "between the inputs": {
            "model": polynomial(sine, 15),
            "elsewhere": polynomial(sine, 15, n=41),
        },
    },
    caveats=[
        Caveat(
            "As the degree of a polynomial grows, its test error falls and then rises.",
            "That is common, but no law. For a constant curve it only rises. For sin πx on 20 "
            "points it is least at degree 5, and zigzags on the way: degrees 1 to 5 give 0.2423, "
            "0.2428, 0.0180, 0.0185 and 0.0130.",
            shown_by="a constant curve",
        )
    ],
    figure=partial(
        polynomial_trade_off,
        polynomial=partial(polynomial, sine),
        squared_bias=squared_bias,
        variance=variance,
    ),
    names=("bias–variance trade-off", "overfitting", "underfitting", "polynomial regression"),
)
def polynomial_test_error_u_shaped(
    fit: Fit, model: LinearModel, elsewhere: LinearModel | None = None
) -> Claims:
    """A new weight lowers the mean test error only if it removes over τ²/n of squared bias.

    It never raises the training error. The test is on new, independent labels at the same inputs.
    Any columns will do; for a polynomial, d is the degree plus one.
    """
    test, noise, degrees = elsewhere or model, model.tau**2, np.arange(model.d)
    models = [
        model.but(X=model.X[:, :d], weights=np.zeros(d), offset=model.mean) for d in degrees + 1
    ]
    bias, spread = np.array([(squared_bias(each), variance(each)) for each in models]).T

    def errors(y: Array, at: LinearModel, labels: Array, some: Array) -> Array:
        fitted = [fit(models[k].X, y) @ at.X[:, : k + 1].T for k in some]
        return (np.stack(fitted, axis=1) - labels[..., None, :]) / at.n**0.5

    def averages(error: Callable[[Array, Array], Array], theory: Array) -> Claims:
        """Exactly at every degree, and by simulation at every fifth."""
        some = degrees[::-5][::-1]

        def squared(rng: Rng, size: int) -> Array:
            value = error(model.labels(rng, size), some)
            return np.vecdot(value, value)

        exact = model.moments(lambda y: error(y, degrees)).mean_square
        return {
            "Monte Carlo": Mean(squared, equals=theory[some], along=("degree", some)),
            "exact moments": Exact(exact, equals=theory, scale=bias + noise),
        }

    return {
        "test error above τ²": averages(lambda y, k: errors(y, test, test.mean, k), bias + spread),
        "training error": averages(lambda y, k: errors(y, model, y, k), bias + noise - spread),
    }
