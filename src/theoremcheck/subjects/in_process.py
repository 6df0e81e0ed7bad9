"""Guarded calls to a function in this process."""

import inspect
import random
import sys
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import numpy as np

from theoremcheck._base import Fit

from .caller import Call, Caller, NotOffered, Pending, Reply, Warned, brief, describe_exception
from .values import InForm, NewGenerator, member_of, plain, same

_SEEDS = ["rng", "seed", "random_state"]
# These say nothing about the numbers, so they do not excuse a wrong answer.
_HOUSEKEEPING = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ResourceWarning)


class InProcess(Caller):
    """A function takes its settings as keywords, unless it has `with_settings`."""

    def __init__(self, function: Fit, loosely_shaped: bool = False) -> None:
        self._loosely = loosely_shaped
        self.function, self._seeded = function, seeded_parameters(function)

    def start(self, calls: Sequence[Call]) -> list[Pending]:
        return [partial(self.call, call) for call in calls]

    def call(self, call: Call) -> Reply:
        originals: dict[Any, Any] = {**dict(enumerate(call.arguments)), **call.keywords}
        given = {place: _copy(value) for place, value in originals.items()}
        arguments = [given[place] for place in range(len(call.arguments))]
        keywords = {name: given[name] for name in call.keywords}
        is_given_one = any(isinstance(each, NewGenerator) for each in call.arguments)
        for name in self._seeded if call.seed is not None and not is_given_one else ():
            keywords[name] = np.random.default_rng(call.seed) if name == "rng" else call.seed
        function, values = self._with(call.settings), list[Any]()
        with _listening() as caught, nullcontext() if call.seed is None else _seeded(call.seed):
            try:
                function = partial(call.use, function) if call.use else function
                last_sign = time.monotonic()
                for each in zip(*arguments, strict=True) if call.count else [arguments]:
                    result = function(*each, **keywords)
                    values.append(plain(member_of(result, call.member)))
                    if time.monotonic() > last_sign + 0.2:
                        last_sign = time.monotonic()
                        self.beat()
            except NotOffered as reason:
                return Reply(trouble="not offered", message=str(reason))
            except (Exception, SystemExit) as error:
                return Reply(len(values), "raised", describe_exception(error), tuple(caught))
        arrays = {k: getattr(v, "values", v) for k, v in originals.items() if _is_array(v)}
        modified = tuple(place for place in arrays if not same(given[place], arrays[place]))
        value = values if call.count else values[0]
        return Reply(value, "", "", tuple(caught), modified, self._loosely)

    def _with(self, settings: Mapping[str, Any]) -> Fit:
        if hasattr(self.function, "with_settings"):
            return self.function.with_settings(settings)
        return partial(self.function, **settings) if settings else self.function


def seeded_parameters(function: Any) -> list[str]:
    """Those by which it asks for a generator or a seed, unless they are already bound."""
    with suppress(TypeError, ValueError):  # Compiled code may have no signature.
        named = inspect.signature(function).parameters.keys() - getattr(function, "keywords", {})
        return [name for name in _SEEDS if name in named][:1]
    return []


def _is_array(value: Any) -> bool:
    return isinstance(value, InForm | np.ndarray)


def _copy(value: Any) -> Any:
    if isinstance(value, InForm | NewGenerator):
        return value.made()
    return value.copy() if isinstance(value, np.ndarray) else value


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """The global generators, so that a random answer comes out the same when it is replayed."""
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
            caught.setdefault(Warned(category.__name__, place, brief(str(message))))

    with warnings.catch_warnings(action="always"):
        warnings.showwarning = hear  # type: ignore[assignment]
        yield caught
