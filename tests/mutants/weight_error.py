from . import WrongFormula
from ._common import basic_solution

MUTANTS = {
    "minnorm.risk": [basic_solution, WrongFormula("1/σ for 1/σ²", "sigma**-2.0", "sigma**-1.0")],
}
