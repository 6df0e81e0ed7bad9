"""A table of numbers from a CSV file as people save it. Whatever is ambiguous is refused."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.checks.own_design import require_size

MOST_BYTES = 20_000_000
_DELIMITERS = ",;\t|"
_LAST_HEADER_LINE = 50

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# Numbers dressed up with grouping, a currency, a percentage or an accountant's brackets.
_DRESSED_NUMBER = re.compile(r"""[-+(='"\s$€£¥]*\d[\d.,'’\s]*[-%)"\s$€£¥]*""")
_DOTTED_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2}(\d{2})?|\d{4}\.\d{1,2}\.\d{1,2}")


class Cell(NamedTuple):
    line: int
    column: str
    text: str

    def __str__(self) -> str:
        return f"Line {self.line}, column {self.column!r}, holds {self.text!r}"


def read_table(path: Path, target: str) -> tuple[pd.DataFrame, str, list[str]]:
    """The table, the target as the header spells it, and the choices made in reading."""
    try:
        delimiter, rows, start = _rows(_text(path), target)
        (header_line, header), body = rows[start], rows[start + 1 :]
        require_size(len(body), 0)
        columns = _columns(header, body)
        numeric = {name: cells for name, cells in columns.items() if _holds_numbers(cells)}
        mark = _decimal_mark([cell for cells in numeric.values() for cell in cells], delimiter)
        table = pd.DataFrame(
            {
                name: [
                    float(c.text.replace(mark, ".")) if name in numeric else c.text for c in cells
                ]
                for name, cells in columns.items()
            }
        )
        _refuse_totals(table[list(numeric)], body[-1][0] if body else 0)
    except (DeclarationError, csv.Error) as error:
        raise DeclarationError(f"{path}: {error}") from None
    choices = {
        f"The header is on line {header_line}; what is above it was skipped.": start > 0,
        "Commas in numbers were read as decimal marks.": mark == ",",
        "A column with no name was skipped.": any(
            cell for _, row in body for name, cell in zip(header, row, strict=False) if not name
        ),
    }
    spelt, *others = [target] if target in header else _spellings(target, header)
    if others:
        raise DeclarationError(f"{path}: {target!r} may be {spelt!r} or {others[0]!r}. Say which.")
    return table, spelt, [choice for choice, made in choices.items() if made]


def _spellings(target: str, row: list[str]) -> list[str]:
    return [cell for cell in row if cell and cell.casefold() == target.strip().casefold()]


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise DeclarationError(
                f"It is over the limit of {MOST_BYTES // 10**6} MB. Pass a sample of its rows."
            )
        return data.decode("utf-8-sig")
    except OSError as error:
        raise DeclarationError(f"{error.strerror}. Check the path.") from None
    except UnicodeError:
        raise DeclarationError("It is not UTF-8 text. Save it as “CSV UTF-8”.") from None


def _rows(text: str, target: str) -> tuple[str, list[tuple[int, list[str]]], int]:
    """The delimiter, the rows that are not blank, and the first of them to name the target."""
    seen: list[list[str]] = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        stripped = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
        filled = ((line, row) for line, row in stripped if any(row))
        top = [row for _, row in zip(range(_LAST_HEADER_LINE), filled, strict=False)]
        for index, (_, row) in enumerate(top):
            if _spellings(target, row) and sum(map(bool, row)) > 1:
                return delimiter, [*top, *filled], index
        seen += [row for _, row in top[:8]]
    widest = max(seen, key=lambda row: sum(map(bool, row)), default=[])
    raise DeclarationError(
        f"No header names the target {target!r} beside another column. The likeliest header is "
        f"{[name[:40] for name in widest[:20]]}. Check the spelling, and separate columns by "
        "commas, semicolons or tabs."
    )


def _columns(header: list[str], body: list[tuple[int, list[str]]]) -> dict[str, list[Cell]]:
    names = Counter(filter(None, header))
    if repeated := [name for name, count in names.items() if count > 1]:
        raise DeclarationError(f"Two columns are named {repeated[0]!r}. Rename one.")
    width = max(index for index, name in enumerate(header) if name) + 1
    for line, row in body:
        if len(row) < width or any(row[width:]):
            raise DeclarationError(
                f"Line {line} has {len(row)} cells, and the header {width}. Remove any note or "
                "footer, fill in missing cells, and quote numbers that hold a comma."
            )
    return {
        name: [Cell(line, name, row[index].replace("−", "-")) for line, row in body]
        for index, name in enumerate(header)
        if name
    }


def _holds_numbers(cells: list[Cell]) -> bool:
    """True if every cell is a number, false if the column is text, and an error between the two."""
    odd = [cell for cell in cells if not _NUMBER.fullmatch(cell.text)]
    dressed = [
        c for c in odd if _DRESSED_NUMBER.fullmatch(c.text) and not _DOTTED_DATE.fullmatch(c.text)
    ]
    if not odd or (len(odd) == len(cells) and not dressed):
        return not odd
    if dressed:
        raise DeclarationError(
            f"{dressed[0]}. Write plain numbers, with no grouping, units or brackets."
        )
    what = (
        f"Line {odd[0].line}, column {odd[0].column!r}, is missing" if not odd[0].text else odd[0]
    )
    raise DeclarationError(
        f"{what}, in a column of numbers. Fill in a number, or remove the row or the column."
    )


def _decimal_mark(cells: list[Cell], delimiter: str) -> str:
    commas, points = ([cell for cell in cells if mark in cell.text] for mark in ",.")
    if commas and points:
        raise DeclarationError(
            f"{commas[0]}, but line {points[0].line} holds {points[0].text!r}. Use one decimal "
            "mark throughout, and no thousands separator."
        )
    # Unless commas part the columns, the locale may be one in which 1.234 is over a thousand.
    doubtful = commas or (points if delimiter != "," else [])
    if doubtful and all(_MAYBE_THOUSANDS.fullmatch(cell.text) for cell in doubtful):
        raise DeclarationError(
            f"{doubtful[0]}, which may be decimals or thousands. Save the file with commas between "
            "columns, decimal points, and no thousands separator."
        )
    return "," if commas else "."


def _refuse_totals(numbers: pd.DataFrame, line: int) -> None:
    if len(numbers) > 3 and numbers.shape[1] > 1:
        last, sums = numbers.iloc[-1], numbers.iloc[:-1].sum()
        if np.allclose(last, sums, rtol=1e-4, atol=0):
            raise DeclarationError(f"Line {line} holds the totals of the columns. Remove it.")
