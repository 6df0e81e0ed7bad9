from . import WrongFormula
from ._common import basic_solution, drops_a_row, hidden_ridge

MUTANTS = {
    "risk.isotropic": [
        basic_solution,
        WrongFormula("a mean over coordinates", "norm(delta, axis=1) ** 2", "(delta**2).mean(1)"),
    ],
    "minnorm.error": [basic_solution, WrongFormula("no missing signal", "-model.missing + ", "")],
    "minnorm.direction": [
        drops_a_row,
        WrongFormula("τ²/σ for τ²/σ²", "equals=sd**2", "equals=sd**2 * model.sigma"),
    ],
    "minnorm.missing": [hidden_ridge, basic_solution],
    "minnorm.risk": [basic_solution, WrongFormula("1/σ for 1/σ²", "sigma**-2.0", "sigma**-1.0")],
}

TIED = {"risk.isotropic": "The test inputs are a list of points in the model's own dimension."}
