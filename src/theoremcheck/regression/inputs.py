"""Random everyday problems, fitted to what a subject promises."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.subjects.values import INTEGER_TYPES

from .kind import Kind
from .problem import Layout, Problem

Shape = tuple[int, int]

MIXED: list[Shape] = [(8, 2), (12, 3), (20, 5), (50, 10), (30, 1), (6, 6), (5, 9), (8, 14)]
_ATTEMPTS = 8


def layouts(kind: Kind) -> list[Layout]:
    """The layouts that may take a code path of their own."""
    promised = {"plain": True, "sparse": kind.sparse, "float32": kind.float32}
    return [layout for layout, taken in promised.items() if taken]


def in_single_precision(values: Array) -> Array:
    return values.astype(np.float32).astype(float)


def converted(kind: Kind, values: Mapping[str, Any], of_x: float, of_y: float) -> dict[str, Any]:
    """Arguments or an answer, once X and y are multiplied by these."""
    powers = {name: kind.dimensions.get(name, (0, 0)) for name in values}
    factors = {name: of_x**x * of_y**y for name, (x, y) in powers.items() if x or y}
    return {**values, **{name: values[name] * factors[name] for name in factors}}


def in_units(kind: Kind, problem: Problem, of_x: float, of_y: float) -> Problem:
    """The same problem with X multiplied, and y too if it has units."""
    of_y = of_y if kind.labels_have_units else 1
    arguments = converted(kind, problem.arguments, of_x, of_y)
    return problem.but(X=of_x * problem.X, y=of_y * problem.y, arguments=arguments)


def stressed_arguments(
    kind: Kind, problem: Problem, strength: float | None = None
) -> Mapping[str, Any]:
    """For data that may be badly scaled, and with no chance in them."""
    stressed = problem if problem.stressed else problem.but(stressed=True)
    return kind.choose(stressed, np.random.default_rng(0), strength)


def part_of(kind: Kind, problem: Problem, rows: Array, columns: Array) -> Problem:
    """The problem on these rows and columns, in this order."""
    extras = {name: values[rows] for name, values in problem.extras.items()}
    arguments = picked(kind, problem.arguments, rows=rows, columns=columns)
    return problem.but(
        X=problem.X[rows][:, columns], y=problem.y[rows], arguments=arguments, **extras
    )


def picked(kind: Kind, values: Mapping[str, Any], **places: Array) -> dict[str, Any]:
    """Arguments or an answer, for these `rows` or `columns` of X."""
    found = dict(values)
    for name in kind.axes.keys() & found:
        for axis, over in enumerate(kind.axes[name]):
            found[name] = found[name].take(places[over], axis) if over in places else found[name]
    return found


def eased(problem: Problem, power: float) -> Problem:
    """The problem with the condition number of its X raised to this power, and the same rank."""
    centre = problem.X.mean(axis=0) * problem.intercept
    _, sigma, Vt = np.linalg.svd(problem.X - centre, full_matrices=False)
    kept = sigma > 1e-8 * sigma[0]
    stretch = Vt[kept].T * (sigma[kept] / sigma[0]) ** (power - 1) @ Vt[kept]
    return problem.but(X=min(power, 1) * centre + (problem.X - centre) @ stretch)


class Maker:
    """`outside` counts the problems that it left out for lying outside the declared domain."""

    def __init__(self, kind: Kind, rng: Rng) -> None:
        self.kind, self.rng = kind, rng
        self.intercept = bool(kind.intercept)
        self.outside = 0

    def design(self, n: int, d: int) -> Array:
        """Entries near one and κ(X) ≤ 4, off centre if the subject has an intercept to cope."""
        raw = self.rng.standard_normal((n, d))
        if self.intercept:
            raw -= raw.sum(axis=0) / n
        U, _, Vt = np.linalg.svd(raw, full_matrices=False)
        rank = min(n - self.intercept, d)
        sigma = 2 ** self.rng.uniform(-1, 1, rank) * max(n, d) ** 0.5
        return U[:, :rank] * sigma @ Vt[:rank] + self.intercept * self.rng.normal(0, 0.7, d)

    def scores(self, X: Array, noise: float = 0.5) -> Array:
        """A linear signal with noise, from which the kind makes its labels."""
        n, d = X.shape
        signal = X @ self.rng.normal(size=d) / d**0.5
        return signal + noise * self.rng.normal(size=n) + self.intercept * self.rng.normal(2)

    def weights(self, n: int) -> Array:
        return self.rng.uniform(0.3, 3, n)

    def pose(
        self,
        X: Array,
        scores: Array | None = None,
        *,
        layout: Layout = "plain",
        labels: Array | None = None,
        weights: Array | None = None,
        offset: Array | None = None,
        strength: float | None = None,
    ) -> Problem:
        """The problem on this design, with labels and arguments of the subject's kind."""
        scores = self.scores(X) if scores is None else scores
        if layout == "integer":
            X, scores = np.round(2 * X), np.round(4 * scores)
        X = self._in_layout(X, layout)
        y = self._labels(scores, layout) if labels is None else labels
        problem = Problem(
            X, y, sample_weight=weights, offset=offset, intercept=self.intercept, layout=layout
        )
        problem = problem.given(**self.kind.choose(problem, self.rng, strength))
        return self.kind.fits.pinned(problem) if strength is None else problem

    def _labels(self, scores: Array, layout: Layout) -> Array:
        return self._in_layout(self.kind.labels(scores, self.rng), layout)

    @staticmethod
    def _in_layout(values: Array, layout: Layout) -> Array:
        if layout == "float32":
            return in_single_precision(values)
        return np.ceil(values) if layout == "integer" else values

    def problem(
        self, n: int, d: int, *, weighted: bool = False, offset: bool = False, **options: Any
    ) -> Problem:
        weights, X = self.weights(n) if weighted else None, self.design(n, d)
        if offset:
            values = self.rng.normal(0.5, 0.5, n) + X[:, 0] / 4
            options["offset"] = in_single_precision(values)
        return self.pose(X, weights=weights, **options)

    def everyday(
        self, build: Callable[[int, int], Problem], shapes: Iterable[Shape]
    ) -> Iterator[Problem]:
        """One problem of each shape, if the subject promises to solve problems of that shape."""
        kind = self.kind
        for n, d in shapes:
            for _ in range(_ATTEMPTS if self.intercept < n <= kind.most_rows else 0):
                problem = build(n, d)
                if kind.judging.is_everyday(problem):
                    yield problem
                    break
                if not kind.fits.in_domain(problem):
                    self.outside += 1
                    break
                if n <= d + 1 and not kind.covers(problem):
                    break

    def plainest(
        self, layout: Layout = "plain", weighted: bool = False, offset: bool = False
    ) -> list[Problem]:
        """One everyday problem, unless the subject's domain has none of these shapes."""
        layout = "plain" if layout in INTEGER_TYPES else layout

        def build(n: int, d: int) -> Problem:
            return self.problem(n, d, layout=layout, weighted=weighted, offset=offset)

        found = next(self.everyday(build, [(20, 3), *MIXED]), None)
        return [found] if found else []

    def relabelled(self, problem: Problem) -> Problem:
        """The same design and arguments, with everyday labels."""
        X = problem.X - problem.X.mean(axis=0)
        return problem.but(y=self._labels(self.scores(X / (np.abs(X).max() or 1)), problem.layout))

    def like(self, problem: Problem) -> Problem:
        """Fresh numbers, with the same shape, rank, kind of weights and size of penalty."""
        fresh = part_of(self.kind, problem, self.rng.permutation(problem.n), np.arange(problem.d))
        X = fresh.X * self.rng.choice([-2, -1, 1, 2], problem.d)
        # On one spectrum, an early stop and a hidden ridge shrink the weights alike.
        X = X if problem.layout == "integer" else X * self.rng.choice([0.5, 0.75, 0.875, 1])
        scores = fresh.y + self.scores(X) * (np.std(problem.y) or 1) / (np.abs(X).max() or 1)
        y = self._labels(
            np.round(scores) if problem.layout == "integer" else scores, problem.layout
        )
        y = y if self.kind.labels_have_units else self.rng.permutation(fresh.y)
        factor = self.rng.uniform(0.5, 2)
        penalties = {name: factor * problem[name] for name in self.kind.penalties}
        return fresh.but(X=X, y=y).given(**penalties)
