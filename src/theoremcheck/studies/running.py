"""The replicates of an experiment: those that are finished, and getting more."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import compress, pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import Array, DeclarationError
from theoremcheck._parallel import cores, spread
from theoremcheck._progress import Progress

from .checkpoint import Checkpoint
from .replicates import FIELDS, Batch, Experiment, Task

# A task should outweigh the cost of sending it, and be little to lose.
_SECONDS_A_TASK, _FEWEST_TASKS = 0.25, 16
_REPEATED_IF_DISCRETE, _REPEATED_IF_EDITED = 100, 4096


class Replicates:
    def __init__(
        self,
        experiment: Experiment,
        checkpoint: Checkpoint | None = None,
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        progress: bool | None = None,
    ) -> None:
        self.experiment, self._checkpoint = experiment, checkpoint
        self._jobs, self._scheduler, self._progress = cores(jobs), scheduler, progress
        self._batches: dict[tuple[str, str], list[Batch]] = defaultdict(list)
        self._codes = experiment.codes()
        self.notes: list[str] = []
        if checkpoint:
            self._resume(checkpoint)

    def _remember(self, batches: list[Batch]) -> None:
        for batch in batches:
            self._batches[batch.cell, batch.method].append(batch)

    def _resume(self, checkpoint: Checkpoint) -> None:
        """Code can change in ways that its text does not show, so a few replicates are repeated."""
        stored, keys = checkpoint.read(), {cell.key for cell in self.experiment.cells}
        shared = [each for each in stored if each.cell in keys and each.method in self._codes]
        if stored and not shared:
            raise checkpoint.refuse("is from another study, with other methods or cells")
        self._remember(shared)
        for cell, name in product(range(len(keys)), self._codes):
            if (rep := self._first_changed(cell, name)) is not None:
                raise checkpoint.refuse(
                    f"is from another study: {name} now gives other numbers on replicate {rep}. If "
                    "it is random, it must take its numbers from rng"
                )
        self._batches.clear()
        self._remember(current := [b for b in shared if b.code in ("", self._codes[b.method])])
        checkpoint.begin()
        self.notes = list(_of_resuming(checkpoint, shared, current))

    def _first_changed(self, cell: int, name: str, most: int = 0) -> int | None:
        """Of some stored replicates that are made again, or of the first `most`."""
        batches = self._batches.get((self.experiment.cells[cell].key, name))
        for rep, old in _telling(batches, most).items() if batches else ():
            if not np.allclose(self._again(cell, name, rep), old, 1e-9, 0, equal_nan=True):
                return rep
        return None

    def _again(self, cell: int, name: str, rep: int) -> Array:
        return self.experiment.run(Task(cell, (name,), range(rep, rep + 1)))[0].numbers[0]

    def require_unchanged(self, cell: int, methods: Sequence[str]) -> None:
        """Before more replicates are made, some time after the first."""
        codes = self.experiment.codes()
        for name in methods:
            edited = codes[name] != self._codes[name]
            if (rep := self._first_changed(cell, name, _REPEATED_IF_EDITED * edited)) is None:
                continue
            # One that no seed replays differs anyway, so only its code can tell.
            once, twice = (self._again(cell, name, rep) for _ in range(2))
            if edited or np.array_equal(once, twice, equal_nan=True):
                raise DeclarationError(
                    f"{name} now gives other numbers on replicate {rep} than it did in the study. "
                    "So it or generate has changed, or a variable that they use, such as that of a "
                    "loop. Run the study again, or bind the value, as in lambda data, z=z: ..."
                )

    def lacks(self, reps: range, cell: int, methods: Sequence[str]) -> bool:
        return any(self._missing(reps, cell, methods))

    def reach(self, reps: range, cells: Sequence[int], methods: Sequence[str]) -> None:
        """Make whichever of these replicates are not made yet."""
        wanted = [task for cell in cells for task in self._missing(reps, cell, methods)]
        total = sum(len(task.reps) for task in wanted)
        with Progress("replicates", total, self._progress) as progress:
            tasks = [piece for task in wanted for piece in self._pieces(task, total, progress)]
            home = getattr(self.experiment.generate, "__module__", None) or ""
            where: dict[str, Any] = {"jobs": self._jobs, "scheduler": self._scheduler, "home": home}
            with closing(spread(self.experiment.run, tasks, **where if tasks else {})) as finishing:
                for batches in finishing:
                    self._finished(batches, progress)

    def _missing(self, reps: range, cell: int, methods: Sequence[str]) -> Iterator[Task]:
        lacking, key = np.ones((reps.stop, len(methods)), bool), self.experiment.cells[cell].key
        lacking[: reps.start] = False
        for column, name in enumerate(methods):
            for batch in self._batches[key, name]:
                lacking[batch.start : batch.reps.stop, column] = False
        changes = 1 + np.flatnonzero((lacking[1:] != lacking[:-1]).any(axis=1))
        for start, stop in pairwise([0, *changes.tolist(), reps.stop]):
            if names := tuple(compress(methods, lacking[start])):
                yield Task(cell, names, range(start, stop))

    def _pieces(self, task: Task, total: int, progress: Progress) -> list[Task]:
        """The first replicates are made here, to time them and to show a mistake at once."""
        reps, seconds = task.reps, 0.0
        for _ in range(2):
            if reps and seconds < _SECONDS_A_TASK:
                start = time.perf_counter()
                batches = self.experiment.run(replace(task, reps=reps[:1]))
                reps, seconds = reps[1:], time.perf_counter() - start
                self._finished(batches, progress)
        size = int(
            max(min(_SECONDS_A_TASK / (seconds + 1e-6), total / _FEWEST_TASKS / self._jobs), 1)
        )
        return [
            replace(task, reps=reps[start : start + size]) for start in range(0, len(reps), size)
        ]

    def _finished(self, batches: list[Batch], progress: Progress) -> None:
        batches = [replace(each, code=self._codes[each.method]) for each in batches]
        self._remember(batches)
        if self._checkpoint:
            self._checkpoint.keep(batches)
        progress.advance(len(batches[0].numbers))

    def table(
        self, reps: range, cells: Sequence[int], methods: Sequence[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A row for each cell, replicate and method, in that order, and the labels of its cell."""
        self.reach(reps, cells, methods)
        chosen = [self.experiment.cells[cell] for cell in cells]
        shape = len(cells), len(reps), len(methods)
        numbers, troubles = np.empty((*shape, len(FIELDS))), np.full((2, *shape), None)
        for (i, cell), (k, name) in product(enumerate(chosen), enumerate(methods)):
            for batch in self._batches[cell.key, name]:
                _place(batch, reps, numbers[i, :, k], troubles[:, i, :, k])
        labels = pd.DataFrame([cell.labels for cell in chosen], index=range(len(cells)))
        labels = labels.take(np.repeat(labels.index, len(reps) * len(methods)))
        frame = pd.DataFrame({"rep": np.tile(np.repeat(reps, len(methods)), len(cells))})
        frame["method"] = np.tile(np.array(methods, object), len(cells) * len(reps))
        for field, values in zip(FIELDS, numbers.reshape(-1, len(FIELDS)).T, strict=True):
            if field in FIELDS[:2] or not np.isnan(values).all():
                frame[field] = values
        frame = frame.assign(error=troubles[0].ravel(), warning=troubles[1].ravel())
        return frame, labels.reset_index(drop=True)


def _of_resuming(
    checkpoint: Checkpoint, stored: list[Batch], current: list[Batch]
) -> Iterator[str]:
    if current:
        fits, names = (
            sum(len(each.reps) for each in current),
            dict.fromkeys(b.method for b in current),
        )
        yield f"Resumed from {checkpoint.path}, which holds {fits:,} fits of {', '.join(names)}."
    if any(not each.code for each in current):
        yield (
            "That checkpoint does not record the code that made its fits. A few were made again, "
            "and agree. If you have changed the code since, remove the file."
        )
    if edited := sorted({each.method for each in stored} - {each.method for each in current}):
        yield (
            f"The code of {', '.join(edited)} or of generate has changed since {checkpoint.path} "
            "was written, so those fits were made again."
        )


def _telling(batches: list[Batch], most: int) -> dict[int, Array]:
    """Those likeliest to show a change: the extremes, one that failed, and many of a test."""
    reps = np.concatenate([batch.reps for batch in batches])
    numbers = np.concatenate([batch.numbers for batch in batches])
    failed = np.isnan(numbers[:, 0])
    order = np.argsort(numbers[:, 0], kind="stable")[: np.count_nonzero(~failed)]
    discrete = len(np.unique(numbers[:, 0])) <= 3
    chosen = [*order[:1], *order[-1:], *np.flatnonzero(failed)[:1]]
    chosen += range(min(len(reps) // 4, _REPEATED_IF_DISCRETE) * discrete)
    chosen += range(min(len(reps), most))
    return {int(reps[place]): numbers[place] for place in chosen}


def _place(batch: Batch, reps: range, numbers: Array, troubles: Array) -> None:
    start, stop = max(batch.start, reps.start), min(batch.reps.stop, reps.stop)
    if start < stop:
        numbers[start - reps.start : stop - reps.start] = batch.numbers[
            start - batch.start : stop - batch.start
        ]
        for row, texts in zip(troubles, (batch.errors, batch.warnings), strict=True):
            for rep in filter(reps.__contains__, texts):
                row[rep - reps.start] = texts[rep]
