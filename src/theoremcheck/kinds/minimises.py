"""Any estimator whose objective can be written down."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck.regression import hooks
from theoremcheck.regression.shared.weights import length, weight_error
from theoremcheck.regression.toolkit import Answer, Problem, once_per_problem, ratio

from .custom import Custom

_MOST_COLUMNS = 12
# Of all that the fit gains over zero weights. A relative error of 10⁻⁴ in w gives about 10⁻⁸.
_GAP, _GAP_IN_FLOAT32 = 1e-9, 1e-4
_STEPS = 10.0 ** -np.arange(1, 8)
# The search also tries the answer itself, zero, and the answer without its signs.
_FAR_POINTS = 3
# A constraint that is tested in floating point leaves up to this much room.
_SLACKS = 2.0 ** -np.arange(13, 46)


class Minimises(Custom):
    """Minimises(fit, objective): a search from the answer of `fit` finds no lower objective.

    `objective(X, y, w, **parameters)` is given what `fit` returns, so with an intercept (w, b), and
    any `sample_weight` and `offset`. It is infinite where w is not allowed. `rtol` is of the
    objective. The search is local, so a pass is no proof.
    """

    title = "a minimiser of its objective"
    ties = True
    most_rows = 600

    value: Callable[..., float]

    def __init__(self, fit: Any, objective: Callable[..., float], **options: Any) -> None:
        if not callable(objective):
            raise DeclarationError(f"objective is {objective!r}. Pass a function of (X, y, w).")
        self._set(value=objective)
        super().__init__(fit, **{"most_fits": 800, **options})

    def covers(self, problem: Problem) -> bool:
        """If no point near an allowed answer is allowed too, the search has nowhere to go."""
        if "its_answer" in problem.arguments and np.isfinite(self._tried(problem)[1][0]):
            return bool(np.isfinite(self._tried(problem)[1][_FAR_POINTS:]).any())
        return problem.d <= _MOST_COLUMNS and super().covers(problem)

    def objective(self, problem: Problem, answer: Answer) -> float:
        w = (answer["w"].copy(), float(answer["b"])) if problem.intercept else answer["w"].copy()
        with np.errstate(all="ignore"):
            value = self.value(
                problem.X.copy(),
                problem.y.copy(),
                w,
                **self.fits.arguments(problem),
                **problem.extras,
            )
        return float(np.nan_to_num(value, nan=np.inf, posinf=np.inf))

    @once_per_problem
    def _tried(self, problem: Problem) -> tuple[Array, Array]:
        """The answer and some points about it, with their objectives."""
        size = problem.d + problem.intercept
        start = problem.arguments.get("its_answer", np.zeros(size))
        start = start if len(start) == size else np.zeros(size)

        def along(directions: Array) -> Array:
            return (start + _STEPS[:, None, None] * directions).reshape(-1, size)

        def values(points: Array) -> Array:
            return np.array([self.objective(problem, _unpacked(problem, each)) for each in points])

        axes = np.eye(size)
        points = np.vstack([start, 0 * start, np.abs(start), along(np.vstack([axes, -axes]))])
        found = values(points)
        if np.isfinite(found).all():
            return points, found
        # Under a constraint, trading one weight for another may keep to it, and so may a turn.
        trades = along((axes[:, None] - axes)[axes == 0])
        turns = points[_FAR_POINTS:] * ratio(length(start), length(points[_FAR_POINTS:]))[:, None]
        more = np.vstack([trades, turns])
        more = more[length(more - start) > 1e-9]
        return np.vstack([points, more]), np.append(found, values(more))

    @once_per_problem
    def exact(self, problem: Problem) -> Answer:
        """The lowest point found, by small steps and then by descent."""
        from scipy.optimize import minimize

        def value(theta: Array) -> float:
            return self.objective(problem, _unpacked(problem, theta))

        points, values = self._tried(problem)
        if len(set(values)) == 1:
            raise DeclarationError(
                f"The objective is {values[0]} whatever w is. Check that it uses w, and is a "
                "number."
            )
        best, options = points[values.argmin()], {"maxiter": 20, "gtol": 0}
        with np.errstate(all="ignore"):
            lower = minimize(value, best, method="BFGS", jac="3-point", options=options).x
        return _unpacked(problem, min(best, lower, key=value))

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        zero = _unpacked(problem, np.zeros(problem.d + problem.intercept))
        reached, least, at_zero = (self.objective(problem, each) for each in (got, right, zero))
        gain = at_zero - least if np.isfinite(at_zero) else 0.0
        gap = reached - least - self._gain_from_slack(problem)
        return ratio(max(gap, 0.0), max(gain, 0.1 * abs(least)))

    @once_per_problem
    def _gain_from_slack(self, problem: Problem) -> float:
        """What the objective can lose between the answer and the constraints that it touches."""
        points, values = self._tried(problem)
        if np.isfinite(values).all() or np.isinf(values[0]):
            return 0.0
        start, axes, total = points[0], np.eye(len(points[0])), 0.0
        for axis in [*axes, *-axes]:
            near = (self.objective(problem, _unpacked(problem, start + s * axis)) for s in _SLACKS)
            if np.isinf(next(near)):
                total += max(values[0] - next(filter(np.isfinite, near), np.inf), 0.0)
        return 2 * total

    class Judging(hooks.Judging):
        def rounding(self, problem: Problem) -> float:
            return _GAP_IN_FLOAT32 if problem.layout == "float32" else _GAP

        def as_answered(self, problem: Problem, answer: Answer) -> Problem:
            return problem.given(its_answer=np.append(answer["w"], answer.get("b", [])))

        def reference(self, problem: Problem) -> Answer:
            return self.kind.exact(problem)

        def distance(self, problem: Problem, got: Answer, other: Answer) -> float:
            return float(weight_error(problem, got, other))


def _unpacked(problem: Problem, theta: Array) -> Answer:
    return {"w": theta[:-1], "b": theta[-1]} if problem.intercept else {"w": theta}
