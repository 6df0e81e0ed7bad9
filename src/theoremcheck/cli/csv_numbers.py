"""Which columns of a CSV file hold numbers, and what those numbers are."""

import re
import string

import pandas as pd

from theoremcheck._base import DeclarationError

NUMBER = re.compile(r"[+−-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+−-]?[0-9]+)?")
MISSING = [
    *("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "?"),
    *("#N/A", "#NUM!", "#DIV/0!", "#VALUE!"),
    *("Inf", "-Inf", "inf", "-inf"),
    *(f".{letter}" for letter in ["", *string.ascii_lowercase]),  # Stata's.
]
_MAYBE_THOUSANDS = r"[+−-]?[1-9]\d{0,2}[.,]\d{3}"
# Numbers dressed up with grouping, a currency, a percentage or an accountant's brackets.
_DRESSED_NUMBER = r"""[-−+(='"\s$€£¥]*\d[\d.,'’\s]*[-%)"\s$€£¥]*"""
_DOTTED_DATE = r"\d{1,2}\.\d{1,2}\.\d{2}(?:\d{2})?|\d{4}\.\d{1,2}\.\d{1,2}"
_TRUTHS = {"true": True, "false": False}


def as_numbers(cells: pd.DataFrame, delimiter: str) -> tuple[pd.DataFrame, list[str]]:
    """From text indexed by line: the table, with text left as it is, and the choices made."""
    numeric = [name for name in cells if _holds_numbers(cells[name])]
    truths = [name for name in cells if name not in numeric and _holds_truths(cells[name])]
    mark = _decimal_mark([cells[name] for name in numeric], delimiter)
    table = cells.copy()
    for name in numeric:
        table[name] = _read(cells[name], mark)
    for name in truths:
        table[name] = cells[name].str.lower().map(_TRUTHS).astype(bool)
    choices = {
        "Commas in numbers were read as decimal marks.": mark == ",",
        f"True and false were read as 1 and 0 in {', '.join(truths)}.": bool(truths),
    }
    return table, [choice for choice, made in choices.items() if made]


def columns_as_numbers(columns: list[pd.Series], delimiter: str) -> list[pd.Series]:
    """Each must hold nothing else."""
    for cells in (each for each in columns if not _holds_numbers(each)):
        raise DeclarationError(f"{_first(cells)}, where a number belongs. Check the column.")
    mark = _decimal_mark(columns, delimiter)
    return [_read(cells, mark) for cells in columns]


def _read(cells: pd.Series, mark: str) -> pd.Series:
    return cells.str.translate(str.maketrans({mark: ".", "−": "-"})).astype(float)


def _first(cells: pd.Series) -> str:
    place = f"Line {cells.index[0]}, column {cells.name!r},"
    return f"{place} holds {cells.iloc[0]!r}" if cells.iloc[0] else f"{place} is missing"


def _holds_numbers(cells: pd.Series) -> bool:
    """True if every cell is a number, false if the column is text, and an error between the two."""
    odd = cells[~cells.str.fullmatch(NUMBER).astype(bool)]
    dressed = odd[
        (odd.str.fullmatch(_DRESSED_NUMBER) & ~odd.str.fullmatch(_DOTTED_DATE)).astype(bool)
    ]
    if len(dressed):
        raise DeclarationError(
            f"{_first(dressed)}. Write plain numbers, with no grouping, units or brackets."
        )
    if 0 < len(odd) < len(cells):
        raise DeclarationError(
            f"{_first(odd)}, in a column of numbers. Fill in a number, or remove the row or the "
            "column. verify can do that: see --drop-incomplete and --columns."
        )
    return odd.empty


def _holds_truths(cells: pd.Series) -> bool:
    odd = cells[~cells.str.lower().isin(list(_TRUTHS))]
    if len(odd) and odd.astype(bool).sum() < len(cells) - len(odd):
        raise DeclarationError(
            f"{_first(odd)}, in a column of true and false. Fill in one of those, or remove the "
            "row or the column."
        )
    return odd.empty


def _decimal_mark(columns: list[pd.Series], delimiter: str) -> str:
    def holding(mark: str) -> list[pd.Series]:
        found = (cells[cells.str.contains(mark, regex=False).astype(bool)] for cells in columns)
        return [cells for cells in found if len(cells)]

    commas, points = holding(","), holding(".")
    if commas and points:
        raise DeclarationError(
            f"{_first(commas[0])}, but line {points[0].index[0]} holds {points[0].iloc[0]!r}. Use "
            "one decimal mark throughout, and no thousands separator."
        )
    # Unless commas part the columns, the locale may be one in which 1.234 is over a thousand.
    doubtful = commas or (points if delimiter != "," else [])
    if doubtful and all(cells.str.fullmatch(_MAYBE_THOUSANDS).all() for cells in doubtful):
        raise DeclarationError(
            f"{_first(doubtful[0])}, which may be decimals or thousands. Save the file with commas "
            "between columns, decimal points, and no thousands separator."
        )
    return "," if commas else "."
