"""A subject's own fits, in the place of the estimator that a theorem is about."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck.claims.theorem import Theorem

from .comparison import Comparison
from .kind import Kind
from .problem import Problem

# About this many responses in a batch cost as much as one single fit.
RESPONSES_A_FIT = 256
_MOST_REFUSALS = 64


class Missed(Exception):
    """One of the subject's fits was wrong, so there is no need to go on."""


class NotItsOwn(Exception):
    """The subject cannot make these fits, and nothing else may stand in for them."""


class OwnFits:
    """Called as the built-in estimator is. Each fit that it returns was compared with a right one.

    Where the subject cannot make a call's fits within its allowance, a few of them are compared,
    and the answer is `borrowed` from the built-in estimator, or refused unless it `may_borrow`.
    """

    def __init__(
        self, subject: Kind, theorem: Theorem, allowance: float, *, any_input: bool
    ) -> None:
        """With `any_input`, it also makes fits that are too ill conditioned to be compared."""
        self._subject, self._theorem, self._any_input = subject, theorem, any_input
        self.refusals = 0
        self.left, self.may_borrow = allowance, True
        self.compared = Comparison(subject)
        self.made = self.borrowed = self.outside_domain = 0
        # What all the calls so far would have cost, apart from the responses in batches, and those.
        self.calls = self.responses = 0

    def __call__(self, X: Any, y: Any, *arguments: Any, **keywords: Any) -> Any:
        assert self._theorem.builtin
        weights = keywords.get("sample_weight")
        own = None
        if (weights is None or self._subject.weights) and not keywords.keys() - {"sample_weight"}:
            weights = None if weights is None else np.array(weights, dtype=float)
            X, y = np.array(X, dtype=float), np.array(y, dtype=float)
            own = self._own(X, y, weights, arguments)
        if own is not None:
            return own
        if not self.may_borrow:
            raise NotItsOwn
        self.borrowed += 1
        try:
            return self._theorem.builtin(X, y, *arguments, **keywords)
        except ValueError as error:
            raise DeclarationError(
                f"The theorem asks for a fit that {self._subject.title} does not cover, and the "
                f"built-in estimator refuses it too: {error}"
            ) from None

    def _own(self, X: Array, y: Array, weights: Array | None, arguments: tuple[Any, ...]) -> Any:
        batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
        count, singles = int(np.prod(batch)), _one_by_one(X, y, weights)
        at_once = self._subject.many_responses and X.ndim == 2 and count > 1
        self.calls, self.responses = (
            self.calls + (1 if at_once else count),
            self.responses + count * at_once,
        )
        cost = 1 + count / RESPONSES_A_FIT if at_once else count
        if cost > self.left or not self._subject.answers(arguments):
            # A quarter of what is left at a time, so that later calls get their share.
            for call, _ in zip(singles, range(-(-int(self.left) // 4)), strict=False):
                self._fit(call, arguments, 1)
            return None
        calls = [Problem(X, y.reshape(count, -1), sample_weight=weights)] if at_once else singles
        answers = []
        for call in calls:
            answers.append(self._fit(call, arguments, cost if at_once else 1))
            if answers[-1] is None:
                return None
        return _stacked(answers, batch, at_once)

    def _fit(self, call: Problem, arguments: tuple[Any, ...], cost: float) -> Any:
        subject, kind = self._subject, self._theorem.kind
        problem = subject.problem_of(call, arguments) if self.refusals < _MOST_REFUSALS else None
        if not (problem and kind):
            return None
        if subject.is_everyday(problem):
            outcome = self.compared.fit(problem)
        elif self._any_input and subject.in_domain(problem) and subject.covers(problem):
            outcome = subject.ask(problem)
        else:
            self.refusals += 1
            self.outside_domain += not subject.in_domain(problem)
            return None
        self.left -= cost
        if self.compared.miss:
            raise Missed
        self.made += 1
        return None if outcome.trouble else subject.returned(kind, outcome.answer)


def _one_by_one(X: Array, y: Array, weights: Array | None) -> Iterator[Problem]:
    batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
    X, y = np.broadcast_to(X, batch + X.shape[-2:]), np.broadcast_to(y, batch + y.shape[-1:])
    for index in np.ndindex(batch):
        yield Problem(X[index].copy(), y[index].copy(), sample_weight=weights)


def _stacked(answers: list[Any], batch: tuple[int, ...], at_once: bool) -> Any:
    if isinstance(answers[0], tuple):
        return tuple(_stacked(list(part), batch, at_once) for part in zip(*answers, strict=True))
    values = answers[0] if at_once else np.array(answers)
    return values.reshape(batch + values.shape[1:])
