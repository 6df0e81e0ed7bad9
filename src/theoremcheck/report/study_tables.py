"""A study's summary with the methods across, and Monte Carlo errors in brackets."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from theoremcheck.decision.wording import to_precision
from theoremcheck.record.study import Measured, StudySummary

from .escaping import as_latex, as_markdown, booktabs, format_of, in_maths, inert, printable

TITLES = {
    "bias": "bias",
    "empirical_se": "empirical SE",
    "mse": "mean squared error",
    "model_se": "model SE",
    "model_se_error": "error of model SE, %",
    "precision_gain": "gain in precision, %",
    "coverage": "coverage",
    "unbiased_coverage": "coverage without bias",
    "power": "rejection rate",
    "mean": "mean estimate",
    "mean_se": "mean SE",
    "interval_width": "width of interval",
}
_NUMBER = re.compile(r"-?\d[\d.]*(?:e[+-]\d+)?")


@dataclass(frozen=True)
class Wide:
    """Each row is its labels, and then a figure for each method."""

    header: list[str]
    rows: list[tuple[list[Any], list[str]]]


def wide(study: StudySummary) -> Wide:
    found = {(tuple(row.cell), row.measure, row.method): row for row in study.rows}
    methods, measures = study.methods, study.measures
    rows = [
        (
            [*cell, TITLES.get(name, name)],
            [_figure(found.get((cell, name, each))) for each in methods],
        )
        for cell in study.cells
        for name in measures
    ]
    return Wide([*study.factors, "measure", *methods], rows)


def _figure(row: Measured | None) -> str:
    if row is None:
        return ""
    counts = {"failed": row.failed, "warned": row.warned}
    trouble = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    if row.estimate is None:
        figure = "n/a"
    elif row.mcse:
        figure = f"{to_precision(row.estimate, row.mcse)} ({to_precision(row.mcse, row.mcse)})"
    else:
        figure = f"{row.estimate:.4g}" + (" (0)" if row.mcse == 0 else "")
    return f"{figure} [{trouble}]" if trouble else figure


def _cells(
    table: Wide, text: Callable[[Any], Any], figure: Callable[[str], str] = str
) -> list[list[Any]]:
    body = ([*map(text, labels), *map(figure, figures)] for labels, figures in table.rows)
    return [[text(name) for name in table.header], *body]


def as_text(study: StudySummary, path: Path) -> str:
    format, table, left = format_of(path, ("csv", "md", "tex")), wide(study), len(study.factors) + 1
    if format == "tex":
        header, *rows = _cells(
            table, as_latex, lambda text: _NUMBER.sub(lambda m: in_maths(m[0]), text)
        )
        return booktabs(header, rows, left)
    if format == "md":
        header, *rows = _cells(table, as_markdown)
        rule = [":--"] * left + ["--:"] * (len(header) - left)
        return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *rows])
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(_cells(table, inert))
    return file.getvalue()


def legend(study: StudySummary) -> str:
    counts = sorted({row.usable + row.failed for row in study.rows})
    reps = f"{counts[0]:,}" + (f" to {counts[-1]:,}" if len(counts) > 1 else "")
    gain = (
        f" The gain in precision is over {study.reference}."
        if "precision_gain" in study.measures
        else ""
    )
    return (
        f"{reps} replicates in each cell. Brackets hold Monte Carlo standard errors. Intervals are "
        f"at {100 * study.level:g}%, and tests at {100 * (1 - study.level):g}%.{gain}"
    )


def for_a_terminal(study: StudySummary) -> str:
    rows, left = _cells(wide(study), lambda value: printable(str(value))), len(study.factors) + 1
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            c.ljust(w) if k < left else c.rjust(w)
            for k, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join([*lines, "", *map(printable, [legend(study), *study.notes])])
