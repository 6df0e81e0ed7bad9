from . import WrongFormula
from ._common import drops_a_row

MUTANTS = {
    "mse.train": [
        drops_a_row,
        WrongFormula("n − 1 for n", "model.d / model.n", "model.d / (model.n - 1)"),
    ],
}
