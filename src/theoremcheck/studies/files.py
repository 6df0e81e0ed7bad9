"""A table of simulated estimates for `theoremcheck study`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.tables.numbers import (
    NUMBER,
    as_numbers,
    first_of,
    refuse_named_totals,
    refuse_totals,
)
from theoremcheck.tables.sheet import read_sheet, reading

_LABELS = ("method", "estimand", "rep")
_IMPOSSIBLE: dict[str, Callable[[pd.Series], pd.Series]] = {
    "se": lambda se: se < 0,
    "p": lambda p: (p < 0) | (p > 1),
    "df": lambda df: df <= 0,
    "truth": pd.isna,
}


def read_estimates(
    path: Path, roles: Mapping[str, str], by: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The `by` columns and then one for each role, and the choices made in reading."""
    with reading(path):
        texts = [*by, roles.get("method", ""), roles.get("estimand", "")]
        sheet = read_sheet(path, roles.get("estimate") or roles["p"], texts)
        columns = {role: sheet.column(name) for role, name in roles.items()}
        factors = {str(cells.name): cells for cells in map(sheet.column, by)}
        if clash := factors.keys() & {*roles, "method"}:
            raise DeclarationError(
                f"--by {min(clash)} has the name of another column of the table. Rename it."
            )
        refuse_named_totals(sheet.cells)
        figures = {role: cells for role, cells in columns.items() if role not in _LABELS}
        read, notes = as_numbers(list(figures.values()), sheet.delimiter)
        refuse_totals(read)
        numbers = dict(zip(figures, read, strict=True))
        for role in numbers.keys() & _IMPOSSIBLE.keys():
            _refuse_any(_IMPOSSIBLE[role](numbers[role]), numbers[role], "Check the column")
        labels = {
            k: _labels(cells, k) for k, cells in (factors | columns).items() if k not in figures
        }
        frame = pd.DataFrame(labels | numbers, copy=False)
        return frame if "method" in frame else frame.assign(method="all"), [*sheet.notes, *notes]


def _refuse_any(wrong: pd.Series, cells: pd.Series, remedy: str) -> None:
    if wrong.any():
        raise DeclarationError(f"{first_of(cells[wrong])}. {remedy}.")


def _labels(cells: pd.Series, role: str) -> pd.Series:
    """A scenario's labels are numbers if they read as such, and stay distinct when they do."""
    if role == "rep":
        _refuse_any(cells.isna(), cells, "Fill it in, or remove the row")
        return cells if cells.dtype.kind in "iuf" else cells.str.strip()
    codes, spellings = pd.factorize(cells)
    _refuse_any(pd.Series(codes < 0, cells.index), cells, "Fill it in, or remove the row")
    places, labels = pd.factorize(spellings.astype(str).str.strip())
    if role not in _LABELS and all(map(NUMBER.fullmatch, labels)):
        numbers = pd.to_numeric(labels.str.replace(",", ".").str.replace("−", "-"))
        labels = numbers if numbers.is_unique else labels
    return pd.Series(pd.Categorical.from_codes(places[codes], labels), cells.index)
