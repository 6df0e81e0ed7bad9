"""The replicates of an experiment: those that are finished, and getting more."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import compress, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import Array, DeclarationError
from theoremcheck._parallel import cores, spread
from theoremcheck._progress import Progress

from .answers import FIELDS
from .checkpoint import Checkpoint
from .fingerprint import fingerprint
from .replicates import Batch, Done, Experiment, Task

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
        self._codes, self._truth = experiment.codes(), fingerprint(experiment.truth.given)
        # A cell is known by its labels, and the values behind those may change too.
        labelled = (each for each in experiment.cells if repr(each.labels) != repr(each.values))
        self._values = {each.key: fingerprint(each.values) for each in labelled}
        self.notes: list[str] = []
        if checkpoint:
            self._resume(checkpoint)

    def _code_of(self, batch: Batch) -> str:
        return self._codes[batch.method] + self._values.get(batch.cell, "")

    def _remember(self, batches: list[Batch]) -> None:
        for batch in batches:
            self._batches[batch.cell, batch.method].append(batch)

    def _resume(self, checkpoint: Checkpoint) -> None:
        """Code can change in ways that its text does not show, so a few replicates are repeated."""
        stored, keys = checkpoint.read(), {cell.key for cell in self.experiment.cells}
        shared = [each for each in stored if each.cell in keys and each.method in self._codes]
        if stored and not shared:
            raise checkpoint.refuse("is from another study, with other methods or cells")
        self._remember(alike := [each for each in shared if self._has_our_columns(each)])
        for cell, name in product(range(len(keys)), self._codes):
            if (rep := self._first_changed(cell, name)) is not None:
                raise checkpoint.refuse(
                    f"is from another study: {name} now gives other numbers on replicate {rep}. If "
                    "it is random, it must take its numbers from rng"
                )
        self._batches.clear()
        self._remember(current := [b for b in alike if b.code in ("", self._code_of(b))])
        checkpoint.begin()
        self.notes = list(_of_resuming(checkpoint, shared, current))

    def _has_our_columns(self, batch: Batch) -> bool:
        ours = list(self.experiment.estimands), self.experiment.truth.reads_data
        return (list(batch.estimands), "truth" in batch.outputs) == ours

    def _first_changed(self, cell: int, name: str, most: int = 0) -> int | None:
        """Of some stored replicates that are made again, or of the first `most`."""
        batches = self._batches.get((self.experiment.cells[cell].key, name))
        for rep, old in _telling(batches, most).items() if batches else ():
            if not np.allclose(self._again(cell, name, rep), old, 1e-9, 0, equal_nan=True):
                return rep
        return None

    def _again(self, cell: int, name: str, rep: int) -> Array:
        (batch,) = self.experiment.run(Task(cell, (name,), range(rep, rep + 1))).whole()
        return batch.numbers[:, : len(FIELDS)]

    def require_unchanged(self, cell: int, methods: Sequence[str]) -> None:
        """Before more replicates are made, some time after the first."""
        codes = self.experiment.codes()
        if (
            fingerprint(self.experiment.truth.given) != self._truth
            and self.experiment.truth.reads_data
        ):
            raise DeclarationError(
                "truth has changed since the study ran, or a variable that it uses has, such as "
                "that "
                "of a loop. Run the study again, or bind the value, as in lambda data, t=t: ..."
            )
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
                for done in finishing:
                    self._finished(done, progress)

    def rescued(self) -> str:
        """After a mistake, it saves what has no checkpoint, and gives a sentence that says so."""
        batches = [each for some in self._batches.values() for each in some]
        if all(each.reps.stop <= 1 for each in batches):
            return ""  # The mistake showed at once.
        fits = sum(len(each.reps) for each in batches)
        if self._checkpoint:
            return f" The {fits:,} finished fits are kept in {self._checkpoint.path}."
        path = Path(tempfile.mkdtemp(prefix="theoremcheck-"), "study.checkpoint")
        (kept := Checkpoint(path, self.experiment.seed)).read()
        kept.begin()
        kept.keep(batches)
        return f" To go on from the {fits:,} finished fits, pass checkpoint={str(path)!r}."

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
                done = self.experiment.run(replace(task, reps=reps[:1]))
                reps, seconds = reps[1:], time.perf_counter() - start
                self._finished(done, progress)
        size = int(
            max(min(_SECONDS_A_TASK / (seconds + 1e-6), total / _FEWEST_TASKS / self._jobs), 1)
        )
        return [
            replace(task, reps=reps[start : start + size]) for start in range(0, len(reps), size)
        ]

    def _finished(self, done: Done, progress: Progress) -> None:
        batches = [replace(each, code=self._code_of(each)) for each in done.batches]
        self._remember(batches)
        if self._checkpoint:
            self._checkpoint.keep(batches)
        progress.advance(len(done.whole()[0].reps))

    def table(
        self, reps: range, cells: Sequence[int], methods: Sequence[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame, Array]:
        """A row for each cell, estimand, replicate and method, with its labels and its truth."""
        self.reach(reps, cells, methods)
        experiment, chosen = self.experiment, [self.experiment.cells[cell] for cell in cells]
        found = [
            (i, k, batch)
            for (i, cell), (k, name) in product(enumerate(chosen), enumerate(methods))
            for batch in self._batches[cell.key, name]
        ]
        names = [*dict.fromkeys([*FIELDS, *(each for *_, b in found for each in b.outputs)])]
        shape = len(cells), len(experiment.estimands) or 1, len(reps), len(methods)
        numbers, troubles = np.full((*shape, len(names)), np.nan), np.full((2, *shape), None)
        for i, k, batch in found:
            _place(batch, reps, names, numbers[i, :, :, k], troubles[:, i, :, :, k])

        each_estimand = [{"estimand": name} for name in experiment.estimands] or [{}]
        rows = [cell.labels | estimand for cell in chosen for estimand in each_estimand]
        labels = pd.DataFrame(rows, index=range(len(rows)))
        labels = labels.take(np.repeat(labels.index, len(reps) * len(methods)))
        frame = pd.DataFrame({"rep": np.tile(np.repeat(reps, len(methods)), len(rows))})
        frame["method"] = np.tile(np.array(methods, object), len(rows) * len(reps))
        columns = dict(zip(names, numbers.reshape(-1, len(names)).T, strict=True))
        truth = columns.get("truth")
        if truth is None:
            truth = np.repeat(
                [experiment.fixed_truths[each.key] for each in chosen], len(reps) * len(methods)
            )
            columns |= {"truth": truth} if experiment.estimands else {}
        given = [name for name, values in columns.items() if not np.isnan(values).all()]
        always = () if "p" in given and "estimate" not in given else FIELDS[:2]
        frame = frame.assign(**{k: it for k, it in columns.items() if k in (*always, *given)})
        frame = frame.assign(error=troubles[0].ravel(), warning=troubles[1].ravel())
        return frame, labels.reset_index(drop=True), truth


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
    kept = {(each.method, each.cell) for each in current}
    if edited := sorted({each.method for each in stored if (each.method, each.cell) not in kept}):
        yield (
            f"The code of {', '.join(edited)} or of generate, or a value in the grid, has changed "
            f"since {checkpoint.path} "
            "was written, so those fits were made again."
        )


def _telling(batches: list[Batch], most: int) -> dict[int, Array]:
    """Those likeliest to show a change: the extremes, one that failed, and many of a test."""
    reps = np.concatenate([batch.reps for batch in batches])
    numbers = np.concatenate([batch.by_replicate[..., : len(FIELDS)] for batch in batches])
    estimates, p = (numbers[:, 0, FIELDS.index(name)] for name in ("estimate", "p"))
    first = np.where(np.isnan(estimates), p, estimates)
    failed = np.isnan(first)
    order = np.argsort(first, kind="stable")[: np.count_nonzero(~failed)]
    discrete = len(np.unique(first)) <= 3
    chosen = [*order[:1], *order[-1:], *np.flatnonzero(failed)[:1]]
    chosen += range(min(len(reps) // 4, _REPEATED_IF_DISCRETE) * discrete)
    chosen += range(min(len(reps), most))
    return {int(reps[place]): numbers[place] for place in chosen}


def _place(batch: Batch, reps: range, names: list[str], numbers: Array, troubles: Array) -> None:
    """Into arrays by estimand and replicate."""
    start, stop = max(batch.start, reps.start), min(batch.reps.stop, reps.stop)
    if start >= stop:
        return
    columns = [names.index(name) for name in (*FIELDS, *batch.outputs)]
    own = batch.by_replicate[start - batch.start : stop - batch.start]
    numbers[:, start - reps.start : stop - reps.start, columns] = own.swapaxes(0, 1)
    for row, text in batch.errors.items():
        rep, estimand = divmod(row, len(numbers))
        if rep in reps:
            troubles[0, estimand, rep - reps.start] = text
    for rep in filter(reps.__contains__, batch.warnings):
        troubles[1, :, rep - reps.start] = batch.warnings[rep]
