"""What the kinds share that return fitted weights: w, or with an intercept (w, b)."""

from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression import everyday
from theoremcheck.regression.fitting import loss_divisor
from theoremcheck.regression.hooks import Judging, Serving
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind, ratio
from theoremcheck.regression.problem import Answer, Problem

# What a direct solver can be given, and what a minimiser can.
MOST_EXTRAS = ("intercept", "weights", "sparse", "float32", "randomised", "many_responses")
EVERY_EXTRA = ("intercept", "weights", "sparse", "float32", "offset", "randomised")
# Libraries differ in what they add a penalty to, so `loss` has no default.
SQUARED_LOSSES = {"loss": {"sum": "RSS", "mean": "RSS/n", "half-mean": "RSS/2n"}}


class JudgingWeights(Judging):
    def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
        return column_error(problem, got["w"], right["w"])


class ServingWeights(Serving):
    def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem | None:
        if self.kind.intercept and not self.kind.symmetric:
            # Its intercept can stand for a first column of ones, unless that would be penalised.
            penalised = any(
                v
                for k, v in zip(self.kind.takes, arguments, strict=True)
                if k in self.kind.penalties
            )
            if penalised or call.d == 1 or np.any(call.X[:, 0] != 1):
                return None
            call = call.but(X=call.X[:, 1:], intercept=True)
        elif self.kind.intercept:
            # With each point's mirror image added, the best intercept is zero and w is unchanged.
            weights = None if call.sample_weight is None else np.tile(call.sample_weight, 2)
            X, y = np.concatenate([call.X, -call.X]), np.concatenate([call.y, -call.y], axis=-1)
            call = Problem(X, y, sample_weight=weights, intercept=True)
        factor = loss_divisor(self.kind.builtin_loss, call)
        given = dict(zip(self.kind.takes, arguments, strict=True))
        return call.given(
            **given | {name: factor * float(given[name]) for name in self.kind.penalties}
        )

    def returned(self, kind: type, answer: Answer) -> Any:
        if self.kind.intercept and not self.kind.symmetric:
            return np.append(answer["b"], answer["w"])
        return answer["w"]


def ties(kind: Kind) -> everyday.Scenarios:
    """It is right when residuals tie: on a few whole values, and on rows that come twice."""

    def coarse(make: Maker, n: int, d: int) -> Problem:
        X = np.round(make.design(n, d))
        return make.pose(X, np.round(make.scores(X)))

    def doubled(make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        return make.pose(np.tile(X, (2, 1)), np.tile(make.scores(X), 2))

    shapes = [(n, d) for n in (10, 20, 41) for d in (1, 2, 4)]
    family = {"whole values": coarse, "repeated rows": doubled}
    return {name: everyday.of_shapes(build, shapes) for name, build in family.items()}


def ridge_under_stress(problem: Problem, strength: float | None) -> float:
    """Large enough to matter, and too small to hide the weakest direction."""
    sigma = problem.sigma
    weakest = max(sigma[min(problem.n - 2, problem.scale_free_rank - 1)], 1e-16 * sigma[0])
    return float(f"{(0.1 if strength is None else strength) * weakest**2:.1g}")


def with_its_intercept(problem: Problem, w: Array) -> Answer:
    """Under the squared loss."""
    X_mean, y_mean = problem.centre
    return {"w": w, "b": y_mean - w @ X_mean} if problem.intercept else {"w": w}


def length(values: Array) -> Array:
    """A wrong answer may be too large to square."""
    return np.hypot.reduce(values, axis=-1, initial=0.0)


def weight_size(problem: Problem, right: Answer, ridge: float = 0.0) -> Array:
    """‖w‖, or what the labels lead one to expect of it, which cancellation cannot make small."""
    top, labels = problem.sigma[0], np.sqrt(problem.net_y**2 @ problem.row_weights)
    spread = length(problem.plain[1]) + 1e-3 * labels
    return np.maximum(length(right["w"]), spread * top / (top**2 + ridge))


def weight_error(problem: Problem, got: Answer, right: Answer, ridge: float = 0.0) -> Array:
    """The relative error of w or of b, whichever is larger."""
    size = weight_size(problem, right, ridge)
    error = ratio(length(got["w"] - right["w"]), size)
    if not problem.intercept:
        return error
    labels = np.sqrt(problem.net_y**2 @ problem.row_weights / problem.total_weight)
    level = labels + length(problem.centre[0]) * size
    return np.maximum(error, ratio(np.abs(got["b"] - right["b"]), level))


def column_error(problem: Problem, got: Array, right: Array, floor: float = 0.0) -> float:
    """Each coefficient counts by the size of its column: a plain norm would hide a small one."""
    sizes = problem.column_sizes
    error = np.linalg.norm(sizes * (got - right))
    return float(error and error / np.maximum(np.linalg.norm(sizes * right), floor))
