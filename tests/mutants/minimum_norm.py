from . import WrongFormula
from ._common import basic_solution, hidden_ridge

MUTANTS = {
    "minnorm.formula": [
        basic_solution,
        WrongFormula("σ² for σ", "/ model.sigma)", "/ model.sigma**2)"),
    ],
    "minnorm.solutions": [hidden_ridge],
    "minnorm.pythagoras": [basic_solution],
}
