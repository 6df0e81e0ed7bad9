"""Scalers: each column less a centre, over a spread, both taken from the training rows."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.regression import hooks
from theoremcheck.regression.invariants import Examined
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Maker,
    Problem,
    Sample,
    Shapes,
    Suspect,
    everyday,
    invariants,
    precise,
    stress,
)

from .readings import reading

Column = Callable[[Rng, tuple[int, int]], Array]
# A centre and a spread for each column.
Statistics = Callable[[Array], tuple[Any, Any]]

_SHAPES = [(7, 2), (30, 3), (4, 1), (101, 2), (12, 5), (1000, 3)]
_NEW_YEAR = 1_704_067_200


def raw_columns(kind: Kind) -> everyday.Scenarios:
    """It is right on columns as they come: years, prices, flags, constants and times."""

    def times(seconds: int) -> Column:
        return lambda rng, shape: _NEW_YEAR + rng.integers(seconds, size=shape)

    def of(column: Column) -> everyday.Inputs:
        return everyday.of_shapes(
            lambda make, n, d: make.pose(1.0 * column(make.rng, (n, d))), _SHAPES, 3
        )

    named: dict[str, Column] = {
        "years": lambda rng, shape: rng.integers(1995, 2025, shape),
        "prices": lambda rng, shape: rng.lognormal(13, 0.5, shape).round(2),
        "0/1 columns": lambda rng, shape: rng.random(shape) < rng.uniform(0.05, 0.6, shape[1]),
        "small numbers": lambda rng, shape: rng.normal(0, 1e-6, shape),
        "a constant column": lambda rng, shape: np.insert(rng.normal(size=shape), 0, 5, axis=1),
        "Unix times over a year": times(365 * 86_400),
        "Unix times over a day": times(86_400),
        "Unix times over a minute": times(60),
    }
    return {name: of(column) for name, column in named.items()}


def shapes(kind: Kind) -> everyday.Scenarios:
    """It is right on few rows and on many, and on more columns than rows."""
    named = {"tall": _SHAPES, "few rows": [(2, 1), (3, 2), (3, 3)], "wide": [(3, 7), (5, 40)]}
    return {name: everyday.of_shapes(Maker.problem, sizes, 3) for name, sizes in named.items()}


def methods(kind: Kind) -> dict[str, Examined]:
    """An object's `inverse_transform` undoes its `transform`, and it can be fitted again."""

    def of_its_own_rows(problem: Problem, _: Answer) -> Array:
        return kind.judging.reference(problem.given(new=problem.X))["scaled"]

    undone = "model.inverse_transform(model.transform(new))"
    refitted = "(model.fit(2 * X + 1), model.transform(2 * new + 1))[1]"
    stale = {
        "is ignored": lambda p, _: kind.judging.reference(p.given(new=2 * p["new"] + 1))["scaled"]
    }
    return {
        **reading(kind, "inverse_transform", undone, lambda p, _: p["new"], {}),
        **reading(kind, "fit_transform", "model.fit_transform(X)", of_its_own_rows, {}),
        **reading(kind, "second fit", refitted, lambda _, answer: answer["scaled"], stale),
    }


def constant(kind: Kind) -> stress.Scenarios:
    """A constant column, such as of 0.1, whose mean may round to a neighbouring number."""

    def build(mild: stress.Mild, rows: float, variant: int) -> Problem:
        problem = mild(int(rows))
        return problem.but(X=np.insert(problem.X, 0, [0.1, 19.99][variant], axis=1))

    return {
        "a constant column": stress.Axis("rows", [3, 10, 30, 100, 300], build).when(
            "a column of {} rows is constant"
        )
    }


class Scaler(Kind):
    data, axes = ("X", "new"), {"new": ("new rows", "columns")}
    class_parameters, class_answer = {}, "model.transform(new)"
    understands = ("float32",)
    any_rank = takes_raw_columns = True
    dimensions = {"new": (1, 0), "scaled": (0, 0)}

    everyday = (shapes, raw_columns, everyday.types)
    invariants = (methods, invariants.scale, invariants.repeatable, invariants.inputs)
    stresses = (constant, stress.offset, stress.design_units, stress.integers)

    @abstractmethod
    def statistics(self, X: Array) -> tuple[Array, Array]:
        """The centre and the spread of each column, of floats or of precise numbers alike."""

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """Old rows, and unless the type of X cannot hold them, rows beyond their range."""
        X = problem.X
        old = X[rng.integers(problem.n, size=3)]
        if problem.layout not in ("plain", "integer", "strided", "Fortran order"):
            return {"new": old}
        beyond = np.array([X.max(axis=0), X.min(axis=0)]) + np.outer([1, -1], np.ptp(X, axis=0))
        beyond = np.where(np.ptp(X, axis=0), beyond[rng.integers(2)], 2 * X[0] + 1)
        return {"new": np.vstack([old, beyond])}

    def covers(self, problem: Problem) -> bool:
        return problem.n > 1

    def shapes(self, problem: Problem) -> Shapes:
        return {"scaled": problem["new"].shape}

    def condition(self, problem: Problem) -> float:
        return 1.0

    def amplification(self, problem: Problem) -> float:
        """A centre is known to the rounding of the column's entries."""
        spread = np.where(np.ptp(problem.X, axis=0), self.statistics(problem.X)[1], 0)
        return float(np.max(np.abs(problem.X).max(axis=0) / np.where(spread, spread, np.inf)))

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return np.max(np.abs(got["scaled"] - right["scaled"]) / (1 + np.abs(right["scaled"])))

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        return _scaled(
            precise.precise(problem["new"]), *self.statistics(precise.precise(problem.X))
        )

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def taking(text: str, statistics: Statistics) -> Suspect:
            return Suspect(text, lambda s: _scaled(s.problem["new"], *statistics(s.problem.X)))

        def from_rows(text: str, rows: Callable[[Problem], Array]) -> Suspect:
            return Suspect(
                text, lambda s: _scaled(s.problem["new"], *self.statistics(rows(s.problem)))
            )

        def far_from_zero(sample: Sample) -> Answer:
            p, origin = sample.problem, sample.problem.X[0]
            near = self.fits.ask(p.but(X=p.X - origin).given(new=p["new"] - origin)).answer
            is_mended = near and self.error(p, near, sample.right) < sample.error / 1e3
            return sample.got if is_mended and self.amplification(p) > 1e4 else sample.right

        yield from (taking(text, each) for text, each in self._other_statistics().items())
        yield from_rows("takes its statistics from the new rows", lambda p: p["new"])
        yield from_rows(
            "takes its statistics from the old and the new rows together",
            lambda p: np.vstack([p.X, p["new"]]),
        )
        yield from_rows(
            "takes one centre and one spread for all the columns", lambda p: p.X.reshape(-1, 1)
        )
        yield taking("does not subtract the centre", lambda X: (0, self.statistics(X)[1]))
        for guard in (1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5):
            yield taking(
                f"adds {guard:g} to each spread, which swamps that of a column of small numbers",
                lambda X, guard=guard: (self.statistics(X)[0], self.statistics(X)[1] + guard),  # type: ignore[misc]
            )
        yield Suspect(
            "clips new rows to [0, 1]", lambda s: {"scaled": s.right["scaled"].clip(0, 1)}
        )
        yield Suspect(
            "cuts its results to whole numbers", lambda s: {"scaled": np.trunc(s.right["scaled"])}
        )
        yield Suspect(
            "loses its digits on columns far from zero, as a variance does that is taken as the "
            "mean square less the squared mean",
            far_from_zero,
        )

    def _other_statistics(self) -> dict[str, Statistics]:
        return {}

    class Judging(hooks.Judging):
        def is_everyday(self, problem: Problem) -> bool:
            """Raw columns come in any units."""
            return self.kind.fits.in_domain(problem) and self.is_well_conditioned(problem)

    class Serving(hooks.Serving):
        def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
            X = arguments[0]
            return own(X, np.ones(len(X)), np.asarray(arguments[-1], dtype=float))

        def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem:
            return call.given(new=arguments[0])


def _scaled(new: Array, centre: Any, spread: Any) -> Answer:
    return {"scaled": (new - centre) / np.where(spread == 0, 1, spread)}


@dataclass(frozen=True, eq=False)
class StandardScaler(Scaler):
    """f(X, new) -> scaled: the new rows less X's mean, over its standard deviation.

    That divides by n, or with `ddof=1` by n − 1. A constant column gets a scale of 1. A class has
    `fit` and `transform`.
    """

    ddof: int = field(default=0, kw_only=True)

    title = "the standard scaler"
    builtin = estimators.scale_zscore

    def __post_init__(self) -> None:
        if self.ddof not in (0, 1):
            raise DeclarationError(f"ddof is {self.ddof!r}. Pass 0 to divide by n, or 1 for n − 1.")
        super().__post_init__()
        if self.ddof:
            self._set(description=f"{self.title} with ddof=1")

    def statistics(self, X: Array) -> tuple[Array, Array]:
        mean = X.sum(axis=0) / len(X)
        return mean, np.sqrt(((X - mean) ** 2).sum(axis=0) / (len(X) - self.ddof))

    def _other_statistics(self) -> dict[str, Statistics]:
        other = 1 - self.ddof
        divisor = "n − 1, not n" if other else "n, not n − 1"
        text = f"divides the variance by {divisor}. If that is meant, say so with ddof={other}"
        return {
            text: lambda X: (
                X.mean(axis=0),
                X.std(axis=0, ddof=other),
            ),
            "divides by the variance": lambda X: (X.mean(axis=0), X.var(axis=0, ddof=self.ddof)),
        }

    class Judging(Scaler.Judging):
        def reference(self, problem: Problem) -> Answer:
            scaled, varies = super().reference(problem)["scaled"], np.ptp(problem.X, axis=0) > 0
            return {"scaled": scaled * np.sqrt(1 - varies * self.kind.ddof / problem.n)}

    class Serving(Scaler.Serving):
        def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
            if self.kind.ddof:
                raise hooks.NotItsOwn("the standard deviation over n (ddof=0)")
            return super().as_builtin(own, *arguments)


class MinMaxScaler(Scaler):
    """f(X, new) -> scaled: the new rows less X's least value, over its range, and not clipped.

    A constant column gets a scale of 1. A class has `fit` and `transform`.
    """

    title = "the min-max scaler"
    builtin = estimators.scale_minmax

    def statistics(self, X: Array) -> tuple[Array, Array]:
        return X.min(axis=0), X.max(axis=0) - X.min(axis=0)

    def _other_statistics(self) -> dict[str, Statistics]:
        return {
            "divides by the largest value, not by the range": lambda X: (
                X.min(axis=0),
                X.max(axis=0),
            ),
            "subtracts the mean, not the least value": lambda X: (
                X.mean(axis=0),
                np.ptp(X, axis=0),
            ),
        }


class RobustScaler(Scaler):
    """f(X, new) -> scaled: the new rows less X's median, over its interquartile range.

    The quantiles are NumPy's default. A range of zero gives a scale of 1. A class has `fit` and
    `transform`.
    """

    title = "the robust scaler"
    builtin = estimators.scale_robust

    def statistics(self, X: Array) -> tuple[Array, Array]:
        ordered = np.sort(X, axis=0)

        def quartile(which: int) -> Array:
            below, part = divmod(which * (len(X) - 1), 4)
            return ordered[below] + (ordered[below + bool(part)] - ordered[below]) * part / 4

        return quartile(2), quartile(3) - quartile(1)

    def _other_statistics(self) -> dict[str, Statistics]:
        def by(method: Any, X: Array) -> tuple[Array, Array]:
            return np.median(X, axis=0), np.ptp(
                np.quantile(X, [0.25, 0.75], 0, method=method), axis=0
            )

        methods = ("lower", "higher", "nearest", "midpoint", "weibull", "hazen", "inverted_cdf")
        return {
            "subtracts the mean, not the median": lambda X: (X.mean(axis=0), self.statistics(X)[1]),
            "divides by the median absolute deviation": lambda X: (
                middle := np.median(X, axis=0),
                np.median(np.abs(X - middle), axis=0),
            ),
            **{
                f"takes its quartiles by NumPy's method {each!r}": partial(by, each)
                for each in methods
            },
        }
