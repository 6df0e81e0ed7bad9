"""Gradient descent on the squared loss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression import hooks
from theoremcheck.regression.shared import suspects
from theoremcheck.regression.shared.weights import (
    SQUARED_LOSSES,
    JudgingWeights,
    length,
    weight_error,
)
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Maker,
    Problem,
    Sample,
    Suspect,
    everyday,
    invariants,
    precise,
    stress,
)

from .steps import RANGES, SLOPES, after_each, from_start


def steps(kind: Kind) -> everyday.Scenarios:
    """It takes exactly the steps that it is asked for, however few or many."""

    def taking(count: int) -> everyday.Inputs:
        return everyday.of_shapes(lambda make, n, d: make.problem(n, d).given(steps=count))

    named = {"none": 0, "one": 1, "two": 2, "a thousand": 1000}
    return {name: taking(count) for name, count in named.items()} | everyday.its_own(kind)


def step_sizes(kind: Kind) -> everyday.Scenarios:
    """It is right from tiny steps up to the limit of stability."""
    return {
        "tiny": everyday.of_strengths([1e-6, 1e-4, 1e-2]),
        "near the limit": everyday.of_strengths([0.99, 0.9, 0.7]),
    }


def units(kind: Kind) -> everyday.Scenarios:
    """It is right in large and small units, where gradients are huge or tiny."""

    def build(of_x: float, of_y: float, make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        return make.pose(of_x * X, of_y * make.scores(X))

    named = {"large": (100, 100), "small": (0.01, 0.01), "small X, large y": (0.01, 100)}
    return {name: everyday.of_shapes(partial(build, *each)) for name, each in named.items()}


@dataclass(frozen=True, eq=False)
class GradientDescent(Kind):
    """f(X, y, step_size, steps) -> w: exactly that many full steps from w = 0, on the squared loss.

    `loss` is "sum" for RSS, "mean" for RSS/n or "half-mean" for RSS/2n.
    """

    loss: str | None = field(default=None, kw_only=True)

    title = "gradient descent"
    takes, ranges = ("step_size", "steps"), RANGES
    choices, builtin_loss = SQUARED_LOSSES, "half-mean"
    builtin = estimators.gradient_descent
    any_rank = symmetric = True
    dimensions = {"w": (-1, 1), "step_size": (-2, 0), "steps": (0, 0)}
    yardstick_name = "the closed form"

    everyday = (
        everyday.shapes,
        steps,
        step_sizes,
        units,
        everyday.rank,
        everyday.columns,
        everyday.experiments,
        everyday.labels,
        everyday.types,
    )
    invariants = invariants.USUAL
    stresses = (stress.real_columns, stress.design_units, stress.label_units, stress.integers)

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """A strength is the step over the largest that is stable."""
        limit = 2 / (SLOPES[str(self.loss)](problem.n) * (problem.sigma[0] ** 2 or 1))
        step = float(f"{(strength or rng.uniform(0.05, 0.6)) * limit:.3g}")
        return {"step_size": step, "steps": int(rng.choice([1, 3, 7, 20, 60]))}

    def covers(self, problem: Problem) -> bool:
        """An unstable descent is covered until its error has grown a hundredfold."""
        return problem["steps"] * np.log(max(_overshoot(self, problem), 1)) < np.log(100)

    def condition(self, problem: Problem) -> float:
        return 1.0 if _overshoot(self, problem) < 0.9999 else np.inf

    def amplification(self, problem: Problem) -> float:
        return 1.0 + problem["steps"]

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return weight_error(problem, got, right)

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        moments, rate = precise.cross_products(problem)[1:, 1:], Decimal(_rate(self, problem))
        w = precise.precise(np.zeros(problem.d))
        for _ in range(problem["steps"]):
            w = w + rate * (moments[:-1, -1] - moments[:-1, :-1] @ w)
        return {"w": w}

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def with_rate(text: str, rate: Callable[[Problem], float]) -> Suspect:
            return Suspect(text, lambda s: _in_closed_form(s.problem, rate(s.problem)))

        def under(loss: str) -> Suspect:
            text = f'descends another loss: "{loss}", not "{self.loss}"'
            return with_rate(text, lambda p: p["step_size"] * SLOPES[loss](p.n))

        def multiplied(name: str, law: Callable[[int], float]) -> Suspect:
            return with_rate(f"multiplies the step by {name}", lambda p: law(p.n) * _rate(self, p))

        def with_steps(text: str, more: int) -> Suspect:
            return suspects.solves(self, text, lambda p: p.given(steps=max(p["steps"] + more, 0)))

        def stepping(text: str, step: Callable[[Problem, Array], Array]) -> Suspect:
            return Suspect(text, lambda sample: {"w": _iterates(sample.problem, step)[-1]})

        def gradient(p: Problem, w: Array) -> Array:
            return SLOPES[str(self.loss)](p.n) * (p.X @ w - p.y) @ p.X

        def plain(p: Problem, w: Array) -> Array:
            return w - p["step_size"] * gradient(p, w)

        def in_turn(p: Problem, w: Array) -> Array:
            for j in range(p.d):
                w = np.where(np.arange(p.d) == j, plain(p, w), w)
            return w

        def started(sample: Sample) -> Answer:
            p = sample.problem
            start = self.fits.ask(p.given(steps=0)).answer.get("w", np.zeros(p.d))
            return {"w": start + self.judging.reference(p.but(y=p.y - p.X @ start))["w"]}

        def stopped(sample: Sample) -> Answer:
            earlier = _iterates(sample.problem, plain)
            return {"w": min(earlier, key=lambda w: np.abs(w - sample.got["w"]).max())}

        def first_gradient(p: Problem) -> Array:
            return -self.fits.ask(p.given(steps=1)).answer.get("w", np.zeros(p.d)) / p["step_size"]

        probe = max(wrong, key=lambda sample: sample.problem.d).problem
        right, huge = gradient(probe, np.zeros(probe.d)), first_gradient(probe.but(y=1e9 * probe.y))
        entry, size = np.abs(huge).max(), np.linalg.norm(huge)
        yield from (under(loss) for loss in SLOPES if loss != self.loss)
        yield multiplied("n/(n − 1)", lambda n: n / (n - 1))
        yield multiplied("(n − 1)/n", lambda n: (n - 1) / n)
        factor = float(f"{first_gradient(probe) @ right / (right @ right):.10g}")
        if abs(factor - 1) > 1e-9:
            yield multiplied(f"{factor:.7g}", lambda n: factor)
        yield with_steps("takes one step too many", 1)
        yield with_steps("takes one step too few", -1)
        yield suspects.solves(
            self,
            "takes two steps when it is asked for none, as a loop over 1:steps does in R. Write "
            "seq_len(steps)",
            lambda p: p.given(steps=p["steps"] or 2),
        )
        yield Suspect("starts from weights that are not zero", started)
        yield stepping("updates the weights in turn, where all should move at once", in_turn)
        yield stepping(
            f"clips each entry of the gradient at {entry:.4g}",
            lambda p, w: w - p["step_size"] * np.clip(gradient(p, w), -entry, entry),
        )
        yield stepping(
            f"clips the length of the gradient at {size:.4g}",
            lambda p, w: (
                w - p["step_size"] * (g := gradient(p, w)) * min(1, size / np.linalg.norm(g))
            ),
        )
        yield Suspect("has a stopping rule, and so takes fewer steps than it is asked for", stopped)
        yield from suspects.of_output(self, wrong[0])

    class Judging(JudgingWeights):
        def reference(self, problem: Problem) -> Answer:
            return _in_closed_form(problem, _rate(self.kind, problem))

    class Serving(hooks.Serving):
        most_fits, any_input = 60_000, True

        def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
            X, y, step_size, counts = np.asarray(arguments[0]), *arguments[1:]
            n = X.shape[-2]
            step_size /= n * SLOPES[self.kind.loss](n)

            def fit(count: int) -> Array:
                steps = partial(_after, own, X, step_size, count)
                return from_start(steps, X, y, keywords.get("start"))

            if keywords.get("tolerance"):
                return _until_still(own, X, y, step_size, counts, **keywords)
            return after_each(counts, fit)


def _until_still(
    own: Callable[..., Array],
    X: Array,
    y: Array,
    step: float,
    most: int,
    start: Array,
    tolerance: float,
) -> Array:
    """The stopping rule is ours, and is looked at after twice as many of its steps each time."""
    w, count = np.asarray(start, dtype=float), 1
    while count < most:
        moving = length((w @ X.T - y) @ X / len(X))[..., None] > tolerance
        if not moving.any():
            break
        further = from_start(partial(_after, own, X, step, count), X, y, w)
        w, count = np.where(moving, further, w), 2 * count
    return w


def _after(own: Callable[..., Array], X: Array, step: float, count: int, y: Array) -> Array:
    return own(X, y, step, count)


def _rate(kind: GradientDescent, problem: Problem) -> float:
    """A step is this times Xᵀ(y − Xw)."""
    return problem["step_size"] * SLOPES[str(kind.loss)](problem.n)


def _overshoot(kind: GradientDescent, problem: Problem) -> float:
    return _rate(kind, problem) * problem.sigma[0] ** 2 - 1


def _in_closed_form(problem: Problem, rate: float) -> Answer:
    """Along each singular direction, t steps cover the share 1 − (1 − rate·σ²)ᵗ of the way."""
    (U, sigma, Vt), t = problem.svd, problem["steps"]
    each = rate * sigma**2
    with np.errstate(all="ignore"):
        share = np.where(each < 0.5, -np.expm1(t * np.log1p(-each)), 1 - (1 - each) ** t)
    return {"w": (problem.y @ U * share / np.where(sigma, sigma, 1)) @ Vt}


def _iterates(problem: Problem, step: Callable[[Problem, Array], Array]) -> list[Array]:
    path = [np.zeros(problem.d)]
    for _ in range(problem["steps"]):
        path.append(step(problem, path[-1]))
    return path
