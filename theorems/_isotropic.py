"""The risk of a linear estimator on one random design, with the noise averaged out exactly."""

import numpy as np

from theoremcheck.models import RandomDesign
from theoremcheck.typing import Array, Fit


def risk_given_design(fit: Fit, model: RandomDesign, X: Array, *lam: float) -> Array:
    """E‖ŵ − w*‖² for each design of a stack, over the noise and over the direction of w*.

    The fits to the unit vectors give the A of ŵ = Ay, and the risk is ρ²‖AX − I‖²/d + τ²‖A‖².
    """
    n, d = X.shape[-2:]
    A = fit(X[:, None], np.eye(n), *lam).mT
    bias = np.sum((A @ X - np.eye(d)) ** 2, axis=(1, 2))
    return model.rho**2 * bias / d + model.tau**2 * np.sum(A**2, axis=(1, 2))
