"""A finished study: its tables, its figures, and what is expected of it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.decision.evidence import Evidence
from theoremcheck.record.assemble import versions
from theoremcheck.record.schema import Record
from theoremcheck.record.study import StudySummary
from theoremcheck.record.written import write_figure, write_table
from theoremcheck.report import study_tables
from theoremcheck.report.publish import publish

from .expectations import MOST_REPS, Quantity, agreement, expectation
from .imported import imported, published_table
from .measures import Estimates, side_by_side
from .replicates import Experiment
from .running import Replicates
from .summary import MOST_ZIP_CELLS, summarised
from .verdicts import Expected, Verdicts

Where = Mapping[str, Any] | None
FilePath = str | os.PathLike[str]
_SIGNS = {"equals": "=", "at_most": "≤", "at_least": "≥", "below": "<", "above": ">"}


class Study:
    """What `study` returns. `where`, in any method, picks cells by the values of parameters."""

    def __init__(
        self,
        estimates: Estimates,
        *,
        name: str,
        reference: str,
        notes: Sequence[str] = (),
        replicates: Replicates | None = None,
        more: Callable[[int, range, list[str]], Estimates] | None = None,
    ) -> None:
        estimates.place_of(reference)
        self._estimates, self._name, self._reference, self._notes = (
            estimates,
            name,
            reference,
            notes,
        )
        self._replicates, self._more = replicates, more
        self._seed = replicates.experiment.seed if replicates else None
        self._verdicts = Verdicts(name, self._seed or 0)

    @classmethod
    def from_estimates(
        cls,
        frame: pd.DataFrame,
        *,
        truth: float | str | None = None,
        by: Sequence[str] = (),
        reference: str | None = None,
        level: float = 0.95,
        power_df: float | None = None,
        name: str = "estimates",
        notes: Sequence[str] = (),
    ) -> Self:
        """From estimates made elsewhere, with the columns of `Study.estimates`.

        `truth` may name a column. Methods are paired by the column `rep`, or else by row order.
        """
        by = [by] if isinstance(by, str) else list(by)
        estimates = imported(frame, truth, by, level, power_df)
        if "rep" not in frame and len(estimates.methods) > 1:
            notes = [
                *notes,
                "Methods are paired by the order of their rows, as no column numbers the "
                "replicates.",
            ]
        return cls(estimates, name=name, reference=reference or estimates.methods[0], notes=notes)

    @property
    def estimates(self) -> pd.DataFrame:
        """A row for each cell, replicate and method, with its error or warning, if any."""
        return side_by_side(self._estimates.frame, self._estimates.labels)

    def summary(
        self, measures: Sequence[str] | None = None, *, reference: str | None = None
    ) -> pd.DataFrame:
        """Each measure with its Monte Carlo error `mcse`, from the `usable` fits.

        The others `failed`.
        """
        return self._estimates.summary(measures, reference or self._reference)

    def differences(
        self, measures: Sequence[str] | None = None, *, reference: str | None = None
    ) -> pd.DataFrame:
        """Each method's measure less the reference method's, with the error of paired data."""
        return self._estimates.differences(measures, reference or self._reference)

    def data(self, rep: int, **cell: Any) -> Any:
        """The data of one replicate, made again."""
        experiment, place = self._replicate(rep, cell)
        return experiment.data(experiment.cells[place], rep)

    def replay(self, rep: int, **cell: Any) -> pd.DataFrame:
        """The rows of one replicate, made again."""
        experiment, place = self._replicate(rep, cell)
        rows = Replicates(experiment).table(range(rep, rep + 1), [place], list(experiment.methods))
        return side_by_side(*rows)

    def _replicate(self, rep: int, cell: Mapping[str, Any]) -> tuple[Experiment, int]:
        if not (isinstance(rep, int | np.integer) and rep >= 0):
            raise DeclarationError(f"rep is {rep!r}. Replicates are numbered from 0.")
        if not self._replicates:
            raise DeclarationError(
                "These estimates were made elsewhere, so they cannot be replayed."
            )
        place, *others = self._cells(cell)
        if others:
            raise DeclarationError(f"Several cells match. Give each of {list(self._estimates.by)}.")
        self._replicates.require_unchanged(place, self._estimates.methods)
        return self._replicates.experiment, place

    def _cells(self, where: Where) -> list[int]:
        cells = self._estimates.cells.astype(object)
        cells = cells.where(cells.notna(), None)
        known = {name: list(dict.fromkeys(cells[name])) for name in cells}
        for name, wanted in (where or {}).items():
            labels = list(wanted) if isinstance(wanted, list | tuple | set) else [wanted]
            for label in (each for each in labels or [[]] if each not in known.get(name, [])):
                raise DeclarationError(f"No cell has {name}={label!r}. Choose from {known}.")
            cells = cells[[label in labels for label in cells[name]]]
            if cells.index.empty:
                raise DeclarationError(f"No cell has all of {where}. Name fewer parameters.")
        return list(cells.index)

    def expect(
        self,
        measure: str,
        method: str,
        *,
        where: Where = None,
        within: float | None = None,
        scale: float | None = None,
        max_reps: int | None = None,
        allow_failed: float = 0.0,
        **relation: float | str,
    ) -> list[Evidence]:
        """In each cell, a measure `equals`, is `at_most`, `at_least`, `below` or `above` a target.

        The target is a number, or the name of another method. Further replicates are made until
        each cell is decided, or there are `max_reps`. They do not enter the tables. A fit that
        fails is an error, unless no more than the share `allow_failed` of them do.
        """
        __tracebackhide__ = True
        if len(relation) != 1 or not relation.keys() <= _SIGNS.keys():
            raise DeclarationError(f"expect got {list(relation)}. Pass one of {', '.join(_SIGNS)}.")
        ((word, target),) = relation.items()
        if within is not None and word in ("below", "above"):
            raise DeclarationError(
                f"{word}= has no margin. Leave out within, or use at_most or at_least."
            )
        rival, value = (target, 0.0) if isinstance(target, str) else ("", target)
        if rival == method:
            raise DeclarationError(f"{method} is compared with itself. Name another method.")
        expected = []
        for cell in self._cells(where):
            quantity = self._quantity(cell, measure, method, max_reps, rival, allow_failed)
            claim = expectation(quantity, word, value, within, scale)
            words = f"{measure} of {method} {_SIGNS[word]} {target}"
            expected.append(Expected(self._spelled(cell, words), [(quantity, claim)]))
        return [
            result.claims[0] for result in self._verdicts.assert_all(expected, self._recorded())
        ]

    def compare_with(
        self,
        published: Any,
        *,
        reps: int,
        decimals: int,
        max_reps: int | None = None,
        allow_failed: float = 0.0,
    ) -> pd.DataFrame:
        """Verdicts, by cell and method, on a table of `reps` replicates, rounded to `decimals`.

        `published` has the columns of `summary`, or for a study of one cell is a dict of the
        figures by measure and then by method.
        """
        cases = list(self._published(published, reps, decimals, max_reps, allow_failed))
        results = self._verdicts.judge_all([expected for _, expected in cases])
        rows = zip(cases, results, strict=True)
        return pd.DataFrame(
            [{**key, "verdict": str(r.verdict), "evidence": r.summary} for (key, _), r in rows]
        )

    def expect_table(
        self,
        published: Any,
        *,
        reps: int,
        decimals: int,
        max_reps: int | None = None,
        allow_failed: float = 0.0,
    ) -> None:
        """Assert that every verdict of `compare_with` is a pass."""
        __tracebackhide__ = True
        cases = self._published(published, reps, decimals, max_reps, allow_failed)
        self._verdicts.assert_all([expected for _, expected in cases], self._recorded())

    def _published(
        self, table: Any, reps: int, decimals: int, max_reps: int | None, allow_failed: float
    ) -> Iterator[tuple[dict[str, Any], Expected]]:
        if not reps > 1:
            raise DeclarationError(f"reps is {reps!r}. Give the table's replicates, 2 or more.")
        table = published_table(table, self._estimates.by)
        by = [name for name in self._estimates.by if name in table]
        for values, rows in table.groupby([*by, "method"], sort=False, dropna=False):
            *labels, method = values
            cell, *others = self._cells(dict(zip(by, labels, strict=True)))
            if others:
                raise DeclarationError(
                    "The table does not say which cell. Give it the columns "
                    f"{list(self._estimates.by)}."
                )
            quantities = [
                self._quantity(cell, name, method, max_reps, "", allow_failed)
                for name in rows["measure"]
            ]
            claims = [
                (q, agreement(q, x, reps, decimals))
                for q, x in zip(quantities, rows["estimate"], strict=True)
            ]
            key = dict(zip([*by, "method"], values, strict=True))
            yield key, Expected(self._spelled(cell, f"{method} as published"), claims)

    def _quantity(
        self,
        cell: int,
        measure: str,
        method: str,
        max_reps: int | None,
        rival: str,
        allow_failed: float,
    ) -> Quantity:
        whole = self._estimates
        for each in filter(None, (method, rival)):
            whole.place_of(each)
        if not 0 <= allow_failed < 1 or not (
            max_reps is None or (isinstance(max_reps, int) and max_reps > 3)
        ):
            raise DeclarationError(
                "allow_failed is a share below 1, and max_reps a whole number above 3."
            )
        rows = whole.cell == cell
        order = pd.factorize(whole.replicate[rows])[0]
        reps = int(order.max()) + 1
        # Rows that somebody has sorted would mislead the early looks.
        order = np.random.default_rng(0).permutation(reps)[order]
        if self._more:
            most = max_reps or max(reps, MOST_REPS)
            return Quantity(
                partial(self._more, cell), measure, method, reps, most, rival, allow_failed
            )

        def fetch(wanted: range, methods: list[str]) -> Estimates:
            kept = (wanted.start <= order) & (order < wanted.stop)
            truth = np.broadcast_to(whole.truth, len(rows))[rows][kept]
            frame = whole.frame[rows].assign(rep=order)[kept]
            return replace(whole, frame=frame, labels=frame[[]], truth=truth)

        return Quantity(
            fetch, measure, method, reps, min(max_reps or reps, reps), rival, allow_failed
        )

    def _spelled(self, cell: int, words: str) -> str:
        labels = self._estimates.cells.astype(object).iloc[cell]
        return ", ".join([words, *(f"{name}={label}" for name, label in labels.items())])

    def _recorded(
        self, measures: Sequence[str] | None = None, zipped: Sequence[int] | None = None
    ) -> StudySummary:
        if zipped is None:
            count = len(self._estimates.cells)
            zipped = np.unique(
                np.linspace(0, count - 1, MOST_ZIP_CELLS).round().astype(int)
            ).tolist()
        return summarised(
            self._estimates, self._name, measures, self._reference, self._notes, zipped
        )

    def save_table(self, path: FilePath, measures: Sequence[str] | None = None) -> None:
        """Write .csv, .md or .tex for booktabs, with methods across and errors in brackets."""
        write_table(Path(path), study_tables.as_text(self._recorded(measures, ()), Path(path)))

    def save_figure(
        self,
        path: FilePath,
        kind: str = "lollipop",
        measure: str | None = None,
        *,
        where: Where = None,
    ) -> None:
        """Draw a "zip", "lollipop" or "nested-loop" plot, as .pdf, .svg or .png."""
        from theoremcheck.report import study_figures

        cells = self._cells(where)
        if kind == "zip" and measure:
            raise DeclarationError("A zip plot shows coverage. Leave out the measure.")
        found = self._recorded(
            ["coverage" if kind == "zip" else measure or "bias"], cells if kind == "zip" else ()
        )
        chosen = [found.cells[cell] for cell in cells]
        found = replace(found, rows=[row for row in found.rows if tuple(row.cell) in chosen])
        write_figure(Path(path), study_figures.as_file(found, kind, Path(path)))

    def save_report(self, path: FilePath) -> None:
        """Write its page as .html, beside its record, with the verdicts reached so far."""
        record = Record(
            seed=self._seed,
            versions=versions(),
            theorems=self._verdicts.descriptions,
            studies=[self._recorded()],
            results=self._verdicts.results,
        )
        publish(record, Path(path))

    def __repr__(self) -> str:
        return study_tables.for_a_terminal(self._recorded(zipped=()))

    def _repr_html_(self) -> str:
        from theoremcheck.report.page import study_table

        return study_table(self._recorded(zipped=()))
