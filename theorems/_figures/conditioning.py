"""Figures for conditioning."""

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.estimators import solve_normal_equations, solve_svd
from theoremcheck.typing import Array, Fit, Rng

from .._rounding import COLUMNS, ROWS, Problems

_DRAWS = 128


def digits_lost(qr: Fit, rng: Rng) -> Plot:
    powers = np.arange(1.0, 13)

    def measured(label: str, solver: Fit, powers: Array) -> Series:
        errors = [Problems(10**power).weight_errors(solver, rng, _DRAWS) for power in powers]
        low, median, high = np.log10(np.quantile(errors, [0.25, 0.5, 0.75], axis=1))
        # Side by side, or QR and the SVD would hide each other.
        nudge = {"QR": -0.07, "SVD": 0.07}.get(label, 0)
        return Series.of(label, 10 ** (powers + nudge), median, "points", low=low, high=high)

    return Plot(
        "Each factor of ten in κ costs the normal equations two of their sixteen digits, and QR or "
        "the SVD one. Near κ = 10⁸ the normal equations have nothing left, and G can round to a "
        f"singular matrix. Medians and quartiles over {_DRAWS} random {ROWS} × {COLUMNS} problems "
        "with no residual, whose solutions are known exactly. Dashed lines are errors of uκ² and "
        "uκ. QR and the SVD are drawn slightly apart.",
        [
            measured("normal equations", solve_normal_equations, powers[powers < 8]),
            Series.of("", [10, 1e8], [2, 16], "dashed"),
            measured("QR", qr, powers),
            Series.of("", [10, 1e12], [1, 12], "dashed"),
            measured("SVD", solve_svd, powers),
        ],
        x_label="condition number κ(X)",
        y_label="digits of the weights lost",
        log_x=True,
        y_range=(0, 16),
    )
