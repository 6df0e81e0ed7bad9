"""A study as the simulation section of a paper, after Morris, White and Crowther (2019)."""

import base64
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from theoremcheck.record.study import StudySummary

from . import study_tables
from .figures import saved
from .study_figures import figure_of, kinds_for

_TYPES = {"csv": "text/csv", "tex": "text/x-tex", "svg": "image/svg+xml", "pdf": "application/pdf"}


@dataclass(frozen=True)
class Picture:
    """Its `files` are addresses by format. It has none if it could not be drawn."""

    name: str
    caption: str
    files: dict[str, str]


@dataclass(frozen=True)
class Section:
    """One measure. Each row is a cell's labels, a figure for each method, and the best of them."""

    name: str
    title: str
    meaning: str
    best: str
    rows: list[tuple[list[Any], list[str], str]]
    files: dict[str, str]
    pictures: list[Picture]


def sections(study: StudySummary) -> Iterator[Section]:
    for measure in study.measures:
        one, name = study.of(measure), _file_name(study.name, measure)
        # The fits that failed have a table of their own.
        plain = replace(one, rows=[replace(row, failed=0, warned=0) for row in one.rows])
        (block,) = study_tables.blocks(plain)
        heading, best = study_tables.best_of(one)
        with warnings.catch_warnings(action="ignore"):
            files = {
                k: _uri(k, study_tables.as_file(plain, Path(f"t.{k}"))) for k in ("csv", "tex")
            }
        yield Section(
            name,
            block.heading,
            study_tables.meaning_of(study, measure),
            heading,
            [(cell, figures, best.get(tuple(cell), "")) for cell, figures in block.rows],
            files,
            list(_pictures(one, name)),
        )


def _pictures(one: StudySummary, name: str) -> Iterator[Picture]:
    measure, kinds = one.measures[0], kinds_for(one)
    if all(row.estimate is None for row in one.rows):
        return
    for kind in kinds if measure in ("bias", "coverage") else kinds[:1]:
        caption = f"{kind.capitalize()} plot of the {study_tables.title_of(measure)}."
        yield _picture(one, kind, f"{name}-{kind}", caption)
    cells = list(dict.fromkeys(tuple(each.cell) for each in one.zips if measure == "coverage"))
    some = f" {len(cells)} of the {len(one.cells)} cells have one." if cells != one.cells else ""
    for cell in cells:
        rows, zips = (
            [it for it in each if tuple(it.cell) == cell] for each in (one.rows, one.zips)
        )
        part: Any = {"rows": rows, "zips": zips}
        caption = f"Zip plot{f' for {one.spelled(cell)}' if cell else ''}.{some}"
        yield _picture(
            replace(one, **part), "zip", _file_name(name, "zip", one.spelled(cell)), caption
        )


def _picture(study: StudySummary, kind: str, name: str, caption: str) -> Picture:
    try:
        figure = figure_of(study, kind)
        svg = saved(lambda: figure, "svg")
        figure.set_layout_engine("none")  # It is laid out now, which is half the work.
        return Picture(
            name,
            caption,
            {"svg": _uri("svg", svg), "pdf": _uri("pdf", saved(lambda: figure, "pdf"))},
        )
    except Exception:
        return Picture(name, caption, {})


def scenarios(study: StudySummary) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows of a table of the scenarios, with the truth of each estimand."""
    grid, rows = [name for name in study.factors if name != "estimand"], dict[Any, Any]()
    for cell, truth in zip(study.cells, study.truths or [""] * len(study.cells), strict=False):
        labels = dict(zip(study.factors, cell, strict=True))
        name = f"true {labels.pop('estimand')}" if "estimand" in labels else "truth"
        rows.setdefault(tuple(labels.values()), {}).update({name: truth} if truth else {})
    truths = list(dict.fromkeys(name for row in rows.values() for name in row))
    return grid + truths, [[*cell, *(row.get(k, "") for k in truths)] for cell, row in rows.items()]


def _file_name(*parts: str) -> str:
    return "-".join(re.findall(r"[\w.]+", " ".join(parts)))[:120]


def _uri(format: str, content: bytes) -> str:
    return f"data:{_TYPES[format]};base64,{base64.b64encode(content).decode()}"
