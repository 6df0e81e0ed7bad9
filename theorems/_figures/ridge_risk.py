"""Figures for the risk of ridge regression."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel, design
from theoremcheck.typing import Fit, Rng

from .simulated import points

Term = Callable[[LinearModel, float], float]


def trade_off(squared_bias: Term, variance: Term, fit: Fit, rng: Rng) -> Plot:
    model = LinearModel(design(20, 8, np.geomspace(6, 0.3, 8)), np.linspace(-1, 1.2, 8))
    grid, draws = np.geomspace(1e-5, 100, 141), 4000
    bias2, var = (np.array([term(model, lam) for lam in grid]) for term in (squared_bias, variance))
    risk, y = bias2 + var, model.labels(rng, draws)
    errors = [np.sum((fit(model.X, y, lam) - model.weights) ** 2, axis=1) for lam in grid[::5]]
    return Plot(
        "Variance falls as soon as λ leaves zero, and squared bias is slow to start, so their sum "
        "dips before it climbs to ‖w*‖². X is 20 × 8 with singular values from 6 down to 0.3, and "
        f"τ = {model.tau}. Points are means of {draws:,} shared draws, ± 2 standard errors.",
        [
            Series.simulated("risk", grid[::5], np.transpose(errors), theory=risk[::5]),
            Series.of("squared bias", grid, bias2, "dashed"),
            Series.of("variance", grid, var, "dashed"),
        ],
        x_label="penalty λ",
        y_label="E‖ŵ − w*‖²",
        log_x=True,
        marks={"best λ": float(grid[risk.argmin()])},
    )


def risk_near_zero(
    risk: Term, slope_at_zero: Callable[[LinearModel], float], fit: Fit, rng: Rng
) -> Plot:
    model = LinearModel(design(20, 8, np.geomspace(4, 1, 8)), np.zeros(8))
    model = model.but(weights=model.V @ np.full(8, 0.7))
    grid, penalties, draws = np.linspace(0, 0.08, 81), np.linspace(0.002, 0.08, 14), 4000
    start, slope = risk(model, 0), slope_at_zero(model)
    fits = np.stack([fit(model.X, model.labels(rng, draws), lam) for lam in penalties], axis=1)
    near = np.array([0, 0.012])
    return Plot(
        f"The risk leaves λ = 0 downhill, with slope −2nτ²Σσᵢ⁻⁴ = −{-slope:.1f} whatever the true "
        "weights. They decide only where it turns. X is 20 × 8 with singular values from 4 down to "
        f"1, every cᵢ is 0.7, and τ = {model.tau}. The line is theory, and points are "
        f"{draws:,} fits ± 2 standard errors.",
        [
            Series.of("ridge, R(λ)", grid, [risk(model, lam) for lam in grid]),
            points("", penalties, np.sum((fits - model.weights) ** 2, axis=-1)),
            Series.of("tangent at 0", near, start + slope * near, "dashed"),
            Series.of("least squares", grid[[0, -1]], [start, start], "dashed"),
        ],
        x_label="penalty λ",
        y_label="risk E‖ŵ − w*‖²",
    )
