"""The plots of a simulation study: zip, lollipop and nested-loop."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from theoremcheck._base import Array, DeclarationError
from theoremcheck.record.study import StudySummary

from .escaping import format_of
from .figures import dots, saved
from .study_tables import TITLES

_Z = 1.96
_BARS = "bars: 95% Monte Carlo intervals"
_ON_THE_PAGE = ("bias", "empirical_se", "coverage", "power")
_MOST_LOLLIPOPS, _PANELS_ACROSS = 48, 3
_COVERS, _MISSES = "#0072b2", "#d55e00"


@dataclass(frozen=True)
class Drawing:
    caption: str
    draw: Callable[[], Figure]


def _ideal(study: StudySummary) -> float:
    return study.level if study.measures[0].endswith("coverage") else 0.0


def _figures(study: StudySummary) -> tuple[Array, Array]:
    """The estimates of its one measure, and their errors, by cell and method."""
    found = {(tuple(row.cell), row.method): (row.estimate, row.mcse) for row in study.rows}
    methods = study.methods
    pairs = np.array(
        [[found.get((c, m), (None, None)) for m in methods] for c in study.cells], float
    )
    return pairs[..., 0], _Z * pairs[..., 1]


def _legend(figure: Figure, methods: list[str]) -> None:
    handles = [Line2D([], [], **dots(shade)) for shade in range(len(methods))]
    figure.legend(handles, methods, loc="outside upper center", ncols=min(len(methods), 5))


def lollipop(study: StudySummary) -> Figure:
    (values, errors), cells, methods = _figures(study), study.cells, study.methods
    figure = Figure(
        figsize=(6.6, 1.1 + len(cells) * (0.2 * len(methods) + 0.15)), layout="constrained"
    )
    axes, ideal = figure.add_subplot(), _ideal(study)
    for shade in range(len(methods)):
        y = np.arange(len(cells)) * (len(methods) + 1) + shade
        axes.hlines(y, ideal, values[:, shade], dots(shade)["color"], linewidth=0.7, alpha=0.5)
        axes.errorbar(values[:, shade], y, xerr=errors[:, shade], capsize=3, **dots(shade))
    if len(cells) == 1:
        axes.set_yticks(range(len(methods)), methods)
    else:
        middles = np.arange(len(cells)) * (len(methods) + 1) + (len(methods) - 1) / 2
        axes.set_yticks(middles, [textwrap.fill(study.spelled(cell), 28) for cell in cells])
        _legend(figure, methods)
    axes.axvline(ideal, color="#555555", linewidth=0.8, linestyle="--")
    axes.set(
        xlabel=f"{TITLES[study.measures[0]]} ({_BARS})",
        ylim=(len(cells) * (len(methods) + 1) - 1, -1),
    )
    return figure


def nested_loop(study: StudySummary) -> Figure:
    """Every cell along one axis, with a staircase beneath for each parameter."""
    cells, methods = study.cells, study.methods
    levels = [list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True)]
    steps = np.array(
        [[each.index(label) for each, label in zip(levels, cell, strict=True)] for cell in cells]
    )
    order = np.lexsort(steps.T[::-1]) if levels else np.arange(1)
    values, errors = (each[order] for each in _figures(study))
    figure = Figure(figsize=(6.6, 3.4 + 0.55 * len(levels)), layout="constrained")
    ratios, edges = [5.5] + [1] * len(levels), np.arange(len(cells) + 1)
    top, *below = figure.subplots(len(ratios), sharex=True, height_ratios=ratios, squeeze=False)[
        :, 0
    ]
    for shade in range(len(methods)):
        top.stairs(values[:, shade], edges, baseline=None, color=dots(shade)["color"])
        x = edges[:-1] + (shade + 1) / (len(methods) + 1)
        top.errorbar(x, values[:, shade], errors[:, shade], elinewidth=0.8, **dots(shade))
    top.axhline(_ideal(study), color="#555555", linewidth=0.8, linestyle="--")
    top.set(ylabel=TITLES[study.measures[0]], xticks=[], xlim=(0, len(cells)))
    for axes, name, labels, step in zip(below, study.factors, levels, steps[order].T, strict=True):
        axes.stairs(step, edges, baseline=None, color="#555555")
        axes.set(yticks=[], ylim=(-0.3, len(labels) - 0.7))
        axes.set_title(
            textwrap.shorten(f"{name}: {', '.join(map(str, labels))}", 90),
            {"fontsize": 9},
            "left",
            2,
        )
        axes.spines[:].set_visible(False)
    figure.axes[-1].set_xlabel(f"the cells of the grid ({_BARS})")
    _legend(figure, methods)
    return figure


def zips(study: StudySummary) -> Figure:
    across = min(len(study.zips), len(study.methods), _PANELS_ACROSS + (len(study.methods) == 4))
    down, several = (
        -(-len(study.zips) // across),
        len({tuple(each.cell) for each in study.zips}) > 1,
    )
    figure = Figure(figsize=(6.6, 1.0 + 2.0 * down), layout="constrained")
    panels = figure.subplots(down, across, sharex=not several, sharey=True, squeeze=False).ravel()
    coverage = {(tuple(r.cell), r.method): r for r in study.rows if r.measure == "coverage"}
    for axes, each in zip(panels, study.zips, strict=False):
        low, high, row = (
            np.array(each.low),
            np.array(each.high),
            coverage[tuple(each.cell), each.method],
        )
        y = 100 * (np.arange(len(low)) + 0.5) / len(low)
        lines: Any = np.stack([np.column_stack([low, y]), np.column_stack([high, y])], axis=1)
        axes.add_collection(
            LineCollection(
                lines, colors=np.where((low <= 0) & (high >= 0), _COVERS, _MISSES), linewidths=0.5
            )
        )
        axes.axvline(0, color="black", linewidth=0.8)
        axes.axhline(100 * study.level, color="black", linewidth=0.8, linestyle="--")
        share, error = 100 * (row.estimate or 0), 100 * _Z * (row.mcse or 0)
        where = f"\n{study.spelled(each.cell)}" if several else ""
        axes.set_title(f"{each.method}{where}\n{share:.1f}% ± {error:.1f} cover", fontsize=9)
        axes.set_ylim(0, 100)
        axes.autoscale(axis="x")
    for axes in panels[len(study.zips) :]:
        axes.set_visible(False)
    figure.supxlabel(f"{100 * study.level:g}% interval, less the truth", fontsize=10.5)
    figure.supylabel("rank by distance from the truth, %", fontsize=10.5)
    keys = [
        Line2D([], [], color=_COVERS),
        Line2D([], [], color=_MISSES),
        Line2D([], [], color="black", linestyle="--"),
    ]
    figure.legend(keys, ["covers", "misses", "nominal level"], loc="outside upper center", ncols=3)
    return figure


def as_file(study: StudySummary, kind: str, path: Path) -> bytes:
    kinds = {"zip": zips, "lollipop": lollipop, "nested-loop": nested_loop}
    if kind not in kinds:
        raise DeclarationError(f"kind is {kind!r}. Choose from {', '.join(kinds)}.")
    if all(row.estimate is None for row in study.rows):
        raise DeclarationError(
            f"There is no {study.measures[0]} to draw. It needs a truth, or an se."
        )
    if kind == "zip" and not study.zips:
        raise DeclarationError("A zip plot needs intervals with two ends. Draw a lollipop plot.")
    return saved(partial(kinds[kind], study), format_of(path, ("pdf", "svg", "png")))


def drawings(study: StudySummary) -> Iterator[Drawing]:
    """Those of its page."""
    cells = study.cells
    for name in (each for each in _ON_THE_PAGE if each in study.measures):
        one = replace(study, rows=[row for row in study.rows if row.measure == name])
        if len(cells) * len(study.methods) <= _MOST_LOLLIPOPS:
            yield Drawing(
                f"Lollipop plot of the {TITLES[name]}, with 95% Monte Carlo intervals.",
                partial(lollipop, one),
            )
        if len(cells) > 1:
            text = (
                f"Nested-loop plot of the {TITLES[name]}. The steps beneath say which cell is "
                "which."
            )
            yield Drawing(text, partial(nested_loop, one))
    zipped = list(dict.fromkeys(tuple(each.cell) for each in study.zips))
    for cell in zipped:
        where = f" for {study.spelled(cell)}" if cell else ""
        some = (
            f" {len(zipped)} of the {len(cells)} cells have one."
            if (len(zipped) < len(cells))
            else ""
        )
        text = (
            f"Zip plot{where}: intervals at evenly spaced ranks, the best centred lowest. The ± is "
            f"a 95% Monte Carlo interval.{some}"
        )
        yield Drawing(
            text,
            partial(
                zips, replace(study, zips=[each for each in study.zips if tuple(each.cell) == cell])
            ),
        )
