"""A file of estimates, as R, Stata or a spreadsheet saves it. Whatever is ambiguous is refused."""

import string
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError

from .csv_file import LAST_HEADER_LINE, find_header, reading, rows_of, spelling_of
from .csv_numbers import NUMBER, columns_as_numbers

_MISSING = [
    *("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "#NUM!", "#DIV/0!", "#VALUE!"),
    *("Inf", "-Inf", "inf", "-inf"),
    *(f".{letter}" for letter in ["", *string.ascii_lowercase]),  # Stata's.
]
_LABELS = ("method", "rep")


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
        numeric = {place + shift for role, place in places.items() if role not in _LABELS}
        cells = _cells(
            path, delimiter, line, len(header) + shift, numeric, places.get("method", -2) + shift
        )
        frame = pd.DataFrame(
            {name: cells[place + shift] for name, place in (factors | places).items()}
        )
        notes = [f"The header is on line {line}; what is above it was skipped."] * bool(start)
        return _cleaned(
            frame, {**dict(zip(factors, factors, strict=True)), **roles}, roles, delimiter
        ), notes


def _place(name: str, header: list[str]) -> int:
    spelt = spelling_of(name, header)
    if header.count(spelt) > 1:
        raise DeclarationError(f"Two columns are named {spelt!r}. Rename one.")
    return header.index(spelt)


def _cells(
    path: Path, delimiter: str, header_line: int, width: int, numeric: set[int], method: int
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
            dtype=types | {method: "category"},
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={place: _MISSING if place in numeric else [""] for place in range(width + 1)},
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


def _cleaned(
    frame: pd.DataFrame, names: Mapping[str, str], roles: Mapping[str, str], delimiter: str
) -> pd.DataFrame:
    texts = {
        k: frame[k].dropna().astype(str).str.strip().rename(names[k])
        for k in frame
        if k != "method" and frame[k].dtype.kind not in "iuf"
    }
    figures = [role for role in roles if role not in _LABELS]
    texts = {
        k: cells[~cells.isin(_MISSING)] if k in figures else cells for k, cells in texts.items()
    }
    numbers = [k for k, cells in texts.items() if k in figures or cells.str.fullmatch(NUMBER).all()]
    frame = frame.assign(
        **texts
        | dict(
            zip(numbers, columns_as_numbers([texts[k] for k in numbers], delimiter), strict=True)
        )
    )
    for name in (name for name in frame if name not in figures or name == "truth"):
        for line in frame.index[frame[name].isna()][:1]:
            raise DeclarationError(
                f"Line {line}, column {names[name]!r}, is missing. Fill it in, or remove the row."
            )
        if frame[name].dtype == float and np.all(frame[name] % 1 == 0):
            frame[name] = frame[name].astype(int)
    for role, wrong in {"se": np.less, "df": np.less_equal}.items():
        for line in frame.index[wrong(frame[role], 0)][:1] if role in frame else ():
            raise DeclarationError(
                f"Line {line}, column {names[role]!r}, holds {frame[role][line]}. Check the column."
            )
    if "method" not in frame:
        return frame.assign(method="all")
    return frame.assign(method=frame["method"].map(str.strip))
