from . import WrongFormula
from ._descent import gradient_doubled, one_step_short, per_coordinate

MUTANTS = {
    "gd.rowspace": [per_coordinate],
    "gd.iterate_minnorm": [per_coordinate],
    "gd.minnorm_limit": [per_coordinate],
    "gd.early_stop": [
        gradient_doubled,
        one_step_short,
        WrongFormula("the noise is not filtered", "(f * model.tau /", "(model.tau /"),
    ],
}
