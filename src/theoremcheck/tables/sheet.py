"""The one reader of tables. In text it finds the header, and then calls `pandas.read_csv`."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from math import inf, nan
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from theoremcheck._base import DeclarationError

from .formats import READERS, read_format
from .numbers import MISSING, NUMBER

_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_DELIMITERS = ",;\t| "
_HEAD_ROWS, _HEAD_CHARACTERS = 50, 2**20


@dataclass(frozen=True)
class Sheet:
    """`cells` are indexed by line, and are text wherever their reading is not plain.

    `notes` tell of the choices that were made in reading.
    """

    cells: pd.DataFrame
    delimiter: str
    notes: list[str]

    def column(self, name: str) -> pd.Series:
        spelt = spelling_of(name, list(self.cells))
        if list(self.cells).count(spelt) > 1:
            raise DeclarationError(f"Two columns are named {spelt!r}. Rename one.")
        return self.cells[spelt]


@dataclass(frozen=True)
class _Row:
    """It ends on the line `last`."""

    last: int
    cells: list[str]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (DeclarationError, csv.Error) as error:
        raise DeclarationError(f"{path}: {error}") from None
    except OSError as error:
        raise DeclarationError(f"{path}: {error.strerror}. Check the path.") from None


def read_sheet(
    path: Path, naming: str, labels: Collection[str] = (), most_rows: int | None = None
) -> Sheet:
    """Its header is the first row `naming` that column. The columns of `labels` stay text."""
    if path.suffix.lower() not in READERS:
        return _of_text(_text_of(path), naming, labels, most_rows)
    found = read_format(path)
    if path.suffix.lower() != ".xlsx":
        return _of_a_frame(found)
    holding = [
        k for k, it in found.items() if _spellings(naming, [*map(str, it[:_HEAD_ROWS].values.flat)])
    ]
    if len(holding) > 1:
        raise DeclarationError(
            f"The sheets {' and '.join(holding)} all have a column {naming!r}. Save the one that "
            "you mean as a file of its own."
        )
    name = next(iter(holding or found))
    sheet = _of_text(found[name].to_csv(index=False, header=False), naming, labels, most_rows)
    chosen = [f"Of its {len(found)} sheets, {name} was read."] if len(found) > 1 else []
    return replace(sheet, notes=[*chosen, *sheet.notes])


def _of_a_frame(frame: Any) -> Sheet:
    """Its rows are numbered from 1, and what is not a number is text."""
    if not (isinstance(frame, pd.DataFrame) and len(frame)):
        raise DeclarationError("It holds no data frame with rows. Save one data frame in it.")
    frame = frame.reset_index(drop=not any(frame.index.names))

    def plain(cells: pd.Series) -> pd.Series:
        if cells.dtype.kind not in "iuf":
            return cells.astype(str).astype(object).where(cells.notna())
        whole = cells.dtype.kind != "f" and not cells.hasnans
        return cells.astype(int) if whole else cells.astype(float).replace([inf, -inf], nan)

    cells = pd.concat([plain(each) for _, each in frame.items()], axis=1)
    return Sheet(cells.rename(columns=str).set_axis(range(1, len(frame) + 1)), ",", [])


def _of_text(text: str, naming: str, labels: Collection[str], most_rows: int | None) -> Sheet:
    lines = text[:_HEAD_CHARACTERS].split("\n")
    delimiter, above, header, body = _head(lines, naming)
    if not body:
        raise DeclarationError("It has a header and no rows. Add the data.")
    names = _names(header, body, lines, delimiter)
    head = "\n".join([*lines[: header.last], ""])
    texts = [place for place, name in enumerate(names) if _spellings(name, labels)]
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = _cells(text, head, delimiter, len(names), texts, most_rows)
    notes = [f"The header is on line {header.last}; what is above it was skipped."] if above else []
    return Sheet(cells.set_axis(names, axis=1), delimiter, notes)


def spelling_of(name: str, header: list[str]) -> str:
    found = [name] if name in header else _spellings(name, header)
    if not found:
        raise DeclarationError(
            f"It has no column {name!r}. Choose from {list(filter(None, header))}."
        )
    if len(set(found)) > 1:
        raise DeclarationError(f"{name!r} may be {found[0]!r} or {found[1]!r}. Say which.")
    return found[0]


def _spellings(name: str, cells: Collection[str]) -> list[str]:
    return [cell for cell in cells if cell and cell.strip().casefold() == name.strip().casefold()]


def _text_of(path: Path) -> str:
    matches = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=100)
    found = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    text = str(found or "\0").removeprefix("\ufeff")
    if "\0" in text:
        raise DeclarationError("It is not a text file. Save it as CSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    """Those that are not blank."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows = (_Row(reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return (row for row in rows if any(row.cells))


def _head(lines: list[str], naming: str) -> tuple[str, int, _Row, list[_Row]]:
    """The delimiter, the number of rows above the header, the header and the rows that follow."""
    heads = {each: list(islice(_rows(lines, each), 2 * _HEAD_ROWS)) for each in _DELIMITERS}
    found = [
        (delimiter, place, row, rows[place + 1 : place + _HEAD_ROWS])
        for delimiter, rows in heads.items()
        for place, row in enumerate(rows[:_HEAD_ROWS])
        if _spellings(naming, row.cells)
    ]
    # A title in words may hold the name too, but has more of them than a row has cells.
    beside_others = (
        each
        for each in found
        if sum(map(bool, each[2].cells)) > 1
        and (each[0] != " " or (each[3] and len(each[3][0].cells) >= len(each[2].cells)))
    )
    # In a file of one column, a comma can only be a decimal mark.
    alone = (each for each in found if each[0] == "\t" and len(each[2].cells) == 1)
    if header := next(beside_others, None) or next(alone, None):
        return header
    rows = [row.cells for each in ",;\t|" for row in heads[each][:_HEAD_ROWS]]
    widest = max(rows, key=lambda cells: sum(map(bool, cells)), default=[])
    raise DeclarationError(
        f"No header names the column {naming!r}. The likeliest header is "
        f"{[name[:40] for name in widest[:20]]}. Check the spelling, and separate columns by "
        "commas, semicolons or tabs."
    )


def _names(header: _Row, body: list[_Row], lines: list[str], delimiter: str) -> list[str]:
    """R's write.table begins each row with its name, and gives that column no heading."""
    names = header.cells
    if any(len(row.cells) != len(names) + 1 for row in body[:-1] or body):
        return names
    if not all(lines[row.last - 1].endswith(delimiter) for row in body):
        return ["", *names]
    firsts = [row.cells[0] for row in body]
    like_names = all(each.isdigit() or not NUMBER.fullmatch(each) for each in firsts)
    if like_names and len(set(firsts)) == len(firsts):
        raise DeclarationError(
            f"Each row has one cell more than the header, and ends in {delimiter!r}. Either the "
            "rows begin with their names, or the last cell is spare. Give every column a heading."
        )
    return names


def _cells(
    text: str, head: str, delimiter: str, width: int, labels: list[int], most_rows: int | None
) -> pd.DataFrame:
    # Unless commas part the cells, the marks in a number need a closer look.
    types = dict.fromkeys(() if delimiter == "," else range(width), "object")
    # Read as categories at once, the labels 1.1 and 1.10 would be one.
    types |= dict.fromkeys(labels, "str")
    # The head gives way to as many blank lines, and one more. With a blank first line, a long first
    # row is not taken for one that has an index.
    above, file = head.count("\n"), io.BytesIO(text.encode())
    start = len(head.encode()) - above - 1
    file.seek(start)
    file.write(b"\n" * (above + 1))
    file.seek(start)
    try:
        cells = pd.read_csv(
            file,
            sep=delimiter,
            skiprows=above,
            header=None,
            names=range(width + 1),
            dtype=types,
            nrows=most_rows and 2 * most_rows + 2,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={place: [""] if place in types else MISSING for place in range(width + 1)},
        ).iloc[1:]
    except pd.errors.ParserError as error:
        if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
            raise _unclosed(unclosed[1]) from None
        long = re.search(r"in line (\d+)", str(error))
        raise _too_long(int(long[1]) - 1, delimiter) if long else csv.Error(error) from None
    cells = cells.astype(dict.fromkeys(labels, "category"))
    cells.index += above
    if text.find('"', len(head)) >= 0:
        cells.index += _line_breaks(cells, delimiter).cumsum().shift(fill_value=0).to_numpy()
    for line in cells.index[cells.pop(width).notna()][:1]:
        raise _too_long(line, delimiter)
    return cells.dropna(how="all") if all(column.hasnans for _, column in cells.items()) else cells


def _line_breaks(cells: pd.DataFrame, delimiter: str) -> pd.Series:
    """Within the quoted cells of each row."""
    breaks = pd.Series(0, cells.index)
    for _, column in cells.select_dtypes(exclude=["number", "bool"]).items():
        broken = [each for each in column.dropna().unique() if "\n" in str(each)]
        for text in broken:
            if text.count(delimiter) >= cells.shape[1] - 2:
                raise _unclosed(column.index[column == text][0])
        if broken:
            breaks += (
                column.astype(object).map({k: k.count("\n") for k in broken}).fillna(0).astype(int)
            )
    return breaks


def _too_long(line: int, delimiter: str) -> DeclarationError:
    return DeclarationError(
        f"Line {line} has more cells than the header. Remove any note or footer, and quote cells "
        f"that hold a {delimiter!r}."
    )


def _unclosed(line: object) -> DeclarationError:
    return DeclarationError(
        f"Line {line} opens a quotation that takes in the rows below it. Close it, or remove the "
        "quotation mark."
    )
