"""A convex objective, made of a loss on each row and a penalty on the weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression.problem import Answer, Problem

OfRows = Callable[..., Array]


@dataclass(frozen=True)
class Loss:
    """A function of (η, y, *constants) and its two derivatives in η, for floats and decimals alike.

    `bend` is its usual curvature, and `reach` the longest step in η that is worth trying.
    """

    value: OfRows
    slope: OfRows
    curvature: OfRows
    bend: float
    reach: float = math.inf
    constants: tuple[float, ...] = ()


SQUARES = Loss(
    value=lambda eta, y: (y - eta) ** 2,
    slope=lambda eta, y: 2 * (eta - y),
    curvature=lambda eta, y: 0 * eta + 2,
    bend=2,
)


@dataclass(frozen=True)
class Objective:
    """Σ weightᵢ·loss(ηᵢ, yᵢ) + l1·‖w‖₁ + l2·‖w‖², over all w or over w ≥ 0."""

    loss: Loss
    l1: float = 0.0
    l2: float = 0.0
    non_negative: bool = False

    @property
    def sticks_at_zero(self) -> bool:
        return bool(self.l1 or self.non_negative)

    def slopes(self, problem: Problem, answer: Answer) -> Array:
        """Of each row's weighted loss."""
        eta = linear_predictor(problem, answer)
        return problem.row_weights * self.loss.slope(eta, problem.y, *self.loss.constants)

    def pull(self, problem: Problem, answer: Answer) -> Array:
        """Minus the gradient in w of its smooth part, with the intercept following along."""
        X = problem.X - problem.centre[0]
        return -self.slopes(problem, answer) @ X - 2 * self.l2 * answer["w"]

    def slack(self, problem: Problem, answer: Answer) -> Array:
        """How much harder each weight could be pulled, and still stay at zero."""
        pull = self.pull(problem, answer)
        return self.l1 - (pull if self.non_negative else np.abs(pull))


def linear_predictor(problem: Problem, answer: Answer) -> Array:
    return problem.X @ answer["w"] + answer.get("b", 0.0) + problem.extras.get("offset", 0.0)
