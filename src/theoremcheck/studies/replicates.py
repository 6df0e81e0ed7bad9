"""The data of a replicate, and what each method makes of them. Workers import only this."""

import copy
import inspect
import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck._threads import one_thread
from theoremcheck.decision.draws import generator, was_used
from theoremcheck.subjects.caller import describe_exception

from .fingerprint import fingerprint
from .grid import Cell

_ALLOWED: dict[str, Callable[[float], bool]] = {
    "estimate": math.isfinite,
    "se": lambda se: 0 <= se < math.inf,
    "low": lambda low: low < math.inf,
    "high": lambda high: high > -math.inf,
    "p": lambda p: 0 <= p <= 1,
    "df": lambda df: df > 0,
}
FIELDS = tuple(_ALLOWED)
_FAILED = (math.nan,) * len(FIELDS)


@dataclass(frozen=True)
class Task:
    cell: int
    methods: tuple[str, ...]
    reps: range


@dataclass(frozen=True)
class Batch:
    """One method on consecutive replicates: a row of `FIELDS` for each, and any trouble.

    `code` is the fingerprint of the functions that made it, if that is known.
    """

    cell: str
    method: str
    start: int
    numbers: Array
    errors: dict[int, str]
    warnings: dict[int, str]
    code: str = ""

    @property
    def reps(self) -> range:
        return range(self.start, self.start + len(self.numbers))


@dataclass(frozen=True)
class Experiment:
    """`stream` tells apart two runs of one seed that must share no data, as a pilot must not.

    `uses_rng` says, for each cell that this process has made data for, whether `generate` did.
    """

    generate: Callable[..., Any]
    methods: Mapping[str, Callable[..., Any]]
    cells: list[Cell]
    seed: int
    stream: str = "study"
    uses_rng: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def random_methods(self) -> set[str]:
        return {name for name, method in self.methods.items() if _takes_rng(method)}

    def codes(self) -> dict[str, str]:
        """By method, a fingerprint of all that makes its replicates, as that stands now."""
        return {name: fingerprint(self.generate, method) for name, method in self.methods.items()}

    def data(self, cell: Cell, rep: int, key: str = "") -> Any:
        key = key or cell.key
        rng = generator(self.seed, f"{self.stream}/{key}", rep)
        try:
            data = self.generate(rng, **cell.values)
        except Exception as error:
            where = f"replicate {rep}{f' of {cell.name}' * bool(cell.labels)}"
            raise DeclarationError(
                f"In {where}, generate {describe_exception(error)}. It is called as "
                "generate(rng, **cell), and must always give data."
            ) from error
        if key not in self.uses_rng:
            self.uses_rng[key] = was_used(rng)
        return data

    def run(self, task: Task) -> list[Batch]:
        cell, key = self.cells[task.cell], self.cells[task.cell].key
        batches = [
            Batch(key, name, task.reps.start, np.empty((len(task.reps), len(FIELDS))), {}, {})
            for name in task.methods
        ]
        with one_thread(), warnings.catch_warnings(record=True, action="always") as heard:
            for rep in task.reps:
                heard.clear()
                data, of_data = self.data(cell, rep, key), len(heard)
                for batch in batches:
                    own = self._copy(data, cell, rep)
                    del heard[of_data:]
                    batch.numbers[rep - batch.start] = self._fit(batch, own, rep)
                    if heard:
                        batch.warnings[rep] = f"{heard[0].category.__name__}: {heard[0].message}"
        return batches

    def _copy(self, data: Any, cell: Cell, rep: int) -> Any:
        """A method may change its data, and neither the next one nor `generate` must see that."""
        try:
            return copy.deepcopy(data)
        except Exception:
            return self.data(cell, rep)

    def _fit(self, batch: Batch, data: Any, rep: int) -> tuple[float, ...]:
        name, keywords = batch.method, {}
        if name in self.random_methods:
            keywords["rng"] = generator(self.seed, f"{self.stream}/{batch.cell}/{name}", rep)
        try:
            returned = self.methods[name](data, **keywords)
        except DeclarationError:
            raise
        except Exception as error:
            batch.errors[rep] = describe_exception(error)
            return _FAILED
        given = _read(name, returned)
        if wrong := [part for part, value in given.items() if not _ALLOWED[part](value)]:
            batch.errors[rep] = f"returned NaN, or a value out of range, as its {wrong[0]}"
        elif given.get("low", 0) > given.get("high", 0):
            batch.errors[rep] = "returned a reversed interval"
        return tuple(given.get(part, math.nan) for part in FIELDS)


def _takes_rng(method: Callable[..., Any]) -> bool:
    if getattr(getattr(method, "func", method), "wants_rng", False):
        return True
    try:
        return "rng" in list(inspect.signature(method).parameters)[1:]
    except ValueError:
        return False  # A compiled function may have no signature.


def _read(name: str, returned: Any) -> dict[str, float]:
    try:
        if hasattr(returned, "keys") or hasattr(returned, "_asdict"):
            given = returned._asdict() if hasattr(returned, "_asdict") else dict(returned)
        elif isinstance(returned, tuple | list) or np.shape(returned) == (2,):
            given = dict(zip(FIELDS[:2], returned, strict=True))
        else:
            given = {"estimate": returned}
        if (
            "estimate" in given
            and given.keys() <= set(FIELDS)
            and ("low" in given) == ("high" in given)
        ):
            return {part: _number(value) for part, value in given.items()}
    except (TypeError, ValueError):
        pass
    raise DeclarationError(
        f"The method {name} returned {returned!r:.200}. Return an estimate, a tuple (estimate, "
        "se), or a dict with estimate and any of se, low and high, p and df, each one number."
    )


def _number(value: Any) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, str | complex):
        raise TypeError
    return math.nan if value is None or np.ma.is_masked(value) else float(np.asarray(value).item())
