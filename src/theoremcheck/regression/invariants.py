"""Properties that hold without knowing the answer, for kinds to choose from.

Each scenario yields, trial by trial, the problems that it posed and the size of the violation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding

from .everyday import rank
from .inputs import MIXED, Maker, converted, in_units, layouts, part_of, picked
from .kind import Family, Kind, Sample
from .problem import Answer, Problem

Ask = Callable[[Problem], Answer]
Trials = Iterator[tuple[list[Problem], float]]
# A second problem, and what the answer to the first implies for it.
Transformed = tuple[Problem, Callable[[Answer], Answer]]


@dataclass(frozen=True)
class Invariant:
    """It makes up to `fits` fits, and a quick run the first `quick` of them."""

    trials: Callable[[Maker, Ask], Trials]
    fits: int = 2 * len(MIXED)
    quick: int = 2


@dataclass(frozen=True)
class Untouched:
    """Problems after each of which the subject's inputs must be as they were."""

    problems: Callable[[Maker], Iterator[Problem]]
    fits: int


@dataclass(frozen=True)
class Demand:
    """What a fit must do besides being close. A `complaint` completes "It ..."."""

    problems: Callable[[Maker], Iterator[Problem]]
    complaint: Callable[[Sample], tuple[Verdict, str] | None]
    fits: int


@dataclass(frozen=True)
class Examined:
    """A scenario that runs itself, given a generator and the most fits."""

    appetite: Appetite
    run: Callable[[Rng, int], Finding]


Scenarios = dict[str, Invariant]


def equivariance(transform: Callable[[Maker, Problem], Transformed]) -> Invariant:
    def trials(make: Maker, ask: Ask) -> Trials:
        for first in make.everyday(make.problem, MIXED):
            second, carry = transform(make, first)
            if make.kind.judging.is_everyday(second):
                yield [first, second], apart(make.kind, second, carry(ask(first)), ask(second))

    return Invariant(trials)


def apart(kind: Kind, problem: Problem, one: Answer, other: Answer) -> float:
    return float(max(kind.error(problem, one, other), kind.error(problem, other, one)))


def scale(kind: Kind) -> Scenarios:
    """A change of units changes its answer by the same factor."""

    def rescaled(problem: Problem, of_x: float, of_y: float) -> Transformed:
        carry = partial(converted, kind, of_x=of_x, of_y=of_y)
        return in_units(kind, problem, of_x, of_y), carry

    def unit(make: Maker) -> float:
        return float(make.rng.choice([0.03, 30]))

    def of_y(make: Maker, problem: Problem) -> Transformed:
        flips = kind.symmetric and make.rng.random() < 1 / 3
        second, carry = rescaled(problem, 1, unit(make))
        if not flips:
            return second, carry
        return second.but(y=-second.y), lambda answer: _negated(kind, carry(answer))

    invariant = {"of y": equivariance(of_y)} if kind.labels_have_units else {}
    return invariant | {"of X": equivariance(lambda make, p: rescaled(p, unit(make), 1))}


def _negated(kind: Kind, answer: Answer) -> Answer:
    return {name: value * (-1) ** kind.dimensions[name][1] for name, value in answer.items()}


def shift(kind: Kind) -> Scenarios:
    """Shifting X and y moves the intercept alone, and the order of the rows moves nothing."""

    def shifted(make: Maker, problem: Problem) -> Transformed:
        dx, dy = make.rng.normal(0, 2, problem.d), make.rng.normal(0, 5)
        # Only labels that share the intercept's units can be shifted.
        dy *= kind.dimensions["b"][1]
        second = problem.but(X=problem.X + dx, y=problem.y + dy)
        return second, lambda answer: answer | {"b": answer["b"] + dy - dx @ answer["w"]}

    def shuffled(make: Maker, problem: Problem) -> Transformed:
        order = make.rng.permutation(problem.n)
        second = part_of(kind, problem, order, np.arange(problem.d))
        return second, lambda answer: picked(kind, answer, rows=order)

    invariant = {"of the rows' order": equivariance(shuffled)}
    return invariant | ({"of X and y": equivariance(shifted)} if kind.intercept else {})


def repeated_rows(kind: Kind) -> Scenarios:
    """A whole weight acts as repeated rows, and a weight of zero as no row.

    Where weights are inverse variances, only the second part applies.
    """

    def trials(most: int, make: Maker, ask: Ask) -> Trials:
        def build(n: int, d: int) -> Problem:
            counts = make.rng.permutation(n) % 4
            return make.pose(make.design(n, d), weights=np.minimum(counts, most).astype(float))

        for first in make.everyday(build, MIXED):
            rows = np.repeat(np.arange(first.n), first.row_weights.astype(int))
            second = part_of(kind, first, rows, np.arange(first.d)).but(sample_weight=None)
            if kind.judging.is_everyday(second):
                yield [first, second], apart(kind, second, ask(first), ask(second))

    invariant = {"zero weights": Invariant(partial(trials, 1))}
    if kind.weights_count_rows:
        invariant["whole weights"] = Invariant(partial(trials, 3))
    return invariant if kind.weights else {}


def repeatable(kind: Kind) -> Scenarios:
    """The same call gives the same answer, whatever calls came between."""

    def trials(make: Maker, ask: Ask) -> Trials:
        problems = list(make.everyday(make.problem, [(12, 3), (12, 3), (20, 5), (5, 9)]))
        if kind.any_rank:
            problems += list(rank(kind)["a zero column"].problems(make))[:4]
        first = [ask(problem) for problem in problems]
        for index in make.rng.integers(len(problems), size=32) if problems else ():
            problem = problems[index]
            yield [problem], apart(kind, problem, first[index], ask(problem))

    return {} if kind.randomised else {"calls in any order": Invariant(trials, 40, quick=12)}


def inputs(kind: Kind) -> dict[str, Untouched]:
    """It leaves its inputs as they were.

    Solvers tend to work in place on just the layout that suits them, so each is tried.
    """
    ways: list[dict[str, Any]] = [
        {"layout": layout, "weighted": weighted, "offset": kind.offset}
        for layout in [*layouts(kind), "Fortran order"]
        for weighted in sorted({False, kind.weights})
    ]

    def problems(make: Maker) -> Iterator[Problem]:
        for shape in MIXED[1::2]:
            for way in ways:
                yield from make.everyday(partial(make.problem, **way), [shape])

    return {"left alone": Untouched(problems, 4 * len(ways))}


USUAL: Sequence[Family] = (scale, shift, repeated_rows, repeatable, inputs)
