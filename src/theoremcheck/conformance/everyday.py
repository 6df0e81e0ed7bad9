"""Everyday inputs: well conditioned, and varied in everything else that a kind promises.

Each family gives its problems by scenario. A scenario that yields none does not apply.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.problem import Layout, Problem
from theoremcheck.subjects.regression import MinNorm, Ridge
from theoremcheck.subjects.subject import Subject

from .inputs import Maker, Shape

Problems = Callable[[Maker], Iterator[Problem]]
Family = dict[str, Problems]

MIXED: list[Shape] = [(8, 2), (12, 3), (20, 5), (50, 10), (30, 1), (6, 6), (5, 9), (8, 14)]
_BATCHES, _DRAWS_PER_BATCH = 10, 256


def any_rank(subject: Subject) -> bool:
    return isinstance(subject, MinNorm | Ridge)


def layouts(subject: Subject) -> list[Layout]:
    """The layouts that may take a code path of their own."""
    promised: dict[Layout, bool] = {
        "plain": True,
        "sparse": subject.sparse,
        "float32": subject.float32,
    }
    return [layout for layout, taken in promised.items() if taken]


def _each(build: Callable[[Maker, int, int], Problem], shapes: list[Shape] = MIXED) -> Problems:
    return lambda make: make.everyday(partial(build, make), shapes)


def shapes(subject: Subject) -> Family:
    """It is right at every shape that it promises.

    Faults often hide in a branch for one shape: a single column, a square matrix, or a size at
    which another algorithm takes over.
    """
    family = {
        "tall": [(50, 10), (3, 2), (4, 2), (5, 3), (7, 5), (10, 5), (13, 11), (30, 4), (200, 7)],
        "one column": [(1, 1), (2, 1), (3, 1), (10, 1), (100, 1)],
        "square": [(d + bool(subject.intercept), d) for d in (2, 3, 5, 8, 12)],
        "wide": [(1, 2), (1, 5), (2, 3), (4, 5), (5, 12), (9, 10), (12, 40), (30, 150)],
        "many rows": [(600, 4), (1024, 8), (2500, 3), (6000, 2)],
        "many columns": [(64, 32), (150, 60), (260, 110)],
    }
    if not any_rank(subject):
        del family["wide"]
    return {name: _each(Maker.problem, sizes) for name, sizes in family.items()}


def rank(subject: Subject) -> Family:
    """It is right when columns or rows are exactly dependent.

    Whether a zero singular value is seen as zero turns on rounding, so such faults come and go, and
    many designs are tried.
    """

    def dummies(make: Maker, n: int, d: int) -> Problem:
        groups = make.rng.permutation(n) if make.rng.random() < 0.5 else np.arange(n)
        X = np.column_stack([np.ones(n), np.eye(d - 1)[groups % (d - 1)]])
        return make.pose(X, make.labels(X, noise=1.5))

    def with_column(column: Callable[[Array], Array | float]) -> Problems:
        def build(make: Maker, n: int, d: int) -> Problem:
            X = np.round(4 * make.design(n, d - 1)) / 4
            return make.pose(np.insert(X, make.rng.choice([0, d - 1]), column(X), axis=1))

        return _each(build, [(n, d) for n in (6, 12, 30, 80) for d in (3, 5)])

    def repeated_row(make: Maker, n: int, d: int) -> Problem:
        return make.pose(make.design(n - 1, d)[np.arange(n) % (n - 1)])

    sizes = [(n, d) for n in (12, 18, 24, 30, 45, 60, 90, 120, 200, 300) for d in (3, 4, 5, 7)]
    family = {
        "ones and all dummies": _each(dummies, sizes),
        "a repeated column": with_column(lambda X: X[:, 0]),
        "a sum of columns": with_column(lambda X: X[:, 0] + X[:, 1]),
        "a zero column": with_column(lambda X: 0.0),
        "a repeated row": _each(repeated_row, [(4, 12), (6, 14), (12, 12)]),
    }
    return family if any_rank(subject) else {}


def columns(subject: Subject) -> Family:
    """It is right on columns that are off centre, correlated or on different scales."""

    def off_centre(make: Maker, n: int, d: int) -> Problem:
        return make.pose(make.design(n, d) + make.rng.uniform(0, 1) * make.rng.uniform(1, 8, d))

    def with_ones(make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d) + make.rng.uniform(-1, 1, d)
        return make.pose(np.insert(X[:, 1:], 0, 1.0, axis=1))

    def correlated(make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        return make.pose(X + make.rng.uniform(0, 4) * X[:, :1])

    def unequal(make: Maker, n: int, d: int) -> Problem:
        scales = make.rng.permutation(np.logspace(-1, 1, d)) ** make.rng.uniform(0.2, 1)
        return make.pose(make.design(n, d) * scales, strength=10 ** make.rng.uniform(-4, -1))

    family = {"off centre": off_centre, "correlated": correlated, "unequal scales": unequal}
    if any_rank(subject) or not subject.intercept:
        family["a column of ones"] = with_ones
    return {name: _each(build) for name, build in family.items()}


def labels(subject: Subject) -> Family:
    """It is right on labels with outliers, with no noise, and with no signal."""

    def relabelled(change: Callable[[Maker, Array], Array]) -> Problems:
        def build(make: Maker, n: int, d: int) -> Problem:
            X = make.design(n, d)
            return make.pose(X, change(make, X))

        return _each(build)

    def outlying(make: Maker, X: Array) -> Array:
        y = make.labels(X)
        y[make.rng.integers(len(y), size=2)] += make.rng.uniform(30, 300, 2) * [1, -1]
        return y

    return {
        "outliers": relabelled(outlying),
        "strong signal": relabelled(lambda make, X: 60 * make.labels(X, noise=0.02)),
        "no noise": relabelled(lambda make, X: make.labels(X, noise=0.0)),
        "all equal": relabelled(lambda make, X: np.full(len(X), float(make.rng.integers(1, 4)))),
    }


def types(subject: Subject) -> Family:
    """It gives the same answer whatever the type and the memory layout of its input."""

    def build(layout: Layout, make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        if layout == "sparse":
            X *= make.rng.random((n, d)) < 0.7
        return make.pose(X, layout=layout)

    chosen: list[Layout] = ["integer", "Fortran order", "strided", *layouts(subject)[1:]]
    return {layout: _each(partial(build, layout), 2 * MIXED) for layout in chosen}


def penalties(subject: Subject) -> Family:
    """It is right for penalties over many decades."""

    def over(decades: range) -> Problems:
        def problems(make: Maker) -> Iterator[Problem]:
            for decade in decades:
                build = partial(make.problem, strength=3 * 10.0**decade)
                yield from make.everyday(build, [(20, 5), (40, 3), (5, 9)])

        return problems

    def its_own(make: Maker, n: int, d: int) -> Problem:
        problem = make.problem(n, d)
        unit = subject.arguments(problem.but(penalty=1.0))[0]
        return problem.but(penalty=subject.own_penalty / unit)

    family = {"small": over(range(-6, 0)), "large": over(range(6))}
    if subject.own_penalty:
        family["its own"] = _each(its_own)
    return family if isinstance(subject, Ridge) else {}


def weights(subject: Subject) -> Family:
    """It is right with weights on the rows, zeros included, in every layout that it takes."""

    def drawn(draw: Callable[[Maker, int], Array]) -> Problems:
        def problems(make: Maker) -> Iterator[Problem]:
            for layout in layouts(subject):

                def build(n: int, d: int, layout: Layout = layout) -> Problem:
                    return make.pose(make.design(n, d), weights=draw(make, n), layout=layout)

                yield from make.everyday(build, MIXED)

        return problems

    family = {
        "whole numbers": drawn(lambda make, n: make.rng.integers(1, 5, n).astype(float)),
        "fractions": drawn(lambda make, n: make.weights(n) / n),
        "some zeros": drawn(lambda make, n: make.weights(n) * (make.rng.permutation(n) % 4 > 0)),
    }
    return family if subject.weights else {}


def responses(subject: Subject) -> Family:
    """It is right on many responses at once, even as many as there are rows or columns."""

    def problems(make: Maker) -> Iterator[Problem]:
        for problem in make.everyday(make.problem, MIXED):
            for count in sorted({2, 7, problem.n, problem.d} - {1}):
                yield problem.but(y=np.array([make.labels(problem.X) for _ in range(count)]))

    return {"many at once": problems} if subject.many_responses else {}


def draws(subject: Subject) -> Family:
    """It is right draw by draw, over thousands of fits of random shape.

    N fits that all agree bound the share of wrong fits by 6.9/N, with confidence 99.9%.
    """

    def problems(make: Maker) -> Iterator[Problem]:
        def shape() -> Shape:
            d = int(make.rng.integers(1, 13))
            return int(make.rng.integers(2 if any_rank(subject) else d + 2, 61)), d

        def build(n: int, d: int) -> Problem:
            return make.problem(n, d, weighted=subject.weights and make.rng.random() < 0.25)

        return make.everyday(build, [shape() for _ in range(_DRAWS_PER_BATCH)])

    return {f"batch {number:02}": problems for number in range(1, _BATCHES + 1)}


FAMILIES = (shapes, rank, columns, labels, types, penalties, weights, draws, responses)
