from . import WrongFormula
from ._common import drops_a_row

MUTANTS = {
    "bh.fdr": [
        WrongFormula("α in place of αm₀/m", "alpha * nulls / model.d", "alpha"),
        WrongFormula("Bonferroni's rule", "np.arange(1, m + 1) / m", "np.ones(m) / m"),
    ],
    "selection.coverage": [
        WrongFormula("ignores the selection", "equals=level**model.d", "equals=level"),
        WrongFormula("the largest, not the largest in size", "np.abs(z).argmax", "z.argmax"),
    ],
    "r2.null": [
        drops_a_row,
        WrongFormula("counts the intercept", "beta((d - 1) / 2", "beta(d / 2"),
    ],
}
