"""The hypotheses of theorems, as conditions that a scenario can be held to."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from theoremcheck._base import DeclarationError

from .noise import gaussian


@dataclass(frozen=True)
class Assumption:
    """A hypothesis in words, and a test whose parameters are named as the theorem's are."""

    text: str
    test: Callable[..., Any]

    def holds(self, arguments: Mapping[str, Any]) -> bool:
        names = inspect.signature(self.test).parameters
        if unknown := [name for name in names if name not in arguments]:
            raise DeclarationError(
                f"The hypothesis “{self.text}” is about {unknown}, but the theorem's parameters "
                f"are {list(arguments)}. Give them the same names."
            )
        return bool(self.test(**{name: arguments[name] for name in names}))


linear_mean = Assumption("E y = Xw*, with X fixed", lambda model: model.offset is None)
white_noise = Assumption("Cov ε = τ²I, of any law", lambda model: model.mixing is None)
gaussian_noise = Assumption(
    "ε ~ N(0, τ²I)", lambda model: model.mixing is None and model.law is gaussian
)
some_noise = Assumption("τ > 0", lambda model: model.tau > 0)
full_column_rank = Assumption("X has full column rank", lambda model: model.rank == model.d)
full_row_rank = Assumption("X has full row rank", lambda model: model.rank == model.n)
