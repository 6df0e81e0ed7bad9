"""A table of data for `verify --design`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from theoremcheck._base import DeclarationError

from .numbers import (
    as_numbers,
    first_of,
    given,
    holds_numbers,
    holds_truths,
    refuse_named_totals,
    refuse_totals,
)
from .sheet import Sheet, read_sheet, reading

MOST_ROWS, MOST_COLUMNS, MOST_BYTES = 200_000, 50, 250_000_000
# Columns of text may stand beside those of numbers.
_WIDEST = 10 * MOST_COLUMNS


def require_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise DeclarationError(
            f"The table has more than {MOST_ROWS:,} rows, which is the limit. Pass a sample."
        )
    if columns > MOST_COLUMNS:
        raise DeclarationError(
            f"The table has {columns:,} columns of numbers besides the target, and the limit is "
            f"{MOST_COLUMNS}. Choose some, with --columns."
        )


def read_table(
    path: Path, target: str, columns: Sequence[str] = (), drop_incomplete: bool = False
) -> tuple[pd.DataFrame, str, list[str]]:
    """The numbers by line, the target as the header spells it, and the choices made in reading."""
    with reading(path):
        if path.stat().st_size > MOST_BYTES:
            raise DeclarationError(
                f"It is over the limit of {MOST_BYTES // 10**6} MB. Pass a sample of its rows."
            )
        sheet = read_sheet(path, target, most_rows=MOST_ROWS)
        require_size(len(sheet.cells), 0)
        refuse_named_totals(sheet.cells)
        labels = sheet.column(target)
        if not columns and sheet.cells.shape[1] > _WIDEST:
            raise DeclarationError(
                f"It has {sheet.cells.shape[1]:,} columns, and the limit is {MOST_COLUMNS} of "
                "numbers. Choose some, with --columns."
            )
        used, left_out = _chosen(sheet, labels, columns) if columns else _numeric(sheet, labels)
        require_size(0, len(used))
        numbers, choices = as_numbers([*used, labels], sheet.delimiter)
        refuse_totals(numbers)
        table, dropped = _complete(pd.concat(numbers, axis=1), sheet, drop_incomplete)
        return table, str(labels.name), [*left_out, *dropped, *choices, *sheet.notes]


def _chosen(
    sheet: Sheet, labels: pd.Series, names: Sequence[str]
) -> tuple[list[pd.Series], list[str]]:
    chosen = {each.name: each for each in map(sheet.column, names)}
    if labels.name in chosen:
        raise DeclarationError(f"{labels.name!r} is the target. Leave it out of --columns.")
    for name in (name for name, cells in chosen.items() if not _is_numeric(cells)):
        raise DeclarationError(f"The column {name!r} holds text. Recode it, or leave it out.")
    others = [name for name in sheet.cells if name and name not in (*chosen, labels.name)]
    return list(chosen.values()), [f"Left out by --columns: {', '.join(others)}."] if others else []


def _numeric(sheet: Sheet, labels: pd.Series) -> tuple[list[pd.Series], list[str]]:
    others = [sheet.column(name) for name in sheet.cells if name not in ("", labels.name)]
    used, notes = {each.name: each for each in others if _is_numeric(each)}, []
    if texts := [str(each.name) for each in others if each.name not in used]:
        notes.append(f"Skipped, as they hold no numbers: {', '.join(texts)}.")
    if any(len(given(cells)) for name, cells in sheet.cells.items() if not name):
        notes.append("A column with no name was skipped.")
    return list(used.values()), notes


def _is_numeric(cells: pd.Series) -> bool:
    return holds_truths(cells) or holds_numbers(cells)


def _complete(table: pd.DataFrame, sheet: Sheet, dropping: bool) -> tuple[pd.DataFrame, list[str]]:
    lines = table.index[table.isna().any(axis=1)]
    if len(lines) and not dropping:
        name = table.loc[lines[0]].isna().idxmax()
        raise DeclarationError(
            f"{first_of(sheet.cells[name].loc[lines[:1]])}, in a column of numbers. Fill in a "
            "number, or leave out the row with --drop-incomplete or the column with --columns."
        )
    shown = ", ".join([*map(str, lines[:8]), *(["…"] if len(lines) > 8 else [])])
    note = f"Dropped as incomplete: {len(lines):,} of {len(table):,} rows"
    return table.drop(lines), [
        f"{note} (lines {shown})." if shown else f"{note}."
    ] if dropping else []
