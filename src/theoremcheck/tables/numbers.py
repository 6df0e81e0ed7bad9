"""Which columns of a sheet hold numbers, and what those numbers are."""

import math
import re
import string
from collections.abc import Sequence

import numpy as np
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
_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_SUMMARY = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|mean|average):?\s*")


def given(cells: pd.Series) -> pd.Series:
    """The cells that are not missing, as numbers or as text without its margins."""
    if cells.dtype.kind in "iuf":
        return cells.dropna()
    texts = cells.dropna().astype(str).str.strip()
    return texts[~texts.isin(MISSING)]


def holds_truths(cells: pd.Series) -> bool:
    texts = given(cells)
    if texts.dtype.kind in "iuf" or texts.empty:
        return False
    odd = texts[~texts.str.lower().isin(list(_TRUTHS))]
    if 0 < len(odd) < len(texts) / 2:
        raise DeclarationError(
            f"{first_of(odd)}, in a column of true and false, or yes and no. Fill in one of those, "
            "or remove the row or the column."
        )
    return odd.empty


def holds_numbers(cells: pd.Series) -> bool:
    """True if every cell is a number, false if the column is text, and an error between the two."""
    texts = given(cells)
    if texts.dtype.kind in "iuf":
        return not texts.empty
    odd = texts[~texts.str.fullmatch(NUMBER)]
    if len(dressed := odd[odd.str.fullmatch(_DRESSED_NUMBER) & ~odd.str.fullmatch(_DOTTED_DATE)]):
        raise DeclarationError(
            f"{first_of(dressed)}. Write plain numbers, with no grouping, units or brackets."
        )
    if 0 < len(odd) < len(texts):
        raise DeclarationError(
            f"{first_of(odd)}, in a column of numbers. Fill in a number, or remove the row or the "
            "column."
        )
    return odd.empty and not texts.empty


def as_numbers(columns: Sequence[pd.Series], delimiter: str) -> tuple[list[pd.Series], list[str]]:
    """Each with NaN where it is missing, and the choices that were made."""
    truths = [holds_truths(cells) for cells in columns]
    texts = {
        place: given(cells)
        for place, cells in enumerate(columns)
        if not (cells.dtype.kind in "iuf" or truths[place])
    }
    for cells in (each for each in texts.values() if len(each) and not holds_numbers(each)):
        raise DeclarationError(f"{first_of(cells)}, where a number belongs. Check the column.")
    mark = _decimal_mark(list(texts.values()), delimiter)

    def read(place: int, cells: pd.Series) -> pd.Series:
        if truths[place]:
            return given(cells).str.lower().map(_TRUTHS).reindex(cells.index)
        if place not in texts:
            return cells
        plain = texts[place].str.replace(mark, ".").str.replace("−", "-")
        return plain.astype(float).reindex(cells.index)

    notes = ["Commas in numbers were read as decimal marks."] if mark == "," else []
    if names := [str(cells.name) for cells, truth in zip(columns, truths, strict=True) if truth]:
        notes.append(f"True or yes was read as 1, and false or no as 0, in {', '.join(names)}.")
    return [read(*each) for each in enumerate(columns)], notes


def first_of(cells: pd.Series) -> str:
    place, value = f"Line {cells.index[0]}, column {cells.name!r},", cells.iloc[0]
    if pd.isna(value):
        return f"{place} is missing"
    return f"{place} holds {value!r}" if isinstance(value, str) else f"{place} holds {value}"


def _decimal_mark(columns: list[pd.Series], delimiter: str) -> str:
    def holding(mark: str) -> list[pd.Series]:
        return [c[found] for c in columns if (found := c.str.contains(mark, regex=False)).any()]

    commas, points = holding(","), holding(".")
    if commas and points:
        raise DeclarationError(
            f"{first_of(commas[0])}, but line {points[0].index[0]} holds {points[0].iloc[0]!r}. "
            "Use one decimal mark throughout, and no thousands separator."
        )
    # Semicolons come from a locale in which 1.234 is over a thousand. So does 1.200 beside 950.
    hundreds = any(c.str.fullmatch(r"\d{3}").any() and c.str.contains(r"\.").any() for c in columns)
    doubtful = commas or (points if delimiter == ";" or hundreds else [])
    if doubtful and all(cells.str.fullmatch(_MAYBE_THOUSANDS).all() for cells in doubtful):
        raise DeclarationError(
            f"{first_of(doubtful[0])}, which may be decimals or thousands. Save the file with "
            "commas between columns, decimal points, and no thousands separator."
        )
    return "," if commas else "."


def refuse_named_totals(cells: pd.DataFrame) -> None:
    """A word such as "Total" in the last row alone, or in a column that is otherwise of numbers."""
    for _, column in cells.select_dtypes(exclude=["number", "bool"]).items():
        words = [str(each) for each in column.dropna().unique()]
        if not (summaries := list(filter(_SUMMARY.fullmatch, words))):
            continue
        lines = column.index[column.isin(summaries)]
        others = {each.strip() for each in words if each not in summaries}
        if others and (lines[0] == cells.index[-1] or all(map(NUMBER.fullmatch, others))):
            raise DeclarationError(
                f"Line {lines[0]} says {column[lines[0]]!r}, so it holds totals or means, and no "
                "data. Remove it."
            )


def refuse_totals(numbers: Sequence[pd.Series]) -> None:
    """A last row that is the sum of those above it."""
    ends = [(each.iloc[-1], each.iloc[:-1].sum()) for each in numbers if len(each) > 3]
    ends = [(last, total) for last, total in ends if total and not np.isnan(last)]
    if len(ends) > 1 and all(math.isclose(*each, rel_tol=1e-4) for each in ends):
        raise DeclarationError(
            f"Line {numbers[0].index[-1]} holds the totals of the columns. Remove it."
        )
