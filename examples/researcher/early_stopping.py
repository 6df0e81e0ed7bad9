"""Where does a formula break? This one forgets the part of w* that the data cannot see."""

import numpy as np

from theoremcheck import Mean, save_figure, save_table, sweep
from theoremcheck.estimators import gradient_descent
from theoremcheck.models import LinearModel


def risk(n, d, steps):
    model = LinearModel(np.random.default_rng(0).normal(size=(n, d)), np.ones(d), tau=0.5)
    step_size = n / model.sigma[0] ** 2
    learnt = 1 - (1 - step_size * model.sigma**2 / n) ** steps
    formula = np.sum(((1 - learnt) * model.signal) ** 2 + (learnt * model.tau / model.sigma) ** 2)

    def error(rng, size):
        w = gradient_descent(model.X, model.labels(rng, size), step_size, steps)
        return np.sum((w - model.weights) ** 2, axis=-1)

    return Mean(error, equals=formula)


table = sweep(risk, {"n": [12], "d": [4, 8, 12, 16, 20, 24], "steps": [3, 30]})
print(table[["n", "d", "steps", "verdict", "estimate", "theory", "relative_error"]])
assert list(table.verdict) == list(np.where(table.d > table.n, "fail", "pass"))

save_figure(table, "out/risk.pdf", x="d")
save_table(table, "out/risk.tex")
