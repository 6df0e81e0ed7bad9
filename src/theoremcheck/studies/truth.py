"""What the estimates are estimates of: one number or several, in each cell or in each replicate."""

import inspect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.caller import describe_exception
from theoremcheck.subjects.foreign.function import handed_to

from .grid import Cell


@dataclass(frozen=True)
class Truth:
    """`given` is None, a number, a dict of numbers by estimand, or a function that gives either."""

    given: Any
    grid: Sequence[str]

    @cached_property
    def _wanted(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.given).parameters if callable(self.given) else {}

    @property
    def reads_data(self) -> bool:
        return "data" in self._wanted and "data" not in self.grid

    def __getstate__(self) -> dict[str, Any]:
        return {"given": self.given, "grid": self.grid}

    def of(self, cell: Cell, data: Any = None) -> dict[str, float]:
        """By estimand. One that has no name is under "", and one that is not known is NaN."""
        value = self._called(cell, data) if callable(self.given) else self.given
        named = dict(value) if hasattr(value, "keys") else {"": value}
        for name, each in named.items():
            is_unknown = each is None and (name or value is self.given)
            if not (isinstance(name, str) and (is_unknown or _is_finite(each))):
                raise DeclarationError(
                    f"The truth is {value!r}. Give one finite number, or for several estimands a "
                    "dict of such numbers by name."
                )
        if not named:
            raise DeclarationError(
                "The truth is an empty dict. Give it an estimand, or leave it out."
            )
        return {name: math.nan if each is None else float(each) for name, each in named.items()}

    def _called(self, cell: Cell, data: Any) -> Any:
        wanted, known = (
            self._wanted,
            cell.values | ({"data": handed_to(self.given, data)} if self.reads_data else {}),
        )
        if not any(each.kind == each.VAR_KEYWORD for each in wanted.values()):
            known = {
                k: it for k, it in ({"cell": dict(cell.values)} | known).items() if k in wanted
            }
        for name, each in wanted.items():
            if name not in known and each.default is each.empty and each.kind != each.VAR_KEYWORD:
                raise DeclarationError(
                    f"truth takes {name}, and the grid has {list(cell.values)}. It may take any of "
                    "those, a dict of them all named cell, and a replicate's data, named data."
                )
        try:
            return self.given(**known)
        except Exception as error:
            where = f" in {cell.name}" if cell.labels else ""
            raise DeclarationError(f"truth {describe_exception(error)}{where}. Mend it.") from error


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
