"""Figures for training and test error."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .simulated import points

Formula = Callable[[LinearModel], float]


def errors_against_columns(fit: Fit, rng: Rng, *, train: Formula, test: Formula) -> Plot:
    n, draws, columns = 20, 2000, np.arange(2, 29, 2)
    X = rng.normal(size=(n, columns[-1]))
    models = [LinearModel(X[:, :d], np.arange(d) == 0) for d in columns]
    old, new = [], []
    for model in models:
        y = model.labels(rng, draws)
        fitted = fit(model.X, y) @ model.X.T
        old.append(np.mean((fitted - y) ** 2, axis=1))
        new.append(np.mean((fitted - model.labels(rng, draws)) ** 2, axis=1))

    def curve(label: str, errors: list[Array], formula: Formula) -> Series:
        theory = [formula(model) for model in models]
        return Series.simulated(label, columns, np.transpose(errors), theory=theory)

    return Plot(
        "Each useless column lowers training error by τ²/n and raises test error by as much, until "
        f"the rank reaches n = {n}. Only the first column carries signal, τ = 0.5, and the test is "
        f"on new labels at the same inputs. Lines are theory; points are means of {draws:,} fits.",
        [
            curve("test error", new, test),
            curve("training error", old, train),
            Series.of("noise, τ²", columns[[0, -1]], [models[0].tau ** 2] * 2, "dashed"),
        ],
        x_label="columns, d",
        y_label="mean squared error",
        marks={"d = n": n},
    )


def training_error_against_columns(train: Formula, fit: Fit, rng: Rng) -> Plot:
    draws, series = 400, []
    for n in (10, 20, 40):
        X, columns = rng.normal(size=(n, n)), np.arange(1, 11) * n // 10
        models, errors = [LinearModel(X[:, :d], np.arange(d) == 0) for d in columns], []
        for model in models:
            y = model.labels(rng, draws)
            errors.append(np.mean((fit(model.X, y) @ model.X.T - y) ** 2, axis=1))
        series += [
            Series.of(f"n = {n}", columns, [train(model) for model in models]),
            points("", columns, np.transpose(errors)),
        ]
    return Plot(
        "Every column takes τ²/n off the training error, which reaches zero at d = n. Only the "
        f"first column carries signal, so the gain is all fitted noise. τ = {model.tau}; lines are "
        f"τ²(1 − d/n), and points are {draws} fits ± 2 standard errors.",
        [*series, Series.of("noise, τ²", [0, n], [model.tau**2] * 2, "dashed")],
        x_label="columns, d",
        y_label="mean training error",
    )
