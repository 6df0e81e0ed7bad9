"""Somebody's code: its name, how it is called, and the inputs that it is meant for."""

import functools
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from theoremcheck._base import DeclarationError

from .arrays import OnArrays
from .caller import Caller
from .classes import changed_parameters, is_estimator
from .domain import Condition, conditions
from .foreign.function import Foreign, Program, in_python
from .in_process import InProcess, seeded_parameters
from .spelling import Spelling


@dataclass(eq=False)
class Subject:
    """Its domain may compare these `numbers`, or speak of these other `facts`.

    A copy for another process leaves the code behind, and needs a new `caller`.
    """

    name: str
    caller: Caller
    spelling: Spelling
    numbers: Sequence[str]
    facts: Sequence[str] = ()
    conditions: tuple[Condition, ...] = ()

    def narrow(self, domain: Any) -> Self:
        self.conditions += conditions(domain, self.numbers, self.facts)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"caller": None}

    @property
    def notes(self) -> list[str]:
        domain = "; ".join(condition.text for condition in self.conditions)
        note = f"{self.name} is checked only within its declared domain: {domain}."
        return [note] if domain else []


def caller_of(
    target: Any,
    parameters: Mapping[str, Any],
    arguments: Sequence[str],
    keywords: Sequence[str] = (),
    seeded: bool = False,
) -> Caller:
    """Of a function that can take these arguments and keywords, and a generator if `seeded`."""
    if isinstance(target, Foreign):
        arguments = [name for name in arguments if name != "rng"]
    form = f"f({', '.join([*arguments, *(f'{name}=...' for name in keywords)])})"
    if not callable(target) or is_estimator(target):
        raise DeclarationError(f"Cannot check {target!r} in this way. Pass a function {form}.")
    spelled = in_python if isinstance(target, Foreign) else str
    named = [*keywords, *(seeded_parameters(target) if seeded else ())]
    try:
        inspect.signature(target).bind(
            *arguments, **dict.fromkeys(map(spelled, [*parameters, *named]))
        )
    except TypeError as mismatch:
        error = str(mismatch).replace("lambda_", "lambda")
        raise DeclarationError(
            f"{name_of(target, {})} cannot be called as {form}: {error}. "
            "Check --as and the other options, or write a small function of that form which "
            "calls it."
        ) from None
    except ValueError:
        pass  # Compiled functions may have no signature to check.
    if isinstance(target, Foreign):
        return Program(target, parameters)
    return InProcess(functools.partial(target, **parameters), isinstance(target, OnArrays))


def name_of(target: Any, parameters: Mapping[str, Any]) -> str:
    """A name that is the same in every run, so never one with an address in it."""
    while isinstance(target, functools.partial):
        target, parameters = target.func, {**target.keywords, **parameters}
    name = getattr(target, "__name__", type(target).__name__)
    parameters = {**changed_parameters(target), **parameters}
    simple = (str, int, float, type(None))
    settings = [
        f"{key}={value!r}" for key, value in parameters.items() if isinstance(value, simple)
    ]
    return f"{name}({', '.join(settings)})" if settings else name
