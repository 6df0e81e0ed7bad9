"""Gradient descent on either side of the stability bound."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

from .._objective import Objective, curvatures
from .._scenarios import tall


def against_step_size(
    fit: Fit,
    rng: Rng,
    *,
    stability_bound: Callable[[LinearModel], float],
    best_step: Callable[[LinearModel], float],
) -> list[Plot]:
    J, bound, best = Objective(tall, tall.labels(rng)), stability_bound(tall), best_step(tall)
    start = J.minimiser + tall.V.mean(axis=1) * np.sqrt(tall.d)
    settings = (
        f"A {tall.n} × {tall.d} design with κ(H) = {tall.condition**2:.1f}, from a start at "
        "distance 1 that errs equally along each vᵢ. Points are runs, and lines are theory."
    )

    def measured(eta: float, t: Array | int) -> Array:
        return norm(fit(J.X, J.y, eta, t, start=start) - J.minimiser, axis=-1)

    def theory(eta: Array | float, t: Array | int) -> Array:
        return np.sqrt(np.mean([(1 - eta * h) ** (2 * t) for h in curvatures(tall)], axis=0))

    t, in_time = np.arange(61), []
    for label, share in {
        "20% of the bound": 0.2,
        f"η*, {best / bound:.0%} of it": best / bound,
        "99% of it": 0.99,
        "101% of it": 1.01,
        "105% of it": 1.05,
    }.items():
        in_time += [
            Series.of(label, t, theory(share * bound, t)),
            Series.of("", t[::5], measured(share * bound, t[::5]), "points"),
        ]

    fine, coarse, in_step = np.linspace(0, 1.1, 221), np.linspace(0.05, 1.1, 22), []
    for steps in (10, 30, 60):
        in_step += [
            Series.of(f"after {steps} steps", fine, theory(fine * bound, steps)),
            Series.of("", coarse, [measured(s * bound, steps) for s in coarse], "points"),
        ]
    return [
        Plot(
            "Just below the bound 2/h₁ gradient descent converges, and just above it diverges. "
            + settings,
            in_time,
            x_label="steps t",
            y_label="distance ‖wₜ − ŵ‖",
            log_y=True,
        ),
        Plot(
            "A longer step helps almost all the way to the bound, and then ruins the fit. "
            + settings,
            in_step,
            x_label="step size η, as a share of the bound 2/h₁",
            y_label="distance ‖wₜ − ŵ‖",
            log_y=True,
            marks={"η*": best / bound, "2/h₁": 1.0},
        ),
    ]
