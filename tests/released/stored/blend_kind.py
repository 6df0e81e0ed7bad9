"""A kind for theoremcheck: least squares with weights that sum to one, as in blending forecasts."""

import numpy as np

from theoremcheck.kinds import Kind, Suspect, everyday, invariants, precise, stress


def blend(X, y):
    """Write the last weight as one minus the others, and fit those."""
    others = np.linalg.lstsq(X[:, :-1] - X[:, -1:], y - X[:, -1])[0]
    return np.append(others, 1 - others.sum())


class Blend(Kind):
    """f(X, y) -> w: the minimiser of ‖Xw − y‖ subject to Σwⱼ = 1, for X of full column rank."""

    title = "a blend"
    builtin = blend

    everyday = (everyday.shapes, everyday.columns, everyday.labels, everyday.types)
    invariants = (invariants.shift, invariants.repeatable, invariants.inputs)
    stresses = (stress.collinearity, stress.units)

    @precise.exactly
    def exact(self, problem):
        """By a Lagrange multiplier, so that it shares nothing with `blend`."""
        X, y = precise.precise(problem.X), precise.precise(problem.y)
        free = precise.solve(X.T @ X, X.T @ y)
        push = precise.solve(X.T @ X, precise.precise(np.ones(problem.d)))
        return {"w": free + push * (1 - free.sum()) / push.sum()}

    def suspects(self, wrong):
        def rescaled(sample):
            w = np.linalg.lstsq(sample.problem.X, sample.problem.y)[0]
            return {"w": w / w.sum()}

        yield Suspect("fits least squares, and then rescales the weights to sum to one", rescaled)
