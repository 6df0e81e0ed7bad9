"""A table of estimates, and sums over its groups. It knows no measure."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from theoremcheck._base import Array, DeclarationError


@dataclass(frozen=True, eq=False)
class Table:
    """A row for each replicate and method. `truth` is a number, one for each row, or NaN.

    The `labels` of a row's cell stand apart, since a grid may well have its own p or df.
    A group is one method in one cell. Its measures use the rows that hold all that it reports.
    """

    frame: pd.DataFrame
    labels: pd.DataFrame
    truth: Any
    level: float = 0.95
    power_df: float | None = None

    def __post_init__(self) -> None:
        require_level(self.level)

    @property
    def by(self) -> list[str]:
        return list(self.labels.columns)

    @cached_property
    def cell(self) -> Array:
        """Numbered in order of appearance."""
        cell = np.zeros(len(self.frame), int)
        for place, (_, labels) in enumerate(self.labels.items()):
            codes, distinct = pd.factorize(labels, use_na_sentinel=False)
            cell = pd.factorize(cell * len(distinct) + codes)[0] if place else codes
        return cell

    @cached_property
    def _methods(self) -> tuple[Array, list[str]]:
        codes, names = pd.factorize(self.frame["method"])
        return codes, list(names)

    @property
    def methods(self) -> list[str]:
        return self._methods[1]

    @cached_property
    def _first_rows(self) -> Array:
        first = np.empty(self.cell.max() + 1, int)
        first[self.cell[::-1]] = np.arange(len(self.cell))[::-1]
        return first

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.labels.iloc[self._first_rows].reset_index(drop=True)

    @cached_property
    def group(self) -> Array:
        return self.cell * len(self.methods) + self._methods[0]

    def total(self, values: Array | None = None) -> Array:
        if values is None or (values.dtype == bool and values.all()):
            return self._sizes
        return np.bincount(self.group, values, len(self._sizes))

    @cached_property
    def _sizes(self) -> Array:
        return np.bincount(self.group, None, len(self.cells) * len(self.methods)).astype(float)

    @cached_property
    def usable(self) -> Array:
        usable, answered = np.ones(len(self.frame), bool), np.zeros(len(self.frame), bool)
        for name in {"estimate", "se", "low", "high", "p", "df"} & set(self.frame.columns):
            values = self.frame[name].to_numpy(float)
            given = np.isfinite(values) if name in ("estimate", "se") else ~np.isnan(values)
            usable &= given.all() or given | (self.total(given) == 0)[self.group]
            answered |= name in ("estimate", "p") and given
        usable &= answered
        return usable & self.frame["error"].isna().to_numpy() if "error" in self.frame else usable

    @cached_property
    def n(self) -> Array:
        return self.total(self.usable)

    def column(self, name: str) -> Array:
        """With NaN where a row is not usable, or its method does not report this."""
        if name not in self.frame:
            return np.full(len(self.frame), np.nan)
        values = self.frame[name].to_numpy(float)
        return values if self.usable.all() else np.where(self.usable, values, np.nan)

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        """A method's own, or estimate ± c·se, where c is normal unless it gives its df."""
        tail, b = (1 + self.level) / 2, self.column("estimate")
        c = (
            either(stdtrit(self.column("df"), tail), ndtri(tail))
            if "df" in self.frame
            else ndtri(tail)
        )
        half = c * self.column("se")
        if "low" not in self.frame:
            return b - half, b + half
        return either(self.column("low"), b - half), either(self.column("high"), b + half)

    def moments(self, values: Array, rows: Array | None = None) -> tuple[Array, Array]:
        """The mean and the variance of each group, over its usable rows or over these."""
        rows, n = (self.usable, self.n) if rows is None else (rows, self.total(rows))

        def over_rows(values: Array) -> Array:
            return self.total(values if rows.all() else np.where(rows, values, 0))

        mean = over_rows(values) / n
        gaps = values - mean.take(self.group)
        return mean, over_rows(np.square(gaps, out=gaps)) / np.maximum(n - 1, 0)

    def place_of(self, method: str) -> int:
        if method not in self.methods:
            raise DeclarationError(f"There is no method {method!r}. Choose from {self.methods}.")
        return self.methods.index(method)

    @cached_property
    def replicate(self) -> Array:
        """Rows that saw the same data share a number. Without `rep`, they pair off in order."""
        if "rep" in self.frame:
            within = pd.factorize(self.frame["rep"])[0]
        else:
            within = pd.Series(self.group).groupby(self.group).cumcount().to_numpy()
        number = self.cell * (within.max() + 1) + within
        number = number if number.max() < 4 * len(number) else pd.factorize(number)[0]
        slots = number * len(self.methods) + self._methods[0]
        if np.bincount(slots).max() > 1:
            row = self.frame[pd.Series(slots).duplicated().to_numpy()].iloc[0]
            raise DeclarationError(
                f"{row['method']} has two rows for replicate {row['rep']}. If they are of "
                "different scenarios, name the columns that tell those apart, with --by."
            )
        return number

    def beside(self, values: Array, method: str) -> Array:
        """For each row, the value that `method` has in the same replicate."""
        theirs, its_rows = (
            np.full(self.replicate.max() + 1, np.nan),
            self._methods[0] == self.place_of(method),
        )
        theirs[self.replicate[its_rows]] = values[its_rows]
        return theirs[self.replicate]

    def of_rows(self, rows: Array) -> Self:
        truth = self.truth[rows] if np.ndim(self.truth) else self.truth
        return replace(self, frame=self.frame[rows], labels=self.labels[rows], truth=truth)


def either(first: Array, second: Any) -> Array:
    return np.where(np.isnan(first), second, first)


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise DeclarationError(f"level is {level!r}. Pass a fraction, such as 0.95.")


def side_by_side(frame: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """A parameter of the grid keeps its name, and a column of the same name gives way."""
    renamed = frame.rename(columns={name: f"{name}_of_fit" for name in labels})
    return pd.concat([labels, renamed], axis=1)
