"""Arrays in the forms that a subject is handed, and plain numbers from what it hands back."""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from theoremcheck._base import Array

_MEMBERS = {"pvalue": ("p.value", "pvalue", "p"), "confidence_interval": ("conf.int",)}
INTEGER_TYPES = ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64")


@dataclass(frozen=True, eq=False)
class InForm:
    """An array that takes its form where the call is made, since no pipe keeps its strides."""

    values: Array
    form: str = "plain"

    def made(self) -> Any:
        return _FORMS[self.form](self.values)


@dataclass(frozen=True)
class NewGenerator:
    """Stands for NumPy's generator of this seed. Other languages have none to be passed."""

    seed: int

    def made(self) -> Any:
        return np.random.default_rng(self.seed)


def _csr(matrix: Array) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix(matrix)


def _unsorted_csr(matrix: Array) -> Any:
    """As choosing columns leaves it: within a row, the indices are not in order."""
    return _csr(matrix[:, ::-1])[:, np.arange(matrix.shape[1])[::-1]]


def _labelled(values: Array) -> Any:
    """Neither the rows' labels nor the columns' are in order."""
    import pandas as pd

    rows = 2 * np.arange(len(values))[::-1] + 1
    if values.ndim == 1:
        return pd.Series(values, rows, copy=True)
    names = [f"x{(j + 1) % values.shape[1]}" for j in range(values.shape[1])]
    return pd.DataFrame(values, rows, names, copy=True)


def _matrix_as(dtype: str, values: Array) -> Array:
    return values.astype(dtype) if values.ndim == 2 else values.copy()


_FORMS: dict[str, Callable[[Array], Any]] = {
    "plain": lambda values: np.array(values, order="C"),
    "Fortran order": lambda values: np.array(values, order="F"),
    "strided": lambda values: np.repeat(values, 2, axis=-1)[..., ::2],
    "integer": lambda values: values.astype(np.int64),
    "float32": lambda values: values.astype(np.float32),
    "sparse": lambda values: _csr(values) if values.ndim == 2 else values.copy(),
    "unsorted sparse": lambda values: _unsorted_csr(values) if values.ndim == 2 else values.copy(),
    "DataFrame": _labelled,
    **{name: partial(_matrix_as, name) for name in INTEGER_TYPES},
}


def same(given: Any, original: Array) -> bool:
    return np.array_equal(given.toarray() if hasattr(given, "toarray") else given, original)


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that holds no numbers, and might not survive a pipe."""

    type: str


def member_of(result: Any, member: str) -> Any:
    """Such as a test's p-value, by SciPy's name for it or by R's. Else the whole result."""
    if not isinstance(result, dict):
        return getattr(result, member, result)
    return next((result[name] for name in _MEMBERS.get(member, ()) if name in result), result)


def plain(value: Any) -> Any:
    """A copy, made of arrays, numbers, text, tuples, lists and dicts. What is masked is NaN."""
    if value is None or type(value) in (float, int, bool, str):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(plain, value))
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    try:
        masked = type(value) is not np.ndarray and np.ma.is_masked(value)
        array = np.ma.filled(value.astype(float), np.nan) if masked else np.array(value)
    except Exception:
        return Opaque(type(value).__name__)
    return Opaque(type(value).__name__) if array.dtype == object else array


def numbers(value: Any, name: str, shape: tuple[int, ...] | None, loosely: bool = False) -> Array:
    """Finite, and of this shape, or of any. A ValueError completes "It ..."."""
    try:
        several = shape is None and isinstance(value, tuple)
        array = np.concatenate([np.ravel(part) for part in value]) if several else np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "iuf":
        raise ValueError(f"returned {shown(value)} for {name}, in place of real numbers")
    shape = array.shape if shape is None else shape
    squeezed = loosely and array.squeeze().shape == tuple(size for size in shape if size != 1)
    if array.shape != shape and not (squeezed or (array.shape == (1,) and shape == ())):
        raise ValueError(f"returned {name} of shape {array.shape}, in place of {shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"returned NaN or infinity in {name}")
    return array.astype(float).reshape(shape)


def shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {value.shape}"
    if isinstance(value, dict) and value:
        return f"values named {reprlib.repr(list(value))[1:-1]}"
    if isinstance(value, tuple | list | dict):
        return f"a {type(value).__name__} of {len(value)}"
    return f"a {value.type}" if isinstance(value, Opaque) else reprlib.repr(value)
