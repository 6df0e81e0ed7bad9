"""Figures for unequal and correlated noise."""

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.estimators import classical_covariance
from theoremcheck.models import LinearModel
from theoremcheck.typing import Array, Fit, Rng

_ROWS, _DRAWS = np.array([10, 20, 40, 80, 160, 320]), 3000
_FLAVOURS = ("HC0", "HC2", "HC3")


def coverage_of_standard_errors(fit: Fit, rng: Rng) -> Plot:
    def coverages(n: int) -> Array:
        x = scipy.stats.expon.ppf((np.arange(n) + 0.5) / n)
        line = LinearModel(np.column_stack([np.ones(n), x]), [1.0, 2.0])
        y = line.mean + x * line.noise(rng, _DRAWS)
        w, classical = classical_covariance(line.X, y)
        variances = np.array([classical, *(fit(line.X, y, each) for each in _FLAVOURS)])[..., 1, 1]
        radius = scipy.stats.t.ppf(0.975, n - 2) * np.sqrt(variances)
        return np.mean(np.abs(w[:, 1] - line.weights[1]) <= radius, axis=1)

    rates = np.transpose([coverages(n) for n in _ROWS])
    errors = 2 * np.sqrt(rates * (1 - rates) / _DRAWS)
    series = [
        Series.of(name, _ROWS, rate, low=rate - error, high=rate + error)
        for name, rate, error in zip(["classical", *_FLAVOURS], rates, errors, strict=True)
    ]
    return Plot(
        "Coverage of 95% intervals for a slope, when the inputs are exponential quantiles and the "
        "noise's standard deviation is proportional to the input. More data never repair the "
        "classical interval. The sandwich intervals recover, HC3 soonest, but all fall short at "
        f"small n. Bands are ± 2 standard errors of {_DRAWS:,} draws.",
        [*series, Series.of("stated level", _ROWS, np.full(len(_ROWS), 0.95), "dashed")],
        x_label="rows n",
        y_label="coverage of the true slope",
        log_x=True,
        y_range=(0.4, 1),
    )
