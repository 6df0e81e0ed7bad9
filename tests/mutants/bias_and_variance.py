import numpy as np

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row, forgets_n, hidden_ridge

coarse_cutoff = WrongEstimator("a coarse cutoff", lambda X, y: np.linalg.pinv(X, rtol=1e-2) @ y)

MUTANTS = {
    "bv.decomp": [forgets_n, WrongFormula("omits τ²", "model.tau**2 + bias**2", "bias**2")],
    "bv.variance": [hidden_ridge],
    "bv.bias_nested": [coarse_cutoff],
    "bv.poly": [drops_a_row],
}
