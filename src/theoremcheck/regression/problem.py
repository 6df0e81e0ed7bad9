"""One fit to be made, and the geometry of its design."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property, wraps
from typing import Any, Self, TypeVar

import numpy as np

from theoremcheck._base import EPSILON, Array
from theoremcheck.decision.wording import counted

# "plain", "Fortran order", "strided", "integer", "float32", or for X alone, an integer type or:
Layout = str
SPARSE_LAYOUTS = ("sparse", "unsorted sparse")
# What a fit returns, by name, such as w and b.
Answer = dict[str, Array]
# The shape of each of those. None stands for any.
Shapes = dict[str, tuple[int, ...] | None]
Function = TypeVar("Function", bound=Callable[..., Any])

# Between these, a singular value is neither clearly there nor clearly rounding.
_CLEARLY_PRESENT, _CLEARLY_ABSENT = 1e-8, 3 * EPSILON


class NoAnswer(ArithmeticError):
    """A problem has no right answer, or none that a solver could find."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Data in double precision. `layout` is the form in which the subject is handed them.

    y is (n,), or (k, n) for k fits on one design. `arguments` are those that follow X and y in a
    call, and `problem["penalty"]` reads one. A penalty is added to the sum of the rows' losses,
    whatever the subject's own convention. A `stressed` problem is no everyday one, and gets the
    subject as it is shipped, without its `careful` parameters. `settings` are further parameters
    for this fit alone. A `use` is a way to reach the fit through the methods of an object.
    """

    X: Array
    y: Array
    _: KW_ONLY
    arguments: Mapping[str, Any] = field(default_factory=dict)
    sample_weight: Array | None = None
    offset: Array | None = None
    intercept: bool = False
    layout: Layout = "plain"
    stressed: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
    use: Any = None

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def given(self, **arguments: Any) -> Self:
        """The same data, with these arguments."""
        other = self.but(arguments={**self.arguments, **arguments})
        kept = ("row_weights", "total_weight", "centre", "plain", "svd")
        vars(other).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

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
        return float(self.n if self.sample_weight is None else self.sample_weight.sum())

    @property
    def rows(self) -> int:
        """A row of weight zero is no row."""
        return self.n if self.sample_weight is None else int(np.count_nonzero(self.sample_weight))

    @property
    def extras(self) -> dict[str, Array]:
        """The keyword arguments of a call, each with one number a row."""
        given = {"sample_weight": self.sample_weight, "offset": self.offset}
        return {name: values for name, values in given.items() if values is not None}

    @property
    def net_y(self) -> Array:
        return self.y if self.offset is None else self.y - self.offset

    @cached_property
    def centre(self) -> tuple[Array, Array]:
        """The weighted means of X and y if there is an intercept, else zeros."""
        if not self.intercept:
            return np.zeros(self.d), np.zeros(self.y.shape[:-1])
        weights, total = self.row_weights, self.total_weight
        return (self.X * weights[:, None]).sum(axis=0) / total, self.net_y @ weights / total

    @cached_property
    def plain(self) -> tuple[Array, Array]:
        """The X and y with the same squared loss, but no weights, offset or intercept."""
        X, y = self.X, self.net_y
        if self.intercept:
            X, y = X - self.centre[0], y - self.centre[1][..., None]
        if self.sample_weight is None:
            return X, y
        root = np.sqrt(self.sample_weight)
        return X * root[:, None], y * root

    @cached_property
    def svd(self) -> tuple[Array, Array, Array]:
        """U, σ and Vᵀ of the plain design, as computed."""
        return np.linalg.svd(self.plain[0], full_matrices=False)

    @property
    def sigma(self) -> Array:
        return self.svd[1]

    @cached_property
    def rank(self) -> int:
        return int(np.count_nonzero(self.sigma > _CLEARLY_PRESENT * self.sigma[0]))

    @property
    def rank_is_clear(self) -> bool:
        """Whether every sound cutoff would find the same rank."""
        noise = min(_CLEARLY_ABSENT, EPSILON * max(self.X.shape) / 4) * self.sigma[0]
        return bool(np.all(self.sigma[self.rank :] <= noise))

    @cached_property
    def column_sizes(self) -> Array:
        return np.linalg.norm(self.plain[0], axis=0)

    @cached_property
    def scale_free_rank(self) -> int:
        """The rank whatever the units of the columns."""
        sizes = np.where(self.column_sizes, self.column_sizes, 1)
        return int(np.linalg.matrix_rank(self.plain[0] / sizes))

    def condition(self, ridge: float = 0.0) -> float:
        """κ(XᵀX + ridge·I), over the directions that the data span."""
        return float((self.sigma[0] ** 2 + ridge) / (self.sigma[self.rank - 1] ** 2 + ridge))

    def amplification(self, ridge: float = 0.0) -> float:
        """How much the least stable textbook method for least squares magnifies rounding.

        It may solve the primal or the dual system, where only the ridge holds up the null
        directions, and may put the intercept in as a column of ones instead of centring. Or it
        may stack √ridge·I under X, and so round X at the size of a ridge that dwarfs it.
        """
        largest, smallest = self.sigma[0] ** 2, ridge or self.sigma[self.rank - 1] ** 2
        stacked = (ridge / largest) ** 0.5 if largest else 0
        if not self.intercept:
            return float(max((largest + ridge) / smallest, stacked))
        lever = 1 + self.centre[0] @ self.centre[0]
        largest += self.total_weight * lever
        return float(max(largest * (lever / smallest + 1 / self.total_weight), stacked))

    def __str__(self) -> str:
        facts = [counted(self.n, "row"), counted(self.d, "column")]
        if self.rank < min(self.n - self.intercept, self.d):
            facts.append(f"X of rank {self.rank}")
        if self.sample_weight is not None:
            facts.append("weighted")
        if self.offset is not None:
            facts.append("with an offset= term")
        return ", ".join(facts if self.layout == "plain" else [*facts, f"{self.layout} input"])


def once_per_problem(method: Function) -> Function:
    """Keep what a method works out about a problem, for as long as the problem lives."""

    @wraps(method)
    def remembered(self: Any, problem: Problem) -> Any:
        known, key = vars(problem).setdefault("known", {}), (self, method)
        if key not in known:
            known[key] = method(self, problem)
        return known[key]

    return remembered  # type: ignore[return-value]
