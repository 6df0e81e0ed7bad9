"""Figures for selection."""

from collections.abc import Callable

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

Draws = Callable[[LinearModel, float, Rng, int], Array]

_DRAWS = 2000
_POINTS = f"Points are {_DRAWS:,} draws ± 2 standard errors, and lines are theory."


def rate_against_nulls(model: LinearModel, false_share: Draws, rng: Rng) -> Plot:
    m, effect = model.d, 2 * model.tau / model.sigma[0]
    nulls = np.arange(1, m + 1)
    models = [model.but(weights=effect * (np.arange(m) >= each)) for each in nulls]

    def rate(alpha: float) -> Series:
        shares = np.transpose([false_share(each, alpha, rng, _DRAWS) for each in models])
        return Series.simulated(f"α = {alpha:g}", nulls, shares, theory=alpha * nulls / m)

    return Plot(
        f"The Benjamini–Hochberg rule on m = {m} independent z tests, where each real effect is "
        "two standard errors. Its false discovery rate is αm₀/m, which reaches α only when there "
        f"is nothing to find. {_POINTS}",
        [rate(0.2), rate(0.1)],
        x_label="true null hypotheses m₀",
        y_label="false discovery rate",
    )


def coverage_against_columns(winner_is_covered: Draws, rng: Rng) -> Plot:
    widths = np.arange(1, 21)
    models = [LinearModel(np.eye(d), np.zeros(d)) for d in widths.tolist()]

    def coverage(label: str, levels: Array) -> Series:
        cases = zip(models, levels, strict=True)
        covered = np.transpose([winner_is_covered(*case, rng, _DRAWS) for case in cases])
        return Series.simulated(label, widths, covered, theory=levels**widths)

    return Plot(
        "Coverage for the most significant of d orthogonal columns, when every true weight is "
        f"zero and τ is known. The usual 95% interval covers with probability 0.95ᵈ. {_POINTS}",
        [
            coverage("the usual interval", np.full(len(widths), 0.95)),
            coverage("with Šidák's correction", 0.95 ** (1 / widths)),
        ],
        x_label="columns searched, d",
        y_label="coverage",
    )


def law_of_r_squared(
    model: LinearModel, r_squared: Callable[[Fit, LinearModel, Rng, int], Array], fit: Fit, rng: Rng
) -> Plot:
    n, d, edges, grid = model.n, model.d, np.linspace(0, 1, 21), np.linspace(0, 1, 101)

    def histogram(label: str, of: LinearModel) -> Series:
        share = np.histogram(r_squared(fit, of, rng, 2 * _DRAWS), edges)[0] / (2 * _DRAWS)
        error, width = 2 * np.sqrt(share * (1 - share) / (2 * _DRAWS)), edges[1]
        bars = {"low": (share - error) / width, "high": (share + error) / width}
        return Series.of(label, edges[1:] - width / 2, share / width, "points", **bars)

    density = scipy.stats.beta.pdf(grid, (d - 1) / 2, (n - d) / 2)
    return Plot(
        f"R² for labels of pure Gaussian noise on Longley's inputs, n = {n} and d = {d}. White "
        "noise follows the beta law. Noise with a correlation of 0.9 from one year to the next "
        f"fits far better, and means no more. Points are histograms of {2 * _DRAWS:,} draws ± 2 "
        "standard errors, and the line is theory.",
        [
            Series.of("white noise", grid, density),
            histogram("", model),
            histogram("noise that drifts", model.correlated(0.9)),
        ],
        x_label="R²",
        y_label="density",
        marks={"(d − 1)/(n − 1)": (d - 1) / (n - 1)},
    )
