"""Figures for standard errors, intervals and tests."""

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .._ridge_intervals import around_ridge, ridge_mean, ridge_sd
from .simulated import points


def coverage_of_ridge(model: LinearModel, fit: Fit, rng: Rng) -> Plot:
    penalties, grid = np.geomspace(0.003, 1, 16), np.geomspace(0.003, 1, 120)
    means = np.array([ridge_mean(model, lam)[0] for lam in penalties])
    bias = np.array(
        [(ridge_mean(model, lam) - model.weights) / ridge_sd(model, lam) for lam in grid]
    )

    def ends(lam: float) -> Array:
        y = model.labels(rng, 2000)
        return np.array(around_ridge(model, y, lam, *fit(model.X, y, 0.95)))[..., 0]

    low, high = np.stack([ends(lam) for lam in penalties], axis=-1)

    def coverage(target: Array) -> Series:
        return points("", penalties, (low <= target) & (target <= high))

    freedom = model.n - model.d
    t = scipy.stats.t.ppf(0.975, freedom)
    covered = scipy.stats.ncf.cdf(t**2, 1, freedom, bias[:, 0] ** 2)
    return Plot(
        "95% intervals for the first weight, centred on a ridge fit and built from its exact "
        "variance. They cover ridge's own mean at every λ, but lose the true weight as the bias "
        f"outgrows the standard error. n = {model.n}, d = {model.d}, τ = {model.tau:g}; points are "
        "2,000 draws ± 2 standard errors, and lines are theory.",
        [
            Series.of("covers ridge's mean", grid, np.full(len(grid), 0.95)),
            coverage(means),
            Series.of("covers the true weight", grid, covered),
            coverage(model.weights[0]),
        ],
        x_label="penalty λ",
        y_label="coverage",
        log_x=True,
        y_range=(-0.03, 1),
    )
