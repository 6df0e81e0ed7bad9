"""The cells of a grid of parameters."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError


@dataclass(frozen=True)
class Cell:
    """The value of each parameter, and the label that stands for it in tables and in seeds."""

    labels: dict[str, Any]
    values: dict[str, Any]

    @property
    def name(self) -> str:
        return ", ".join(f"{name}={label}" for name, label in sorted(self.labels.items()))

    @property
    def key(self) -> str:
        """Unlike the name, it tells "1" from 1, and not 1 from 1.0."""
        whole = {
            k: int(v) for k, v in self.labels.items() if isinstance(v, float) and v.is_integer()
        }
        return repr(sorted((self.labels | whole).items()))


def cells_of(grid: Any, reserved: Collection[str]) -> list[Cell]:
    """Every combination of a dict's values, or the scenarios that a list or a DataFrame holds.

    In a dict, each parameter has a list of values, or a dict of them by label.
    """
    cells = _every_combination(grid) if isinstance(grid, Mapping) else _scenarios(grid)
    for name in (name for name in cells[0].labels if name in reserved):
        raise DeclarationError(f"The table has its own column {name!r}. Rename that parameter.")
    return cells


def _every_combination(grid: Mapping[str, Any]) -> list[Cell]:
    axes = [_labelled(name, values).items() for name, values in grid.items()]
    return [
        Cell(
            *({name: pair[side] for name, pair in zip(grid, cell, strict=True)} for side in (0, 1))
        )
        for cell in itertools.product(*axes)
    ]


def _scenarios(grid: Any) -> list[Cell]:
    rows = grid.to_dict("records") if hasattr(grid, "columns") else grid
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(r, Mapping) for r in rows)):
        raise DeclarationError(
            f'The grid is {grid!r}. Pass a dict of lists, as in {{"n": [20, 80]}}, for every '
            'combination, or a list of scenarios, as in [{"n": 20}, {"n": 80}].'
        )
    cells: dict[str, Cell] = {}
    for number, row in enumerate(rows, start=1):
        if row.keys() != rows[0].keys():
            raise DeclarationError(
                f"Scenario {number} has the parameters {list(row)}, and the first has "
                f"{list(rows[0])}. Give each scenario the same ones."
            )
        values = {k: row[k].item() if isinstance(row[k], np.generic) else row[k] for k in rows[0]}
        cell = Cell({name: _label(name, it, number) for name, it in values.items()}, values)
        if cell.key in cells:
            raise DeclarationError(
                f"Scenario {number} ({cell.name}) repeats scenario "
                f"{list(cells).index(cell.key) + 1}. "
                "Remove one of them, or raise reps."
            )
        cells[cell.key] = cell
    return list(cells.values())


def _label(name: str, value: Any, number: int) -> Any:
    """It seeds its cell, so it must read the same in every run."""
    if isinstance(value, str | int | float | None) and value == value:
        return value
    if isinstance(value, tuple | list):
        return f"({', '.join(str(_label(name, each, number)) for each in value)})"
    raise DeclarationError(
        f"In scenario {number}, {name} is {value!r}. Give a number, a string or a tuple of them, "
        "and look up anything else in generate."
    )


def _labelled(name: str, values: Any) -> Mapping[Any, Any]:
    if not isinstance(values, Mapping):
        listed = [values] if isinstance(values, str) or not np.iterable(values) else list(values)
        plain = [value.item() if isinstance(value, np.generic) else value for value in listed]
        # A label seeds its cell, so it must read the same in every run.
        labelled = all(isinstance(value, str | int | float | None) for value in plain)
        values = {value: value for value in plain} if labelled else {}
        if labelled and len({(value, isinstance(value, bool)) for value in plain}) > len(values):
            raise DeclarationError(
                f"The grid's {name} has both False and 0, or True and 1, which a table cannot "
                "tell apart. Give its values as a dict by label."
            )
    if not values:
        raise DeclarationError(
            f"The grid's {name} must be a list of numbers or strings, or a dict of any values by "
            "label, and not empty."
        )
    return values
