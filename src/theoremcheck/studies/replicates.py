"""The data of a replicate, and what each method makes of them. Workers import only this."""

import copy
import inspect
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck._threads import one_thread
from theoremcheck.decision.draws import generator, was_used
from theoremcheck.subjects.caller import describe_exception
from theoremcheck.subjects.foreign.function import handed_to, is_foreign, made_by

from .answers import FIELDS, Absent, fault_of, from_abroad, read
from .fingerprint import fingerprint
from .grid import Cell
from .truth import Truth

_TRIES = 20


@dataclass(frozen=True)
class Task:
    cell: int
    methods: tuple[str, ...]
    reps: range


@dataclass(frozen=True)
class Batch:
    """One method on consecutive replicates, with a row of `numbers` for each of their estimands.

    A row has the `FIELDS`, and then the further `outputs`. The `errors` are by row, counted from
    replicate 0, and the `warnings` by replicate. `code` is the fingerprint of the functions that
    made it, if that is known.
    """

    cell: str
    method: str
    start: int
    numbers: Array
    errors: dict[int, str]
    warnings: dict[int, str]
    code: str = ""
    estimands: Sequence[str] = ()
    outputs: Sequence[str] = ()

    @property
    def reps(self) -> range:
        return range(self.start, self.start + len(self.by_replicate))

    @property
    def by_replicate(self) -> Array:
        return self.numbers.reshape(-1, len(self.estimands) or 1, self.numbers.shape[1])


@dataclass(frozen=True)
class Done:
    """What a task made, and the mistake in the user's study that stopped it, if one did."""

    batches: list[Batch]
    mistake: DeclarationError | None = None

    def whole(self) -> list[Batch]:
        if self.mistake:
            raise self.mistake
        return self.batches


@dataclass(frozen=True)
class _Fit:
    """By estimand, its numbers and why it failed."""

    answers: list[dict[str, float]]
    faults: list[str]
    warning: str


@dataclass(frozen=True)
class Experiment:
    """`stream` tells apart two runs of one seed that must share no data, as a pilot must not.

    `uses_rng` says, for each cell that this process has made data for, whether `generate` did.
    """

    generate: Callable[..., Any]
    methods: Mapping[str, Callable[..., Any]]
    cells: list[Cell]
    seed: int
    truth: Truth
    estimands: Sequence[str] = ()
    stream: str = "study"
    uses_rng: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def random_methods(self) -> set[str]:
        """Nothing says whether a function in another language is, so it is seeded in any case."""
        return {
            name for name, each in self.methods.items() if _takes_rng(each)
        } | self._foreign_methods

    @cached_property
    def _foreign_methods(self) -> set[str]:
        return {name for name, method in self.methods.items() if is_foreign(method)}

    def codes(self) -> dict[str, str]:
        """By method, a fingerprint of all that makes its replicates, as that stands now."""
        shared = [self.generate, *([self.truth.given] if self.truth.reads_data else [])]
        return {name: fingerprint(*shared, method) for name, method in self.methods.items()}

    def data(self, cell: Cell, rep: int, key: str = "") -> Any:
        key = key or cell.key
        rng = generator(self.seed, f"{self.stream}/{key}", rep)
        try:
            data = made_by(self.generate, rng, cell.values)
        except Exception as error:
            where = f"replicate {rep} of {cell.name}" if cell.labels else f"replicate {rep}"
            raise DeclarationError(
                f"In {where}, generate {describe_exception(error)}. It is called as "
                "generate(rng, **cell), and must always give data."
            ) from error
        if key not in self.uses_rng:
            self.uses_rng[key] = was_used(rng)
        return data

    @cached_property
    def fixed_truths(self) -> dict[str, list[float]]:
        """By cell, as they were when they were first asked for."""
        return {} if self.truth.reads_data else {cell.key: self.truths(cell) for cell in self.cells}

    def truths(self, cell: Cell, data: Any = None) -> list[float]:
        found = self.truth.of(cell, data)
        if found.keys() != {*(self.estimands or [""])}:
            raise DeclarationError(
                f"truth names {list(found)} in {cell.name or 'one replicate'}, and "
                f"{list(self.estimands)} elsewhere. Give the same estimands everywhere."
            )
        return [found[name] for name in self.estimands or [""]]

    def run(self, task: Task) -> Done:
        cell, key, mistake = self.cells[task.cell], self.cells[task.cell].key, None
        made: dict[str, list[_Fit]] = {name: [] for name in task.methods}
        with one_thread(), warnings.catch_warnings(record=True, action="always") as heard:
            try:
                for rep in task.reps:
                    heard.clear()
                    data = self.data(cell, rep, key)
                    truths = self.truths(cell, self._copy(data, cell, rep)) if self._varies else ()
                    of_data = len(heard)
                    for name, fits in made.items():
                        answers, faults = self._fit(name, self._copy(data, cell, rep), key, rep)
                        for answer, truth in zip(answers, truths, strict=False):
                            answer["truth"] = truth
                        warning = (
                            f"{heard[0].category.__name__}: {heard[0].message}" if heard else ""
                        )
                        fits.append(_Fit(answers, faults, warning))
                        del heard[of_data:]
            except DeclarationError as error:
                mistake = error
        start = task.reps.start
        return Done([self._batch(key, k, start, fits) for k, fits in made.items() if fits], mistake)

    @cached_property
    def _varies(self) -> bool:
        return self.truth.reads_data

    def _copy(self, data: Any, cell: Cell, rep: int) -> Any:
        """A method may change its data, and neither the next one nor `generate` must see that."""
        try:
            return copy.deepcopy(data)
        except Exception:
            return self.data(cell, rep)

    def _fit(
        self, name: str, data: Any, key: str, rep: int
    ) -> tuple[list[dict[str, float]], list[str]]:
        count = len(self.estimands) or 1
        try:
            answers = self._answers(name, data, key, rep)
        except Absent:
            if not self._is_ever_whole(name, key):
                raise
            return [{} for _ in range(count)], ["returned a model that lacks an estimand"] * count
        except DeclarationError:
            raise
        except Exception as error:
            return [{} for _ in range(count)], [describe_exception(error)] * count
        return answers, [fault_of(each) for each in answers]

    def _answers(self, name: str, data: Any, key: str, rep: int) -> list[dict[str, float]]:
        method, keywords = self.methods[name], {}
        if name in self.random_methods:
            keywords["rng"] = generator(self.seed, f"{self.stream}/{key}/{name}", rep)
        returned = method(handed_to(method, data), **keywords)
        if name in self._foreign_methods:
            returned = from_abroad(returned, self.estimands)
        return read(name, returned, self.estimands)

    def _is_ever_whole(self, name: str, key: str) -> bool:
        """If not, the names are wrong, and it is no accident of one data set."""
        cell = next(each for each in self.cells if each.key == key)
        for rep in range(_TRIES):
            with suppress(Exception):
                return bool(self._answers(name, copy.deepcopy(self.data(cell, rep)), key, rep))
        return False

    def _batch(self, key: str, name: str, start: int, fits: list[_Fit]) -> Batch:
        rows = [answer for fit in fits for answer in fit.answers]
        columns = [*dict.fromkeys([*FIELDS, *(column for row in rows for column in row)])]
        numbers = np.array([[row.get(column, math.nan) for column in columns] for row in rows])
        faults = (fault for fit in fits for fault in fit.faults)
        errors = {row: it for row, it in enumerate(faults, start * len(fits[0].faults)) if it}
        warned = {rep: fit.warning for rep, fit in enumerate(fits, start) if fit.warning}
        outputs = columns[len(FIELDS) :]
        return Batch(key, name, start, numbers, errors, warned, "", self.estimands, outputs)


def _takes_rng(method: Callable[..., Any]) -> bool:
    try:
        return "rng" in list(inspect.signature(method).parameters)[1:]
    except ValueError:
        return False  # A compiled function may have no signature.
