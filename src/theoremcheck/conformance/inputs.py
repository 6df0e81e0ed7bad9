"""Random everyday problems, fitted to what a subject promises."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.subjects.problem import Layout, Problem
from theoremcheck.subjects.regression import Ridge
from theoremcheck.subjects.subject import Subject

Shape = tuple[int, int]

_ATTEMPTS = 8


class Maker:
    def __init__(self, subject: Subject, rng: Rng) -> None:
        self.subject, self.rng = subject, rng
        self.intercept = bool(subject.intercept)

    def design(self, n: int, d: int) -> Array:
        """Entries near one and κ(X) ≤ 4, off centre if the subject has an intercept to cope."""
        raw = self.rng.standard_normal((n, d))
        U, _, Vt = np.linalg.svd(raw - self.intercept * raw.mean(axis=0), full_matrices=False)
        rank = min(n - self.intercept, d)
        sigma = 2 ** self.rng.uniform(-1, 1, rank) * max(n, d) ** 0.5
        return U[:, :rank] * sigma @ Vt[:rank] + self.intercept * self.rng.normal(0, 0.7, d)

    def labels(self, X: Array, noise: float = 0.5) -> Array:
        n, d = X.shape
        signal = X @ self.rng.normal(size=d) / d**0.5
        return signal + noise * self.rng.normal(size=n) + self.intercept * self.rng.normal(2)

    def weights(self, n: int) -> Array:
        return self.rng.uniform(0.3, 3, n)

    def pose(
        self,
        X: Array,
        y: Array | None = None,
        *,
        layout: Layout = "plain",
        weights: Array | None = None,
        strength: float | None = None,
    ) -> Problem:
        """`strength` is the penalty over the mean squared column norm."""
        y = self.labels(X) if y is None else y
        if layout == "integer":
            X, y = np.round(2 * X), np.round(4 * y)
        elif layout == "float32":
            X, y = (values.astype(np.float32).astype(float) for values in (X, y))
        problem = Problem(X, y, sample_weight=weights, intercept=self.intercept, layout=layout)
        if not isinstance(self.subject, Ridge):
            return self.subject.completed(problem, self.rng)
        strength = strength or 10 ** self.rng.uniform(-1.5, 0.5)
        return problem.but(
            penalty=float(f"{strength * np.sum(problem.plain[0] ** 2) / problem.d:.2g}")
        )

    def problem(self, n: int, d: int, *, weighted: bool = False, **options: Any) -> Problem:
        weights = self.weights(n) if weighted else None
        return self.pose(self.design(n, d), weights=weights, **options)

    def everyday(
        self, build: Callable[[int, int], Problem], shapes: Iterable[Shape]
    ) -> Iterator[Problem]:
        """One problem of each shape, if the subject promises to solve problems of that shape."""
        for n, d in shapes:
            for _ in range(_ATTEMPTS if n > self.intercept else 0):
                problem = build(n, d)
                if self.subject.is_everyday(problem):
                    yield problem
                    break
                if n <= d + 1 and not self.subject.covers(problem):
                    break

    def like(self, problem: Problem) -> Problem:
        """Fresh numbers, with the same shape, rank, kind of weights and size of penalty."""
        order = self.rng.permutation(problem.n)
        X = problem.X[order] * self.rng.choice([-2, -1, 1, 2], problem.d)
        weights = None if problem.sample_weight is None else problem.sample_weight[order]
        y = problem.y[order] + self.labels(X) * (np.std(problem.y) or 1) / (np.abs(X).max() or 1)
        y = {"integer": np.round(y), "float32": y.astype(np.float32).astype(float)}.get(
            problem.layout, y
        )
        penalty = problem.penalty * (1 if problem.extra else self.rng.uniform(0.5, 2))
        return problem.but(X=X, y=y, sample_weight=weights, penalty=penalty)
