"""Figures for double descent."""

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.typing import Fit, Rng

from .._experiment import Experiment

_WIDTHS = [2, 5, *range(10, 100, 10), 95, 100, 105, 110, 120, 150, 200, 300, 400]
_REPETITIONS = 16
# A logarithmic axis has no zero, so an exact fit is drawn on a line of its own.


def errors_against_width(fit: Fit, rng: Rng) -> list[Plot]:
    experiment = Experiment()
    samples = [experiment.sample(rng, max(_WIDTHS)) for _ in range(_REPETITIONS)]
    train, test = np.stack([experiment.errors(fit, each, _WIDTHS) for each in samples], axis=1)
    least = [[np.linalg.svdvals(each.X[:, :d])[-1] for d in _WIDTHS] for each in samples]
    exact = train[:, np.greater_equal(_WIDTHS, experiment.n)].max()
    marks = {"d = n": float(experiment.n)}
    errors = Plot(
        "Test error falls, peaks at d = n, and falls again below its first minimum. From d = n on "
        f"the training error is zero (at most {exact:.0e}). Medians and "
        f"quartiles of {_REPETITIONS} repetitions, with n = {experiment.n} and τ = "
        f"{experiment.tau:g}. The bandwidth s = {experiment.bandwidth:g}, the grid and the "
        f"{experiment.test_points:,} test points are this project's own choices.",
        [Series.quartiles("test error", _WIDTHS, test)],
        x_label="features d",
        y_label="mean squared error",
        log_x=True,
        log_y=True,
        marks=marks,
    )
    fitted = Plot(
        "The training error of the same fits falls all the way, and is zero from d = n on.",
        [Series.quartiles("training error", _WIDTHS, train)],
        x_label="features d",
        y_label="mean squared error",
        log_x=True,
        marks=marks,
    )
    spectrum = Plot(
        "The smallest singular value of the same designs dips at d = n, just where the test error "
        "peaks: the fit divides by it. Medians and quartiles.",
        [Series.quartiles("smallest singular value", _WIDTHS, least)],
        x_label="features d",
        y_label="smallest singular value of X",
        log_x=True,
        log_y=True,
        marks=marks,
    )
    return [errors, fitted, spectrum]
