"""Stochastic gradient descent on the squared loss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import product
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.samples import sample_of
from theoremcheck.regression.shared.weights import SQUARED_LOSSES, JudgingWeights, weight_error
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Problem,
    Sample,
    Suspect,
    everyday,
    invariants,
    precise,
    stress,
)
from theoremcheck.subjects.in_process import seeded_parameters

from . import sgd_law
from .gradient_descent import step_sizes, units
from .sgd_paths import MOST_PATHS, ORDERS, Rule, count_of_paths, nearest, paths_of, wrapping_round
from .sgd_serving import ServingSGD
from .steps import RANGES, SLOPES, counts_from

_FEW_PATHS = 1000


def batches(kind: Kind) -> everyday.Scenarios:
    """One run on a few rows ends where some path does, whatever its steps and its batches."""

    def taking(n: int, steps: int, size: int) -> everyday.Inputs:
        return everyday.of_shapes(
            lambda make, n, d: make.problem(n, d).given(steps=steps, batch_size=size),
            [(n, d) for d in (2, 1, 3, 5)],
        )

    named = {
        "no steps": (3, 0, 1),
        "single rows": (3, 4, 1),
        "even batches": (4, 2, 2),
        "a short last batch": (3, 3, 2),
        "all the rows": (3, 2, 3),
    }
    return {name: taking(*each) for name, each in named.items()} | everyday.its_own(kind)


@dataclass(frozen=True, eq=False)
class SGD(Kind):
    """f(X, y, step_size, steps, batch_size) -> w: steps from w = 0, each on the loss of one batch.

    `loss` is "sum", "mean" or "half-mean", over the rows of a batch. The `order` is "random" for
    rows drawn with replacement, "cyclic" for rows in turn, or "shuffled" for a fresh permutation in
    each pass, and then the fourth argument counts passes. A short last batch is averaged over its
    own size. With `momentum`, a sixth argument β makes a step v ← βv + g, w ← w − step_size·v.
    """

    loss: str | None = field(default=None, kw_only=True)
    order: str = field(default="random", kw_only=True)
    momentum: bool = field(default=False, kw_only=True)

    title = "SGD"
    takes = ("step_size", "steps", "batch_size")
    ranges = RANGES | {"batch_size": counts_from(1)}
    choices, builtin_loss = SQUARED_LOSSES | {"order": ORDERS}, "half-mean"
    understands = ("sparse", "float32", "randomised")
    builtin = estimators.sgd
    any_rank = symmetric = True
    dimensions = {"w": (-1, 1), "step_size": (-2, 0)}
    yardstick_name = "the same path in double precision"

    everyday = (
        batches,
        everyday.shapes,
        step_sizes,
        units,
        everyday.columns,
        everyday.labels,
        everyday.types,
    )
    invariants = (sgd_law.paths, sgd_law.moments, invariants.inputs)
    stresses = (stress.design_units, stress.label_units, stress.integers)
    Serving = ServingSGD

    def __post_init__(self) -> None:
        draws = self.order != "cyclic" or bool(seeded_parameters(self.target) or self.arrays)
        self._set(randomised=self.randomised or draws)
        self._set(takes=(*self.takes, "momentum") if self.momentum else self.takes)
        super().__post_init__()

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """Few enough paths to list. A strength is the step over the largest that is stable."""
        n, most = problem.n, max(_FEW_PATHS, problem.n + 1)
        options = product([1, 2, 3, 7, 30], sorted({1, min(2, n), min(5, n), n}))
        listable = [each for each in options if count_of_paths(self.order, n, *each) < most]
        steps, size = listable[rng.integers(len(listable))]
        reach = size * SLOPES[str(self.loss)](size) * (np.vecdot(problem.X, problem.X).max() or 1)
        step = float(f"{(strength or rng.uniform(0.1, 0.6)) * 2 / reach:.3g}")
        beta = {"momentum": float(rng.choice([0, 0.5, 0.9]))} if self.momentum else {}
        return {"step_size": step, "steps": steps, "batch_size": size, **beta}

    def covers(self, problem: Problem) -> bool:
        n, size = problem.n, problem["batch_size"]
        return size <= n and count_of_paths(self.order, n, problem["steps"], size) <= MOST_PATHS

    def condition(self, problem: Problem) -> float:
        return 1.0

    def amplification(self, problem: Problem) -> float:
        return 1.0 + problem["steps"] * (problem.n if self.order == "shuffled" else 1)

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return weight_error(problem, got, right)

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        """On the path that ends nearest to the subject's answer."""
        rule, path = self.judging.nearest_path(problem)
        w = velocity = precise.precise(np.zeros(problem.d))
        for batch in rule.paths(problem):
            X, y = (precise.precise(each[batch[path]]) for each in (problem.X, problem.y))
            gradient = Decimal(rule.slope(len(y), problem)) * ((X @ w - y) @ X)
            velocity = Decimal(problem.arguments.get("momentum", 0)) * velocity + gradient
            w = w - Decimal(problem["step_size"]) * velocity
        return {"w": w}

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        """On equal rows every path ends alike, which tells apart faults that single rows do not."""
        equal = wrong[0].problem.but(X=np.ones((4, 1)), y=np.ones(4), layout="plain")
        probes = [equal.given(step_size=0.01, steps=1, batch_size=size) for size in (1, 2)]
        seen = [sample for each in probes if (sample := sample_of(self, each))]
        for suspect in self._suspects(seen[0]) if seen else ():
            if all(np.allclose(suspect.predict(each)["w"], each.got["w"], 1e-9) for each in seen):
                yield suspect

    def _suspects(self, probe: Sample) -> Iterator[Suspect]:
        right, own = self.judging.rules()[0], SLOPES[str(self.loss)]

        def following(text: str, **changes: Callable[..., Any]) -> Suspect:
            def predict(sample: Sample) -> Answer:
                ends = replace(right, **changes).ends(sample.problem)
                return {"w": ends[nearest(ends, sample.got["w"])]}

            return Suspect(text, predict)

        def under(loss: str) -> Suspect:
            text = f'descends another loss: "{loss}", not "{self.loss}"'
            return following(text, slope=lambda m, p: SLOPES[loss](m))

        def with_steps(text: str, more: int) -> Suspect:
            return following(
                text, paths=lambda p: right.paths(p.given(steps=max(p["steps"] + more, 0)))
            )

        def in_order(order: str) -> Suspect:
            text = f"has {ORDERS[order]}. If that is meant, say so with order={order}"
            return following(
                text, paths=lambda p: paths_of(order, p.n, p["steps"], p["batch_size"])
            )

        factor = float(probe.got["w"][0] / probe.right["w"][0])
        yield from (under(loss) for loss in SLOPES if loss != self.loss)
        yield following(
            "divides by the number of all rows, not that of the batch", slope=lambda m, p: own(p.n)
        )
        yield following(
            "adds up a batch's gradients, and does not average them", slope=lambda m, p: own(1)
        )
        yield following(
            "divides a short last batch by the full batch size",
            slope=lambda m, p: own(p["batch_size"]),
        )
        yield following(
            "leaves out a short last batch", slope=lambda m, p: own(m) * (m == p["batch_size"])
        )
        yield with_steps("takes one step or pass too many", 1)
        yield with_steps("takes one step or pass too few", -1)
        if abs(factor - 1) > 1e-9:
            yield following(
                f"multiplies the step by {factor:.7g}", slope=lambda m, p: factor * own(m)
            )
        yield following(
            "starts a batch at row (step · batch_size) mod n, and so passes over some rows",
            paths=lambda p: [
                rows[:, rows[0] >= rows[0, 0]]
                for rows in wrapping_round(p.n, p["steps"], p["batch_size"])
            ],
        )
        yield from (in_order(order) for order in ("cyclic", "shuffled") if order != self.order)

    class Judging(JudgingWeights):
        def rules(self) -> list[Rule]:
            """A cyclic batch may end with the last row, or go on with the first."""
            kind, slope = self.kind, lambda m, _: SLOPES[self.kind.loss](m)
            usual = Rule(slope, lambda p: paths_of(kind.order, p.n, p["steps"], p["batch_size"]))
            wraps = Rule(slope, lambda p: wrapping_round(p.n, p["steps"], p["batch_size"]))
            return [usual, wraps] if kind.order == "cyclic" else [usual]

        def as_answered(self, problem: Problem, answer: Answer) -> Problem:
            return problem.given(its_answer=answer["w"])

        def nearest_path(self, problem: Problem) -> tuple[Rule, int]:
            return self._nearest(problem)[:2]

        def reference(self, problem: Problem) -> Answer:
            return {"w": self._nearest(problem)[2]}

        def _nearest(self, problem: Problem) -> tuple[Rule, int, Array]:
            w, found = problem.arguments.get("its_answer", ()), []
            w = w if len(w) == problem.d else np.zeros(problem.d)
            for rule in self.rules():
                ends = rule.ends(problem)
                found.append((rule, path := nearest(ends, w), ends[path]))
            return min(found, key=lambda each: np.abs(each[2] - w).max())
