"""A problem and its answers, as a script that calls the subject."""

from typing import Any

import numpy as np

from theoremcheck.subjects.spelling import spelled
from theoremcheck.subjects.values import INTEGER_TYPES, InForm

from .fitting import Outcome
from .kind import Kind
from .precise import without_dust
from .problem import Answer, Problem
from .uses import Use

_MOST_NUMBERS = 2000
# How each array of the data takes a form, or each matrix alone.
_OF_EACH = {
    "strided": "{0} = np.repeat({0}, 2, axis=-1)[..., ::2]",
    "integer": "{0} = {0}.astype(int)",
    "float32": "{0} = {0}.astype(np.float32)",
}
_OF_MATRICES = {
    "Fortran order": "{0} = np.asfortranarray({0})",
    "sparse": "from scipy.sparse import csr_matrix\n{0} = csr_matrix({0})",
    "unsorted sparse": "from scipy.sparse import csr_matrix\n"
    "{0} = csr_matrix({0}[:, ::-1])[:, np.arange({0}.shape[1])[::-1]]",
    "DataFrame": "import pandas as pd\nrows = 2 * np.arange(len(y))[::-1] + 1\n"
    'names = [f"x{{(j + 1) % X.shape[1]}}" for j in range(X.shape[1])]\n'
    "X, y = pd.DataFrame(X, rows, names), pd.Series(y, rows)",
    **{name: f"{{0}} = {{0}}.astype(np.{name})" for name in INTEGER_TYPES},
}
_NEW_ROWS = {"sparse": "X_new = csr_matrix(X_new)", "integer": "X_new = X_new.astype(int)"}


def as_code(kind: Kind, problem: Problem, outcome: Outcome, right: Answer) -> str:
    """Nothing, if the problem is too large to read: the replay command rebuilds it."""
    values = {**kind.fits.data(problem), **kind.fits.arguments(problem), **problem.extras}
    values |= problem.use.data if problem.use else {}
    if max(np.size(value) for value in values.values()) > _MOST_NUMBERS:
        return ""
    said = f"it {outcome.message}" if outcome.trouble else f"got   {_listed(outcome.answer)}"
    if not (spelling := kind.subject.spelling).in_python:
        call = kind.fits.call_for(problem)
        given = [each.made() if isinstance(each, InForm) else each for each in call.arguments]
        named = dict(zip(values, given, strict=False))
        more = {**call.settings, **call.keywords}
        return spelling.script(named, [said], _listed(right), more, call.seed)
    lines = [
        "import numpy as np",
        *(f"{name} = {spelled(value)}" for name, value in values.items()),
        *(_OF_EACH.get(problem.layout, "").format(name) for name in kind.data),
        *(_OF_MATRICES.get(problem.layout, "").format(name) for name in kind.data if name != "y"),
        *_call(kind, problem, right),
        f"# {said}",
        f"print({f'right {_listed(right)}'!r})" if right else "",
    ]
    return "\n".join(filter(None, lines))


def _call(kind: Kind, problem: Problem, right: Answer) -> list[str]:
    spelling, arguments, use = kind.subject.spelling, kind.fits.arguments(problem), problem.use
    more = {} if problem.stressed else kind.careful
    if spelling.convention and kind.class_answer:
        steps = [f"model = {spelling.new(arguments.values(), more)}", "model.fit(X)"]
        got = use.expression if use else kind.class_answer
    elif spelling.convention:
        extras = "".join(f", {name}={name}" for name in problem.extras)
        steps = (use or Use(rows=problem.X)).script(
            spelling, tuple(arguments.values()), more, extras
        )
        got = "model.coef_" + (", model.intercept_" if problem.intercept else "")
        if use and problem.layout in _NEW_ROWS:
            steps.append(_NEW_ROWS[problem.layout])
        if use and "w" not in right:
            got = use.prediction
    else:
        seed = kind.fits.call_for(problem).seed
        got = spelling.call(kind.data, arguments, list(problem.extras), more, seed)
        steps = spelling.converted([*kind.data, *problem.extras])
    lines = [*steps, f'print("got  ", {got})']
    if not right:
        lines.append(
            f'print("afterwards", {", ".join([*kind.data, *(use.data if use else ())][:3])})'
        )
    if spelling.imports:
        return [spelling.imports, *lines]
    return [
        f"# With {spelling.name} as {' '.join(kind.name.split())}, which cannot be imported:",
        *(f"# {line}" for line in lines),
    ]


def _listed(answer: Answer) -> str:
    formatter: Any = {"float_kind": "{:.10g}".format}
    shown = {
        name: np.array2string(without_dust(v), separator=", ", formatter=formatter)
        for name, v in answer.items()
    }
    return ", ".join(f"{name} = {' '.join(text.split())}" for name, text in shown.items())
