"""A table of numbers from a CSV file as people save it. Whatever is ambiguous is refused."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.checks.own_design import MOST_ROWS, require_size

from .csv_numbers import MISSING, NUMBER, as_numbers

MOST_BYTES = 20_000_000
_VALUE = f"{NUMBER.pattern}|true|false"
_DELIMITERS = ",;\t|"
LAST_HEADER_LINE = 50

Row = tuple[int, list[str]]


def read_table(
    path: Path, target: str, columns: Sequence[str] = (), drop_incomplete: bool = False
) -> tuple[pd.DataFrame, str, list[str]]:
    """The table, the target as the header spells it, and the choices made in reading."""
    with reading(path):
        if path.stat().st_size > MOST_BYTES:
            raise DeclarationError(
                f"It is over the limit of {MOST_BYTES // 10**6} MB. Pass a sample of its rows."
            )
        with path.open(encoding="utf-8-sig") as file:
            return _read(file.readlines(), target, columns, drop_incomplete)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (DeclarationError, csv.Error) as error:
        raise DeclarationError(f"{path}: {error}") from None
    except OSError as error:
        raise DeclarationError(f"{path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise DeclarationError(f"{path}: It is not UTF-8 text. Save it as “CSV UTF-8”.") from None


def _read(
    lines: list[str], target: str, columns: Sequence[str], drop_incomplete: bool
) -> tuple[pd.DataFrame, str, list[str]]:
    delimiter, start = find_header(lines, target)
    rows = islice(rows_of(lines, delimiter), start, None)
    (header_line, header), *body = islice(rows, 2)
    numbers = sum(bool(NUMBER.fullmatch(cell)) for _, row in body for cell in row)
    require_size(0, len(columns) or numbers - 2)
    body += islice(rows, MOST_ROWS)
    require_size(len(body) + sum(1 for _ in rows), 0)
    cells = _cells(header, body, delimiter)
    target, choices = spelling_of(target, header), []
    used = cells.drop(columns="", errors="ignore")
    if columns:
        chosen = list(dict.fromkeys(spelling_of(name, header) for name in columns))
        if target in chosen:
            raise DeclarationError(f"{target!r} is the target. Leave it out of --columns.")
        others = [name for name in used if name not in (*chosen, target)]
        choices += [f"Left out by --columns: {', '.join(others)}."] * bool(others)
        used = used[[*chosen, target]]
    if drop_incomplete:
        # Totals count the rows that are about to be dropped.
        summed = used.loc[:, used.apply(lambda cells: cells.str.fullmatch(NUMBER).any())]
        _refuse_totals(as_numbers(summed.mask(summed.isin(MISSING), "0"), delimiter)[0])
        used, note = _complete_rows(used)
        choices.append(note)
    table, more = as_numbers(used, delimiter)
    if columns and (texts := list(table.select_dtypes(exclude=["number", "bool"]))):
        raise DeclarationError(f"The column {texts[0]!r} holds text. Recode it, or leave it out.")
    choices += more
    _refuse_totals(table.select_dtypes("number"))
    if start:
        choices.append(f"The header is on line {header_line}; what is above it was skipped.")
    if "" in cells and cells[[""]].to_numpy().any():
        choices.append("A column with no name was skipped.")
    return table, target, choices


def _complete_rows(cells: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """A gap in a column of text costs no row, since that column is skipped."""
    used = [name for name in cells if cells[name].str.lower().str.fullmatch(_VALUE).any()]
    lines = cells.index[cells[used].isin(MISSING).any(axis=1)]
    shown = ", ".join(map(str, lines[:8])) + ", …" * (len(lines) > 8)
    note = f"Dropped as incomplete: {len(lines):,} of {len(cells):,} rows"
    return cells.drop(lines), note + f" (lines {shown})" * bool(shown) + "."


def spelling_of(name: str, header: list[str]) -> str:
    found = [name] if name in header else _spellings(name, header)
    if not found:
        raise DeclarationError(
            f"It has no column {name!r}. Choose from {list(filter(None, header))}."
        )
    if len(set(found)) > 1:
        raise DeclarationError(f"{name!r} may be {found[0]!r} or {found[1]!r}. Say which.")
    return found[0]


def rows_of(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Each row that is not blank, with the line on which it starts."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield line, cells
        line = reader.line_num + 1


def _spellings(target: str, row: list[str]) -> list[str]:
    wanted = target.strip().casefold()
    return [cell for cell in row if cell and cell.casefold() == wanted]


def find_header(lines: list[str], target: str, delimiters: str = _DELIMITERS) -> tuple[str, int]:
    """The delimiter, and the first row to name the target."""
    seen: list[list[str]] = []
    for delimiter in delimiters:
        for index, (_, row) in enumerate(islice(rows_of(lines, delimiter), LAST_HEADER_LINE)):
            if _spellings(target, row) and sum(map(bool, row)) > 1:
                return delimiter, index
            seen.append(row)
    widest = max(seen, key=lambda row: sum(map(bool, row)), default=[])
    raise DeclarationError(
        f"No header names the column {target!r} beside another column. The likeliest header is "
        f"{[name[:40] for name in widest[:20]]}. Check the spelling, and separate columns by "
        "commas, semicolons or tabs."
    )


def _cells(header: list[str], body: list[Row], delimiter: str) -> pd.DataFrame:
    """The text of each cell, by line and by column."""
    names = pd.Index(header[: max(index for index, name in enumerate(header) if name) + 1])
    for name in names[names.duplicated() & (names != "")][:1]:
        raise DeclarationError(f"Two columns are named {name!r}. Rename one.")
    for line, row in body:
        if any("\n" in cell and cell.count(delimiter) >= len(names) - 1 for cell in row):
            raise DeclarationError(
                f"Line {line} opens a quotation that takes in the rows below it. Close it, or "
                "remove the quotation mark."
            )
        if len(row) < len(names) or any(row[len(names) :]):
            raise DeclarationError(
                f"Line {line} has {len(row)} cells, and the header {len(names)}. Remove any note "
                "or footer, fill in missing cells, and quote numbers that hold a comma."
            )
    rows = [row[: len(names)] for _, row in body]
    return pd.DataFrame(rows, [line for line, _ in body], names, dtype=object)


def _refuse_totals(numbers: pd.DataFrame) -> None:
    if len(numbers) > 3 and numbers.shape[1] > 1:
        last, sums = numbers.iloc[-1], numbers.iloc[:-1].sum()
        if np.allclose(last, sums, rtol=1e-4, atol=0):
            raise DeclarationError(f"Line {last.name} holds the totals of the columns. Remove it.")
