"""Figures as data: the points are recorded, and the report draws them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import DeclarationError

Style = Literal["line", "dashed", "points", "cloud", "alarm", "notice"]
Numbers = Sequence[float | None]


def _numbers(values: ArrayLike) -> list[float | None]:
    """Six digits are plenty for a figure. JSON has no NaN or infinity, so they become gaps."""
    array = np.asarray(values, dtype=float).ravel()
    return [float(f"{value:.6g}") if np.isfinite(value) else None for value in array]


@dataclass(frozen=True)
class Series:
    """One curve or set of points. Build it with `of`, `simulated` or `quartiles`."""

    label: str
    x: Numbers
    y: Numbers
    style: Style = "line"
    low: Numbers | None = None
    high: Numbers | None = None
    theory: Numbers | None = None
    margin: Numbers | None = None

    @classmethod
    def of(
        cls, label: str, x: ArrayLike, y: ArrayLike, style: Style = "line", **more: ArrayLike
    ) -> Self:
        """y against x. `low=` and `high=` add a band or error bars; `theory=` adds residuals."""
        columns = {name: _numbers(column) for name, column in {"x": x, "y": y, **more}.items()}
        lengths = {name: len(column) for name, column in columns.items()}
        if len(set(lengths.values())) > 1:
            raise DeclarationError(f"The columns of “{label}” differ in length: {lengths}.")
        return cls(label, style=style, **columns)

    @classmethod
    def simulated(cls, label: str, x: ArrayLike, draws: ArrayLike, *, theory: ArrayLike) -> Self:
        """The mean of `draws`, one column for each x, ± 2 standard errors, over its theory."""
        draws = np.asarray(draws, dtype=float)
        mean, error = draws.mean(axis=0), 2 * draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
        return cls.of(label, x, mean, "points", low=mean - error, high=mean + error, theory=theory)

    @classmethod
    def quartiles(cls, label: str, x: ArrayLike, draws: ArrayLike) -> Self:
        """The median of `draws`, one column for each x, in a band between the quartiles."""
        low, median, high = np.quantile(np.asarray(draws), [0.25, 0.5, 0.75], axis=0)
        return cls.of(label, x, median, low=low, high=high)


@dataclass(frozen=True)
class Plot:
    """One panel, with residuals beneath if a series has a theory. All text is plain Unicode.

    `marks` labels vertical lines, and `categories` names the positions 0, 1, 2... of the x axis.
    A series with an empty label takes the colour of the one before it.
    """

    caption: str
    series: Sequence[Series]
    _: KW_ONLY
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None
    equal_axes: bool = False
    marks: dict[str, float] = field(default_factory=dict)
    categories: Sequence[str] = ()
