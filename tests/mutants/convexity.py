from theoremcheck.estimators import gradient_descent

from . import WrongFormula
from ._common import hidden_ridge
from ._descent import altered

MUTANTS = {
    "convex.chord": [
        WrongFormula(
            "the root of the loss",
            "np.mean((predictions - y) ** 2, axis=1) / 2",
            "np.mean((predictions - y) ** 2, axis=1) ** 0.5",
        )
    ],
    "convex.global": [altered("at most 50 steps", gradient_descent, steps=lambda t: min(t, 50))],
    "convex.strong": [
        hidden_ridge,
        WrongFormula("μ lacks 1/n", "curvatures(model)[-1]", "model.sigma[-1] ** 2"),
    ],
}
