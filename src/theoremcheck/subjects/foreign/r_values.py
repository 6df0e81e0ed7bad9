"""Values to and from R, in binary, so that a double crosses bit for bit. server.R is the other end.

A value is four integers: its type, its length, and how many dimensions and names it has. Its
dimensions, its entries (a matrix by columns) and its names follow.
"""

import io
import struct
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.values import Opaque

from .function import Labelled

NULL, DOUBLE, INTEGER, LOGICAL, TEXT, LIST, FRAME, FACTOR, OTHER, SERIALISED = range(10)
_HEAD, _NA = struct.Struct("=4i"), -(2**31)
# R cannot send a missing string as text.
_NA_TEXT = "\x01NA"


def encoded(value: Any) -> Iterator[bytes]:
    if value is None:
        yield _HEAD.pack(NULL, 0, 0, 0)
    elif isinstance(value, bytes):
        yield _HEAD.pack(SERIALISED, len(value), 0, 0) + value
    elif hasattr(value, "columns") or isinstance(value, Mapping):
        names = list(value)
        yield _HEAD.pack(LIST if isinstance(value, Mapping) else FRAME, len(names), 0, len(names))
        for name in names:
            yield from encoded(value[name])
        yield from map(_text, names)
    elif hasattr(factor := getattr(value, "cat", value), "categories"):
        yield _HEAD.pack(FACTOR, 2, 0, 0)
        yield from encoded(np.asarray(factor.codes, int) + 1)
        yield from encoded(factor.categories.to_numpy().astype(str))
    elif isinstance(value, tuple) or (isinstance(value, list) and not all(map(np.isscalar, value))):
        yield from encoded(value._asdict()) if hasattr(value, "_asdict") else _list(value)
    else:
        yield from _array(value)


def _list(values: Any) -> Iterator[bytes]:
    yield _HEAD.pack(LIST, len(values), 0, 0)
    for each in values:
        yield from encoded(each)


def _array(value: Any) -> Iterator[bytes]:
    array = np.asarray(value)
    kind, shape = array.dtype.kind, array.shape if array.ndim > 1 else ()
    if kind in "iu" and not (array.min(initial=0) > _NA and array.max(initial=0) < -_NA):
        kind = "f"  # R's integers have 32 bits.
    if kind in "UO" and all(isinstance(each, str) or _is_missing(each) for each in array.flat):
        code, entries = TEXT, b"".join(map(_text, array.ravel("F")))
    elif kind in "biuf":
        code = {"b": LOGICAL, "f": DOUBLE}.get(kind, INTEGER)
        entries = array.astype("=f8" if code == DOUBLE else "=i4").tobytes("F")
    else:
        raise DeclarationError(
            f"R cannot be given a {type(value).__name__} of {array.dtype}. Pass numbers, text, "
            "arrays, DataFrames, or tuples and dicts of those."
        )
    yield _HEAD.pack(code, array.size, len(shape), 0) + struct.pack(f"={len(shape)}i", *shape)
    yield entries


def _is_missing(value: Any) -> bool:
    return value is None or repr(value) in ("nan", "<NA>")


def _text(text: Any) -> bytes:
    return (_NA_TEXT if _is_missing(text) else str(text)).encode() + b"\0"


def decoded(stream: io.BytesIO) -> Any:
    """R has no scalars, so a number comes as an array of one."""
    code, length, rank, named = _HEAD.unpack(stream.read(_HEAD.size))
    shape = struct.unpack(f"={rank}i", stream.read(4 * rank)) or (length,)
    value: Any = None
    if code == SERIALISED:
        return stream.read(length)
    if code == FACTOR:
        import pandas as pd

        codes, levels = decoded(stream), decoded(stream)
        return pd.Categorical.from_codes(np.nan_to_num(codes).astype(int) - 1, levels)
    if code in (LIST, FRAME):
        value = tuple(decoded(stream) for _ in range(length))
    elif code in (TEXT, OTHER):
        value = np.array(_texts(stream, length), dtype=object).reshape(shape, order="F")
    elif code != NULL:
        dtype = np.dtype("=f8" if code == DOUBLE else "=i4")
        value = np.frombuffer(stream.read(dtype.itemsize * length), dtype).reshape(shape, order="F")
        if code != DOUBLE and (value == _NA).any():
            value = np.where(value == _NA, np.nan, value)
        else:
            value = value.astype({DOUBLE: float, INTEGER: int, LOGICAL: bool}[code], order="C")
    names: Any = _texts(stream, named)
    if code == OTHER:
        return Opaque(value[0])
    if not (names and all(names)):
        return value
    if code in (LIST, FRAME):
        value = dict(zip(names, value, strict=True))
    return value if code == LIST else Labelled(value, names)


def _texts(stream: io.BytesIO, count: int) -> list[str | None]:
    size = struct.unpack("=i", stream.read(4))[0] if count else 0
    texts = stream.read(size).decode(errors="replace").split("\0")[:count]
    return [None if text == _NA_TEXT else text for text in texts]


def in_python(value: Any) -> Any:
    """One number is a scalar, a data frame a DataFrame, and a vector with names a Series."""
    if isinstance(value, dict):
        return {name: in_python(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return tuple(map(in_python, value))
    if not isinstance(value, Labelled):
        return value.item() if getattr(value, "shape", None) == (1,) else value
    import pandas as pd

    if isinstance(value.values, dict):
        return pd.DataFrame(dict(_columns(value.values)))
    is_a_series = value.values.ndim == 1 and value.values.size > 1
    return pd.Series(value.values, value.names) if is_a_series else in_python(value.values)


def _columns(frame: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """A column of R's may be a matrix, as scale() leaves it."""
    for name, column in frame.items():
        values = column.values if isinstance(column, Labelled) else column
        if getattr(values, "ndim", 1) == 1:
            yield name, values
        else:
            several = values.shape[1] > 1
            yield from (
                (f"{name}.{j}" if several else name, it) for j, it in enumerate(values.T, 1)
            )
