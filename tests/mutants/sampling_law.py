from . import WrongFormula
from ._common import drops_a_row, hidden_ridge

MUTANTS = {
    "ols.error": [hidden_ridge],
    "ols.unbiased": [hidden_ridge],
    "ols.cov": [drops_a_row],
    "ellipsoid.coverage": [drops_a_row, WrongFormula("n for n − d", "/ (n - d) if", "/ n if")],
    "ellipsoid.axes": [
        drops_a_row,
        WrongFormula("σ² for σ", "np.sqrt(c) / model.sigma", "np.sqrt(c) / model.sigma**2"),
    ],
}
