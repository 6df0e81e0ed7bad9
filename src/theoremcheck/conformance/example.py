"""The smallest failing input that can be found, as code to paste."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.calling import Outcome
from theoremcheck.subjects.problem import INTEGER_TYPES, Answer, Problem
from theoremcheck.subjects.subject import Subject

_MOST_TRIES, _MOST_NUMBERS = 60, 2000
_NARROW = ("float32", *INTEGER_TYPES)
_SPELLINGS = {
    "Fortran order": "X = np.asfortranarray(X)",
    "strided": "X, y = np.repeat(X, 2, axis=1)[:, ::2], np.repeat(y, 2)[::2]",
    "integer": "X, y = X.astype(int), y.astype(int)",
    "float32": "X, y = X.astype(np.float32), y.astype(np.float32)",
    "sparse": "from scipy.sparse import csr_matrix\nX = csr_matrix(X)",
    **{name: f"X = X.astype(np.{name})" for name in INTEGER_TYPES},
}


def shrink(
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
            for candidate in filter(eligible, simplifications(problem)):
                if tries <= 0 and simplifications is not _fewer_digits:
                    break
                tries -= 1
                if fails(candidate):
                    simpler = candidate
                    break
    return problem


def _fewer_options(problem: Problem) -> Iterator[Problem]:
    if problem.layout != "plain":
        yield problem.but(layout="plain")
    if problem.sample_weight is not None:
        yield problem.but(sample_weight=None)


def _subsets(size: int) -> Iterator[Array]:
    """Indices with a half left out, then a quarter, and so on, from a few places each time."""
    index, gap = np.arange(size), size // 2
    while gap:
        for start in list(range(size - gap, -1, -gap))[:4]:
            yield np.delete(index, slice(start, start + gap))
        gap //= 2


def _fewer_columns(problem: Problem) -> Iterator[Problem]:
    if not problem.extra:
        yield from (problem.but(X=problem.X[:, kept]) for kept in _subsets(problem.d))


def _fewer_rows(problem: Problem) -> Iterator[Problem]:
    for kept in _subsets(0 if problem.extra else problem.n):
        weights = None if problem.sample_weight is None else problem.sample_weight[kept]
        if weights is None or weights.any():
            yield problem.but(X=problem.X[kept], y=problem.y[kept], sample_weight=weights)


def _fewer_digits(problem: Problem) -> Iterator[Problem]:
    for name in ("X", "y", "sample_weight") if problem.layout not in _NARROW else ():
        values = getattr(problem, name)
        for digits in (1, 2, 4, 8) if values is not None else ():
            rounded = np.array([float(f"{v:.{digits}g}") for v in values.flat]).reshape(
                values.shape
            )
            if np.array_equal(rounded, values):
                break
            yield problem.but(**{name: rounded})


def _spelled(value: Any) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def _listed(answer: Answer) -> str:
    formatter: Any = {"float_kind": "{:.10g}".format}
    shown = {
        name: np.array2string(np.asarray(v), separator=", ", formatter=formatter)
        for name, v in answer.items()
    }
    return ", ".join(f"{name} = {' '.join(text.split())}" for name, text in shown.items())


def as_code(subject: Subject, problem: Problem, outcome: Outcome, right: Answer) -> str:
    """Nothing, if the problem is too large to read: the replay command rebuilds it."""
    if max(problem.X.size, problem.y.size) > _MOST_NUMBERS:
        return ""
    values = dict(
        zip(subject.signature, (problem.X, problem.y.T, *subject.arguments(problem)), strict=True)
    )
    if problem.sample_weight is not None:
        values["sample_weight"] = problem.sample_weight
    lines = [
        "import numpy as np",
        *(f"{name} = {_spelled(value)}" for name, value in values.items()),
    ]
    lines.append(_SPELLINGS.get(problem.layout, ""))
    lines.append(
        f"# it {outcome.message}" if outcome.trouble else f"# got   {_listed(outcome.answer)}"
    )
    lines.append(f"# right {_listed(right)}" if right else "")
    return "\n".join(filter(None, lines))
