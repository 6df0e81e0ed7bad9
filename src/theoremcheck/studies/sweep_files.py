"""A sweep's table, as a figure or a table for a paper."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from theoremcheck._base import DeclarationError
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.wording import percent, to_precision
from theoremcheck.record.written import write_figure, write_table
from theoremcheck.report.escaping import as_latex, booktabs, format_of, in_maths, inert
from theoremcheck.report.figures import render
from theoremcheck.report.plots import spans_decades


def _parameters(table: pd.DataFrame) -> list[str]:
    """The columns before the verdict, less the claim's label if there is none."""
    needed = {"verdict", "estimate", "low", "high", "theory", "relative_error", "margin", "draws"}
    if missing := needed - set(table.columns):
        raise DeclarationError(
            f"The table lacks {sorted(missing)}. Pass rows of what sweep returns."
        )
    names = list(table.columns[: table.columns.get_loc("verdict")])
    return [name for name in names if name != "claim" or table[name].any()]


def save_figure(table: pd.DataFrame, path: str | os.PathLike[str], *, x: str | None = None) -> None:
    """Draw simulation over theory, with residuals beneath, as .pdf, .svg or .png.

    `x` is the parameter along the axis, by default the one with most values. Each combination of
    the others is a curve.
    """
    format, parameters = format_of(Path(path), ("pdf", "svg", "png")), _parameters(table)
    x = x or max(parameters, key=lambda name: table[name].nunique(), default=None)
    whole, table = table, table.dropna(subset=["estimate"]).reset_index(drop=True)
    if x not in parameters or table.empty:
        raise DeclarationError(
            f"Nothing to draw along {x!r}. Pass estimates, and one of {parameters}."
        )
    numeric = pd.api.types.is_numeric_dtype(table[x]) and bool(np.isfinite(table[x]).all())
    names = [] if numeric else list(dict.fromkeys(table[x].map(str)))
    place = table[x].astype(float) if numeric else table[x].map(str).map(names.index)
    others = [name for name in parameters if name != x and table[name].nunique() > 1]

    series = []
    for values, rows in (
        table.groupby(others, sort=False, dropna=False) if others else [((), table)]
    ):
        rows = rows.iloc[np.argsort(place[rows.index].to_numpy())]
        label = ", ".join(f"{name} = {value}" for name, value in zip(others, values, strict=True))
        curve = rows[["estimate", "low", "high", "theory"]].assign(x=place[rows.index])
        if numeric:
            curve = _with_gaps(curve, _tried(whole, x, dict(zip(others, values, strict=True))))
        columns = {name: curve[name] for name in ("low", "high", "theory")}
        series.append(
            Series.of(label or "simulation", curve.x, curve.estimate, "points", **columns)
        )
    plot = Plot(
        "",
        series,
        x_label=x,
        y_label="simulation (points), theory (lines)",
        log_x=numeric and spans_decades(list(place)),
        log_y=spans_decades([*table.low, *table.theory]),
        categories=names,
    )
    write_figure(Path(path), render(plot, format))


def _tried(table: pd.DataFrame, x: str, curve: dict[str, Any]) -> pd.Series:
    """Where along x the cells of one curve lie, with those that gave no estimate."""
    for name in curve.keys() - {"claim"}:
        table = table[table[name].map(str) == str(curve[name])]
    return table[x].astype(float)


def _with_gaps(curve: pd.DataFrame, tried: pd.Series) -> pd.DataFrame:
    """A line breaks at a cell with no estimate, and where the theory changes sign by a pole."""
    x, theory = curve.x.to_numpy(), curve.theory.to_numpy()
    rises = np.diff(np.abs(theory)) > 0
    towards = np.r_[True, rises[:-1]] & np.r_[~rises[1:], True]
    poles = (theory[:-1] * theory[1:] < 0) & towards & (len(x) > 2)
    poles &= np.diff(np.searchsorted(np.unique(tried), x)) == 1
    middles = (x[:-1] + x[1:]) / 2
    gaps = pd.DataFrame({"x": [*(set(tried) - set(x)), *middles[poles]]}, dtype=float)
    return pd.concat([curve, gaps]).sort_values("x", kind="stable") if len(gaps) else curve


def save_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write .csv, or .tex for booktabs, with each number rounded to its error bar."""
    latex, parameters = format_of(Path(path), ("csv", "tex")) == "tex", _parameters(table)
    text = as_latex if latex else inert
    rows = [
        {text(name): text(row[name]) for name in parameters} | _rounded(row, latex)
        for row in table.to_dict("records")
    ]
    frame = pd.DataFrame(rows)
    content = (
        booktabs(list(frame), frame.to_numpy().tolist()) if latex else frame.to_csv(index=False)
    )
    write_table(Path(path), content)


def _rounded(row: dict[str, Any], latex: bool) -> dict[str, Any]:
    bar = (row["high"] - row["low"]) / 2
    numbers = {name: to_precision(row[name], bar) for name in ("estimate", "low", "high", "theory")}
    errors = {
        name: percent(row[name]) if latex else f"{row[name]:.2g}"
        for name in ("relative_error", "margin")
    }
    cells = {name: "" if cell == "nan" else cell for name, cell in (numbers | errors).items()}
    if latex:
        cells = {name.replace("_", " "): in_maths(cell) for name, cell in cells.items()}
    return {"verdict": row["verdict"], **cells, "draws": row["draws"]}
