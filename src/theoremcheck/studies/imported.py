"""Tables that were made elsewhere: a study's estimates, and its published figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError

from .answers import FIELDS
from .measures import COLUMNS, Estimates


def imported(
    frame: pd.DataFrame, truth: Any, by: list[str], level: float, power_df: float | None
) -> Estimates:
    answer = "p" if "p" in frame and "p" not in by else "estimate"
    for column in ["method", answer, *by, *([truth] if isinstance(truth, str) else [])]:
        if column not in frame or not len(frame):
            raise DeclarationError(
                f"The table needs rows, and a column {column!r}. It has {list(frame)}."
            )
    for column in (each for each in by if each in COLUMNS):
        raise DeclarationError(f"The summary has its own column {column!r}. Rename yours.")
    if frame["method"].isna().any():
        raise DeclarationError("A row has no method. Fill it in, or drop the row.")
    if not (power_df is None or power_df > 0):
        raise DeclarationError(f"power_df is {power_df!r}. Pass a positive number.")
    if power_df and "se" not in frame:
        raise DeclarationError("power_df is for the test of estimate/se. Give se, or leave it out.")
    frame = frame.reset_index(drop=True)
    if not pd.api.types.is_string_dtype(frame["method"].iloc[:1].astype(object)):
        frame["method"] = frame["method"].astype(str)
    fits = _without(frame, by)
    for name in (each for each in ("error", "warning") if each in fits):
        # Other languages write an empty string, or false, where nothing happened.
        fits[name] = fits[name].mask(fits[name].astype(str).str.strip().isin(["", "False", "0"]))
    _require_possible(fits)
    return Estimates(fits, frame[by], _truths(frame, truth), level, power_df)


def _without(frame: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """It undoes `side_by_side`."""
    for name in (each for each in FIELDS if f"{each}_of_fit" in frame and each not in by):
        raise DeclarationError(f"Beside {name}_of_fit, {name} is a parameter. Name it in by.")
    return frame.drop(columns=by).rename(columns={f"{name}_of_fit": name for name in by})


def _require_numbers(column: pd.Series) -> None:
    if column.dtype.kind not in "biuf":
        raise DeclarationError(f"The column {column.name!r} holds text. Convert it to numbers.")


def _require_possible(fits: pd.DataFrame) -> None:
    for name in (each for each in FIELDS if each in fits):
        _require_numbers(fits[name])
    if ("low" in fits) != ("high" in fits):
        raise DeclarationError("The columns low and high go together. Give both.")
    answered = fits[fits["error"].isna()] if "error" in fits else fits
    se, low, high, p, df = (answered.get(name, np.nan) for name in ("se", "low", "high", "p", "df"))
    impossible = {
        "A standard error is negative. Check the column se.": se < 0,
        "An interval is reversed. Check which column is low, and which high.": low > high,
        "A p-value is outside [0, 1]. If p is a parameter, name it in by.": (p < 0) | (p > 1),
        "A df is not positive. If df is a parameter, name it in by.": df <= 0,
    }
    for complaint in (text for text, rows in impossible.items() if np.any(rows)):
        raise DeclarationError(complaint)


def _truths(frame: pd.DataFrame, truth: Any) -> Any:
    if truth is None:
        return np.nan
    if isinstance(truth, Mapping):
        if "estimand" not in frame:
            raise DeclarationError(
                "The truth is by estimand. Say which column names the estimands."
            )
        for name in set(map(str, frame["estimand"].unique())) - truth.keys():
            raise DeclarationError(f"There is no truth for the estimand {name}. Give it one.")
        return frame["estimand"].map(lambda name: truth[str(name)]).to_numpy(float)
    if isinstance(truth, str):
        _require_numbers(frame[truth])
        truth = frame[truth].to_numpy(float)
    if not np.isfinite(truth).all():
        raise DeclarationError("The truth is missing or infinite in some row. Fill it in.")
    return truth


def published_table(table: Any, parameters: list[str]) -> pd.DataFrame:
    """With the columns of a summary, from those or from a dict by measure and then by method."""
    needed = ["method", "measure", "estimate"]
    if isinstance(table, Mapping):
        figures = [(method, name, x) for name, row in table.items() for method, x in row.items()]
        table = pd.DataFrame(figures, columns=needed)
    if not (set(needed) <= set(table) and len(table)):
        raise DeclarationError(f"A published table needs rows of {sorted(needed)}.")
    for name in (each for each in table if each not in (*parameters, *COLUMNS)):
        raise DeclarationError(
            f"The table has a column {name!r}, and the grid has {parameters}. Rename it, or keep "
            "the rows that this study repeats and drop it."
        )
    _require_numbers(table["estimate"])
    return table
