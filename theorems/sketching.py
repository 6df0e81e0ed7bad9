"""Solving from one row at a time."""

import numpy as np

from theoremcheck import Claims, Mean, theorem
from theoremcheck.estimators import kaczmarz
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import deficient, smallest, tall, wide

consistent = Assumption("y = Xw*, with no noise", lambda model: model.tau == 0)


def kaczmarz_gain(model: LinearModel, error: Array) -> float:
    """‖XΔ‖²/‖X‖_F², the mean fall in ‖Δ‖² at one step."""
    return np.sum((model.X @ error) ** 2) / np.sum(model.X**2)


@theorem(
    "kaczmarz.step",
    [
        r"\mathbb{E}\,\|\Delta_1\|^2 = \|\Delta_0\|^2 - \frac{\|X\Delta_0\|^2}{\|X\|_F^2}",
        r"\mathbb{E}\,\|\Delta_t\|^2"
        r" \le \left(1 - \frac{\sigma_r^2}{\|X\|_F^2}\right)^t \|\Delta_0\|^2",
    ],
    about=kaczmarz,
    assuming=[consistent],
    scenarios={
        "a line": smallest.but(tau=0.0),
        "tall": tall.but(tau=0.0),
        "wide": wide.but(tau=0.0),
        "rank deficient": deficient.but(tau=0.0),
    },
    fails_when={"noisy labels": smallest.but(tau=2.0)},
)
def kaczmarz_error_mean_eq(fit: Fit, model: LinearModel) -> Claims:
    """Projecting onto one random equation removes a known share of the squared error.

    Kaczmarz's method draws row i with probability ∝ ‖xᵢ‖², and moves to the nearest w that fits it.
    Δₜ is the error after t steps from zero, measured from the shortest solution. The rate, due to
    Strohmer and Vershynin, depends on the number of rows only through the singular values.
    """
    solution, steps = model.weights - model.missing, 6
    start, rate = solution @ solution, 1 - model.sigma[-1] ** 2 / np.sum(model.sigma**2)

    def squared_error(t: int, rng: Rng, size: int) -> Array:
        return np.sum((fit(model.X, model.labels(rng, size), t, rng=rng) - solution) ** 2, axis=1)

    return {
        "the fall at one step": Mean(
            lambda rng, size: start - squared_error(1, rng, size),
            equals=kaczmarz_gain(model, solution),
        ),
        f"the bound after {steps} steps": Mean(
            lambda rng, size: squared_error(steps, rng, size), at_most=rate**steps * start
        ),
    }
