"""Figures for the error of the fitted weights."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel, design
from theoremcheck.typing import Fit, Rng

from .simulated import points


def risk_against_noise(risk: Callable[[LinearModel], float], fit: Fit, rng: Rng) -> Plot:
    n, d, draws, taus, grid = 6, 10, 1000, np.linspace(0, 1, 9), np.linspace(0, 1, 61)
    series = []
    for weakest in (0.5, 1.0, 2.0):
        model = LinearModel(design(n, d, [4, 4, 3, 3, 2, weakest]), np.zeros(d))
        model = model.but(weights=model.V[:, 0] + model.null[:, 0])
        fits = np.stack([fit(model.X, model.but(tau=tau).labels(rng, draws)) for tau in taus], 1)
        series += [
            Series.of(f"σᵣ = {weakest:g}", grid, [risk(model.but(tau=tau)) for tau in grid]),
            points("", taus, np.sum((fits - model.weights) ** 2, axis=-1)),
        ]
    return Plot(
        "With no noise the error is the signal that the rows miss, here 1. Noise adds τ²Σσᵢ⁻², so "
        f"one weak direction spoils the fit. X is {n} × {d}, with singular values 4, 4, 3, 3, 2 "
        f"and σᵣ. Lines are theory, and points are {draws:,} fits ± 2 standard errors.",
        [*series, Series.of("‖w*⊥‖²", [0, 1], [1, 1], "dashed")],
        x_label="standard deviation of the noise, τ",
        y_label="risk E‖ŵ − w*‖²",
        y_range=(0, 6.5),
    )
