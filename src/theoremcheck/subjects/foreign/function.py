"""A function in another program, as a subject and as a plain Python function."""

import functools
import keyword
import os
import random
import re
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.caller import Call, Caller, Pending, Reply
from theoremcheck.subjects.spelling import Spelling
from theoremcheck.subjects.values import InForm, NewGenerator

from .process import Broken, Process

# Every language can seed its generator with a number below this.
SEEDS = 2**31 - 1
# As the `member` of a call, it asks for the value in the bytes of its own language too, if it has
# any.
KEPT = "kept"


def in_python(name: str) -> str:
    """A parameter's name, such as max.iter or lambda, as Python can spell it."""
    return re.sub(r"\W", "_", name) + "_" * keyword.iskeyword(name)


class ForeignError(Exception):
    """The function raised an error in its own language, or its program broke down."""


@dataclass(frozen=True)
class Kept:
    """Data that a function of this `sort` made: as Python sees them, and in its own bytes."""

    value: Any
    sort: type
    own: bytes


def is_foreign(function: Any) -> bool:
    return isinstance(getattr(function, "func", function), Foreign)


def made_by(generate: Any, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Any:
    """Data to be `handed_to` a function. One in the same language gets them just as they were."""
    if not is_foreign(generate):
        return generate(rng, **parameters)
    return generate(rng, **parameters, _kept=True)


def handed_to(function: Any, data: Any) -> Any:
    if not isinstance(data, Kept):
        return data
    return data.own if isinstance(getattr(function, "func", function), data.sort) else data.value


class Foreign(ABC):
    """It holds no process, so it can be copied and sent anywhere. Equal ones share a process."""

    @abstractmethod
    def launch(self) -> Process: ...

    @abstractmethod
    def answer(self, process: Process, call: Call, caller: Caller) -> Reply:
        """The call's arguments are plain, and its keywords include its settings."""

    @abstractmethod
    def spelling(self, settings: Mapping[str, Any]) -> Spelling: ...

    @abstractmethod
    def in_python(self, value: Any) -> Any:
        """A value as a caller in Python would expect it."""

    def __call__(
        self, *arguments: Any, rng: Any = None, _kept: bool = False, **keywords: Any
    ) -> Any:
        given = [each for each in (*arguments, rng) if isinstance(each, np.random.Generator)]
        seed = int(given[0].integers(SEEDS)) if given else random.randrange(SEEDS)
        others = [each for each in arguments if not isinstance(each, np.random.Generator)]
        reply = Program(self).ask(Call(others, keywords, seed, member=KEPT if _kept else ""))
        for warned in reply.warnings:
            warnings.warn(warned.text, stacklevel=2)
        if reply.trouble:
            raise ForeignError(reply.message.removeprefix("raised an error: "))
        match value := self.in_python(reply.value):
            case (plain, bytes(own)):
                return Kept(plain, type(self), own)
        return value


@functools.lru_cache(16)
def _slot(function: Foreign, owner: int, folder: Path) -> tuple[threading.Lock, list[Process]]:
    """A process ends when its slot is dropped."""
    return threading.Lock(), []


@contextmanager
def slot_of(function: Foreign) -> Iterator[Process]:
    """Its process, which is started if it is not running, for one caller at a time."""
    lock, running = _slot(function, os.getpid(), Path.cwd())
    with lock:
        if not (running and running[0].is_alive):
            running[:] = [function.launch()]
        try:
            yield running[0]
        except BaseException:
            running[0].close()  # Its next reply would belong to this call.
            raise


class Program(Caller):
    """It starts the program when it is first needed, and again after it breaks down."""

    def __init__(self, function: Foreign, parameters: Mapping[str, Any] | None = None) -> None:
        self._function, self._parameters = function, parameters or {}

    @property
    def function(self) -> Callable[..., Any]:
        return functools.partial(self._function, **self._parameters)

    def start(self, calls: Sequence[Call]) -> list[Pending]:
        return [functools.partial(self.call, call) for call in calls]

    def call(self, call: Call) -> Reply:
        try:
            reply = self.ask(call)
        except DeclarationError as error:
            return Reply(trouble="died", message=f"could not be called. {error}")
        return replace(reply, value=_unlabelled(reply.value), loosely_shaped=True)

    def ask(self, call: Call) -> Reply:
        given = [each for each in call.arguments if not isinstance(each, NewGenerator)]
        plain = replace(
            call,
            arguments=[each.made() if isinstance(each, InForm) else each for each in given],
            keywords={**self._parameters, **call.settings, **call.keywords},
            seed=None if call.seed is None else call.seed % SEEDS,
        )
        try:
            with slot_of(self._function) as process:
                return self._function.answer(process, plain, self)
        except Broken as broken:
            return Reply(trouble="died", message=str(broken))


@dataclass(frozen=True)
class Labelled:
    """An array whose entries have names, or the columns of a table."""

    values: Any
    names: Sequence[str] = ()


def _unlabelled(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _unlabelled(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_unlabelled, value))
    return _unlabelled(value.values) if isinstance(value, Labelled) else value
