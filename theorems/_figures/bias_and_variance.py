"""Figures for bias and variance."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Fit, Rng

Formula = Callable[[LinearModel], float]
Family = Callable[..., LinearModel]


def polynomial_trade_off(
    fit: Fit, rng: Rng, *, polynomial: Family, squared_bias: Formula, variance: Formula
) -> list[Plot]:
    degrees, draws = np.arange(16), 1000
    models = [polynomial(degree) for degree in degrees]
    bias, spread = np.array([(squared_bias(model), variance(model)) for model in models]).T
    noise, train, test = models[0].tau ** 2, [], []
    for model in models:
        y = model.labels(rng, draws)
        fitted = fit(model.X, y) @ model.X.T
        train.append(np.mean((fitted - y) ** 2, axis=1))
        test.append(np.mean((fitted - model.labels(rng, draws)) ** 2, axis=1))
    errors = Plot(
        "Test error is noise plus squared bias plus variance. It is least at degree 5, where the "
        "bias is spent, while training error never stops falling. The curve is sin πx at 20 even "
        "points with τ = 0.1; it is odd, so even powers remove no bias. Lines are theory; points "
        f"are means of {draws:,} fits.",
        [
            Series.simulated("test", degrees, np.transpose(test), theory=bias + noise + spread),
            Series.simulated(
                "training", degrees, np.transpose(train), theory=bias + noise - spread
            ),
            Series.of("bias²", degrees, bias, "dashed"),
            Series.of("variance", degrees, spread, "dashed"),
            Series.of("noise, τ²", degrees[[0, -1]], [noise] * 2, "dashed"),
        ],
        x_label="degree",
        y_label="mean squared error",
        log_y=True,
        y_range=(2e-4, 1),
        marks={"best": int(np.argmin(bias + spread))},
    )
    return [errors, _fitted_curves(fit, rng, polynomial)]


def _fitted_curves(fit: Fit, rng: Rng, polynomial: Family) -> Plot:
    y, grid = polynomial(1).labels(rng), np.linspace(-1, 1, 201)

    def curve(degree: int) -> Series:
        values = polynomial(degree, len(grid)).X @ fit(polynomial(degree).X, y)
        return Series.of(f"degree {degree}", grid, values)

    return Plot(
        "Three fits to one sample of sin πx, with τ = 0.1. Degree 1 cannot bend, degree 5 follows "
        "the curve, and degree 15 follows the noise, most freely between the outermost points.",
        [
            *map(curve, (1, 15, 5)),
            Series.of("sin πx", grid, polynomial(1, len(grid)).mean, "dashed"),
            Series.of("labels", np.linspace(-1, 1, len(y)), y, "points"),
        ],
        x_label="x",
        y_label="y",
        y_range=(-1.6, 1.6),
    )


def bias_on_and_off_the_inputs(
    fit: Fit, rng: Rng, *, model: LinearModel, elsewhere: LinearModel
) -> Plot:
    # The last even degree interpolates, and a bias of zero has no place on a log axis.
    degrees = np.arange(0, model.d - 2, 2)
    fits = [fit(model.X[:, : degree + 1], model.mean) for degree in degrees]

    def curve(label: str, test: LinearModel) -> Series:
        bias = [np.mean((test.X[:, : len(w)] @ w - test.mean) ** 2) for w in fits]
        return Series.of(label, degrees, bias)

    return Plot(
        "Polynomials fitted to 1/(1 + 25x²) at 20 even points of [−1, 1], with no noise. At those "
        "points the bias only falls. Over the whole interval it turns and climbs.",
        [curve("at the training inputs", model), curve("over the interval", elsewhere)],
        x_label="degree",
        y_label="mean squared bias",
        log_y=True,
    )
