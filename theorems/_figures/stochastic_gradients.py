"""The noise floor, and the schedules that get through it."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.typing import Array, Fit, Rng

from .. import _stochastic as runs
from .._stochastic import plane

RUNS = 1024
SETTINGS = f"Points are means of {RUNS} runs from zero, ± 2 standard errors; lines are exact."


def _errors(
    fit: Fit, label: str, eta: Callable[[int], Array | float], steps: int, rng: Rng
) -> Series:
    t = np.unique(np.geomspace(1, steps, 26).round().astype(int))
    theory = runs.mean_square_errors(plane, np.array([eta(each) for each in range(steps)]))[t]
    return Series.simulated(
        label, t, runs.squared_errors(fit, plane, eta, t, rng, RUNS), theory=theory
    )


def _against_time(caption: str, series: list[Series]) -> Plot:
    return Plot(
        f"{caption} {SETTINGS}",
        series,
        x_label="steps t",
        y_label="E‖wₜ − ŵ‖²",
        log_x=True,
        log_y=True,
    )


def noise_floor(fit: Fit, rng: Rng) -> Plot:
    def at_step(eta: float) -> list[Series]:
        floor = np.trace(runs.floor_matrix(plane, eta))
        return [
            _errors(fit, f"η = {eta}", lambda t: eta, 1000, rng),
            Series.of("", [1, 1000], [floor, floor], "dashed"),
        ]

    return _against_time(
        "A third of the step gives about a third of the noise floor (dashed), and takes over three "
        f"times as long to reach it. The design is {plane.model.n} × {plane.model.d}.",
        [series for eta in (0.06, 0.02, 0.007) for series in at_step(eta)],
    )


def schedules(fit: Fit, rng: Rng, *, decaying: Callable[..., Callable[..., Array]]) -> Plot:
    steps = {
        "a fixed step": decaying(plane, 0),
        "η₀/√(t + t₀)": decaying(plane, 0.5),
        "η₀/(t + t₀), η₀μ = 2": decaying(plane, 1),
        "η₀/(t + t₀), η₀μ = 0.1": decaying(plane, 1, 0.1),
    }
    return _against_time(
        "A fixed step stops at its floor. Steps that fall as 1/√t and 1/t go on at those same "
        "rates, unless η₀ is too small. All begin at η = 1/2R², on a design that is "
        f"{plane.model.n} × {plane.model.d}.",
        [_errors(fit, label, eta, 1000, rng) for label, eta in steps.items()],
    )
