"""An objective in high precision: its value, and a point that meets its optimality conditions."""

from decimal import Decimal, DecimalException, Overflow
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression import precise
from theoremcheck.regression.problem import Answer, NoAnswer, Problem

from .objective import Objective, OfRows

_DIGITS, _MOST_STEPS = 100, 300
# Where the curvature is singular, this turns a step into a slide down the slope.
_DAMPING = Decimal("1e-50")
# Newton's method squares an error, so after a step this short none is left that a double can hold.
_SHORT, _NOTHING = Decimal("1e-13"), Decimal("1e-22")


def value_at(objective: Objective, problem: Problem, answer: Answer) -> Decimal:
    if objective.non_negative and (answer["w"] < 0).any():
        return Decimal("inf")
    with precise.digits(_DIGITS):
        exact = _Exact(objective, problem)
        try:
            return exact.value(exact.packed(answer))
        except Overflow:
            return Decimal("inf")


def minimiser(objective: Objective, problem: Problem, start: Answer) -> Answer:
    """`start` only saves time: the answer is returned once it meets the conditions, or never."""
    with precise.digits(_DIGITS):
        exact = _Exact(objective, problem)
        try:
            theta = exact.minimise(exact.packed(start)).astype(float)
        except DecimalException:
            raise NoAnswer("the objective overflows") from None
    return {"w": theta[1:], "b": np.array(theta[0])} if problem.intercept else {"w": theta}


class _Exact:
    """θ is w, after the intercept if there is one, and A is the design that goes with it."""

    def __init__(self, objective: Objective, problem: Problem) -> None:
        self.loss, self.intercept = objective.loss, problem.intercept
        rows = problem.row_weights > 0
        A = np.insert(problem.X, 0, 1.0, axis=1) if problem.intercept else problem.X
        offset = problem.extras.get("offset", np.zeros(problem.n))
        self.A, self.y, self.weights, self.offset = (
            precise.precise(each[rows]) for each in (A, problem.y, problem.row_weights, offset)
        )
        self.constants = precise.precise(self.loss.constants)
        penalised = np.arange(A.shape[1]) >= problem.intercept
        self.l1 = precise.precise(objective.l1 * penalised)
        self.l2 = precise.precise(objective.l2 * penalised)
        self.sticky, self.positive = penalised & objective.sticks_at_zero, objective.non_negative

    def packed(self, answer: Answer) -> Array:
        return precise.precise(np.append(answer["b"] if self.intercept else [], answer["w"]))

    def predictor(self, theta: Array) -> Array:
        return self.A @ theta + self.offset

    def weighted(self, function: OfRows, eta: Array) -> Array:
        return self.weights * function(eta, self.y, *self.constants)

    def value(self, theta: Array) -> Decimal:
        losses = self.weighted(self.loss.value, self.predictor(theta))
        return losses.sum() + self.l1 @ np.abs(theta) + self.l2 @ theta**2

    def minimise(self, theta: Array) -> Array:
        """Newton's method on the free weights. Once they settle, free any that is pulled."""
        signs = np.sign(theta).astype(int) * self.sticky
        settled = False
        for _ in range(_MOST_STEPS + 4 * len(theta)):
            eta = self.predictor(theta)
            slopes = self.weighted(self.loss.slope, eta)
            bends = self.weighted(self.loss.curvature, eta)
            pull = -(slopes @ self.A) - 2 * self.l2 * theta
            if settled:
                noise = _NOTHING * ((np.abs(slopes) + bends * np.abs(eta)) @ np.abs(self.A))
                excess = (pull if self.positive else np.abs(pull)) - self.l1 - noise
                excess = np.where(self.sticky & (signs == 0), excess, 0)
                if excess.max() <= 0:
                    return theta
                signs[excess.argmax()] = np.sign(pull[excess.argmax()])
            step = self.newton_step(pull - self.l1 * signs, bends, ~self.sticky | (signs != 0))
            theta, settled = self.advanced(theta, step, signs, eta, slopes)
            signs = np.where(theta == 0, 0, signs)
        raise NoAnswer("the objective keeps falling, so it seems to have no minimiser")

    def newton_step(self, force: Array, bends: Array, free: Array) -> Array:
        A, step = self.A[:, free], 0 * force
        if free.any():
            damping = _DAMPING * (A * A).sum(axis=0) * (bends.max() or self.weights.max())
            diagonal = 2 * self.l2[free] + np.where(damping, damping, 1)
            step[free] = precise.solve(A.T * bends @ A + np.diag(diagonal), force[free])
        return step

    def advanced(
        self, theta: Array, step: Array, signs: Array, eta: Array, slopes: Array
    ) -> tuple[Array, bool]:
        """θ after as much of the step as helps, and whether the free weights have settled."""
        move = self.A @ step
        longest = np.abs(move).max()
        room = {j: -theta[j] / step[j] for j in np.flatnonzero(step * signs < 0)}
        length = min([Decimal(1), *room.values(), Decimal(self.loss.reach) / (longest or 1)])
        short = longest <= _SHORT * (np.abs(eta).max() + _NOTHING * np.abs(self.y).max())

        def rate(t: Any, slopes: Array) -> Decimal:
            return slopes @ move + (self.l1 * signs + 2 * self.l2 * (theta + t * step)) @ step

        # Along a convex function the rate only rises. Bisect for a place where it is nearly flat.
        first, low, high = rate(0, slopes), Decimal(0), length
        for _ in range(0 if short else _MOST_STEPS):
            now = rate(length, self.weighted(self.loss.slope, eta + length * move))
            if now <= -first / 100 and (length == high or now >= first / 10):
                break
            low, high = (length, high) if now < 0 else (low, length)
            length = (low + high) / 2
        moved = theta + length * step
        stopped = [j for j in room if room[j] <= length]
        moved[stopped] = Decimal(0)
        return moved, bool(short and length == 1 and not stopped)
