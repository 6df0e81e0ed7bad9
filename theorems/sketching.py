"""Solving from one row at a time."""

import numpy as np

from theoremcheck import Claims, Exact, Mean, theorem
from theoremcheck.estimators import kaczmarz
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import deficient, smallest, tall, wide
from ._stochastic import RUN_MARGIN

consistent = Assumption("y = Xw*, with no noise", lambda model: model.tau == 0)


def kaczmarz_gain(model: LinearModel, error: Array) -> float:
    """‖XΔ‖²/‖X‖_F², the mean fall in ‖Δ‖² at one step."""
    return np.sum((model.X @ error) ** 2) / np.sum(model.X**2)


def kaczmarz_error(model: LinearModel, error: Array, steps: int) -> float:
    """E‖Δₜ‖², from E ΔΔᵀ. A step on row i projects Δ orthogonally to xᵢ."""
    rows = model.X[model.X.any(axis=1)]
    odds, moment = np.vecdot(rows, rows), np.outer(error, error)
    projectors = np.eye(model.d) - rows[:, :, None] * rows[:, None] / odds[:, None, None]
    for _ in range(steps):
        moment = np.average(projectors @ moment @ projectors, axis=0, weights=odds)
    return np.trace(moment)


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
    names=("randomised Kaczmarz method",),
    source="Strohmer and Vershynin (2009)",
)
def kaczmarz_error_mean_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Projecting onto one random equation removes a known share of the squared error.

    Kaczmarz's method draws row i with probability ∝ ‖xᵢ‖², and moves to the nearest w that fits it.
    Δₜ is the error after t steps from zero, measured from the shortest solution. The rate, due to
    Strohmer and Vershynin, depends on the number of rows only through the singular values.
    """
    solution, steps = model.weights - model.missing, 6
    start, rate = solution @ solution, 1 - model.sigma[-1] ** 2 / np.sum(model.sigma**2)

    def squared_error(t: int, rng: Rng, size: int) -> Array:
        return np.sum((fit(model.X, model.labels(rng, size), t, rng=rng) - solution) ** 2, axis=1)

    y, expected = model.labels(rng, 32), kaczmarz_error(model, solution, steps)
    misses = np.abs(fit(model.X, y, 1, rng=rng) @ model.X.T - y)
    return {
        "a step solves a row": Exact(misses.min(axis=1), equals=0, scale=np.abs(y).max()),
        "the fall at one step": Mean(
            lambda rng, size: start - squared_error(1, rng, size),
            equals=kaczmarz_gain(model, solution),
        ),
        f"the error after {steps} steps": Mean(
            lambda rng, size: squared_error(steps, rng, size), equals=expected, within=RUN_MARGIN
        ),
        "is within the bound": Exact(expected, at_most=rate**steps * start, scale=start),
    }
