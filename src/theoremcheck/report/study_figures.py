"""The plots of a simulation study: lollipop, nested-loop, curve and zip. Each shows one measure."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from theoremcheck._base import Array, DeclarationError
from theoremcheck.record.study import StudySummary

from .figures import dots, styled
from .plots import spans_decades
from .study_tables import title_of

_Z, _WIDTH = 1.96, 6.6
_MOST_LOLLIPOPS, _PANELS_ACROSS, _MOST_PANELS = 60, 3, 48
_COVERS, _MISSES = "#0072b2", "#d55e00"
_REFERENCE: dict[str, Any] = {"color": "#555555", "linewidth": 0.8, "linestyle": "--"}


def figure_of(study: StudySummary, kind: str, x: str | None = None) -> Figure:
    kinds: dict[str, Callable[[StudySummary], Figure]] = {
        "lollipop": lollipop,
        "nested-loop": nested_loop,
        "curve": lambda study: curve(
            study, x or max(study.factors, key=_richness(study), default="")
        ),
        "zip": zips,
    }
    if kind not in kinds:
        raise DeclarationError(f"kind is {kind!r}. Choose from {', '.join(kinds)}.")
    if x is not None and kind != "curve":
        raise DeclarationError('x is the axis of a curve. Pass kind="curve", or leave x out.')
    if all(row.estimate is None for row in study.rows):
        raise DeclarationError(
            f"There is no {study.measures[0]} to draw. It needs estimates and a truth, or an se."
        )
    with styled():
        return kinds[kind](study)


def kinds_for(study: StudySummary) -> list[str]:
    """Those that suit its grid, the best first."""
    grid = [name for name in _varying(study) if name != "estimand"]
    if len(grid) == 1 and _richness(study)(grid[0]) >= (True, 4):
        return ["curve"]
    estimands = len(_levels(study, "estimand")) if "estimand" in study.factors else 1
    fits = len(study.cells) * len(study.methods) <= _MOST_LOLLIPOPS * estimands
    return [
        kind for kind, suits in {"lollipop": fits, "nested-loop": grid or not fits}.items() if suits
    ]


def _levels(study: StudySummary, factor: str) -> list[Any]:
    return list(dict.fromkeys(cell[study.factors.index(factor)] for cell in study.cells))


def _varying(study: StudySummary) -> list[str]:
    return [name for name in study.factors if len(_levels(study, name)) > 1]


def _richness(study: StudySummary) -> Callable[[str], tuple[bool, int]]:
    def of(factor: str) -> tuple[bool, int]:
        levels = _levels(study, factor)
        return len(levels) > 1 and all(isinstance(each, Real) for each in levels), len(levels)

    return of


def _named(study: StudySummary, cell: Sequence[Any], factors: Sequence[str]) -> str:
    labels = dict(zip(study.factors, cell, strict=True))
    # The spaces around "=" do not break.
    return ", ".join(f"{name}\u00a0=\u00a0{labels[name]}" for name in factors)


def _split(study: StudySummary, factors: Sequence[str]) -> dict[str, StudySummary]:
    names = [_named(study, row.cell, factors) for row in study.rows]
    return {
        name: replace(
            study, rows=[r for r, its in zip(study.rows, names, strict=True) if its == name]
        )
        for name in dict.fromkeys(names)
    }


def _ideal(study: StudySummary) -> tuple[float, str] | None:
    coverage = study.level, f"nominal {100 * study.level:g}%"
    return {
        **dict.fromkeys(("bias", "relative_bias", "median_bias"), (0.0, "no bias")),
        **dict.fromkeys(("coverage", "unbiased_coverage"), coverage),
        "power": (1 - study.level, f"α = {1 - study.level:.3g}"),
        "model_se_error": (0.0, "no error"),
        "precision_gain": (0.0, "the reference"),
    }.get(study.measures[0])


def _figures(study: StudySummary, cells: Sequence[Any], methods: list[str]) -> tuple[Array, Array]:
    """The estimates, and the half-widths of their intervals, by cell and method."""
    found = {(tuple(row.cell), row.method): (row.estimate, row.mcse) for row in study.rows}
    pairs = np.array([[found.get((c, m), (None, None)) for m in methods] for c in cells], float)
    return pairs[..., 0], _Z * pairs[..., 1]


def _frame(
    study: StudySummary, height: float, keys: dict[str, Any], bars: str
) -> tuple[Figure, Any]:
    """A figure with its key, its cell and its footnote, and the part that is left to draw in."""
    fixed = [name for name in study.factors if name not in _varying(study)]
    title = textwrap.fill(_named(study, study.cells[0], fixed), 75)
    failed, usable = (sum(getattr(r, count) for r in study.rows) for count in ("failed", "usable"))
    lost = (
        f" {failed:,} of {failed + usable:,} estimates failed, and are left out." if failed else ""
    )
    labels = [textwrap.fill(name, 30) for name in keys]
    across = max(
        1, min(len(keys), 70 // (max(len(line) for k in labels for line in k.split("\n")) + 7))
    )
    across = len(keys) if sum(len(each) + 7 for each in labels) <= 72 else across
    top = 0.06 + 0.24 * -(-len(keys) // across) * max(each.count("\n") + 1 for each in labels)
    top += 0.2 * len(title.splitlines()) + 0.06
    figure = Figure(figsize=(_WIDTH, height + top + 0.25), layout="constrained")
    head, body = figure.subfigures(2, height_ratios=[top, height + 0.25], squeeze=False).flat
    head.legend(list(keys.values()), labels, loc="lower center", ncols=across, borderaxespad=0)
    if title:
        head.text(0.5, 1 - 0.06 / top, title, ha="center", va="top")
    figure.supxlabel(textwrap.fill(f"{bars}{lost}", 105), fontsize=8, color="#555555")
    return figure, body


def _keys(study: StudySummary) -> dict[str, Any]:
    keys = {name: Line2D([], [], **dots(shade)) for shade, name in enumerate(study.methods)}
    return keys | ({ideal[1]: Line2D([], [], **_REFERENCE)} if (ideal := _ideal(study)) else {})


def _panels(body: Any, titles: Sequence[str], across: int, **shared: Any) -> list[Axes]:
    if len(titles) > _MOST_PANELS:
        raise DeclarationError(
            f"This figure would have {len(titles)} panels, and the limit is {_MOST_PANELS}. Choose "
            "some cells, with where=."
        )
    panels = body.subplots(-(-len(titles) // across), across, squeeze=False, **shared).ravel()
    for axes, title in zip(panels, titles, strict=False):
        lines = (textwrap.fill(line, 72 // across) for line in title.split("\n"))
        axes.set_title("\n".join(lines), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(max(8 // across, 3), steps=[1, 2, 5, 10]))
        axes.tick_params(labelsize=9)
    for place, axes in enumerate(panels[len(titles) :], len(titles)):
        axes.set_visible(False)
        panels[place - across].tick_params(labelbottom=True)
    return list(panels[: len(titles)])


def lollipop(study: StudySummary) -> Figure:
    """A few estimands stand side by side."""
    beside = [k for k in _varying(study) if k == "estimand" and len(_levels(study, k)) <= 3]
    parts, methods = _split(study, beside), study.methods
    down = [name for name in _varying(study) if name not in beside]
    names = list(dict.fromkeys(_named(study, cell, down) for cell in study.cells))
    labels = [textwrap.fill(name, 24) for name in names]
    band = max(0.17 * len(methods) + 0.15, 0.17 * max(each.count("\n") + 2 for each in labels))
    bars = "Bars are 95% Monte Carlo intervals."
    figure, body = _frame(study, 0.9 + band * len(names), _keys(study), bars)
    for axes, part in zip(
        _panels(body, [*parts], len(parts), sharey=True), parts.values(), strict=True
    ):
        values, errors = _figures(part, part.cells, methods)
        rows = np.array([names.index(_named(study, cell, down)) for cell in part.cells])
        for shade in range(len(methods)):
            y = rows + (shade + 1) / (len(methods) + 1)
            if ideal := _ideal(study):
                axes.hlines(y, ideal[0], values[:, shade], dots(shade)["color"], lw=0.7, alpha=0.5)
            axes.errorbar(values[:, shade], y, xerr=errors[:, shade], capsize=2, **dots(shade))
        for row in range(1, len(names), 2):
            axes.axhspan(row, row + 1, color="#000000", alpha=0.04, linewidth=0)
        if ideal := _ideal(study):
            axes.axvline(ideal[0], **_REFERENCE)
        axes.set_yticks(np.arange(len(names)) + 0.5, labels)
        axes.tick_params("y", length=0)
        axes.set(
            xlabel=textwrap.fill(title_of(study.measures[0]), 60 // len(parts)),
            ylim=(len(names), 0),
        )
    return figure


def nested_loop(study: StudySummary) -> Figure:
    """Every cell along one axis, with a staircase beneath for each parameter."""
    factors = sorted(_varying(study), key=lambda name: name != "estimand")
    levels = {name: _levels(study, name) for name in factors}
    levels |= {name: sorted(levels[name]) for name in factors if _richness(study)(name)[0]}

    def steps(cell: Sequence[Any]) -> list[int]:
        return [levels[name].index(cell[study.factors.index(name)]) for name in factors]

    cells, methods = sorted(study.cells, key=steps), study.methods
    titles = [
        textwrap.fill(f"{k}, from low to high: {', '.join(map(str, levels[k]))}", 80)
        for k in factors
    ]
    height = 3.0 + sum(0.35 + 0.17 * len(title.splitlines()) for title in titles)
    bars = "Each step is one cell. Bars are 95% Monte Carlo intervals."
    figure, body = _frame(study, height, _keys(study), bars)
    ratios, edges = [8] + [1] * len(factors), np.arange(len(cells) + 1)
    top, *below = body.subplots(len(ratios), sharex=True, height_ratios=ratios, squeeze=False)[:, 0]
    values, errors = _figures(study, cells, methods)
    for shade in range(len(methods)):
        top.stairs(values[:, shade], edges, baseline=None, color=dots(shade)["color"])
        x = edges[:-1] + (shade + 1) / (len(methods) + 1)
        top.errorbar(x, values[:, shade], errors[:, shade], elinewidth=0.8, **dots(shade))
    if ideal := _ideal(study):
        top.axhline(ideal[0], **_REFERENCE)
    top.set(ylabel=textwrap.fill(title_of(study.measures[0]), 30), xticks=[], xlim=(0, len(cells)))
    for axes, title, step in zip(below, titles, np.transpose([*map(steps, cells)]), strict=True):
        axes.stairs(step, edges, baseline=None, color="#555555")
        axes.set(yticks=[], ylim=(-0.3, step.max() + 0.3))
        axes.set_title(title, {"fontsize": 9}, "left", 2)
        axes.spines[:].set_visible(False)
    return figure


def curve(study: StudySummary, x: str) -> Figure:
    """A panel for each combination of the other parameters."""
    if x not in study.factors:
        raise DeclarationError(
            f"A curve runs along a parameter of the grid, and x is {x!r}. Choose from "
            f"{study.factors}."
        )
    parts, levels = _split(study, [k for k in _varying(study) if k != x]), _levels(study, x)
    across, is_numeric = (
        min(len(parts), 2 if len(parts) == 4 else _PANELS_ACROSS),
        _richness(study)(x)[0],
    )
    height = 3.2 if len(parts) == 1 else 0.5 + 2.1 * -(-len(parts) // across)
    figure, body = _frame(study, height, _keys(study), "Bands are 95% Monte Carlo intervals.")
    panels = _panels(body, [*parts], across, sharex=True, sharey=True)
    for axes, part in zip(panels, parts.values(), strict=True):
        labels = {cell: cell[study.factors.index(x)] for cell in part.cells}
        places: Any = {c: it if is_numeric else levels.index(it) for c, it in labels.items()}
        cells = sorted(places, key=places.get)
        along, (values, errors) = sorted(places.values()), _figures(part, cells, study.methods)
        for shade, (value, error) in enumerate(zip(values.T, errors.T, strict=True)):
            style: Any = dots(shade) | {"linestyle": "-", "linewidth": 1.2}
            axes.fill_between(
                along, value - error, value + error, color=style["color"], alpha=0.2, lw=0
            )
            axes.errorbar(along, value, error if len(cells) == 1 else None, **style)
        if ideal := _ideal(study):
            axes.axhline(ideal[0], **_REFERENCE)
        if not is_numeric:
            axes.set_xticks(range(len(levels)), map(str, levels), rotation=30, ha="right")
        elif spans_decades(levels):
            axes.set_xscale("log")
    body.supxlabel(x, fontsize=10.5)
    body.supylabel(title_of(study.measures[0]), fontsize=10.5)
    return figure


def zips(study: StudySummary) -> Figure:
    if not study.zips:
        raise DeclarationError("A zip plot needs intervals with two ends. Draw a lollipop plot.")
    rows = {(tuple(row.cell), row.method): row for row in study.rows}
    across = min(len(study.zips), len(study.methods), _PANELS_ACROSS + (len(study.methods) == 4))
    titles, varying = [], _varying(study)
    for each in study.zips:
        row = rows[tuple(each.cell), each.method]
        covers = f"{100 * (row.estimate or 0):.1f}% ± {100 * _Z * (row.mcse or 0):.1f} cover"
        titles.append(
            "\n".join(filter(None, [each.method, _named(study, each.cell, varying), covers]))
        )
    keys = {
        "holds the truth": Line2D([], [], color=_COVERS),
        "misses it": Line2D([], [], color=_MISSES),
        f"nominal {100 * study.level:g}%": Line2D([], [], **_REFERENCE),
    }
    height = 0.5 + (2.0 + 0.3 * len(varying)) * -(-len(titles) // across)
    bars = "The best centred intervals are lowest. The ± is a 95% Monte Carlo interval."
    figure, body = _frame(study, height, keys, bars)
    panels = _panels(body, titles, across, sharex="row", sharey=True)
    for axes, each in zip(panels, study.zips, strict=True):
        low, high = np.array(each.low), np.array(each.high)
        y = 100 * (np.arange(len(low)) + 0.5) / len(low)
        lines: Any = np.stack([np.column_stack([low, y]), np.column_stack([high, y])], axis=1)
        colours = np.where((low <= 0) & (high >= 0), _COVERS, _MISSES)
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=0.5))
        axes.axvline(0, color="black", linewidth=0.8)
        axes.axhline(100 * study.level, **_REFERENCE)
        axes.set_ylim(0, 100)
        axes.autoscale(axis="x")
    body.supxlabel(f"{100 * study.level:g}% interval, less the truth", fontsize=10.5)
    body.supylabel("rank, %", fontsize=10.5)
    return figure
