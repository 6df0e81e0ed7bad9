"""Everyday inputs, for kinds to choose from: well conditioned, and varied in everything else.

Each family gives its inputs by scenario. A scenario that yields none does not apply.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from theoremcheck._base import Array

from .inputs import MIXED, Maker, Shape, layouts
from .kind import Family, Kind
from .problem import SPARSE_LAYOUTS, Layout, Problem

Build = Callable[[Maker, int, int], Problem]

_BATCHES, _DRAWS_PER_BATCH = 10, 256


@dataclass(frozen=True)
class Inputs:
    """Up to `count` problems. A quick run tries the first `quick` of them."""

    count: int
    problems: Callable[[Maker], Iterable[Problem]]
    quick: int = 2


Scenarios = dict[str, Inputs]


def of_shapes(build: Build, shapes: list[Shape] = MIXED, quick: int = 2) -> Inputs:
    return Inputs(len(shapes), lambda make: make.everyday(partial(build, make), shapes), quick)


def chained(parts: list[Inputs]) -> Inputs:
    def problems(make: Maker) -> Iterator[Problem]:
        for part in parts:
            yield from part.problems(make)

    return Inputs(sum(part.count for part in parts), problems)


def of_strengths(strengths: Iterable[float]) -> Inputs:
    builds = (partial(Maker.problem, strength=strength) for strength in strengths)
    return chained([of_shapes(build, [(20, 5), (40, 3), (5, 9)]) for build in builds])


def shapes(kind: Kind) -> Scenarios:
    """It is right at every shape that it promises.

    Faults often hide in a branch for one shape: a single column, a square matrix, or a size at
    which another algorithm takes over.
    """
    family = {
        "tall": [(50, 10), (3, 2), (4, 2), (5, 3), (7, 5), (10, 5), (13, 11), (30, 4), (200, 7)],
        "one column": [(1, 1), (2, 1), (3, 1), (10, 1), (100, 1)],
        "square": [(d + bool(kind.intercept), d) for d in (2, 3, 5, 8, 12)],
        "wide": [(1, 2), (1, 5), (2, 3), (4, 5), (5, 12), (9, 10), (12, 40), (30, 150)],
        "many rows": [(600, 4), (1024, 8), (2500, 3), (6000, 2)],
        "many columns": [(64, 32), (150, 60), (260, 110)],
    }
    if not kind.any_rank:
        del family["wide"]
    quick = {"many columns": 1, "wide": 5}
    return {n: of_shapes(Maker.problem, sizes, quick.get(n, 3)) for n, sizes in family.items()}


def rank(kind: Kind) -> Scenarios:
    """It is right when columns or rows are exactly dependent.

    Whether a zero singular value is seen as zero turns on rounding, so such faults come and go, and
    many designs are tried.
    """

    def dummies(make: Maker, n: int, d: int) -> Problem:
        groups = make.rng.permutation(n) if make.rng.random() < 0.5 else np.arange(n)
        X = np.column_stack([np.ones(n), np.eye(d - 1)[groups % (d - 1)]])
        return make.pose(X, make.scores(X, noise=1.5))

    def with_column(column: Callable[[Array], Array | float]) -> Inputs:
        def build(make: Maker, n: int, d: int) -> Problem:
            X = np.round(4 * make.design(n, d - 1)) / 4
            return make.pose(np.insert(X, make.rng.choice([0, d - 1]), column(X), axis=1))

        return of_shapes(build, [(n, d) for n in (6, 12, 30, 80) for d in (3, 5)])

    def repeated_row(make: Maker, n: int, d: int) -> Problem:
        return make.pose(make.design(n - 1, d)[np.arange(n) % (n - 1)])

    sizes = [(n, d) for n in (12, 18, 24, 30, 45, 60, 90, 120, 200, 300) for d in (3, 4, 5, 7)]
    family = {
        "ones and all dummies": of_shapes(dummies, sizes),
        "a repeated column": with_column(lambda X: X[:, 0]),
        "a sum of columns": with_column(lambda X: X[:, 0] + X[:, 1]),
        "a zero column": with_column(lambda X: 0.0),
        "a repeated row": of_shapes(repeated_row, [(4, 12), (6, 14), (12, 12)]),
    }
    return family if kind.any_rank else {}


def columns(kind: Kind) -> Scenarios:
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
        X, strength = make.design(n, d) * scales, 10 ** make.rng.uniform(-4, -1)
        return make.pose(X, strength=strength if kind.penalties else None)

    family = {"off centre": off_centre, "correlated": correlated, "unequal scales": unequal}
    if kind.any_rank or not kind.intercept:
        family["a column of ones"] = with_ones
    return {name: of_shapes(build, quick=3) for name, build in family.items()}


def experiments(kind: Kind) -> Scenarios:
    """It is right on designed experiments: orthogonal columns and whole numbers, which tie."""

    def with_ties(make: Maker, X: Array) -> Problem:
        """In half of them two effects are equal by design, and in the rest often by chance."""
        noise = make.rng.integers(-2, 3, len(X))
        if make.rng.random() < 0.5:
            return make.pose(X, noise + 2.0)
        effects = make.rng.integers(-2, 3, (X.shape[1],))
        effects[:2] = make.rng.choice([2, 3])
        return make.pose(X, X @ effects + noise[0] * (1 - X.any(axis=1) + X.prod(axis=1)))

    def factorial(make: Maker, n: int, d: int) -> Problem:
        return with_ties(make, 1.0 - 2 * (np.arange(n)[:, None] >> np.arange(d) & 1))

    def groups(make: Maker, n: int, d: int) -> Problem:
        return with_ties(make, np.eye(d + 1)[np.arange(n) % (d + 1), :d])

    def whole(make: Maker, n: int, d: int) -> Problem:
        return with_ties(make, make.rng.integers(-1, 3, (n, d)).astype(float))

    return {
        "two-level factorial": of_shapes(factorial, 3 * [(8, 3), (16, 4), (8, 2), (16, 3)], 6),
        "balanced groups": of_shapes(groups, 3 * [(3, 2), (9, 2), (12, 3), (20, 4)], 4),
        "small whole numbers": of_shapes(whole, 2 * [(6, 2), (8, 3), (12, 4), (20, 3)]),
    }


def relabelled(scores: Callable[[Maker, Array], Array]) -> Inputs:
    def build(make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        return make.pose(X, scores(make, X))

    return of_shapes(build)


def labels(kind: Kind) -> Scenarios:
    """It is right on labels with outliers, with no noise, and with no signal."""

    def outlying(make: Maker, X: Array) -> Array:
        y = make.scores(X)
        y[make.rng.integers(len(y), size=2)] += make.rng.uniform(30, 300, 2) * [1, -1]
        return y

    return {
        "outliers": relabelled(outlying),
        "strong signal": relabelled(lambda make, X: 60 * make.scores(X, noise=0.02)),
        "no noise": relabelled(lambda make, X: make.scores(X, noise=0.0)),
        "all equal": relabelled(lambda make, X: np.full(len(X), float(make.rng.integers(1, 4)))),
    }


def types(kind: Kind) -> Scenarios:
    """It gives the same answer whatever the type and the memory layout of its input."""

    def build(layout: Layout, make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        if layout in SPARSE_LAYOUTS:
            X *= make.rng.random((n, d)) < 0.7
        return make.pose(X, layout=layout)

    chosen = ["integer", "Fortran order", "strided", *layouts(kind)[1:]]
    chosen += ["unsorted sparse"] if kind.sparse else []
    return {layout: of_shapes(partial(build, layout), 2 * MIXED) for layout in chosen}


def its_own(kind: Kind) -> Scenarios:
    """The arguments that an instance was set up with, if it is one."""

    def build(make: Maker, n: int, d: int) -> Problem:
        return kind.fits.called_with(make.problem(n, d), kind.own_arguments)

    return {"its own": of_shapes(build)} if kind.own_arguments else {}


def penalties(kind: Kind) -> Scenarios:
    """It is right for penalties over many decades."""
    return {
        "small": of_strengths(3 * 10.0**decade for decade in range(-6, 0)),
        "large": of_strengths(3 * 10.0**decade for decade in range(6)),
        **its_own(kind),
    }


def weights(kind: Kind) -> Scenarios:
    """It is right with weights on the rows, zeros included, in every layout that it takes."""

    def drawn(draw: Callable[[Maker, int], Array]) -> Inputs:
        def build(layout: Layout, make: Maker, n: int, d: int) -> Problem:
            return make.pose(make.design(n, d), weights=draw(make, n), layout=layout)

        return chained([of_shapes(partial(build, layout)) for layout in layouts(kind)])

    family = {
        "whole numbers": drawn(lambda make, n: make.rng.integers(1, 5, n).astype(float)),
        "fractions": drawn(lambda make, n: make.weights(n) / n),
        "some zeros": drawn(lambda make, n: make.weights(n) * (make.rng.permutation(n) % 4 > 0)),
        "a few heavy": drawn(lambda make, n: np.where(make.rng.permutation(n) % 3, 0.01, 3.0)),
    }
    return family if kind.weights else {}


def offsets(kind: Kind) -> Scenarios:
    """It is right with an offset, beside weights and in every layout that it takes."""

    def drawn(weighted: bool) -> Inputs:
        build = partial(Maker.problem, offset=True, weighted=weighted)
        return chained([of_shapes(partial(build, layout=layout)) for layout in layouts(kind)])

    family = {"alone": drawn(False)} | ({"with weights": drawn(True)} if kind.weights else {})
    return family if kind.offset else {}


def draws(kind: Kind) -> Scenarios:
    """It is right on data of random shape, fit by fit.

    N fits that all agree bound the share of wrong fits by 6.9/N, with confidence 99.9%.
    """

    def problems(make: Maker) -> Iterator[Problem]:
        def shape() -> Shape:
            d = int(make.rng.integers(1, 13))
            return int(make.rng.integers(2 if kind.any_rank else d + 2, 61)), d

        def build(n: int, d: int) -> Problem:
            weighted = kind.weights and make.rng.random() < 0.25
            offset = kind.offset and make.rng.random() < 0.25
            return make.problem(n, d, weighted=weighted, offset=offset)

        return make.everyday(build, [shape() for _ in range(_DRAWS_PER_BATCH)])

    batch = Inputs(_DRAWS_PER_BATCH, problems, quick=0)
    return {f"batch {number:02}": batch for number in range(1, _BATCHES + 1)}


def responses(kind: Kind) -> Scenarios:
    """It is right on many responses at once, even as many as there are rows or columns."""

    def problems(make: Maker) -> Iterator[Problem]:
        for problem in make.everyday(make.problem, MIXED):
            for count in sorted({2, 7, problem.n, problem.d} - {1}):
                scores = (make.scores(problem.X) for _ in range(count))
                yield problem.but(y=np.array([kind.labels(each, make.rng) for each in scores]))

    return {"many at once": Inputs(4 * len(MIXED), problems)} if kind.many_responses else {}


USUAL: Sequence[Family] = (
    shapes,
    rank,
    columns,
    experiments,
    labels,
    types,
    weights,
    offsets,
    draws,
    responses,
)
