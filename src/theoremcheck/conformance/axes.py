"""Stress axes. Each turns one knob of a small problem until things break.

The problems are the same on every seed, so that two envelopes can be compared level by level.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.subjects.problem import INTEGER_TYPES, Layout, Problem
from theoremcheck.subjects.regression import LAD, MinNorm, Ridge
from theoremcheck.subjects.subject import Subject

from .inputs import Maker
from .yardstick import NEEDED_DIGITS, NEEDED_IN_FLOAT32

VARIANTS = 2
_ROWS = 25
_RATIOS = [10.0**power for power in range(13)]
_LARGE = [10.0**power for power in range(0, 21, 2)]
_SMALL = [10.0**-power for power in range(0, 21, 2)]

Build = Callable[[Problem, float, int], Problem]


@dataclass(frozen=True)
class Axis:
    """`build` stresses a mild problem to a level, in one of the `VARIANTS` ways."""

    id: str
    name: str
    knob: str
    levels: Sequence[float]
    build: Build
    suffix: str = ""
    layout: Layout = "plain"

    @property
    def needed(self) -> float:
        return NEEDED_IN_FLOAT32 if self.layout == "float32" else NEEDED_DIGITS

    def controls(self, subject: Subject) -> list[Problem]:
        """Everyday problems in the same layout, on which a miss has no excuse."""
        layout = "plain" if self.layout in INTEGER_TYPES else self.layout
        make = Maker(subject, np.random.default_rng(0))
        build = partial(make.problem, layout=layout, weighted=self.id == "stress.weights")
        return list(make.everyday(build, [(20, 3)]))

    def problem(self, subject: Subject, level: float, variant: int) -> Problem:
        mild = _mild(np.random.default_rng(variant), _ROWS, bool(subject.intercept))
        problem = self.build(mild, level, variant).but(layout=self.layout)
        if isinstance(subject, Ridge):
            # Large enough to matter, and too small to hide the weakest direction.
            weakest = max(
                problem.sigma[min(problem.n - 2, problem.d - 1)], 1e-16 * problem.sigma[0]
            )
            penalty = (problem.penalty or 0.1) * weakest**2
            return problem.but(penalty=float(f"{penalty:.1g}"))
        return problem


def _mild(rng: Rng, n: int, intercept: bool, d: int = 3) -> Problem:
    X = rng.standard_normal((n, d))
    y = X @ np.linspace(1, 2, d) + 0.3 * rng.standard_normal(n) + 2 * intercept
    return Problem(X, y, intercept=intercept)


def _column_scales(mild: Problem, ratio: float, variant: int) -> Problem:
    return mild.but(X=mild.X * [[ratio, 1, 1], [1, 1 / ratio, 1]][variant])


def _collinearity(mild: Problem, ratio: float, variant: int) -> Problem:
    X = mild.X.copy()
    X[:, 1] = (1 - 1 / ratio) * X[:, 0] + X[:, 1] / ratio
    return mild.but(X=X)


def _offset(mild: Problem, offset: float, variant: int) -> Problem:
    X = mild.X + np.array([0, offset, variant * offset])
    return mild.but(X=X if mild.intercept else np.insert(X, 0, 1.0, axis=1))


def _units(mild: Problem, unit: float, variant: int) -> Problem:
    return mild.but(X=unit * mild.X, y=unit * mild.y)


def _label_units(mild: Problem, unit: float, variant: int) -> Problem:
    return mild.but(y=unit * mild.y)


def _tiny_penalty(mild: Problem, penalty: float, variant: int) -> Problem:
    wide = _mild(np.random.default_rng(0), 6, mild.intercept, d=10)
    return [mild, wide][variant].but(penalty=penalty)


def _weight_size(mild: Problem, size: float, variant: int) -> Problem:
    return mild.but(sample_weight=size * np.random.default_rng(variant).uniform(0.5, 2, mild.n))


def _float32_rows(mild: Problem, rows: float, variant: int) -> Problem:
    def single(values: Array) -> Array:
        return values.astype(np.float32).astype(float)

    tall = _mild(np.random.default_rng(variant), int(rows), mild.intercept, d=2)
    return tall.but(X=single(tall.X * np.roll([1000, 1], variant)), y=single(tall.y))


def _dependent_rows(mild: Problem, rows: float, variant: int) -> Problem:
    index, groups = np.arange(int(rows)), 3 + variant
    X = np.column_stack([np.ones(len(index)), np.eye(groups)[index % groups]])
    return mild.but(X=X, y=index % 7 + 2.0 * (index % groups))


def _whole_numbers(mild: Problem, largest: float, variant: int) -> Problem:
    X = np.round(largest * np.random.default_rng(variant).random(mild.X.shape))
    return mild.but(X=X, y=mild.y + X @ np.linspace(1, 2, mild.d) / largest)


def _integer_axis(dtype: str) -> Axis:
    most = 1 if dtype == "bool" else min(np.iinfo(dtype).max, 10**18)
    levels = [float(10**power) for power in range(19) if 10**power < most / 2] + [float(most)]
    return Axis("stress.integers", dtype, "largest entry", levels, _whole_numbers, layout=dtype)


TITLES = {
    "stress.column_scales": "Columns on very different scales.",
    "stress.collinearity": "Two columns that are nearly the same.",
    "stress.offset": "Columns far from zero, beside an intercept.",
    "stress.units": "The whole problem in very small or very large units.",
    "stress.label_units": "The labels alone in very small or very large units.",
    "stress.penalty": "Penalties that all but vanish.",
    "stress.weights": "Row weights that are all very small or very large.",
    "stress.float32_rows": "Many rows in single precision, with column scales of 1000:1.",
    "stress.dependent_rows": "Many rows, with a column of ones and all dummies.",
    "stress.integers": "X of each integer type, up to the largest entries that it holds.",
}


def axes(subject: Subject) -> list[Axis]:
    found = [
        Axis(
            "stress.column_scales",
            "column scales",
            "ratio of scales",
            _RATIOS,
            _column_scales,
            ":1",
        ),
        Axis("stress.collinearity", "collinearity", "size over difference", _RATIOS, _collinearity),
        Axis("stress.offset", "offset", "mean over spread", _RATIOS, _offset),
    ]
    if subject.sparse:
        found += [replace(axis, name=f"{axis.name}, sparse", layout="sparse") for axis in found]
    for size, levels in {"small": _SMALL, "large": _LARGE}.items():
        found.append(Axis("stress.units", f"{size} units", "unit of X and y", levels, _units))
        found.append(
            Axis("stress.label_units", f"{size} units of y", "unit of y", levels, _label_units)
        )
        if subject.weights:
            found.append(Axis("stress.weights", f"{size} weights", "weight", levels, _weight_size))
    if isinstance(subject, Ridge):
        found.append(
            Axis("stress.penalty", "tiny penalties", "penalty over σ²", _SMALL, _tiny_penalty)
        )
    if isinstance(subject, MinNorm):
        rows = [30, 100, 300, 1000, 3000, 10000]
        found.append(
            Axis(
                "stress.dependent_rows", "dependent columns", "rows", rows, _dependent_rows, " rows"
            )
        )
    if subject.float32:
        # A linear programme on 100,000 rows would take minutes.
        rows = [101, 1001] if isinstance(subject, LAD) else [100, 1000, 10000, 100000]
        found.append(
            Axis(
                "stress.float32_rows",
                "rows in float32",
                "rows",
                rows,
                _float32_rows,
                " rows",
                "float32",
            )
        )
    found += map(_integer_axis, INTEGER_TYPES)
    return sorted(found, key=lambda axis: list(TITLES).index(axis.id))
