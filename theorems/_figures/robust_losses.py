"""Figures for quantile regression and Huber's."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel, NoiseLaw, gaussian, laplace, skewed
from theoremcheck.typing import Array, Fit, Rng

from .simulated import points

Variance = Callable[[NoiseLaw, Array], Array]

_N, _DRAWS = 101, 800
_ONES = np.ones((_N, 1))


def shares_below(model: LinearModel, fit: Fit, rng: Rng) -> Plot:
    X, y, levels = model.X, model.labels(rng), np.linspace(0.04, 0.96, 24)
    residuals = np.array([y - X @ fit(X, y, q) for q in levels])
    return Plot(
        f"Quantile regression on the stack-loss inputs, n = {model.n} and d = {model.d}, for one "
        "draw of the labels. The level q always lies between the two shares, which differ by the "
        "d points that the fit passes through.",
        [
            Series.of("on or below the fit", levels, np.mean(residuals <= 1e-9, axis=1), "points"),
            Series.of("strictly below", levels, np.mean(residuals < -1e-9, axis=1), "points"),
            Series.of("q", [0, 1], [0, 1]),
        ],
        x_label="level q",
        y_label="share of the labels",
    )


def variance_against_level(variance: Variance, fit: Fit, rng: Rng) -> Plot:
    levels, grid, series = np.linspace(0.1, 0.9, 5), np.linspace(0.04, 0.96, 93), []
    for name, law in {"Gaussian noise": gaussian, "exponential noise": skewed}.items():
        y = law.draw(rng, (_DRAWS, _N))
        w = np.array([fit(_ONES, y, q)[:, 0] for q in levels])
        squares = _N * (w - w.mean(axis=1, keepdims=True)) ** 2
        series += [Series.of(name, grid, variance(law, grid)), points("", levels, squares.T)]
    return Plot(
        f"The variance of a fitted constant, with n = {_N}. Gaussian noise is sparse in both "
        "tails. Exponential noise is densest at its lower end, so its low quantiles are the most "
        f"precise. Points are {_DRAWS} draws ± 2 standard errors, and lines are the limit "
        "q(1 − q)/f(ξ)².",
        series,
        x_label="level q",
        y_label="n Var ŵ/τ²",
        log_y=True,
    )


def variance_against_threshold(variance: Variance, fit: Fit, rng: Rng) -> Plot:
    thresholds, grid, series = np.array([0.5, 0.9, 1.345, 2, 2.7]), np.linspace(0.02, 3, 75), []
    for law in (gaussian, laplace):
        # Fresh draws for each point, or all would stray from the curve together.
        y = law.draw(rng, (len(thresholds), _DRAWS, _N))
        w = np.array([fit(_ONES, each, t)[:, 0] for each, t in zip(y, thresholds, strict=True)])
        # The mean's variance is known, and most of the sampling error is shared with it.
        squares = 1 + _N * (w**2 - y.mean(axis=-1) ** 2)
        curve = Series.of(f"{law.name} noise", grid, variance(law, grid))
        series += [curve, points("", thresholds, squares.T)]
    return Plot(
        f"The variance of Huber's fit of a constant, with n = {_N}. It runs from the median's at "
        "t = 0 to the mean's. At t = 1.345τ it is 5% above least squares under Gaussian noise, and "
        f"well below under Laplace noise. Points are {_DRAWS} draws ± 2 standard errors, and lines "
        "are the limit Eψ²/(Eψ′)².",
        [*series, Series.of("least squares", [0, 3], [1, 1], "dashed")],
        x_label="threshold t/τ",
        y_label="n Var ŵ/τ²",
        marks={"1.345": 1.345},
    )
