"""Figures for standard errors, intervals and tests."""

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .._ridge_intervals import around_ridge, ridge_mean, ridge_sd


def coverage_of_ridge(model: LinearModel, fit: Fit, rng: Rng) -> Plot:
    penalties, freedom = np.geomspace(0.003, 1, 16), model.n - model.d
    means = np.array([ridge_mean(model, lam)[0] for lam in penalties])
    bias = (means - model.weights[0]) / [ridge_sd(model, lam)[0] for lam in penalties]

    def ends(lam: float) -> Array:
        y = model.labels(rng, 2000)
        return np.array(around_ridge(model, y, lam, *fit(model.X, y, 0.95)))[..., 0]

    low, high = np.stack([ends(lam) for lam in penalties], axis=-1)

    def coverage(label: str, target: Array, theory: Array) -> Series:
        rate = np.mean((low <= target) & (target <= high), axis=0)
        error = 2 * np.sqrt(rate * (1 - rate) / len(low))
        bars = {"low": rate - error, "high": rate + error}
        return Series.of(label, penalties, rate, "points", theory=theory, **bars)

    t = scipy.stats.t.ppf(0.975, freedom)
    return Plot(
        "95% intervals for the first weight, centred on a ridge fit and built from its exact "
        "variance. They cover ridge's own mean at every λ, but lose the true weight as the bias "
        f"outgrows the standard error. n = {model.n}, d = {model.d}, τ = {model.tau:g}; points are "
        "2,000 draws ± 2 standard errors, and lines are theory.",
        [
            coverage("covers ridge's mean", means, np.full(len(means), 0.95)),
            coverage(
                "covers the true weight",
                model.weights[0],
                scipy.stats.ncf.cdf(t**2, 1, freedom, bias**2),
            ),
        ],
        x_label="penalty λ",
        y_label="coverage",
        log_x=True,
        y_range=(-0.03, 1),
    )
