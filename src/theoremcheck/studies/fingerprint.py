"""A digest of what a function would do: its code, and the values and functions that it names."""

import dis
import functools
import hashlib
import importlib.util
import inspect
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_MUTATORS = {"append", "add", "clear", "extend", "insert", "pop", "setdefault", "update"}


def fingerprint(*functions: Any) -> str:
    """Comments and the place in the file are no part of it. Nor is a tally that the code keeps."""
    digest, seen = hashlib.sha256(), dict[int, Any]()
    for part in _parts(functions, seen):
        digest.update(part if isinstance(part, bytes) else part.encode(errors="replace"))
    return digest.hexdigest()[:16]


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[str | bytes]:
    if isinstance(value, Number | str | bytes | range | None):
        yield repr(value)
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield np.asarray(value).tobytes()
    elif id(value) not in seen:
        seen[id(value)] = value  # Held, so that no other object takes its id.
        for each in _contents(value):
            yield from _parts(each, seen)


def _contents(value: Any) -> list[Any]:
    match value:
        case tuple() | list():
            return list(value)
        case set() | frozenset():
            return sorted(value, key=repr)
        case np.ndarray():
            return value.tolist()
        case Mapping():
            return list(value.items())
        case functools.partial():
            return [value.func, value.args, value.keywords]
        case MethodType():
            return [value.__func__, value.__self__]
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names]
        case staticmethod() | classmethod():
            return [value.__func__]
    if hasattr(type(value), "to_numpy"):
        return [value.to_numpy()]
    named = isinstance(value, FunctionType | type | ModuleType)
    if _is_installed(value if named else type(value)) or isinstance(value, ModuleType):
        # A frozen law or an estimator is told by its settings. What it has learnt ends in "_".
        state = {} if named else getattr(value, "__dict__", {})
        settings = {k: v for k, v in state.items() if not (k.startswith("_") or k.endswith("_"))}
        wrapped = [] if isinstance(value, ModuleType) else [getattr(value, "__wrapped__", None)]
        return [getattr(value, "__name__", type(value).__name__), settings, *wrapped]
    if isinstance(value, FunctionType):
        return [value.__code__, value.__defaults__, value.__kwdefaults__, _named_by(value)]
    if isinstance(value, type):
        members = {k: v for k, v in vars(value).items() if callable(v) or not k.startswith("_")}
        return [value.__bases__, members]
    return [type(value), getattr(value, "__dict__", None)]


def _is_installed(thing: Any) -> bool:
    if isinstance(thing, FunctionType):
        return _is_a_librarys(thing.__code__.co_filename)
    module = inspect.getmodule(thing)
    if module is None or module.__name__ == "__main__":
        return False
    return _is_a_librarys(getattr(module, "__file__", None) or _STANDARD_LIBRARY)


def _is_a_librarys(file: str) -> bool:
    installed = {"site-packages", "dist-packages"} & {*Path(file).parts}
    return bool(installed) or file.startswith(_STANDARD_LIBRARY)


def _named_by(function: FunctionType) -> dict[str, Any]:
    steps = list(_instructions(function.__code__))
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scope = function.__globals__ | {n: c.cell_contents for n, c in cells if "empty" not in repr(c)}
    found, changed = dict[str, Any](), set()
    for place, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            found[f"import {step.argval}"] = _own_source(step.argval)
        if step.opname in ("STORE_GLOBAL", "STORE_DEREF"):
            changed.add(step.argval)
        if step.opname not in ("LOAD_GLOBAL", "LOAD_DEREF") or step.argval not in scope:
            continue
        value, after = scope[step.argval], list(islice(steps, place + 1, place + 3))
        if isinstance(value, ModuleType):
            found[f"{step.argval}.{after[0].argval}"] = vars(value).get(str(after[0].argval))
        elif str(after[0].argval) in _MUTATORS or after[-1].opname in ("STORE_SUBSCR", "COPY"):
            changed.add(step.argval)
        else:
            found[step.argval] = value
    return {name: value for name, value in found.items() if name not in changed}


def _own_source(module: str) -> bytes:
    """Of a module of the user's that a function imports as it runs."""
    with suppress(ImportError, ValueError, OSError):
        origin = getattr(importlib.util.find_spec(module), "origin", None) or ""
        return b"" if _is_a_librarys(origin) else Path(origin).read_bytes()
    return b""


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _instructions(each)
