"""Drawing a recorded plot."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from theoremcheck._base import Array
from theoremcheck.claims.plots import Numbers, Plot, Series

# Okabe and Ito's colours stay distinct for colour-blind readers; the markers serve in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "osD^vPX"
_FLAGS: dict[str, Any] = {
    "alarm": {"marker": "X", "color": "#c8102e", "markersize": 10},
    "notice": {"marker": "o", "color": "#555555", "markersize": 7, "fillstyle": "none"},
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10.5,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Journals refuse Type 3, the default.
    "svg.fonttype": "none",
    "svg.hashsalt": "theoremcheck",
    "text.parse_math": False,  # A user's dollar signs are text.
}
_WIDTH = 6.6


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Glyphs that the font lacks, mostly.
        yield


def render(plot: Plot, format: str = "svg") -> bytes:
    """The plot as an SVG, PDF or PNG file."""
    return saved(lambda: _draw(plot), format)


def saved(draw: Callable[[], Figure], format: str) -> bytes:
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
    with styled():
        file = io.BytesIO()
        draw().savefig(file, format=format, dpi=200, metadata=undated.get(format))
    return file.getvalue()


def _draw(plot: Plot) -> Figure:
    compared = any(series.theory is not None for series in plot.series)
    labels = [series.label for series in plot.series if series.label]
    columns = max(1, min(len(labels), 74 // (max(map(len, labels), default=0) + 7)))
    # Margins in inches. Fixing them is three times faster than having them worked out.
    top = 0.2 + 0.22 * -(-len(labels) // columns) + 0.15 * bool(plot.marks)
    bottom, panels = 0.55 + 0.3 * bool(plot.categories), 3.7 if compared or plot.equal_axes else 2.9
    height = top + panels + bottom
    figure = Figure(figsize=(_WIDTH, height))
    frame = {"left": 0.135, "right": 0.975, "top": 1 - top / height, "bottom": bottom / height}
    ratios = [2.6, 1] if compared else [1]
    grid = figure.add_gridspec(len(ratios), 1, height_ratios=ratios, hspace=0.1, **frame)
    main = lowest = figure.add_subplot(grid[0])
    if compared:
        lowest = figure.add_subplot(grid[1], sharex=main)
        main.tick_params(labelbottom=False)
        _draw_residuals(lowest, plot)

    # A series with no label continues the one before it, and takes its colour.
    handles = [_draw_series(main, s, plot, shade) for s, shade in _shaded(plot)]
    named = [handle for handle, series in zip(handles, plot.series, strict=True) if series.label]
    figure.legend(named, labels, loc="upper center", ncols=columns, columnspacing=1.4)
    for name, x in plot.marks.items():
        main.axvline(x, color="#777777", linewidth=0.8, linestyle=":")
        above = main.get_xaxis_transform()
        main.text(x, 1.01, name, transform=above, ha="center", va="bottom", fontsize=9)
    _scale_axes(main, lowest, plot)
    return figure


def _shaded(plot: Plot) -> Iterator[tuple[Series, int]]:
    shade = -1
    for series in plot.series:
        shade += bool(series.label) or shade < 0
        yield series, shade


def _array(numbers: Numbers | None) -> Array:
    return np.array(numbers, dtype=float)


def dots(shade: int) -> dict[str, Any]:
    colour, marker = _COLOURS[shade % len(_COLOURS)], _MARKERS[shade % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linestyle": "none"}


def _bars(y: Array, low: Array, high: Array) -> Array:
    return np.array([y - low, high - y]).clip(0)


def _draw_series(axes: Axes, series: Series, plot: Plot, shade: int) -> Any:
    x, y, colour = _array(series.x), _array(series.y), dots(shade)["color"]
    low, high, banded = _array(series.low), _array(series.high), series.low is not None
    if series.theory is not None:
        dashes: Any = {"linestyle": "none", "marker": "_", "markersize": 16}
        apart = plot.categories or len(x) == 1
        axes.plot(x, _array(series.theory), color=colour, linewidth=1.2, **dashes if apart else {})
    if series.style in _FLAGS:
        return axes.plot(x, y, linestyle="none", clip_on=False, zorder=3, **_FLAGS[series.style])[0]
    if series.style == "cloud":
        return axes.plot(x, y, ".", color=colour, markersize=3, alpha=0.4, markeredgewidth=0)[0]
    if series.style == "points":
        bars = _bars(y, low, high) if banded else None
        return axes.errorbar(x, y, bars, elinewidth=1, **dots(shade))[0]
    if banded:
        axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    line, width = ("--", 1.2) if series.style == "dashed" else ("-", 1.8)
    return axes.plot(x, y, line, color=colour, linewidth=width)[0]


def _theory_reaches_zero(series: Series) -> bool:
    theory = np.abs(_array(series.theory))
    rounding = 1e-9 * np.nanmax(theory, initial=0)
    return bool(np.any(theory <= (rounding if series.margin is None else _array(series.margin))))


def _draw_residuals(axes: Axes, plot: Plot) -> None:
    """Right and wrong curves nearly overlap, so their difference gets a panel of its own."""
    compared = [(series, shade) for series, shade in _shaded(plot) if series.theory is not None]
    relative = not any(_theory_reaches_zero(series) for series, _ in compared)
    axes.axhline(0, color="#555555", linewidth=0.8)
    for series, shade in compared:
        x, y, theory = _array(series.x), _array(series.y), _array(series.theory)
        unit = np.abs(theory) / 100 if relative else 1.0
        bars = _bars(y, _array(series.low), _array(series.high)) / unit if series.low else None
        axes.errorbar(x, (y - theory) / unit, bars, elinewidth=1, **dots(shade))
        if series.margin is not None:
            edges = np.r_[1, -1][:, None] * _array(series.margin) / unit
            axes.plot([*x, *x], edges.ravel(), "_", color="#777777", markersize=14)
    axes.set_ylabel("off theory, %" if relative else "off theory")
    axes.yaxis.set_major_locator(MaxNLocator(4, symmetric=True))


def _power_of_ten(value: float, _: object) -> str:
    mantissa, exponent = f"{value:.0e}".split("e")
    if not int(exponent):
        return mantissa
    return f"{mantissa}·".removeprefix("1·") + "10" + str(int(exponent)).translate(_SUPERSCRIPTS)


def _scale_axes(main: Axes, lowest: Axes, plot: Plot) -> None:
    if plot.log_x:
        main.set_xscale("log")
    if plot.log_y:
        main.set_yscale("log")
    if plot.y_range:
        main.set_ylim(plot.y_range)
    for axis in [main.xaxis] * plot.log_x + [main.yaxis] * plot.log_y:
        low, high = axis.get_view_interval()
        if high < 100 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else range(1, 10)))
        axis.set_major_formatter("{x:g}" if low > 1e-4 and high < 1e5 else _power_of_ten)
        axis.set_minor_locator(NullLocator())
    if plot.categories:
        width = max(12, 78 // len(plot.categories))
        wrapper = textwrap.TextWrapper(width, max_lines=3, placeholder="…", break_long_words=False)
        names = [wrapper.fill(name) for name in plot.categories]
        lowest.set_xticks(range(len(names)), names, fontsize=8.5)
        main.set_xlim(-0.5, len(names) - 0.5)
    elif not plot.log_x and all(x == round(x) for s in plot.series for x in s.x if x is not None):
        main.xaxis.set_major_locator(MaxNLocator(integer=True))
    if plot.equal_axes:
        main.set_aspect("equal", adjustable="datalim")
    main.grid(color="#dddddd", linewidth=0.5)
    main.set_axisbelow(True)
    main.set_ylabel(plot.y_label)
    lowest.set_xlabel(plot.x_label)
