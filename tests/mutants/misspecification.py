import numpy as np

from . import WrongEstimator, WrongFormula
from ._common import hidden_ridge

one_at_a_time = WrongEstimator("fits each column alone", lambda X, y: y @ X / np.sum(X**2, axis=0))

MUTANTS = {
    "ovb.bias": [hidden_ridge, WrongFormula("no (X₁ᵀX₁)⁻¹", "pinv(X1) @", "X1.T @")],
    "fwl.partial": [
        one_at_a_time,
        WrongFormula("X₁ is removed from y alone", "X2 - Q1 @ (Q1.T @ X2)", "X2"),
    ],
    "eiv.attenuation": [
        WrongEstimator(
            "regresses x on y",
            lambda X, y: (np.vecdot(y, y) / np.vecdot(X[..., 0], y))[..., None],
        ),
        WrongFormula("sd for variance", "signal_sd**2 + error_sd**2", "signal_sd**2 + error_sd"),
    ],
}
