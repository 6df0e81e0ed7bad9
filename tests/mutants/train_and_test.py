from theoremcheck.estimators import ridge

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row, hidden_ridge

MUTANTS = {
    "mse.train": [
        drops_a_row,
        WrongFormula("n − 1 for n", "1 - model.rank / model.n", "1 - model.rank / (model.n - 1)"),
    ],
    "mse.test": [
        drops_a_row,
        WrongFormula(
            "reuses the training noise",
            "model.labels(rng, size), new.labels(rng, size)",
            "y := model.labels(rng, size), y",
        ),
    ],
    "mse.gap": [
        hidden_ridge,
        WrongFormula("d for the rank", "**2 * model.rank / model.n", "**2 * model.d / model.n"),
    ],
    "mse.interpolate": [WrongEstimator("jitter added to G", lambda X, y: ridge(X, y, 1e-6))],
}
