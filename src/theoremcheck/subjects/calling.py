"""One guarded call to other people's code."""

import random
import re
import reprlib
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from theoremcheck._base import Array, Fit
from theoremcheck.regression.problem import INTEGER_TYPES, Answer, Layout, Problem

# None stands for any shape.
Shapes = dict[str, tuple[int, ...] | None]

# These say nothing about the numbers, so they do not excuse a wrong answer.
_HOUSEKEEPING = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ResourceWarning)
_LONGEST_MESSAGE = 300
_OF_CONVERGENCE_OR_CONDITIONING = re.compile(
    "converg|diverg|iterat|max_?iter|toleran|line.?search|stopp|"
    "condition|singular|rank|collinear|separat|accura|precision|unstable|instab|scal(?!ar)",
    re.IGNORECASE,
)


class NotOffered(Exception):
    """An object cannot be used in this way, and says so. The message completes "It ..."."""


@dataclass(frozen=True)
class Warned:
    """Two warnings are the same if their class and place are, whatever their text."""

    category: str
    place: tuple[str, int, str, int]
    text: str = field(compare=False)

    @property
    def is_numpys(self) -> bool:
        """An overflow or a division by zero is nobody's admission of anything."""
        return self.category == "RuntimeWarning" and " encountered in " in self.text

    def __str__(self) -> str:
        return f"{self.category}: {self.text}"


@dataclass(frozen=True)
class Outcome:
    """An answer, or the `trouble` that prevented one and a `message` that completes "It ..."."""

    answer: Answer = field(default_factory=dict)
    trouble: Literal["", "raised", "died", "invalid", "not offered"] = ""
    message: str = ""
    warnings: tuple[Warned, ...] = ()
    modified: str = ""


def speaks_of_the_fit(text: str) -> bool:
    """Whether a warning or an error tells its reader that the numbers are not to be trusted."""
    return bool(_OF_CONVERGENCE_OR_CONDITIONING.search(text))


def describe_exception(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"called sys.exit({error.code!r})"
    return f"raised {type(error).__name__}: {_brief(str(error))}".rstrip(": ")


def _brief(text: str) -> str:
    text = " ".join(text.encode(errors="backslashreplace").decode().split())
    return text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…"


def _csr(X: Array) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix(X)


def _unsorted_csr(X: Array) -> Any:
    """As choosing columns leaves it: within a row, the indices are not in order."""
    return _csr(X[:, ::-1])[:, np.arange(X.shape[1])[::-1]]


def _labelled(values: Array) -> Any:
    """Neither the rows' labels nor the columns' are in order."""
    import pandas as pd

    rows = 2 * np.arange(len(values))[::-1] + 1
    if values.ndim == 1:
        return pd.Series(values, rows, copy=True)
    names = [f"x{(j + 1) % values.shape[1]}" for j in range(values.shape[1])]
    return pd.DataFrame(values, rows, names, copy=True)


def _design_as(dtype: str, values: Array) -> Array:
    return values.astype(dtype) if values.ndim == 2 else values.copy()


_LAYOUTS: dict[Layout, Callable[[Array], Any]] = {
    "plain": lambda values: np.array(values, order="C"),
    "Fortran order": lambda values: np.array(values, order="F"),
    "strided": lambda values: np.repeat(values, 2, axis=-1)[..., ::2],
    "integer": lambda values: values.astype(np.int64),
    "float32": lambda values: values.astype(np.float32),
    "sparse": lambda values: _csr(values) if values.ndim == 2 else values.copy(),
    "unsorted sparse": lambda values: _unsorted_csr(values) if values.ndim == 2 else values.copy(),
    "DataFrame": _labelled,
    **{name: partial(_design_as, name) for name in INTEGER_TYPES},
}


def call(function: Fit, problem: Problem, arguments: dict[str, Any], shapes: Shapes) -> Outcome:
    """Call on copies of the data, so that nothing the function does can touch the problem."""
    originals = {"X": problem.X, "y": problem.y.T}
    given = {name: _LAYOUTS[problem.layout](values) for name, values in originals.items()}
    keywords = {name: values.copy() for name, values in problem.extras.items()}
    arrays = {name: value for name, value in arguments.items() if isinstance(value, np.ndarray)}
    copies = {name: values.copy() for name, values in arrays.items()}
    originals, given = originals | problem.extras | arrays, given | keywords | copies

    with _listening() as caught:
        try:
            returned = function(given["X"], given["y"], *(arguments | copies).values(), **keywords)
        except NotOffered as reason:
            return Outcome(trouble="not offered", message=str(reason))
        except (Exception, SystemExit) as error:
            message = describe_exception(error)
            return Outcome(trouble="raised", message=message, warnings=tuple(caught))

    heard = tuple(caught)
    modified = [name for name in given if not same(given[name], originals[name])]
    try:
        return Outcome(_read(returned, shapes), warnings=heard, modified=" and ".join(modified))
    except ValueError as error:
        return Outcome(trouble="invalid", message=str(error), warnings=heard)


@contextmanager
def seeded_by(problem: Problem) -> Iterator[None]:
    """The global generators, so that a randomised fit comes out the same when it is replayed."""
    seed = zlib.crc32(problem.X.tobytes() + problem.y.tobytes())
    pythons, numpys = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002


@contextmanager
def _listening() -> Iterator[dict[Warned, None]]:
    caught: dict[Warned, None] = {}

    def hear(message: Any, category: type, filename: str, lineno: int, *_: Any) -> None:
        # With a stacklevel, every warning seems to come from our call. So find who raised it.
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("warnings", "_py_warnings"):
            frame = frame.f_back
        place = filename, lineno, frame.f_code.co_filename, frame.f_lineno
        if not issubclass(category, _HOUSEKEEPING):
            caught.setdefault(Warned(category.__name__, place, _brief(str(message))))

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = hear  # type: ignore[assignment]
        yield caught


def same(given: Any, original: Array) -> bool:
    return np.array_equal(given.toarray() if hasattr(given, "toarray") else given, original)


def _read(returned: Any, shapes: Shapes) -> Answer:
    if len(shapes) == 1:
        returned = (returned,)
    elif not (isinstance(returned, tuple | list | np.ndarray) and _length(returned) == len(shapes)):
        wanted = f"{'the pair ' * (len(shapes) == 2)}({', '.join(shapes)})"
        raise ValueError(f"returned {_shown(returned)} in place of {wanted}")
    return {
        name: _numbers(value, name, shape)
        for (name, shape), value in zip(shapes.items(), returned, strict=True)
    }


def _length(values: Any) -> int:
    return 0 if isinstance(values, np.ndarray) and not values.ndim else len(values)


def _numbers(value: Any, name: str, shape: tuple[int, ...] | None) -> Array:
    try:
        several = shape is None and isinstance(value, tuple)
        array = np.concatenate([np.ravel(part) for part in value]) if several else np.asarray(value)
    except Exception:
        array = np.asarray(None)
    if array.dtype.kind not in "iuf":
        pair = name == "w" and isinstance(value, tuple) and len(value) == 2
        hint = "; if that is (w, b), declare the intercept" * pair
        raise ValueError(f"returned {_shown(value)} for {name}, in place of real numbers{hint}")
    shape = array.shape if shape is None else shape
    if array.shape != shape and not (array.shape == (1,) and shape == ()):
        raise ValueError(f"returned {name} of shape {array.shape}, in place of {shape}")
    if np.ma.is_masked(value) or not np.isfinite(array).all():
        raise ValueError(f"returned NaN or infinity in {name}")
    return array.astype(float).reshape(shape)


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {value.shape}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    plain = value is None or isinstance(value, str | int | float)
    return reprlib.repr(value) if plain else f"a {type(value).__name__}"
