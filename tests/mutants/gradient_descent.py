from theoremcheck.estimators import gradient_descent

from . import WrongEstimator, WrongFormula
from ._descent import gradient_doubled, never_moves, one_step_short, per_coordinate


def _ascends(X, y, step_size, steps, *, start):
    return 2 * start - gradient_descent(X, y, step_size, steps, start=start)


def _stops_on_the_step(X, y, step_size, steps, *, start, tolerance=0.0):
    return gradient_descent(X, y, step_size, steps, start=start, tolerance=tolerance / step_size)


MUTANTS = {
    "gd.steepest": [WrongEstimator("the gradient's sign", _ascends), never_moves, gradient_doubled],
    "gd.recursion": [one_step_short, per_coordinate, gradient_doubled],
    "gd.stable": [
        gradient_doubled,
        WrongFormula("1/h₁", "return 2 / curvatures", "return 1 / curvatures"),
    ],
    "gd.optimal": [
        gradient_doubled,
        never_moves,
        WrongEstimator("zeros", lambda *arguments, start: 0 * start),
        WrongFormula("1/h₁", "2 / (h[0] + h[-1])", "1 / h[0]"),
    ],
    "gd.rate": [
        one_step_short,
        WrongFormula("κ(X) for κ(H)", "model.condition**2", "model.condition"),
    ],
    "gd.stop": [
        WrongEstimator("stops on the length of the step", _stops_on_the_step),
        WrongFormula("h₁ for μ", "curvatures(model)[-1]", "curvatures(model)[0]"),
    ],
}
