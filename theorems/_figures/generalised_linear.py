"""Figures for generalised linear models."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.linalg import inv

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .simulated import points

Counts = Callable[[Array, float, Rng, int], Array]


def variance_of_a_logistic_slope(fit: Fit, rng: Rng) -> Plot:
    rows, draws, weights = np.array([48, 72, 120, 200]), 600, np.array([0.3, -0.5])
    inputs = np.column_stack([np.ones(8), np.linspace(-1.5, 1.5, 8)])
    p = scipy.special.expit(inputs @ weights)
    of_one_row = inv(inputs.T * p * (1 - p) @ inputs / 8)[1, 1]

    def squared_errors(n: int) -> Array:
        y = (rng.random((draws, n)) < np.tile(p, n // 8)).astype(float)
        return (fit(np.tile(inputs, (n // 8, 1)), y, 0.0)[:, 1] - weights[1]) ** 2

    errors, grid = np.transpose([squared_errors(n) for n in rows]), np.linspace(44, 210, 80)
    return Plot(
        "The squared error of a logistic slope, with log-odds 0.3 − 0.5x and x at eight levels "
        "from −1.5 to 1.5. The inverse of the information is the limit, and small samples tend to "
        f"exceed it. Points are {draws} fits ± 2 standard errors.",
        [
            Series.of("inverse information", grid, of_one_row / grid),
            points("", rows, errors),
        ],
        x_label="rows n",
        y_label="mean squared error",
    )


def chance_of_separation(separated: Callable[[Array, Array], bool], fit: Fit, rng: Rng) -> Plot:
    draws, series = 150, []
    for n, widths in [(10, np.arange(2, 9)), (40, np.arange(14, 27, 3))]:
        X, every = rng.standard_normal((n, n)), np.arange(1, n + 1)
        y = rng.integers(2, size=(draws, len(widths), n))
        parted = np.array(
            [[separated(X[:, :d], each) for d, each in zip(widths, row, strict=True)] for row in y]
        )
        series += [
            Series.of(f"n = {n}", every / n, scipy.stats.binom.cdf(every - 1, n - 1, 0.5)),
            points("", widths / n, parted),
        ]
    return Plot(
        "The chance that a plane separates coin-flip labels, on Gaussian inputs. As n grows it "
        "sharpens into a step at two rows for each weight. Lines are Cover's formula, and points "
        f"are {draws} labellings ± 2 standard errors.",
        series,
        x_label="columns per row d/n",
        y_label="chance of separation",
        marks={"n = 2d": 0.5},
    )


def variance_under_overdispersion(truth: LinearModel, counts: Counts, fit: Fit, rng: Rng) -> Plot:
    X, mu, dispersions, draws = truth.X, np.exp(truth.mean), np.arange(1.0, 7.0), 600
    reported = inv(X.T * mu @ X)[1, 1]
    slopes = np.transpose([fit(X, counts(mu, phi, rng, draws), 0.0)[:, 1] for phi in dispersions])
    ratios = (slopes - truth.weights[1]) ** 2 / reported
    return Plot(
        f"Poisson regression on the {truth.n} stack-loss rows, with negative binomial counts of "
        "variance φμ. The squared error of the first slope grows in proportion to φ, and the "
        f"Poisson formula takes no notice. Points are {draws} fits ± 2 standard errors.",
        [
            Series.of("quasi-Poisson: φ(XᵀDX)⁻¹", dispersions, dispersions),
            points("", dispersions, ratios),
            Series.of("Poisson: (XᵀDX)⁻¹", dispersions, np.ones(len(dispersions)), "dashed"),
        ],
        x_label="dispersion φ",
        y_label="error² / Poisson variance",
    )


def size_of_the_ratio_test(
    truth: LinearModel, counts: Counts, gain: Callable[..., Array], fit: Fit, rng: Rng
) -> Plot:
    draws, cuts, grid, series = 2000, np.arange(1.0, 11.0), np.linspace(0, 10.5, 80), []
    for label, phi in [("Poisson counts: χ²(2)", 1.0), ("φ = 3: 3χ²(2)", 3.0)]:
        beyond = gain(fit, truth.X, counts(np.exp(truth.mean), phi, rng, draws), 2)[:, None] > cuts
        series += [
            Series.of(label, grid, scipy.stats.chi2.sf(grid / phi, 2)),
            points("", cuts, beyond),
        ]
    return Plot(
        f"What two needless columns gain in a Poisson regression on Longley's {truth.n} years. "
        "With three times the Poisson variance, the 5% test rejects 37% of the time. Lines are "
        f"the limits, and points are {draws:,} draws ± 2 standard errors.",
        series,
        x_label="twice the gain in log-likelihood",
        y_label="chance of a larger gain",
        marks={"5% test": float(scipy.stats.chi2.isf(0.05, 2))},
    )
