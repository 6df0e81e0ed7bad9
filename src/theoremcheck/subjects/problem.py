"""One fit to be made, and how hard it is."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from theoremcheck._base import EPSILON, Array

# "plain", "Fortran order", "strided", "integer", "float32", "sparse", or for X alone, a type below.
Layout = str
INTEGER_TYPES = ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64")
Answer = dict[str, Array]

# Between these, a singular value is neither clearly there nor clearly rounding.
_CLEARLY_PRESENT, _CLEARLY_ABSENT = 1e-8, 3 * EPSILON


@dataclass(frozen=True, eq=False)
class Problem:
    """Data in double precision. `layout` is the form in which the subject is handed them.

    `penalty` is on the sum of squares, whatever the subject's own convention. y is (n,), or (k, n)
    for k fits on one design. `extra` holds any further arguments, such as a confidence level.
    """

    X: Array
    y: Array
    _: KW_ONLY
    penalty: float = 0.0
    sample_weight: Array | None = None
    intercept: bool = False
    layout: Layout = "plain"
    extra: tuple[Any, ...] = ()

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def n(self) -> int:
        return self.X.shape[0]

    @property
    def d(self) -> int:
        return self.X.shape[1]

    @cached_property
    def row_weights(self) -> Array:
        return np.ones(self.n) if self.sample_weight is None else self.sample_weight

    @cached_property
    def total_weight(self) -> float:
        return float(self.row_weights.sum())

    @cached_property
    def centre(self) -> tuple[Array, Array]:
        """The weighted means of X and y if there is an intercept, else zeros."""
        if not self.intercept:
            return np.zeros(self.d), np.zeros(self.y.shape[:-1])
        weights, total = self.row_weights, self.total_weight
        return (self.X * weights[:, None]).sum(axis=0) / total, self.y @ weights / total

    @cached_property
    def plain(self) -> tuple[Array, Array]:
        """The X and y with the same squared loss, but no weights and no intercept."""
        (X_mean, y_mean), root = self.centre, np.sqrt(self.row_weights)
        return (self.X - X_mean) * root[:, None], (self.y - y_mean[..., None]) * root

    @cached_property
    def sigma(self) -> Array:
        """The singular values of the plain design, as computed."""
        return np.linalg.svd(self.plain[0], full_matrices=False)[1]

    @cached_property
    def rank(self) -> int:
        return int(np.count_nonzero(self.sigma > _CLEARLY_PRESENT * self.sigma[0]))

    @property
    def rank_is_clear(self) -> bool:
        """Whether every sound cutoff would find the same rank."""
        noise = min(_CLEARLY_ABSENT, EPSILON * max(self.X.shape) / 4) * self.sigma[0]
        return bool(np.all(self.sigma[self.rank :] <= noise))

    @cached_property
    def condition(self) -> float:
        """κ(XᵀX + penalty·I), over the directions that the data span."""
        largest, smallest = self.sigma[[0, self.rank - 1]] ** 2 + self.penalty
        return float(largest / smallest)

    @cached_property
    def amplification(self) -> float:
        """How much the least stable textbook method magnifies rounding.

        It may solve the primal or the dual system, where only the penalty holds up the null
        directions, and may put the intercept in as a column of ones instead of centring. Or it
        may stack √penalty·I under X, and so round X at the size of a penalty that dwarfs it.
        """
        largest, smallest = self.sigma[[0, self.rank - 1]] ** 2
        smallest = self.penalty or smallest
        stacked = np.sqrt(self.penalty / largest) if largest else 0
        if not self.intercept:
            return float(max((largest + self.penalty) / smallest, stacked))
        lever = 1 + self.centre[0] @ self.centre[0]
        largest += self.total_weight * lever
        return float(max(largest * (lever / smallest + 1 / self.total_weight), stacked))

    def __str__(self) -> str:
        facts = [f"n={self.n}", f"d={self.d}"]
        if self.rank < min(self.n - self.intercept, self.d):
            facts.append(f"rank {self.rank}")
        if self.sample_weight is not None:
            facts.append("weighted")
        return ", ".join(facts if self.layout == "plain" else [*facts, self.layout])
