"""Measures whose Monte Carlo error has no formula, and comes from resampling the replicates."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import Array, DeclarationError
from theoremcheck.subjects.caller import describe_exception

from .table import Table, side_by_side

# The error's own error is then about 5% of it.
_RESAMPLES = 200


@dataclass(frozen=True)
class Resampled:
    """By group: the measure, and a row of its values on resamples that a cell's methods share."""

    value: Array
    again: Array

    @property
    def error(self) -> Array:
        return np.ma.masked_invalid(self.again).std(axis=1, ddof=1).filled(np.nan)

    def less(self, others: Array, sign: float = 1) -> tuple[Array, Array]:
        """Each group's measure less that of the group given for it, and the error of that."""
        gap = Resampled(*(each - sign * each[others] for each in (self.value, self.again)))
        return gap.value, gap.error


def resampled(table: Table, name: str, function: Callable[[pd.DataFrame], float]) -> Resampled:
    columns = {k: table.column(k) for k in ("estimate", "se") if k not in table.frame}
    every = side_by_side(table.frame.assign(**columns, truth=table.truth), table.labels)
    every = every.drop(
        columns=[each for each in ["error"] if each not in table.by], errors="ignore"
    )
    found = np.full((len(table.n), 1 + _RESAMPLES), np.nan)
    for cell in range(len(table.cells)):
        (places,) = np.nonzero(table.cell == cell)
        replicate, distinct = pd.factorize(table.replicate[places])
        for group in np.unique(table.group[places[table.usable[places]]]):
            own = (table.group[places] == group) & table.usable[places]
            rows, row_of = (
                every.take(places[own]).reset_index(drop=True),
                np.full(len(distinct), -1),
            )
            row_of[replicate[own]] = np.arange(len(rows))
            try:
                found[group] = _on_resamples(function, rows, row_of, np.random.default_rng(cell))
            except Exception as error:
                labels = table.cells.astype(object).iloc[cell].items()
                where = ", ".join([rows["method"][0], *(f"{k}={it}" for k, it in labels)])
                raise DeclarationError(
                    f"The measure {name} {describe_exception(error)}, on the rows of {where}. It "
                    "is "
                    f"given a DataFrame with the columns {list(rows)}, and must return one number."
                ) from error
    return Resampled(found[:, 0], found[:, 1:])


def _on_resamples(
    function: Callable[[pd.DataFrame], float],
    rows: pd.DataFrame,
    row_of: Array,
    rng: np.random.Generator,
) -> list[float]:
    """On the rows themselves first. A replicate on which this method failed has no row."""
    found = [_number(function(rows.copy()))]
    for _ in range(_RESAMPLES):
        picked = row_of[rng.integers(len(row_of), size=len(row_of))]
        sample = rows.take(picked[picked >= 0]).reset_index(drop=True)
        found.append(_number(function(sample)) if len(sample) else np.nan)
    return found


def _number(value: Any) -> float:
    if np.ndim(value) or isinstance(value, str | None):
        raise TypeError(f"it returned {reprlib.repr(value)}")
    return float(value)
