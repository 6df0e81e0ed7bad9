"""Figures for choosing how much to shrink."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel
from theoremcheck.typing import Fit, Rng

_D, _DRAWS = 8, 4000


def james_stein_against_length(
    normal_means: Callable[[int, float], LinearModel],
    risk: Callable[[LinearModel], float],
    fit: Fit,
    rng: Rng,
) -> Plot:
    lengths = np.linspace(0, 10, 21)
    models = [normal_means(_D, length) for length in lengths]
    errors = [(fit(m.labels(rng, _DRAWS), m.tau) - m.weights) / m.tau for m in models]
    losses, theory = np.sum(np.square(errors), axis=-1).T, [risk(m) / m.tau**2 for m in models]
    return Plot(
        f"Risk in estimating d = {_D} means. James–Stein stays below least squares at every θ, and "
        "saves most near zero. Halving y, a ridge with a fixed penalty, does as well near zero but "
        f"loses without limit far from it. Points are {_DRAWS:,} draws ± 2 standard errors, and "
        "lines are theory.",
        [
            Series.simulated("James–Stein", lengths, losses, theory=theory),
            Series.of("least squares, y", lengths, np.full(len(lengths), _D), "dashed"),
            Series.of("fixed ridge, y/2", lengths, (_D + lengths**2) / 4, "dashed"),
        ],
        x_label="‖θ‖/τ",
        y_label="risk/τ²",
        y_range=(0, 1.4 * _D),
    )
