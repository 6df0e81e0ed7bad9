"""Three regularisers as three filters."""

from collections.abc import Callable

import numpy as np

from theoremcheck import Plot, Series
from theoremcheck.estimators import ridge, solve_svd
from theoremcheck.models import LinearModel, design
from theoremcheck.typing import Array, Fit, Rng


def three_filters(fit: Fit, rng: Rng, *, filter_factors: Callable[..., Array]) -> Plot:
    n, d, steps = 40, 24, 100
    model = LinearModel(design(n, d, np.geomspace(10, 0.1, d)), np.zeros(d))
    X, sigma, labels = model.X, model.sigma, (model.U * model.sigma).T
    eta = n / sigma[0] ** 2
    lam = 1 / (eta * steps)
    cut = np.sqrt(n * lam)

    def recovered(fits: Array) -> Series:
        return Series.of("", sigma, np.vecdot(fits, model.V.T), "points")

    return Plot(
        "Ridge, truncation and early stopping all keep the strong directions and damp the weak. "
        f"Points are read off each estimator's fits on a {n} × {d} design, and lines are theory. "
        f"Descent takes t = {steps} steps of η = 1/h₁, ridge has λ = 1/ηt, and the SVD is cut "
        "at √(nλ).",
        [
            Series.of("ridge", sigma, sigma**2 / (sigma**2 + n * lam)),
            recovered(ridge(X, labels, lam)),
            Series.of("truncated SVD", [sigma[-1], cut, cut, sigma[0]], [0, 0, 1, 1]),
            recovered(solve_svd(X, labels, threshold=cut)),
            Series.of("early stopping", sigma, filter_factors(model, eta, steps)),
            recovered(fit(X, labels, eta, steps)),
        ],
        x_label="singular value σᵢ",
        y_label="share of the fit kept, fᵢ",
        log_x=True,
        marks={"√(nλ)": cut},
    )
