"""Tables as analysts have them. Each is easy once its columns are standardised."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from theoremcheck._base import Array, Rng

from .kind import Kind
from .problem import Problem

_ROWS = 61
Column = Callable[[Rng, int], Array]


@dataclass(frozen=True)
class Table:
    """Columns by name, which `words` describe. The labels are multiplied by `unit`."""

    words: str
    columns: Mapping[str, Column]
    rows: int = _ROWS
    unit: float = 1.0

    def names(self, kind: Kind) -> list[str]:
        return [*self.columns] if kind.intercept else ["constant", *self.columns]

    def problem(self, kind: Kind, draw: int) -> Problem:
        """Every column matters. A column of ones stands in for a missing intercept."""
        rng = np.random.default_rng(draw)
        X = np.column_stack([column(rng, self.rows) for column in self.columns.values()])
        scores = 5 + ((X - X.mean(axis=0)) / X.std(axis=0)).sum(axis=1) + rng.normal(0, 0.7, len(X))
        X = X if kind.intercept else np.insert(X, 0, 1.0, axis=1)
        y = self.unit * kind.labels(scores, rng)
        return Problem(X, y, intercept=bool(kind.intercept), stressed=True)


def _between(low: float, high: float, decimals: int = 0) -> Column:
    return lambda rng, n: rng.uniform(low, high, n).round(decimals)


def _prices(rng: Rng, n: int) -> Array:
    return rng.lognormal(np.log(4e5), 0.3, n).round(-2)


def _rare(rng: Rng, n: int) -> Array:
    return (rng.permutation(n) < 5).astype(float)


def real_columns(kind: Kind) -> dict[str, Table]:
    """Columns as real tables have them: years, times, prices and rare events.

    They are far from zero, or differ greatly in size. The subject is run with its defaults, and is
    fragile if it is far off on one of them and does not warn.
    """
    january = 1_704_067_200, 1_706_745_600
    shares, house = _between(0, 1, 2), {"area": _between(40, 200), "rooms": _between(1, 7)}
    family = {
        "years": Table("a column of years", {"year": _between(1995, 2024)}),
        "Unix times": Table("a column of Unix times", {"time": _between(*january)}),
        "prices beside shares": Table(
            "prices beside proportions", {"price": _prices, "share": shares}
        ),
        "a rare 0/1 column": Table(
            "a 0/1 column that is rarely 1", {"age": _between(18, 90), "event": _rare}, rows=301
        ),
    }
    priced = {"prices as labels": Table("labels that are house prices", house, unit=8e4)}
    return family | priced if _takes_prices(kind) else family


def _takes_prices(kind: Kind) -> bool:
    """Classes and counts do not."""
    labels = kind.labels(np.linspace(0, 1, 8), np.random.default_rng(0))
    return bool((labels % 1).any())
