"""A subject's own fits, in the place of the estimator that a theorem is about."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck.claims.theorem import Theorem

from .comparison import Comparison, announced
from .hooks import NotItsOwn
from .kind import Kind
from .problem import Problem

# About this many responses in a batch cost as much as one single fit.
RESPONSES_A_FIT = 256
_MOST_REFUSALS = 64


class Missed(Exception):
    """One of the subject's fits was wrong, so there is no need to go on."""


class OwnFits:
    """Called as the built-in estimator is. Each fit that it returns was compared with a right one.

    Where the subject cannot make a call's fits within its allowance, a few of them are compared,
    and the answer is `borrowed` from the built-in estimator, or refused unless it `may_borrow`.
    """

    def __init__(self, kind: Kind, theorem: Theorem, allowance: float, *, any_input: bool) -> None:
        """With `any_input`, it also makes fits that are too ill conditioned to be compared."""
        self._kind, self._theorem, self._any_input = kind, theorem, any_input
        self.refusals, self.lacks = 0, ""
        self.left, self.may_borrow = allowance, True
        self.compared = Comparison(kind)
        self.made = self.borrowed = self.outside_domain = 0
        # What all the calls so far would have cost, apart from the responses in batches, and those.
        self.calls = self.responses = 0

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        assert self._theorem.builtin
        try:
            return self._kind.serving.as_builtin(self._own, *arguments, **keywords)
        except NotItsOwn as lack:
            self.lacks = str(lack) or self.lacks
            if not self.may_borrow:
                raise
        self.borrowed += 1
        try:
            return self._theorem.builtin(*arguments, **keywords)
        except ValueError as error:
            raise DeclarationError(
                f"The theorem asks for a fit that {self._kind.title} does not cover, and the "
                f"built-in estimator refuses it too: {error}"
            ) from None

    def _own(self, X: Any, y: Any, *arguments: Any, sample_weight: Any = None) -> Any:
        if sample_weight is not None and not self._kind.weights:
            raise NotItsOwn
        weights = None if sample_weight is None else np.array(sample_weight, dtype=float)
        X, y = np.array(X, dtype=float), np.array(y, dtype=float)
        batch = np.broadcast_shapes(X.shape[:-2], y.shape[:-1])
        count, singles = int(np.prod(batch)), _one_by_one(X, y, weights)
        at_once = self._kind.many_responses and X.ndim == 2 and count > 1
        self.calls, self.responses = (
            self.calls + (1 if at_once else count),
            self.responses + count * at_once,
        )
        cost = 1 + count / RESPONSES_A_FIT if at_once else count
        if cost > self.left:
            # A quarter of what is left at a time, so that later calls get their share.
            self._fits(islice(singles, -(-int(self.left) // 4)), arguments, 1)
            raise NotItsOwn
        calls = [Problem(X, y.reshape(count, -1), sample_weight=weights)] if at_once else singles
        answers = self._fits(calls, arguments, cost if at_once else 1)
        if len(answers) < (1 if at_once else count) or any(each is None for each in answers):
            raise NotItsOwn
        return _stacked(answers, batch, at_once)

    def _fits(self, calls: Iterable[Problem], arguments: tuple[Any, ...], cost: float) -> list[Any]:
        """Up to the first that it cannot make."""
        problems, answers = takewhile(bool, (self._posed(each, arguments) for each in calls)), []
        for problem in announced(self._kind, problems):
            is_everyday = self._kind.judging.is_everyday(problem)
            outcome = self.compared.fit(problem) if is_everyday else self._kind.fits.ask(problem)
            if self.compared.miss:
                raise Missed
            self.left, self.made = self.left - cost, self.made + 1
            about = self._theorem.kind
            answers.append(
                None if outcome.trouble else self._kind.serving.returned(about, outcome.answer)
            )
        return answers

    def _posed(self, call: Problem, arguments: tuple[Any, ...]) -> Any:
        kind = self._kind
        problem = (
            kind.serving.problem_of(call, arguments) if self.refusals < _MOST_REFUSALS else None
        )
        if not problem or kind.judging.is_everyday(problem):
            return problem
        takes_it = kind.serving.any_input or (self._any_input and kind.covers(problem))
        if takes_it and kind.fits.in_domain(problem):
            return problem
        self.refusals += 1
        self.outside_domain += not kind.fits.in_domain(problem)
        return None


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
