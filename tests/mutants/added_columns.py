import numpy as np

from theoremcheck.estimators import min_norm

from . import WrongEstimator, WrongFormula

rescales = WrongEstimator("scales by 1/√d", lambda X, y: min_norm(X / X.shape[-1] ** 0.5, y))
coarse = WrongEstimator("a coarse cutoff", lambda X, y: y @ np.linalg.pinv(X, rcond=1e-3).T)
halved = WrongEstimator("½X⁺y", lambda X, y: min_norm(X, y) / 2)
zeros = WrongEstimator("zeros", lambda X, y: 0 * min_norm(X, y))

MUTANTS = {
    "append.train": [coarse, zeros, halved],
    "append.before": [
        rescales,
        WrongFormula("‖c‖² for ‖(I − P)c‖²", "c - model.U @ (c @ model.U)", "c"),
    ],
    "append.gram": [WrongFormula("cᵀc for ccᵀ", "np.outer(c, c)", "c @ c")],
    "append.singular": [rescales, halved],
    "append.noise_path": [rescales, halved],
    "append.noise": [rescales],
}
