"""The theorems' calls to the built-in SGD, made of plain calls to a user's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.regression.hooks import NotItsOwn, Serving
from theoremcheck.regression.problem import Problem

from .steps import SLOPES, after_each, from_start


class ServingSGD(Serving):
    """Rows that a theorem dictates are handed over one batch at a time, each for one step."""

    most_fits, any_input = 130_000, True
    _rng: Rng | None = None

    def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        return self._run(
            own, np.asarray(arguments[0]), np.asarray(arguments[1]), *arguments[2:], **keywords
        )

    def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem | None:
        """Runs on the same data are seeded apart."""
        problem = super().problem_of(call, arguments)
        return (
            problem.given(run=int(self._rng.integers(2**32))) if problem and self._rng else problem
        )

    def _run(
        self,
        own: Callable[..., Array],
        X: Array,
        y: Array,
        step_size: Any,
        steps: Any,
        rng: Rng | None = None,
        order: str = "random",
        batch_size: int = 1,
        momentum: float = 0.0,
        start: Any = None,
    ) -> Array:
        kind, n, self._rng = self.kind, X.shape[-2], None

        beta = [momentum] if kind.momentum else []

        def fit(X: Array, y: Array, step: float, count: int, size: int, start: Any) -> Array:
            rest = step / (size * SLOPES[kind.loss](size)), count, size, *beta
            return from_start(lambda labels: own(X, labels, *rest), X, y, start)

        if momentum and not (kind.momentum and kind.order == "cyclic"):
            raise NotItsOwn("a momentum and rows in turn (momentum=True and order=cyclic)")
        if order == kind.order == "cyclic" and not callable(step_size):
            return after_each(steps, lambda count: fit(X, y, step_size, count, batch_size, start))
        if order == "random":
            if kind.order != "random" or callable(step_size) or np.ndim(steps):
                raise NotItsOwn
            self._rng = rng
            return fit(X, y, step_size, steps, batch_size, start)
        if kind.order == "random" and batch_size > 1:
            raise NotItsOwn("batches of given rows (order=cyclic or order=shuffled)")

        rows = rng.permutation(n) if rng and order == "shuffled" else np.arange(n)
        batches = np.split(rows, range(batch_size, n, batch_size))
        path = [from_start(lambda labels: 0 * np.vecdot(X.mT, labels[..., None, :]), X, y, start)]
        for t in range(np.max(steps)):
            batch = batches[t % len(batches)]
            step = step_size(t) if callable(step_size) else step_size
            path.append(fit(X[..., batch, :], y[..., batch], step, 1, len(batch), path[-1]))
        return after_each(steps, path.__getitem__)
