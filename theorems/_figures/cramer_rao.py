"""Figures for the Cramér–Rao bound."""

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.models import NoiseLaw, gaussian, laplace, uniform
from theoremcheck.typing import Array, Fit, Rng

from .._densities import median_variance
from .simulated import points


def variance_against_bound(fit: Fit, rng: Rng) -> Plot:
    sizes, draws = np.array([3, 5, 9, 15, 27, 51]), 16000
    odd = np.arange(3, 52, 2)

    def curve(label: str, law: NoiseLaw, estimate: Fit, variances: Array) -> list[Series]:
        squares = [n * estimate(law.draw(rng, (draws, n))) ** 2 for n in sizes]
        return [Series.of(label, odd, odd * variances), points("", sizes, np.transpose(squares))]

    def median(label: str, law: NoiseLaw) -> list[Series]:
        variances = np.array([median_variance(law, n) for n in odd.tolist()])
        return curve(label, law, lambda y: np.sort(y)[:, y.shape[1] // 2], variances)

    return Plot(
        "Unbiased estimates of a constant. The mean sits at τ²/n under any noise, and under "
        "Gaussian noise nothing does better. Under other laws the median or the midrange can. "
        f"Lines are exact; points are {draws:,} samples ± 2 standard errors.",
        [
            *median("median, Gaussian noise", gaussian),
            *curve(
                "mean, Gaussian: the bound",
                gaussian,
                lambda y: fit(np.ones((y.shape[1], 1)), y)[:, 0],
                1 / odd,
            ),
            *median("median, Laplace noise", laplace),
            *curve(
                "midrange, uniform noise",
                uniform,
                lambda y: (y.min(axis=1) + y.max(axis=1)) / 2,
                6 / ((odd + 1) * (odd + 2)),
            ),
        ],
        x_label="sample size, n",
        y_label="variance, in units of τ²/n",
        log_x=True,
        y_range=(0, 1.7),
    )
