"""Stress axes, for kinds to choose from. Each turns one knob of a small problem until it breaks.

The problems are the same on every seed, so that two envelopes can be compared level by level.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.subjects.values import INTEGER_TYPES

from .inputs import Maker, in_single_precision, stressed_arguments
from .kind import Family, Kind
from .problem import Layout, Problem
from .tables import real_columns as real_columns

VARIANTS = 2
RATIOS = [10.0**power for power in range(13)]
LARGE = [10.0**power for power in range(0, 21, 2)]
SMALL = [10.0**-power for power in range(0, 21, 2)]
_ROWS = 25

# A mild problem of n rows and d columns, with labels of the subject's kind.
Mild = Callable[..., Problem]


@dataclass(frozen=True)
class Axis:
    """`build` stresses a mild problem to a level, in one of the `VARIANTS` ways.

    Along an axis `of_penalty`, the level is also the strength of the penalty. Along another, a
    `strength` may stand in place of the kind's usual one. The `situation` completes "When ...",
    with {} for the level.
    """

    knob: str
    levels: Sequence[float]
    build: Callable[[Mild, float, int], Problem]
    _: KW_ONLY
    layout: Layout = "plain"
    weighted: bool = False
    of_penalty: bool = False
    strength: float | None = None
    situation: str = ""

    def when(self, situation: str) -> "Axis":
        return replace(self, situation=situation)

    @property
    def needed(self) -> int:
        """A level counts only if the yardstick keeps this many digits."""
        return 4 if self.layout == "float32" else 6

    def problem(self, kind: Kind, level: float, variant: int, draw: int = 0) -> Problem:
        """Each `draw` has other random numbers."""

        def mild(n: int = _ROWS, d: int = 3, seed: int = variant) -> Problem:
            return _mild(kind, np.random.default_rng(seed + VARIANTS * draw), n, d)

        problem = self.build(mild, level, variant).but(layout=self.layout, stressed=True)
        return self.posed(kind, level, problem)

    def posed(self, kind: Kind, level: float, problem: Problem) -> Problem:
        """The problem, with arguments that suit its data."""
        strength = level if self.of_penalty else self.strength
        problem = problem.given(**stressed_arguments(kind, problem, strength))
        return kind.fits.pinned(problem) if strength is None else problem

    def as_shipped(self, kind: Kind, control: Problem) -> Problem:
        """A control, as the subject meets the problems of this axis."""
        control = control.but(stressed=True)
        if self.strength is None:
            return control
        return control.given(**stressed_arguments(kind, control, self.strength))

    def controls(self, kind: Kind) -> list[Problem]:
        """An everyday problem in the same layout, on which a miss has no excuse."""
        return Maker(kind, np.random.default_rng(0)).plainest(self.layout, self.weighted)


Scenarios = dict[str, Axis]


def _mild(kind: Kind, rng: Rng, n: int, d: int) -> Problem:
    X, intercept = rng.standard_normal((n, d)), bool(kind.intercept)
    scores = X @ np.linspace(1, 2, d) + 0.3 * rng.standard_normal(n) + 2 * intercept
    return Problem(X, kind.labels(scores, rng), intercept=intercept)


def _dense_and_sparse(kind: Kind, name: str, axis: Axis) -> Scenarios:
    sparse = {
        f"{name}, sparse": replace(axis, layout="sparse").when(f"X is sparse, and {axis.situation}")
    }
    return {name: axis, **(sparse if kind.sparse else {})}


def both_ways(name: str, axis: Axis) -> Scenarios:
    return {f"small {name}": replace(axis, levels=SMALL), f"large {name}": axis}


def column_scales(kind: Kind) -> Scenarios:
    """Columns on very different scales.

    Here and below, an answer is wrong if it has under 2 correct digits, with each coefficient
    weighted by the size of its column. Code is fragile where it is wrong without a warning while a
    sound method keeps 6 digits (in float32, 4), and wherever it hangs or crashes.
    """

    def build(mild: Mild, ratio: float, variant: int) -> Problem:
        problem = mild()
        return problem.but(X=problem.X * [[ratio, 1, 1], [1, 1 / ratio, 1]][variant])

    axis = Axis("ratio of scales", RATIOS, build).when("one column is {} times the size of another")
    return _dense_and_sparse(kind, "column scales", axis)


def collinearity(kind: Kind) -> Scenarios:
    """Two columns that are nearly the same."""

    def build(mild: Mild, ratio: float, variant: int) -> Problem:
        problem = mild()
        X = problem.X.copy()
        X[:, 1] = (1 - 1 / ratio) * X[:, 0] + X[:, 1] / ratio
        return problem.but(X=X)

    axis = Axis("size over difference", RATIOS, build).when("two columns differ by 1 part in {}")
    return _dense_and_sparse(kind, "collinearity", axis)


def offset(kind: Kind) -> Scenarios:
    """Columns far from zero, beside an intercept."""

    def build(mild: Mild, offset: float, variant: int) -> Problem:
        problem = mild()
        X = problem.X + np.array([0, offset, variant * offset])
        return problem.but(X=X if problem.intercept else np.insert(X, 0, 1.0, axis=1))

    def alone(mild: Mild, offset: float, variant: int) -> Problem:
        problem = mild([8, _ROWS][variant], 1)
        X = problem.X + offset
        return problem.but(X=X if problem.intercept else np.insert(X, 0, 1.0, axis=1))

    axis = Axis("mean over spread", RATIOS, build).when("a column's mean is {} times its spread")
    # With no other column to make progress on, an iteration can stall and call that convergence.
    only = replace(axis, build=alone).when("the only column's mean is {} times its spread")
    lone = {"offset of the only column": only} if kind.iterative else {}
    return _dense_and_sparse(kind, "offset", axis) | lone


def units(kind: Kind) -> Scenarios:
    """The whole problem in very small or very large units."""

    def build(mild: Mild, unit: float, variant: int) -> Problem:
        problem = mild()
        return problem.but(X=unit * problem.X, y=unit * problem.y)

    return both_ways(
        "units", Axis("unit of X and y", LARGE, build).when("X and y are both around {}")
    )


def design_units(kind: Kind) -> Scenarios:
    """The columns alone in very small or very large units."""

    def build(mild: Mild, unit: float, variant: int) -> Problem:
        problem = mild()
        return problem.but(X=unit * problem.X)

    return both_ways(
        "units of X", Axis("unit of X", LARGE, build).when("the values in X are around {}")
    )


def label_units(kind: Kind) -> Scenarios:
    """The labels alone in very small or very large units."""

    def build(mild: Mild, unit: float, variant: int) -> Problem:
        problem = mild()
        return problem.but(y=unit * problem.y)

    return both_ways("units of y", Axis("unit of y", LARGE, build).when("y is around {}"))


def penalty(kind: Kind) -> Scenarios:
    """Penalties that all but vanish."""

    def build(mild: Mild, strength: float, variant: int) -> Problem:
        return mild(6, 10, seed=0) if variant else mild()

    axis = Axis("penalty over σ²", SMALL, build, of_penalty=True)
    return {"tiny penalties": axis.when("the penalty is {} times the least eigenvalue of XᵀX")}


def weights(kind: Kind) -> Scenarios:
    """Row weights that are all very small or very large."""

    def build(mild: Mild, size: float, variant: int) -> Problem:
        weights = size * np.random.default_rng(variant).uniform(0.5, 2, _ROWS)
        return mild().but(sample_weight=weights)

    axis = Axis("weight", LARGE, build, weighted=True).when("the sample weights are around {}")
    return both_ways("weights", axis) if kind.weights else {}


def float32_rows(kind: Kind) -> Scenarios:
    """Many rows in single precision, with column scales of 1000:1."""

    def build(mild: Mild, rows: float, variant: int) -> Problem:
        tall = mild(int(rows), 2)
        X = tall.X * np.roll([1000, 1], variant)
        return tall.but(X=in_single_precision(X), y=in_single_precision(tall.y))

    # An odd number of rows keeps medians from tying.
    levels = [10**power + kind.ties for power in range(2, 6)]
    axis = Axis("rows", [n for n in levels if n <= kind.most_exact_rows], build, layout="float32")
    return {"rows in float32": axis.when("there are {} rows in float32")} if kind.float32 else {}


def dependent_rows(kind: Kind) -> Scenarios:
    """Many rows, with a column of ones and all dummies."""

    def build(mild: Mild, rows: float, variant: int) -> Problem:
        index, groups = np.arange(int(rows)), 3 + variant
        X = np.column_stack([np.ones(len(index)), np.eye(groups)[index % groups]])
        return mild().but(X=X, y=index % 7 + 2.0 * (index % groups))

    axis = Axis("rows", [30, 100, 300, 1000, 3000, 10000], build)
    return {"dependent columns": axis.when("X has {} rows, a column of ones and all the dummies")}


def integers(kind: Kind) -> Scenarios:
    """X of each integer type, up to the largest entries that it holds."""

    def build(mild: Mild, largest: float, variant: int) -> Problem:
        problem = mild()
        # Uniform on [0, 1], and still related to the labels.
        shares = problem.X.argsort(axis=0).argsort(axis=0) / (_ROWS - 1)
        return problem.but(X=np.round(largest * shares))

    def axis(dtype: str) -> Axis:
        most = 1 if dtype == "bool" else min(np.iinfo(dtype).max, 10**18)
        levels = [
            10.0**power for power in range(0, 19, 1 + len(str(most)) // 5) if 10**power < most
        ]
        found = Axis("largest entry", [*levels, float(most)], build, layout=dtype)
        return found.when(f"X is of type {dtype}, with entries up to {{}}")

    return {dtype: axis(dtype) for dtype in INTEGER_TYPES}


USUAL: Sequence[Family] = (
    real_columns,
    column_scales,
    collinearity,
    offset,
    units,
    label_units,
    weights,
    float32_rows,
    integers,
)
