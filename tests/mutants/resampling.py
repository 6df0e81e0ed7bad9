from . import WrongFormula
from ._common import hidden_ridge

MUTANTS = {
    "bootstrap.residual": [
        hidden_ridge,
        WrongFormula("s² in place of RSS/n", "/ n * inv(", "/ (n - model.d) * inv("),
    ],
    "bootstrap.wild": [
        hidden_ridge,
        WrongFormula("HC2 in place of HC0", "w) ** 2 @", "w) ** 2 / (1 - model.leverage) @"),
    ],
    "conformal.split": [
        WrongFormula("m in place of m + 1", "(scores.shape[-1] + 1)", "scores.shape[-1]")
    ],
    "conformal.jackknife_plus": [
        WrongFormula("leaves no row out", "1 - np.eye(n)", "np.ones((n, n))"),
        WrongFormula("a chance of 1 − α", "trials, at_least=1 - 2 *", "trials, at_least=1 -"),
        WrongFormula("a share of 1 − α", "mean(), at_least=1 - 2 *", "mean(), at_least=1 -"),
        WrongFormula("either end will do", ".min(axis=0)", ".max(axis=0)"),
        WrongFormula("no lower end", ".min(axis=0)", "[0]"),
    ],
}
