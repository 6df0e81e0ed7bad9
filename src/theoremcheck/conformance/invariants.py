"""Properties that hold without knowing the answer.

Each yields, trial by trial, the problems that it posed and the relative size of the violation.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.inference import Inference
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import LAD, weight_error
from theoremcheck.subjects.subject import Subject

from .everyday import MIXED, any_rank, layouts, rank
from .inputs import Maker

Ask = Callable[[Problem], Answer]
Trials = Iterator[tuple[list[Problem], float]]
Invariant = dict[str, Callable[[Maker, Ask], Trials]]
Transform = Callable[[Maker, Problem], tuple[Problem, Callable[[Answer], Answer]]]


def _equivariance(
    transform: Transform, *, weighted: bool = False
) -> Callable[[Maker, Ask], Trials]:
    """`transform` gives a second problem, and what the answer to the first implies for it."""

    def trials(make: Maker, ask: Ask) -> Trials:
        for first in make.everyday(partial(make.problem, weighted=weighted), MIXED):
            second, carry = transform(make, first)
            if make.subject.is_everyday(second):
                yield (
                    [first, second],
                    _distance(make.subject, second, carry(ask(first)), ask(second)),
                )

    return trials


def _distance(subject: Subject, problem: Problem, one: Answer, other: Answer) -> float:
    return float(max(subject.error(problem, one, other), subject.error(problem, other, one)))


def _rescaled(answer: Answer, w: Array | float, b: float) -> Answer:
    factors = {"w": w, "b": b, "cov": np.multiply.outer(w, w)}
    return {name: value * factors[name] for name, value in answer.items()}


def optimality(subject: Subject) -> Invariant:
    """The gradient of its objective is zero at its answer."""

    def trials(make: Maker, ask: Ask) -> Trials:
        for problem in make.everyday(make.problem, MIXED):
            (X, y), w = problem.plain, ask(problem)["w"]
            gradient = X.T @ (X @ w - y) + problem.penalty * w
            yield (
                [problem],
                float(np.linalg.norm(gradient) / (problem.sigma[0] * np.linalg.norm(y))),
            )

    # For absolute deviations, every comparison with an exact answer is one of objectives.
    return {} if isinstance(subject, LAD) else {"zero gradient": trials}


def minimum_norm(subject: Subject) -> Invariant:
    """Its answer has no part in the null space, where the data say nothing."""

    def trials(make: Maker, ask: Ask) -> Trials:
        wide = make.everyday(make.problem, [(3, 5), (5, 9), (8, 14), (12, 13)])
        for problem in [*wide, *rank(subject)["a repeated column"](make)]:
            got = ask(problem)
            rows = np.linalg.svd(problem.plain[0], full_matrices=False)[2][: problem.rank]
            yield [problem], float(weight_error(problem, got, got | {"w": rows @ got["w"] @ rows}))

    return {"no null part": trials} if any_rank(subject) else {}


def scale(subject: Subject) -> Invariant:
    """A change of units changes its answer by the same factor."""

    def of_y(make: Maker, problem: Problem) -> tuple[Problem, Callable[[Answer], Answer]]:
        c = float(make.rng.choice([-30, 0.03, 30]))
        return problem.but(y=c * problem.y), lambda answer: _rescaled(answer, c, c)

    def of_x(make: Maker, problem: Problem) -> tuple[Problem, Callable[[Answer], Answer]]:
        c = make.rng.choice([0.03, 30])
        second = problem.but(X=c * problem.X, penalty=c**2 * problem.penalty)
        return second, lambda answer: _rescaled(answer, 1 / c, 1)

    return {"of y": _equivariance(of_y), "of X": _equivariance(of_x)}


def shift(subject: Subject) -> Invariant:
    """Shifting X and y moves the intercept alone, and the order of the rows moves nothing."""

    def shifted(make: Maker, problem: Problem) -> tuple[Problem, Callable[[Answer], Answer]]:
        dx, dy = make.rng.normal(0, 2, problem.d), make.rng.normal(0, 5)
        second = problem.but(X=problem.X + dx, y=problem.y + dy)
        return second, lambda answer: answer | {"b": answer["b"] + dy - dx @ answer["w"]}

    def shuffled(make: Maker, problem: Problem) -> tuple[Problem, Callable[[Answer], Answer]]:
        order = make.rng.permutation(problem.n)
        return problem.but(X=problem.X[order], y=problem.y[order]), lambda answer: answer

    invariant = {"of the rows' order": _equivariance(shuffled)}
    return invariant | ({"of X and y": _equivariance(shifted)} if subject.intercept else {})


def repeated_rows(subject: Subject) -> Invariant:
    """A whole weight acts as repeated rows, and a weight of zero as no row.

    For a covariance, weights are inverse variances, so only the second part applies.
    """

    def trials(most: int, make: Maker, ask: Ask) -> Trials:
        def build(n: int, d: int) -> Problem:
            counts = make.rng.permutation(n) % 4
            return make.pose(make.design(n, d), weights=np.minimum(counts, most).astype(float))

        for first in make.everyday(build, MIXED):
            rows = np.repeat(np.arange(first.n), first.row_weights.astype(int))
            second = first.but(X=first.X[rows], y=first.y[rows], sample_weight=None)
            if subject.is_everyday(second):
                yield [first, second], _distance(subject, second, ask(first), ask(second))

    invariant: Invariant = {"zero weights": partial(trials, 1)}
    if not isinstance(subject, Inference):
        invariant["whole weights"] = partial(trials, 3)
    return invariant if subject.weights else {}


def repeatable(subject: Subject) -> Invariant:
    """The same call gives the same answer, whatever calls came between."""

    def trials(make: Maker, ask: Ask) -> Trials:
        problems = list(make.everyday(make.problem, [(12, 3), (12, 3), (20, 5), (5, 9)]))
        if any_rank(subject):
            problems += list(rank(subject)["a zero column"](make))[:4]
        first = [ask(problem) for problem in problems]
        for index in make.rng.integers(len(problems), size=32):
            problem = problems[index]
            yield [problem], _distance(subject, problem, first[index], ask(problem))

    return {"calls in any order": trials}


def inputs_to_watch(make: Maker) -> Iterator[Problem]:
    """It leaves its inputs as they were.

    Solvers tend to work in place on just the layout that suits them, so each is tried.
    """
    for layout in [*layouts(make.subject), "Fortran order"]:
        for weighted in {False, make.subject.weights}:
            yield from make.everyday(
                partial(make.problem, layout=layout, weighted=weighted), MIXED[1::2]
            )


INVARIANTS = (optimality, minimum_norm, scale, shift, repeated_rows, repeatable)
