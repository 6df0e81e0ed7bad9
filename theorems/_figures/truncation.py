"""Figures for the truncated SVD."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel, design
from theoremcheck.typing import Fit, Rng

Term = Callable[[LinearModel, int], float]


def risk_against_rank(dropped_signal: Term, kept_noise: Term, fit: Fit, rng: Rng) -> Plot:
    model = LinearModel(design(24, 12, np.geomspace(8, 0.3, 12)), np.zeros(12))
    model = model.but(weights=model.V @ np.geomspace(1.5, 0.15, 12))
    ranks, draws = range(1, model.rank + 1), 4000
    bias2, var = (
        np.array([term(model, k) for k in ranks]) for term in (dropped_signal, kept_noise)
    )
    risk, y = bias2 + var, model.labels(rng, draws)
    errors = [np.sum((fit(model.X, y, k) - model.weights) ** 2, axis=1) for k in ranks]
    return Plot(
        "Keeping a direction gains its signal cᵢ² and lets in noise τ²/σᵢ². The risk falls while "
        "the first is the larger, and ends at that of least squares. X is 24 × 12, with σᵢ falling "
        f"from 8 to 0.3 and cᵢ from 1.5 to 0.15, and τ = {model.tau}. Points are means of "
        f"{draws:,} shared draws, ± 2 standard errors.",
        [
            Series.simulated("risk", ranks, np.transpose(errors), theory=risk),
            Series.of("signal dropped", ranks, bias2, "dashed"),
            Series.of("noise kept", ranks, var, "dashed"),
        ],
        x_label="directions kept, k",
        y_label="E‖ŵ − w*‖²",
        marks={"best k": ranks[risk.argmin()]},
    )
