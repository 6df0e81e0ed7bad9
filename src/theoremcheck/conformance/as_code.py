"""A problem and its answers, as code to paste."""

from typing import Any

import numpy as np

from theoremcheck.problems.problem import INTEGER_TYPES, Answer, Problem
from theoremcheck.subjects.calling import Outcome

from .kind import Kind

_MOST_NUMBERS = 2000
_SPELLINGS = {
    "Fortran order": "X = np.asfortranarray(X)",
    "strided": "X, y = np.repeat(X, 2, axis=1)[:, ::2], np.repeat(y, 2)[::2]",
    "integer": "X, y = X.astype(int), y.astype(int)",
    "float32": "X, y = X.astype(np.float32), y.astype(np.float32)",
    "sparse": "from scipy.sparse import csr_matrix\nX = csr_matrix(X)",
    **{name: f"X = X.astype(np.{name})" for name in INTEGER_TYPES},
}


def as_code(subject: Kind, problem: Problem, outcome: Outcome, right: Answer) -> str:
    """Nothing, if the problem is too large to read: the replay command rebuilds it."""
    values = {"X": problem.X, "y": problem.y.T, **subject.arguments(problem), **problem.extras}
    if problem.use:
        values["X_new"] = problem.use.rows
    if max(np.size(value) for value in values.values()) > _MOST_NUMBERS:
        return ""
    lines = [
        "import numpy as np",
        *(f"{name} = {_spelled(value)}" for name, value in values.items()),
        _SPELLINGS.get(problem.layout, ""),
        f"# {problem.use.story}; model.{problem.use.method}(X_new)" if problem.use else "",
        f"# it {outcome.message}" if outcome.trouble else f"# got   {_listed(outcome.answer)}",
        f"# right {_listed(right)}" if right else "",
    ]
    return "\n".join(filter(None, lines))


def _spelled(value: Any) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def _listed(answer: Answer) -> str:
    formatter: Any = {"float_kind": "{:.10g}".format}
    shown = {
        name: np.array2string(np.asarray(v), separator=", ", formatter=formatter)
        for name, v in answer.items()
    }
    return ", ".join(f"{name} = {' '.join(text.split())}" for name, text in shown.items())
