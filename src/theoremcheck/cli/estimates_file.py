"""A file of estimates, as R, Stata or a spreadsheet saves it. Whatever is ambiguous is refused."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from theoremcheck._base import DeclarationError

from .csv_file import LAST_HEADER_LINE, find_header, reading, rows_of, spelling_of
from .csv_numbers import MISSING, NUMBER, columns_as_numbers

_LABELS = ("method", "rep")
_ALLOWED: dict[str, Any] = {
    "se": lambda se: ~(se < 0),
    "df": lambda df: ~(df <= 0),
    "truth": pd.notna,
}


def read_estimates(
    path: Path, roles: Mapping[str, str], by: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The `by` columns and then one for each role, and the choices made in reading."""
    with reading(path):
        with path.open(encoding="utf-8-sig") as file:
            lines = list(islice(file, 2 * LAST_HEADER_LINE))
        delimiter, start = find_header(lines, roles["estimate"], ",;\t| ")
        (line, header), *body = islice(rows_of(lines, delimiter), start, start + 2)
        if not body:
            raise DeclarationError("It has a header and no rows. Add the estimates.")
        places = {role: _place(name, header) for role, name in roles.items()}
        factors = {header[place]: place for place in (_place(name, header) for name in by)}
        if clash := factors.keys() & {*roles, "method"}:
            raise DeclarationError(
                f"--by {min(clash)} has the name of another column of the table. Rename it."
            )
        # R's write.table gives its column of row names no heading.
        shift = len(body[0][1]) == len(header) + 1 and bool(body[0][1][-1])
        figures = {role: place + shift for role, place in places.items() if role not in _LABELS}
        labels = {k: place + shift for k, place in (factors | places).items() if k not in figures}
        texts = [place for name, place in labels.items() if name != "rep"]
        cells = _cells(path, delimiter, line, len(header) + shift, set(figures.values()), texts)

        def column(place: int) -> pd.Series:
            return cells[place].rename(header[place - shift])

        frame = pd.DataFrame({name: _labels(column(place), name) for name, place in labels.items()})
        numbers = _numbers({role: column(place) for role, place in figures.items()}, delimiter)
        frame = frame.reindex(cells.index).assign(**numbers)
        notes = [f"The header is on line {line}; what is above it was skipped."] * bool(start)
        return frame if "method" in frame else frame.assign(method="all"), notes


def _place(name: str, header: list[str]) -> int:
    spelt = spelling_of(name, header)
    if header.count(spelt) > 1:
        raise DeclarationError(f"Two columns are named {spelt!r}. Rename one.")
    return header.index(spelt)


def _cells(
    path: Path, delimiter: str, header_line: int, width: int, numeric: set[int], texts: list[int]
) -> pd.DataFrame:
    """Indexed by line. Unless commas part the cells, a number's marks need a closer look."""
    types: dict[int, Any] = {} if delimiter == "," else dict.fromkeys(range(width), str)
    try:
        cells = pd.read_csv(
            path,
            sep=delimiter,
            encoding="utf-8-sig",
            header=None,
            skiprows=header_line,
            names=range(width + 1),
            index_col=False,
            dtype=types | dict.fromkeys(texts, object),
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={place: MISSING if place in numeric else [""] for place in range(width + 1)},
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        cause = str(error).removeprefix("Error tokenizing data. C error: ").strip()
        raise DeclarationError(
            f"{cause}. Close any quotation, and quote cells that hold a {delimiter!r}."
        ) from None
    cells.index += header_line + 1
    for line in cells.index[cells[width].notna()][:1]:
        raise DeclarationError(
            f"Line {line} has more cells than the header. Quote cells that hold a {delimiter!r}."
        )
    return cells.dropna(how="all") if cells[min(numeric)].hasnans else cells


def _refuse_any(wrong: pd.Series, cells: pd.Series, remedy: str) -> None:
    for line in wrong.index[wrong][:1]:
        value = "is missing" if pd.isna(cells[line]) else f"holds {cells[line]}"
        raise DeclarationError(f"Line {line}, column {cells.name!r}, {value}. {remedy}.")


def _labels(cells: pd.Series, role: str) -> pd.Series:
    """A scenario's labels are numbers if they read as such, and stay distinct when they do."""
    if role == "rep":
        _refuse_any(cells.isna(), cells, "Fill it in, or remove the row")
        return cells if cells.dtype.kind in "iuf" else cells.str.strip()
    codes, spellings = pd.factorize(cells)
    _refuse_any(pd.Series(codes < 0, cells.index), cells, "Fill it in, or remove the row")
    places, labels = pd.factorize(spellings.str.strip())
    if role != "method" and all(map(NUMBER.fullmatch, labels)):
        numbers = pd.to_numeric(labels.str.replace(",", ".").str.replace("−", "-"))
        labels = numbers if numbers.is_unique else labels
    return pd.Series(pd.Categorical.from_codes(places[codes], labels), cells.index)


def _numbers(columns: dict[str, pd.Series], delimiter: str) -> dict[str, pd.Series]:
    texts = {
        role: cells.dropna().astype(str).str.strip()
        for role, cells in columns.items()
        if cells.dtype.kind not in "iuf"
    }
    read = columns_as_numbers([cells[~cells.isin(MISSING)] for cells in texts.values()], delimiter)
    numbers = columns | dict(zip(texts, read, strict=True))
    for role, cells in numbers.items():
        cells = cells.reindex(columns[role].index)
        if role in _ALLOWED:
            _refuse_any(~_ALLOWED[role](cells), cells, "Check the column")
    return numbers
