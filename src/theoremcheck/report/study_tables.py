"""A study's summary with the methods across, and Monte Carlo errors in brackets."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.record.study import Measured, StudySummary, goal_of

from .escaping import as_latex, as_markdown, booktabs, format_of, in_maths, inert, printable

# By measure: its title, and what it is.
MEASURES = {
    "bias": ("bias", "The mean of the estimates, less the truth."),
    "relative_bias": ("relative bias", "The mean error of the estimates, as a share of the truth."),
    "median_bias": ("median bias", "The median of the estimates' errors."),
    "empirical_se": ("empirical SE", "The standard deviation of the errors over the replicates."),
    "mse": ("mean squared error", "The mean squared distance of the estimates from the truth."),
    "rmse": ("root mean squared error", "The square root of the mean squared error."),
    "model_se": ("model SE", "The root mean square of the standard errors that a method reports."),
    "model_se_error": (
        "error of model SE, %",
        "How far the reported standard errors lie above or below the empirical one.",
    ),
    "precision_gain": (
        "gain in precision, %",
        "How much more precise a method is than the reference. Precision is one over the variance.",
    ),
    "coverage": ("coverage", "The share of a method's intervals that hold the truth."),
    "unbiased_coverage": (
        "coverage without bias",
        "The share of intervals that hold the method's own mean. If it is right where the coverage "
        "is not, the bias is to blame.",
    ),
    "power": (
        "rejection rate",
        "The share of tests that reject. It is the power where there is an effect, and where there "
        "is none it is the type I error, which should not exceed α.",
    ),
    "mean": ("mean estimate", "The mean of the estimates."),
    "mean_se": ("mean SE", "The mean of the standard errors that a method reports."),
    "interval_width": ("width of interval", "The mean width of a method's intervals."),
}
_NUMBER = re.compile(r"-?\d[\d.]*(?:e[+-]\d+)?")
_MOST_DECIMALS, _MOST_REASONS = 8, 12


def title_of(measure: str) -> str:
    return MEASURES.get(measure, (measure,))[0]


def meaning_of(study: StudySummary, measure: str) -> str:
    if measure in MEASURES:
        return MEASURES[measure][1]
    return f"{study.meanings.get(measure) or 'Your own measure.'} Its error is from the bootstrap."


@dataclass(frozen=True)
class Block:
    """One measure: for each cell, its labels and a figure for each method."""

    title: str
    rows: list[tuple[list[Any], list[str]]]

    @property
    def heading(self) -> str:
        """A user's own name is left as it is."""
        is_ours = self.title in ("fits", *map(title_of, MEASURES))
        return self.title[0].upper() + self.title[1:] if is_ours else self.title


def blocks(study: StudySummary, digits: int | None = None) -> list[Block]:
    """The fits that failed or warned have a block of their own, at the end."""
    found = {(tuple(row.cell), row.measure, row.method): row for row in study.rows}
    methods, cells, decimals = study.methods, study.cells, _decimals(study)
    if "estimand" in study.factors:
        order = [cell[study.factors.index("estimand")] for cell in cells]
        cells = [
            cell
            for _, cell in sorted(
                zip(map(order.index, order), cells, strict=True), key=lambda it: it[0]
            )
        ]

    def block(name: str) -> Block:
        places = decimals[name] if digits is None else digits
        rows = [([*c], [_figure(found.get((c, name, m)), places) for m in methods]) for c in cells]
        return Block(title_of(name), [row for row in rows if any(row[1])])

    counts = {(tuple(row.cell), row.method): _counts(row) for row in study.rows}
    lost = [([*cell], [counts.get((cell, each), "") for each in methods]) for cell in cells]
    lost = [row for row in lost if any(row[1])]
    return [*map(block, study.measures), *([Block("fits", lost)] if lost else [])]


def _decimals(study: StudySummary) -> dict[str, int]:
    """By measure. Those that differ by one at most agree, so that a column looks even."""
    found = {name: _decimals_of(study.of(name).rows) for name in study.measures}
    most = max(found.values(), default=0)
    return {name: most if places + 1 == most else places for name, places in found.items()}


def _decimals_of(rows: list[Measured]) -> int:
    """Enough for the first digit of most errors, or the first two if that digit is 1 or 2."""
    size = max((abs(row.estimate) for row in rows if row.estimate), default=1.0)
    errors = [row.mcse for row in rows if row.mcse and row.mcse > 1e-10 * size]
    step = float(np.quantile(errors, 0.25)) / 3 if errors else size / 100
    return max(-math.floor(math.log10(step)), 0)


def _figure(row: Measured | None, places: int) -> str:
    if row is None or row.estimate is None:
        return "" if row is None else "n/a"

    def spelled(value: float) -> str:
        is_plain = places <= _MOST_DECIMALS and abs(value) < 1e12
        return f"{value:z.{places}f}" if is_plain else f"{value:.2e}"

    return spelled(row.estimate) + ("" if row.mcse is None else f" ({spelled(row.mcse)})")


def _counts(row: Measured) -> str:
    counts = {"failed": row.failed, "warned": row.warned}
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def best_of(study: StudySummary) -> tuple[str, dict[tuple[Any, ...], str]]:
    """Of a summary of one measure: what makes a method best, and by cell, which is."""
    goal = goal_of(study.measures[0], study.level)
    if goal is None or all(row.best is None for row in study.rows):
        return "", {}
    found = {}
    for cell in study.cells:
        rows = [r for r in study.rows if tuple(r.cell) == cell and r.estimate is not None]
        best = [row.method for row in rows if row.best]
        some = best[0] if len(best) == 1 else f"tied: {', '.join(best)}"
        found[cell] = "" if len(rows) < 2 else "tied" if len(best) == len(rows) else some
    if goal == math.inf:
        # With no truth, nothing says whether to reject is right.
        return "best: highest, or if the truth is 0, nearest α" if any(
            study.truths
        ) else "highest", found
    return "best: lowest" if goal == -math.inf else f"best: nearest {goal:g}", found


def _flat(study: StudySummary, digits: int | None = None) -> list[tuple[list[Any], list[str]]]:
    body = [([*cell, b.title], row) for b in blocks(study, digits) for cell, row in b.rows]
    return [([*study.factors, "measure", *study.methods], []), *body]


def as_file(study: StudySummary, path: Path, digits: int | None = None) -> bytes:
    format = format_of(path, ("csv", "md", "tex", "docx"))
    if format == "docx":
        return _as_docx(study, digits)
    return {"csv": _as_csv, "md": _as_markdown, "tex": _as_latex}[format](study, digits).encode()


def _as_csv(study: StudySummary, digits: int | None) -> str:
    file = io.StringIO()
    rows = ([*map(inert, labels), *figures] for labels, figures in _flat(study, digits))
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue()


def _as_markdown(study: StudySummary, digits: int | None) -> str:
    header, *rows = ([*map(as_markdown, labels), *more] for labels, more in _flat(study, digits))
    rule = [":--"] * (len(study.factors) + 1) + ["--:"] * len(study.methods)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *rows])


def _in_print(study: StudySummary, digits: int | None) -> Iterator[tuple[list[str], list[str]]]:
    """The header first. A measure is a heading, with no figures, above its rows.

    What all the cells share goes in that heading. With one cell, it is the label of its row.
    """
    columns = dict(zip(study.factors, zip(*study.cells, strict=True), strict=True))
    even = {name: _evened(labels) for name, labels in columns.items() if len(set(labels)) > 1}
    shared = "".join(f", {k} = {labels[0]}" for k, labels in columns.items() if k not in even)
    yield [*(even or [""]), *study.methods], []
    for block in blocks(study, digits):
        title = block.heading + shared
        if even:
            yield [title], []
        for cell, figures in block.rows:
            labels = dict(zip(study.factors, cell, strict=True))
            yield [even[name][labels[name]] for name in even] or [title], figures


def _evened(labels: Sequence[Any]) -> dict[Any, str]:
    """A column of plain decimals has one number of them."""
    texts = {each: str(each) for each in labels}
    if not all(isinstance(k, float) and re.fullmatch(r"-?\d+\.\d+", it) for k, it in texts.items()):
        return texts
    places = max(len(text.rstrip("0").partition(".")[2]) for text in texts.values())
    return {each: f"{each:.{places}f}" for each in texts}


def _as_latex(study: StudySummary, digits: int | None) -> str:
    (names, _), *body = _in_print(study, digits)
    header = [as_latex(name) for name in names]
    rows: list[list[str]] = []
    for labels, figures in body:
        cells = [
            *map(as_latex, labels),
            *(_NUMBER.sub(lambda m: in_maths(m[0]), f) for f in figures),
        ]
        space = r"\addlinespace " if rows else ""
        heading = rf"{space}\multicolumn{{{len(header)}}}{{l}}{{\emph{{{cells[0]}}}}}"
        rows.append(cells if figures else [heading])
    note = "Monte Carlo standard errors in brackets."
    return booktabs(header, rows, len(header) - len(study.methods), note)


def _as_docx(study: StudySummary, digits: int | None) -> bytes:
    try:
        import docx
    except ImportError:
        raise DeclarationError("A .docx needs python-docx. Run: pip install python-docx") from None

    document, rows = docx.Document(), list(_in_print(study, digits))
    header = rows[0][0]
    table = document.add_table(0, len(header), "Light Shading")
    for labels, figures in rows:
        cells = table.add_row().cells
        if len(labels + figures) < len(header):
            cells[0].merge(cells[-1])
        for place, (cell, text) in enumerate(zip(cells, labels + figures, strict=False)):
            cell.text = printable(str(text))
            if place >= len(header) - len(study.methods):
                cell.paragraphs[0].alignment = docx.enum.text.WD_ALIGN_PARAGRAPH.RIGHT
    document.add_paragraph(printable(legend(study)))
    document.save(file := io.BytesIO())
    return file.getvalue()


def replicates_of(study: StudySummary) -> str:
    counts = sorted({row.usable + row.failed for row in study.rows})
    return f"{counts[0]:,}" + (f" to {counts[-1]:,}" if len(counts) > 1 else "")


def legend(study: StudySummary) -> str:
    gain = f" The gain in precision is over {study.reference}."
    return (
        f"{replicates_of(study)} replicates in each cell. Brackets hold Monte Carlo standard "
        f"errors. Intervals are at {100 * study.level:g}%, and tests at "
        f"{100 * (1 - study.level):g}%.{gain if 'precision_gain' in study.measures else ''}"
    )


def reasons(study: StudySummary) -> Iterator[str]:
    for each in study.troubles[:_MOST_REASONS]:
        what = each.reason if each.failed else f"warned {each.reason}"
        yield f"In {sum(each.fits):,} of its fits, {each.method} {what}"
    if rest := study.troubles[_MOST_REASONS:]:
        yield f"There are {len(rest):,} more reasons, which the study's page lists."


def for_a_terminal(study: StudySummary) -> str:
    rows = [[printable(str(each)) for each in labels] + figures for labels, figures in _flat(study)]
    widths, left = [max(map(len, column)) for column in zip(*rows, strict=True)], len(study.factors)
    lines = (
        "  ".join(
            c.ljust(w) if k <= left else c.rjust(w)
            for k, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join([*lines, "", *map(printable, [legend(study), *study.notes, *reasons(study)])])
