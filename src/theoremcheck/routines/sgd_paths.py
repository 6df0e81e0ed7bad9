"""Every path that SGD can take on a few rows, and where each ends."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression.problem import Problem

ORDERS = {
    "random": "rows drawn with replacement",
    "cyclic": "rows taken in turn",
    "shuffled": "a fresh permutation in each pass, with passes counted in place of steps",
}
MOST_PATHS = 6000
# For each update, its rows on every path.
Paths = list[Array]


def count_of_paths(order: str, n: int, steps: int, size: int) -> float:
    if order == "random":
        return math.exp(min(steps * size * math.log(n), 50))
    return math.exp(min(steps * math.lgamma(n + 1), 50)) if order == "shuffled" and size < n else 1


@lru_cache(maxsize=64)
def paths_of(order: str, n: int, steps: int, size: int) -> Paths:
    """They are equally likely."""
    if count_of_paths(order, n, steps, size) > MOST_PATHS + 0.5:
        raise ValueError("There are too many paths to list.")
    firsts = range(0, n, size)
    if order == "random":
        rows = np.array(list(product(range(n), repeat=steps * size)), dtype=int)
        return np.split(rows, steps, axis=1) if steps else []
    if order == "cyclic":
        return [np.arange(n)[None, firsts[t % len(firsts)] :][:, :size] for t in range(steps)]
    each = list(permutations(range(n))) if size < n else [tuple(range(n))]
    passes = np.array(list(product(each, repeat=steps)), dtype=int)
    return [passes[:, t, first : first + size] for t in range(steps) for first in firsts]


def wrapping_round(n: int, steps: int, size: int) -> Paths:
    """Rows in turn, where a batch that reaches the last row goes on with the first."""
    return [(t * size + np.arange(size)[None]) % n for t in range(steps)]


@dataclass(frozen=True)
class Rule:
    """A step on m rows is `slope(m, problem)` times the step size times their Xᵀ(y − Xw)."""

    slope: Callable[[int, Problem], float]
    paths: Callable[[Problem], Paths]

    def ends(self, problem: Problem) -> Array:
        w = velocity = np.zeros((1, problem.d))
        for rows in self.paths(problem):
            X, slope = problem.X[rows], self.slope(rows.shape[1], problem)
            gradient = slope * np.einsum(
                "pmd,pm->pd", X, np.vecdot(X, w[:, None]) - problem.y[rows]
            )
            velocity = problem.arguments.get("momentum", 0.0) * velocity + gradient
            w = w - problem["step_size"] * velocity
        return w


def nearest(ends: Array, w: Array) -> int:
    return int(np.abs(ends - w).max(axis=1).argmin())
