"""The smallest failing input that can be found."""

from collections.abc import Callable, Iterator

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.values import INTEGER_TYPES

from .inputs import part_of
from .kind import Kind
from .problem import Problem

_MOST_TRIES = 60
_NARROW = ("float32", *INTEGER_TYPES)


def shrink(
    kind: Kind,
    problem: Problem,
    eligible: Callable[[Problem], bool],
    fails: Callable[[Problem], bool],
    *,
    rounding: bool = True,
) -> Problem:
    """Take each simplification under which the problem still fails, until the tries run out."""
    tries = _MOST_TRIES
    stages = [_fewer_options, _fewer_columns, _fewer_rows, _fewer_columns]
    for simplifications in stages + [_fewer_digits] * rounding:
        simpler: Problem | None = problem
        while simpler:
            problem, simpler = simpler, None
            for candidate in filter(eligible, simplifications(kind, problem)):
                if tries <= 0 and simplifications is not _fewer_digits:
                    break
                tries -= 1
                if fails(candidate):
                    simpler = candidate
                    break
    return problem


def _fewer_options(kind: Kind, problem: Problem) -> Iterator[Problem]:
    if problem.layout != "plain":
        yield problem.but(layout="plain")
    yield from (problem.but(**{name: None}) for name in problem.extras)


def _subsets(size: int) -> Iterator[Array]:
    """Indices with a half left out, then a quarter, and so on, from a few places each time."""
    index, gap = np.arange(size), size // 2
    while gap:
        for start in list(range(size - gap, -1, -gap))[:4]:
            yield np.delete(index, slice(start, start + gap))
        gap //= 2


def _fewer_columns(kind: Kind, problem: Problem) -> Iterator[Problem]:
    return (part_of(kind, problem, np.arange(problem.n), kept) for kept in _subsets(problem.d))


def _fewer_rows(kind: Kind, problem: Problem) -> Iterator[Problem]:
    for kept in _subsets(problem.n):
        if problem.row_weights[kept].any():
            yield part_of(kind, problem, kept, np.arange(problem.d))


def _fewer_digits(kind: Kind, problem: Problem) -> Iterator[Problem]:
    for name in ("X", "y", *problem.extras) if problem.layout not in _NARROW else ():
        values = getattr(problem, name)
        for digits in (1, 2, 4, 8):
            rounded = np.reshape([float(f"{v:.{digits}g}") for v in values.flat], values.shape)
            if np.array_equal(rounded, values):
                break
            yield problem.but(**{name: rounded})
