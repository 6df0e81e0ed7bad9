"""Figures for random designs."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.estimators import ridge
from theoremcheck.models import RandomDesign
from theoremcheck.typing import Fit, Rng

from .._isotropic import risk_given_design

Formula = Callable[[RandomDesign], float]

_N, _DESIGNS = 32, 32
_BELOW, _ABOVE = [4, 6, 9, 13, 17, 21, 24, 26], [38, 41, 46, 54, 66, 90, 128]


def risk_against_aspect(
    min_norm_risk: Formula, ridge_risk: Formula, best_penalty: Formula, fit: Fit, rng: Rng
) -> Plot:
    def series(label: str, widths: list[int], tuned: bool) -> Series:
        models = [RandomDesign(_N, d) for d in widths]
        risks = [
            risk_given_design(ridge, m, m.designs(rng, _DESIGNS), best_penalty(m))
            if tuned
            else risk_given_design(fit, m, m.designs(rng, _DESIGNS))
            for m in models
        ]
        theory = [(ridge_risk if tuned else min_norm_risk)(m) for m in models]
        return Series.simulated(label, np.divide(widths, _N), np.transpose(risks), theory=theory)

    return Plot(
        "The minimum-norm risk blows up at d = n, where no mean is simulated. Optimally tuned "
        f"ridge passes smoothly through, and is lower everywhere. Gaussian designs with n = {_N}, "
        f"‖w*‖ = 1 and τ = ½; points are {_DESIGNS} designs ± 2 standard errors. The minimum-norm "
        "line is exact. Ridge's is the large-n limit, which at this n is up to about 5% low.",
        [
            series("minimum norm", _BELOW, tuned=False),
            series("", _ABOVE, tuned=False),
            series("tuned ridge", [*_BELOW, _N, *_ABOVE], tuned=True),
        ],
        x_label="d/n",
        y_label="risk E‖ŵ − w*‖²",
        log_x=True,
        marks={"d = n": 1.0},
    )
