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
    """Every combination. Each parameter has a list of values, or a dict of them by label."""
    if not isinstance(grid, Mapping):
        raise DeclarationError(f'The grid is {grid!r}. Name its parameters, as in {{"n": [2, 3]}}.')
    for name in (name for name in grid if name in reserved):
        raise DeclarationError(f"The table has its own column {name!r}. Rename that parameter.")
    axes = [_labelled(name, values).items() for name, values in grid.items()]
    return [
        Cell(
            *({name: pair[side] for name, pair in zip(grid, cell, strict=True)} for side in (0, 1))
        )
        for cell in itertools.product(*axes)
    ]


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
