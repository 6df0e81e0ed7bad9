"""Figures for the sampling law."""

from collections.abc import Callable

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .._scenarios import smallest


def ellipse_over_draws(
    fit: Fit, rng: Rng, *, half_axes: Callable[[LinearModel, float], Array]
) -> Plot:
    model, draws, c = smallest, 1000, scipy.stats.chi2.ppf(0.95, 2)
    w, lengths = fit(model.X, model.labels(rng, draws)), half_axes(model, c)
    inside = np.sum(((w - model.weights) @ model.V / lengths) ** 2, axis=1) <= 1
    angle = np.linspace(0, 2 * np.pi, 121)
    rim = model.weights + np.c_[np.cos(angle), np.sin(angle)] * lengths @ model.V.T
    short, long = (model.weights + np.outer([-1, 1], axis) for axis in (model.V * lengths).T)
    return Plot(
        f"{draws:,} fits of a line at x = 0, 1, 2, 3 with τ = 0.5. The 95% ellipse around w* = "
        f"(1, 2) holds {inside.mean():.1%} of them, and for just those the same ellipse drawn "
        "around ŵ holds w*. It tilts because too high an intercept goes with too low a slope.",
        [
            Series.of("fits ŵ", w[:, 0], w[:, 1], "cloud"),
            Series.of("95% ellipse", rim[:, 0], rim[:, 1]),
            Series.of("axes, τ√c/σᵢ along vᵢ", short[:, 0], short[:, 1], "dashed"),
            Series.of("", long[:, 0], long[:, 1], "dashed"),
        ],
        x_label="intercept",
        y_label="slope",
        equal_axes=True,
    )
