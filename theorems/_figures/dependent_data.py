"""Figures for dependent data."""

from collections.abc import Callable

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import design
from theoremcheck.typing import Array, Fit, Rng

from .simulated import points

Helper = Callable[..., Array]


def design_effect(fit: Fit, rng: Rng) -> Plot:
    k, rho, draws, sizes = 10, 0.2, 1500, np.array([1, 4, 8, 12, 16, 20])

    def ratios(m: int) -> Array:
        groups = np.repeat(np.arange(k), m)
        x = 2.0 * (groups % 2) - 1
        shared, own = rng.standard_normal((draws, k)), rng.standard_normal((draws, k * m))
        y = np.sqrt(rho) * shared[:, groups] + np.sqrt(1 - rho) * own
        sandwich = fit(np.column_stack([np.ones(k * m), x]), y, groups, "CR0")[:, 1, 1]
        return k * m * np.array([(y @ x / (k * m)) ** 2, sandwich])

    (true, estimated), factor = np.stack([ratios(m) for m in sizes], axis=-1), 1 + (sizes - 1) * rho
    return Plot(
        f"The variance of a treatment effect, when half of {k} clusters are treated and ρ = {rho}. "
        f"The clustered sandwich follows it, but with so few clusters is {2 / k:.0%} too small. "
        f"Lines are theory, and points are {draws:,} draws ± 2 standard errors.",
        [
            Series.of("true: 1 + (m − 1)ρ", sizes, factor),
            points("", sizes, true),
            Series.of("mean of CR0", sizes, factor * (1 - 2 / k)),
            points("", sizes, estimated),
            Series.of("independent rows", sizes, np.ones(len(sizes)), "dashed"),
        ],
        x_label="rows in a cluster m",
        y_label="variance over τ²G⁻¹",
    )


def long_run_variance(autoregression: Helper, fit: Fit, rng: Rng) -> Plot:
    rho, lags, draws, rows = 0.6, 4, 1500, np.array([6, 12, 25, 50, 100])
    noise = [
        np.sqrt(1 - rho**2) * autoregression(rng.standard_normal((draws, n)), rho) for n in rows
    ]
    true = np.transpose([len(y.T) * y.mean(axis=1) ** 2 for y in noise])
    estimated = np.transpose(
        [len(y.T) * fit(np.ones((len(y.T), 1)), y, lags)[:, 0, 0] for y in noise]
    )
    grid = np.arange(5, 111)
    curve = [1 + 2 * np.sum((1 - np.arange(1, n) / n) * rho ** np.arange(1, n)) for n in grid]
    return Plot(
        f"The variance of the mean of a stationary AR(1) series with ρ = {rho}. Independent rows "
        f"would give 1. Newey and West's estimate with {lags} lags recovers only part of the rest: "
        f"the lags must grow with n. Points are {draws:,} series ± 2 standard errors.",
        [
            Series.of("true", grid, curve),
            points("", rows, true),
            points(f"Newey–West, {lags} lags", rows, estimated),
            Series.of("(1 + ρ)/(1 − ρ)", grid, np.full(len(grid), (1 + rho) / (1 - rho)), "dashed"),
        ],
        x_label="length of the series n",
        y_label="n Var ȳ/τ²",
        log_x=True,
    )


def bias_of_an_autoregression(
    autoregression: Helper, persistence: Helper, fit: Fit, rng: Rng
) -> Plot:
    draws, rhos, series = 2000, np.linspace(-0.9, 0.9, 7), []
    for n in (20, 60):
        paths = (autoregression(rng.standard_normal((draws, n + 1)), rho) for rho in rhos)
        errors = np.transpose([persistence(fit, x) for x in paths]) - rhos
        series += [Series.of(f"n = {n}", rhos, -(1 + 3 * rhos) / n), points("", rhos, errors)]
    return Plot(
        "The bias of least squares in a stationary Gaussian AR(1), with an intercept. Lines are "
        "−(1 + 3ρ)/n, whose remainder shows in a short series as |ρ| nears 1. Points are "
        f"{draws:,} series ± 2 standard errors.",
        series,
        x_label="true persistence ρ",
        y_label="bias of the estimate",
        marks={"ρ = −1/3": -1 / 3},
    )


def size_with_weak_instruments(anderson_rubin: Helper, fit: Fit, rng: Rng) -> Plot:
    n, k, draws, strengths = 40, 4, 1500, np.geomspace(0.3, 300, 7)
    Z = design(n, k, np.ones(k))

    def rejections(strength: float) -> Array:
        # The true weight is zero, so y is the noise.
        y, own = rng.standard_normal((2, draws, n))
        x = np.sqrt(strength) * Z[:, 0] + 0.9 * y + np.sqrt(1 - 0.9**2) * own
        predicted = fit(Z, x) @ Z.T
        explained = np.vecdot(predicted, x)
        slope = np.vecdot(predicted, y) / explained
        variance = np.sum((y - slope[:, None] * x) ** 2, axis=1) / (n - 1) / explained
        exact = anderson_rubin(fit, Z, y) > scipy.stats.f.isf(0.05, k, n - k)
        return np.array([exact, slope**2 / variance > scipy.stats.f.isf(0.05, 1, n - 1)])

    exact, usual = np.stack([rejections(each) for each in strengths], axis=-1)
    return Plot(
        f"How often two 5% tests reject the true weight, with {n} rows, {k} instruments, and a "
        "correlation of 0.9 between the noises in x and y. The usual t test needs strong "
        f"instruments. Points are {draws:,} draws ± 2 standard errors.",
        [
            Series.of("Anderson–Rubin: exactly 5%", strengths, np.full(len(strengths), 0.05)),
            points("", strengths, exact),
            points("t test of two-stage least squares", strengths, usual),
        ],
        x_label="strength of the instruments (concentration parameter)",
        y_label="false rejection rate",
        log_x=True,
    )
