"""A finished study: its tables, its figures, and what is expected of it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.decision.evidence import Evidence
from theoremcheck.record.assemble import versions
from theoremcheck.record.schema import Record
from theoremcheck.record.study import StudySummary
from theoremcheck.record.written import write_figure, write_table
from theoremcheck.report import study_tables
from theoremcheck.report.escaping import format_of
from theoremcheck.report.publish import publish
from theoremcheck.subjects.foreign.function import handed_to

from .expectations import MOST_REPS, Quantity, agreement, expectation
from .fingerprint import fingerprint
from .imported import imported, published_table
from .measures import Estimates, own_measures
from .replicates import Experiment
from .running import Replicates
from .summary import MOST_ZIP_CELLS, summarised
from .table import side_by_side
from .verdicts import Expected, Verdicts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
        description: str = "",
        notes: Sequence[str] = (),
        replicates: Replicates | None = None,
        more: Callable[[int, range, list[str]], Estimates] | None = None,
    ) -> None:
        estimates.place_of(reference)
        self._estimates, self._replicates, self._more = estimates, replicates, more
        self._about = StudySummary(
            name=name,
            factors=estimates.by,
            level=estimates.level,
            reference=reference,
            rows=[],
            notes=list(notes),
            description=description,
            seed=replicates.experiment.seed if replicates else None,
        )
        self._measures = {name: fingerprint(each) for name, each in estimates.own.items()}
        self._verdicts = Verdicts(name, self._about.seed or 0)

    @classmethod
    def from_estimates(
        cls,
        frame: pd.DataFrame,
        *,
        truth: float | str | Mapping[str, float] | None = None,
        measures: Mapping[str, Callable[[Any], float]] | None = None,
        by: Sequence[str] = (),
        reference: str | None = None,
        level: float = 0.95,
        power_df: float | None = None,
        name: str = "estimates",
        description: str = "",
        notes: Sequence[str] = (),
    ) -> Self:
        """From estimates made elsewhere, with the columns of `Study.estimates`.

        `truth` may name a column, or be a dict by the values of a column `estimand`. Methods are
        paired by the column `rep`, or else by row order.
        """
        by = [by] if isinstance(by, str) else list(by)
        by += ["estimand"] if "estimand" in frame and "estimand" not in by else []
        estimates = replace(imported(frame, truth, by, level, power_df), own=own_measures(measures))
        if "rep" not in frame and len(estimates.methods) > 1:
            notes = [
                *notes,
                "Methods are paired by the order of their rows, as no column numbers the "
                "replicates.",
            ]
        reference = reference or estimates.methods[0]
        return cls(estimates, name=name, reference=reference, description=description, notes=notes)

    @property
    def estimates(self) -> pd.DataFrame:
        """A row for each cell, estimand, replicate and method, with any error or warning."""
        return side_by_side(self._estimates.frame, self._estimates.labels)

    def summary(
        self, measures: Sequence[str] | None = None, *, reference: str | None = None
    ) -> pd.DataFrame:
        """Each measure with its Monte Carlo error `mcse`, from the `usable` fits.

        The others `failed`.
        """
        return self._estimates.summary(measures, reference or self._about.reference)

    def differences(
        self, measures: Sequence[str] | None = None, *, reference: str | None = None
    ) -> pd.DataFrame:
        """Each method's measure less the reference method's, with the error of paired data."""
        return self._estimates.differences(measures, reference or self._about.reference)

    def data(self, rep: int, **cell: Any) -> Any:
        """The data of one replicate, made again."""
        experiment, place = self._replicate(rep, cell)
        return handed_to(None, experiment.data(experiment.cells[place], rep))

    def replay(self, rep: int, **cell: Any) -> pd.DataFrame:
        """The rows of one replicate, made again."""
        experiment, place = self._replicate(rep, cell)
        rows = Replicates(experiment).table(range(rep, rep + 1), [place], list(experiment.methods))
        return side_by_side(*rows[:2])

    def _replicate(self, rep: int, cell: Mapping[str, Any]) -> tuple[Experiment, int]:
        if not (isinstance(rep, int | np.integer) and rep >= 0):
            raise DeclarationError(f"rep is {rep!r}. Replicates are numbered from 0.")
        if not self._replicates:
            raise DeclarationError(
                "These estimates were made elsewhere, so they cannot be replayed."
            )
        experiment = self._replicates.experiment
        place, *others = {each // (len(experiment.estimands) or 1) for each in self._cells(cell)}
        if others:
            raise DeclarationError(f"Several cells match. Give each of {experiment.truth.grid}.")
        self._replicates.require_unchanged(place, self._estimates.methods)
        return experiment, place

    def _cells(self, where: Where, estimand: str | None = None) -> list[int]:
        where = {**(where or {}), **({} if estimand is None else {"estimand": estimand})}
        cells = self._estimates.cells.astype(object)
        cells = cells.where(cells.notna(), None)
        known = {name: list(dict.fromkeys(cells[name])) for name in cells}
        for name, wanted in where.items():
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
        estimand: str | None = None,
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
        for cell in self._cells(where, estimand):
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
        whole.known([measure])
        if measure in whole.own and fingerprint(whole.own[measure]) != self._measures[measure]:
            raise DeclarationError(
                f"The measure {measure} has changed since the study ran, or a variable that it "
                "uses "
                "has. Run the study again, or bind the value, as in lambda rows, z=z: ..."
            )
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
        options = rival, allow_failed, measure in ("median_bias", *whole.own)
        if self._more:
            most = max_reps or max(reps, MOST_REPS)
            return Quantity(partial(self._more, cell), measure, method, reps, most, *options)

        def fetch(wanted: range, methods: list[str]) -> Estimates:
            kept = (wanted.start <= order) & (order < wanted.stop)
            truth = np.broadcast_to(whole.truth, len(rows))[rows][kept]
            frame = whole.frame[rows].assign(rep=order)[kept]
            return replace(whole, frame=frame, labels=frame[[]], truth=truth)

        return Quantity(fetch, measure, method, reps, min(max_reps or reps, reps), *options)

    def _spelled(self, cell: int, words: str) -> str:
        labels = self._estimates.cells.astype(object).iloc[cell]
        return ", ".join([words, *(f"{name}={label}" for name, label in labels.items())])

    def _recorded(self, measures: Sequence[str] | None = None) -> StudySummary:
        """All that its page shows."""
        spread = np.linspace(0, len(self._estimates.cells) - 1, MOST_ZIP_CELLS)
        zipped = np.unique(spread.round().astype(int)).tolist()
        return summarised(self._estimates, self._about, measures, zipped, ranked=True)

    def _part(self, measures: Any, cells: list[int], zipped: bool = False) -> StudySummary:
        part = self._estimates
        if len(cells) < len(part.cells):
            part = part.of_rows(np.isin(part.cell, cells))
        return summarised(part, self._about, measures, range(len(cells)) if zipped else ())

    def save_table(
        self,
        path: FilePath,
        measures: Sequence[str] | None = None,
        *,
        where: Where = None,
        estimand: str | None = None,
        digits: int | None = None,
    ) -> None:
        """Write .csv, .md, .docx or .tex for booktabs, with methods across and errors in brackets.

        A measure has one number of decimals: `digits`, or as many as its Monte Carlo errors
        justify.
        """
        if not (digits is None or (isinstance(digits, int) and 0 <= digits <= 17)):
            raise DeclarationError(f"digits is {digits!r}. Pass a number of decimals, such as 3.")
        found = self._part(measures, self._cells(where, estimand))
        write_table(Path(path), study_tables.as_file(found, Path(path), digits))

    def figure(
        self,
        kind: str = "lollipop",
        measure: str | None = None,
        *,
        where: Where = None,
        estimand: str | None = None,
        x: str | None = None,
    ) -> "Figure":
        """A "lollipop", "nested-loop", "zip" or "curve" plot, as a Matplotlib figure to change.

        A curve runs along the parameter `x`, by default the one with most values. The measure is by
        default the bias, or of tests the rejection rate.
        """
        from theoremcheck.report import study_figures

        if kind == "zip" and measure:
            raise DeclarationError("A zip plot shows coverage. Leave out the measure.")
        usual = "bias" if "estimate" in self._estimates.frame else "power"
        measure = "coverage" if kind == "zip" else measure or usual
        found = self._part([measure], self._cells(where, estimand), zipped=kind == "zip")
        return study_figures.figure_of(found, kind, x)

    def save_figure(
        self,
        path: FilePath,
        kind: str = "lollipop",
        measure: str | None = None,
        *,
        where: Where = None,
        estimand: str | None = None,
        x: str | None = None,
    ) -> None:
        """Write what `figure` gives, as .pdf, .svg or .png."""
        from theoremcheck.report.figures import saved

        draw = partial(self.figure, kind, measure, where=where, estimand=estimand, x=x)
        write_figure(Path(path), saved(draw, format_of(Path(path), ("pdf", "svg", "png"))))

    def save_report(self, path: FilePath, measures: Sequence[str] | None = None) -> None:
        """Write its page as .html, beside its record, with the verdicts reached so far."""
        record = Record(
            seed=self._about.seed,
            versions=versions(),
            theorems=self._verdicts.descriptions,
            studies=[self._recorded(measures)],
            results=self._verdicts.results,
        )
        publish(record, Path(path))

    def __repr__(self) -> str:
        return study_tables.for_a_terminal(summarised(self._estimates, self._about))

    def _repr_html_(self) -> str:
        from theoremcheck.report.page import study_table

        return study_table(summarised(self._estimates, self._about))
