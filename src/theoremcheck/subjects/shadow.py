"""How a theorem runs on other people's code, which may be slow and need not be batched.

The theorem's statistic comes from the built-in estimator, and the subject is held to that estimator
draw by draw on the same data. One fit shows a fault that a mean of millions would hide.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array, Fit

from .problem import Problem
from .subject import Subject
from .tally import Tally

_BATCHED_FITS = 2**13
_MOST_REFUSALS = 64


class Shadow:
    """Acts as `builtin`, while up to `fits` of its fits are repeated by the subject."""

    def __init__(self, builtin: Fit, subject: Subject, fits: int) -> None:
        self._builtin, self._subject = builtin, subject
        self._singles = fits
        self._batched = _BATCHED_FITS if subject.many_responses else 0
        self._refusals = 0
        self.tally = Tally(subject)

    def __call__(self, X: Array, y: Array, *extra: Any, **keywords: Any) -> Any:
        weights = keywords.get("sample_weight")
        busy = (self._singles or self._batched) and self._refusals < _MOST_REFUSALS
        if busy and not self.tally.miss and (weights is None or self._subject.weights):
            X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
            self._follow(X, y, extra, None if weights is None else np.asarray(weights, dtype=float))
        return self._builtin(X, y, *extra, **keywords)

    def _follow(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> None:
        subject = self._subject
        # A quarter of what is left at a time, so that later calls of the theorem get their share.
        for design, labels in _first_fits(X, y, -(-self._singles // 4)):
            problem = subject.pose(design, labels, extra, weights)
            if self._admits(problem):
                self._singles -= 1
                if not self.tally.compare(problem, subject.reference(problem)):
                    return
        if self._batched and self.tally.fits and X.ndim == 2 and y.ndim == 2 and len(y) > 1:
            problem = subject.pose(X, y[: max(self._batched, 2)], extra, weights)
            if self._admits(problem):
                agreed = self.tally.compare_many(problem, subject.reference(problem))
                self._batched = max(self._batched - len(problem.y), 0) if agreed else 0

    def _admits(self, problem: Problem) -> bool:
        everyday = self._subject.is_everyday(problem)
        self._refusals += not everyday
        return everyday


def _first_fits(X: Array, y: Array, count: int) -> Iterator[tuple[Array, Array]]:
    batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
    X, y = np.broadcast_to(X, batch + X.shape[-2:]), np.broadcast_to(y, batch + y.shape[-1:])
    for position in range(min(count, int(np.prod(batch)))):
        index = np.unravel_index(position, batch)
        yield X[index].copy(), y[index].copy()  # The theorem may go on to change its own.
