"""Figures for random designs."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.estimators import ridge
from theoremcheck.models import RandomDesign
from theoremcheck.typing import Array, Fit, Rng

from .._isotropic import risk_given_design
from .simulated import points

Formula = Callable[[RandomDesign], float]

_N, _DESIGNS = 32, 32
_BELOW, _ABOVE = [4, 6, 9, 13, 17, 21, 24, 26], [38, 41, 46, 54, 66, 90, 128]


def risk_against_aspect(
    min_norm_risk: Formula, ridge_risk: Formula, best_penalty: Formula, fit: Fit, rng: Rng
) -> Plot:
    def theory(label: str, risk: Formula, widths: Array) -> Series:
        return Series.of(label, widths / _N, [risk(RandomDesign(_N, d)) for d in widths.tolist()])

    def simulated(widths: list[int], tuned: bool) -> Series:
        models = [RandomDesign(_N, d) for d in widths]
        risks = [
            risk_given_design(ridge, m, m.designs(rng, _DESIGNS), best_penalty(m))
            if tuned
            else risk_given_design(fit, m, m.designs(rng, _DESIGNS))
            for m in models
        ]
        return points("", np.divide(widths, _N), np.transpose(risks))

    every = np.arange(_BELOW[0], _ABOVE[-1] + 1)
    return Plot(
        "The minimum-norm risk blows up at d = n, where no mean is simulated. Optimally tuned "
        f"ridge passes smoothly through, and is lower everywhere. Gaussian designs with n = {_N}, "
        f"‖w*‖ = 1 and τ = ½; points are {_DESIGNS} designs ± 2 standard errors. The minimum-norm "
        "line is exact. Ridge's is the large-n limit, which at this n is a few per cent low.",
        [
            theory("minimum norm", min_norm_risk, every),
            simulated([*_BELOW, *_ABOVE], tuned=False),
            theory("tuned ridge", ridge_risk, every),
            simulated([*_BELOW, _N, *_ABOVE], tuned=True),
        ],
        x_label="d/n",
        y_label="risk E‖ŵ − w*‖²",
        log_x=True,
        y_range=(0, 2.5),
        marks={"d = n": 1.0},
    )
