"""Figures for resampling and prediction sets."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import inv, pinv

from theoremcheck import Plot, Series
from theoremcheck.models import stack_loss
from theoremcheck.typing import Array, Fit, Rng

from .simulated import points

Quantile = Callable[[Array, float], Array]


def residual_bootstrap_by_rows(fit: Fit, rng: Rng) -> Plot:
    d, draws, rows, grid = 4, 4000, np.array([5, 7, 10, 15, 25, 40]), np.linspace(4, 42, 120)

    def ratios(n: int) -> Array:
        X, y = np.vander(np.linspace(-1, 1, n), d, increasing=True), rng.standard_normal(n)
        w = fit(X, y)
        e = y - X @ w
        moves = fit(X, X @ w + rng.choice(e, (draws, n))) - w
        return moves[:, 1] ** 2 / (e @ e / (n - d) * inv(X.T @ X)[1, 1])

    return Plot(
        "The residual bootstrap's variance for the linear term of a cubic, over the classical "
        "estimate s²G⁻¹ from the same data. Whatever the data, the ratio is (n − d)/n, here with "
        f"d = {d}. Points are {draws:,} resamples of one data set ± 2 standard errors.",
        [
            Series.of("(n − d)/n", grid, 1 - d / grid),
            points("", rows, np.transpose([ratios(n) for n in rows])),
            Series.of("classical estimate", grid, np.ones(len(grid)), "dashed"),
        ],
        x_label="rows n",
        y_label="variance over classical",
    )


def wild_bootstrap_by_noise(fit: Fit, rng: Rng) -> Plot:
    X, draws, powers, grid = stack_loss()[:, :2], 3000, np.linspace(0, 2, 6), np.linspace(0, 2, 60)
    n, slope, maker = len(X), pinv(X)[1], np.eye(len(X)) - X @ pinv(X)

    def variances(power: float) -> Array:
        """Of each row's noise, in units that give the slope a true variance of 1."""
        shape = np.abs(X[:, 1]) ** power
        return shape / (slope**2 @ shape)

    def squared_moves(power: float) -> Array:
        e = np.sqrt(variances(power)) * rng.standard_normal((draws, n)) @ maker
        flipped = e * rng.choice([-1.0, 1.0], e.shape)
        resampled = np.take_along_axis(e, rng.integers(n, size=e.shape), axis=1)
        return np.array([fit(X, noise)[:, 1] ** 2 for noise in (flipped, resampled)])

    wild, residual = np.stack([squared_moves(power) for power in powers], axis=-1)
    squares = np.array([maker**2 @ variances(power) for power in grid])
    return Plot(
        f"Two bootstraps for the slope on air flow, over the {n} stack-loss rows, as the noise "
        "gathers at the extreme inputs. Both are too small with so few rows, but the wild "
        "bootstrap loses far less. Lines are the exact means of HC0 and (RSS/n)G⁻¹, and points "
        f"are {draws:,} data sets, each resampled once, ± 2 standard errors.",
        [
            Series.of("wild bootstrap", grid, squares @ slope**2),
            points("", powers, wild),
            Series.of("residual bootstrap", grid, squares.mean(axis=1) * (slope @ slope)),
            points("", powers, residual),
            Series.of("true variance", grid, np.ones(len(grid)), "dashed"),
        ],
        x_label="power p, where the noise's variance is proportional to |x|ᵖ",
        y_label="variance over true",
    )


def coverage_of_split_conformal(quantile: Quantile, rng: Rng) -> Plot:
    draws, sizes, grid = 6000, np.array([9, 13, 18, 19, 24, 28, 34, 39, 48]), np.arange(9, 51)
    scores = [np.abs(rng.standard_normal((draws, m + 1))) for m in sizes]
    conformal = np.transpose([R[:, -1] <= quantile(R[:, :-1], 0.1) for R in scores])
    plain = np.transpose([R[:, -1] <= np.quantile(R[:, :-1], 0.9, axis=1) for R in scores])
    return Plot(
        "Coverage of 90% intervals from m held-out Gaussian residuals. The conformal rank never "
        "falls short, and is exact when m + 1 is a multiple of 10. The plain 90% quantile of the "
        f"same residuals covers too little. Points are {draws:,} draws ± 2 standard errors.",
        [
            Series.of("conformal: k/(m + 1)", grid, 1 - (grid + 1) // 10 / (grid + 1)),
            points("", sizes, conformal),
            points("plain quantile", sizes, plain),
            Series.of("stated level", grid, np.full(len(grid), 0.9), "dashed"),
        ],
        x_label="calibration rows m",
        y_label="coverage",
    )


def coverage_of_jackknives(quantile: Quantile, rng: Rng) -> Plot:
    n, alpha, draws, widths = 19, 0.1, 500, np.array([3, 9, 15, 19, 23, 30, 38])

    def covered(d: int) -> Array:
        X = rng.standard_normal((draws, n + 1, d))
        y = X.sum(axis=-1) / np.sqrt(d) + rng.standard_normal((draws, n + 1))
        # In the dual form of ridge, one inverse gives all n fits that leave out a row.
        kernel = X @ X.mT
        inverse = inv(kernel[:, :n, :n] + 1e-4 * np.eye(n))
        dual, pull = (np.vecdot(inverse, each[:, None]) for each in (y[:, :n], kernel[:, n, :n]))
        left_out = dual / np.linalg.diagonal(inverse)
        R, error = np.abs(left_out), y[:, n] - np.vecdot(kernel[:, n, :n], dual)
        errors = error[:, None] + pull * left_out
        plus = np.minimum(quantile(R - errors, alpha), quantile(R + errors, alpha)) >= 0
        return np.array([plus, np.abs(error) <= quantile(R, alpha)])

    plus, plain = np.stack([covered(d) for d in widths], axis=-1)
    return Plot(
        f"Coverage at α = {alpha} for an all but unpenalised fit to {n} Gaussian rows. At d = n "
        "the fit is unstable, and the plain jackknife falls far below the bound that the "
        f"jackknife+ keeps. Points are {draws} data sets ± 2 standard errors.",
        [
            # Side by side, or one would hide the other where they agree.
            points("jackknife+", widths - 0.2, plus),
            points("plain jackknife", widths + 0.2, plain),
            Series.of("the bound 1 − 2α", widths, np.full(len(widths), 1 - 2 * alpha)),
            Series.of("1 − α", widths, np.full(len(widths), 1 - alpha), "dashed"),
        ],
        x_label="columns d",
        y_label="coverage",
        marks={"d = n": n},
    )
