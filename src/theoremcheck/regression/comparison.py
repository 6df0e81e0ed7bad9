"""Comparing a subject's fits with right answers, one by one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from . import stopping
from .divergence import has_diverged
from .fitting import Outcome
from .inputs import Maker
from .kind import Kind, Sample
from .problem import Answer, Problem
from .samples import errors_of, sample_of

_WORTH_A_LOOK = 1e-3
_AT_A_TIME, _LOOKAHEAD = 4, 32
# Exact answers are slow. Only problems this small get one before they have missed.
_SMALL_ROWS, _SMALL_COLUMNS = 60, 12


@dataclass(frozen=True)
class Miss:
    """A fit that was wrong by `error`, or that gave no answer at all."""

    problem: Problem
    outcome: Outcome
    right: Answer
    error: float

    @property
    def sample(self) -> Sample:
        return Sample(self.problem, self.outcome.answer, self.right, True, self.error)


class Comparison:
    """Counts the fits that agree, keeps the worst of them, and keeps the first that does not.

    An iteration is not accused of the fits that its stopping rule left `short`, of those on which
    it `stalled` for their conditioning, of those on which it `diverged`, or of those that it
    `admitted` in a warning. A `control`, if given, stands for the plainest fit of its sort.
    """

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.fits = self.batched_fits = 0
        self.miss: Miss | None = None
        self.short: list[Miss] = []
        self.stalled: list[Miss] = []
        self.diverged: list[Miss] = []
        self.admitted: list[Miss] = []
        self.control: Problem | None = None
        self.unjudged = 0
        self.error, self.tolerance = 0.0, 0.0

    @property
    def inexact(self) -> list[Miss]:
        """The fits that were beyond their tolerance, and excused."""
        return [*self.short, *self.stalled, *self.diverged, *self.admitted]

    def through(self, problems: Iterable[Problem], *, exactly: int = 0) -> "Comparison":
        """Compare until a miss.

        The built-in estimator screens for the exact answer. Of the small problems, the first
        `exactly` go straight to it, in case the subject and the built-in estimator share a fault.
        """
        for problem in announced(self.kind, problems):
            small = problem.d <= _SMALL_COLUMNS and problem.n <= _SMALL_ROWS
            self.fit(problem, exactly=small and self.fits < exactly)
            if self.miss:
                break
        return self

    def fit(self, problem: Problem, *, exactly: bool = False) -> Outcome:
        outcome = self.kind.fits.ask(problem)
        if problem.y.ndim == 1:
            self.fits += 1
        else:
            self.batched_fits += len(problem.y)
        self.judge(problem, outcome, exactly=exactly)
        return outcome

    def judge(self, problem: Problem, outcome: Outcome, *, exactly: bool = False) -> None:
        """Nobody is accused on less than the exact answer and, for a minimiser, a witness."""
        kind, posed = self.kind, problem
        if outcome.trouble:
            self._missed(Miss(problem, outcome, {}, np.inf))
            return None
        problem = kind.judging.as_answered(posed, outcome.answer)
        if problem is not posed and not kind.judging.is_well_conditioned(problem):
            self.unjudged += 1
            return None
        tolerance, got = kind.judging.tolerance(problem), outcome.answer
        right = (
            kind.judging.right_answer if exactly and problem.y.ndim == 1 else kind.judging.reference
        )(problem)
        errors = errors_of(kind, problem, got, right)
        miss = Miss(problem, outcome, right, float(errors.max()))
        if miss.error > tolerance:
            single = problem
            if problem.y.ndim > 1:
                worst = int(errors.argmax())
                single = problem.but(y=problem.y[worst])
                got, right = ({k: v[worst] for k, v in each.items()} for each in (got, right))
            if miss.error <= min(stopping.usual_error(kind, single, got), stopping.FAR_SHORT):
                return self._stopped(miss, Sample(single, got, right, True, miss.error))
            right = right if exactly and single is problem else kind.judging.right_answer(single)
            error = float(errors_of(kind, single, got, right))
            miss = replace(miss, error=error, right=right if single is problem else miss.right)
            if error > tolerance and _is_beaten(kind, single, got, right):
                return self._wrong(posed, miss, Sample(single, got, right, True, error))
        if miss.error <= tolerance and miss.error * self.tolerance >= self.error * tolerance:
            self.error, self.tolerance = miss.error, tolerance
        return None

    def _wrong(self, posed: Problem, miss: Miss, worst: Sample) -> None:
        if self.kind.iterative and self._owns_up(posed, miss.outcome):
            self.admitted.append(miss)
        elif stopping.excuses(self.kind, worst):
            self._stopped(miss, worst)
        else:
            self._missed(miss)

    def _stopped(self, miss: Miss, worst: Sample) -> None:
        stalled = miss.error > _WORTH_A_LOOK and stopping.is_flat(self.kind, worst)
        (self.stalled if stalled else self.short).append(miss)

    def _missed(self, miss: Miss) -> None:
        if has_diverged(self.kind, miss.problem, miss.outcome):
            self.diverged.append(miss)
        else:
            self.miss = self.miss or miss

    def _owns_up(self, problem: Problem, outcome: Outcome) -> bool:
        """A warning that the plainest fit draws too says nothing about this one.

        Nor is it an early stop if the plainest fit of this sort, say a sparse one, is wrong too.
        """
        told = {each for each in outcome.warnings if not each.is_numpys}
        make = Maker(self.kind, np.random.default_rng(0))
        plain = make.plainest() if told else []
        if not plain or told <= set(self.kind.fits.ask(plain[0]).warnings):
            return False
        weighted, offset = problem.sample_weight is not None, problem.offset is not None
        alike = [self.control] if self.control else make.plainest(problem.layout, weighted, offset)
        samples = (sample_of(self.kind, each) for each in alike)
        return all(s and (not s.wrong or stopping.excuses(self.kind, s)) for s in samples)


def announced(kind: Kind, problems: Iterable[Problem]) -> Iterator[Problem]:
    """The subject is started on each well before it is yielded, and so never waits for us."""
    waiting, problems = deque[Problem](), iter(problems)
    while coming := list(islice(problems, _AT_A_TIME)):
        kind.fits.expect(coming)
        waiting += coming
        while len(waiting) > _LOOKAHEAD:
            yield waiting.popleft()
    yield from waiting


def _is_beaten(kind: Kind, problem: Problem, got: Answer, right: Answer) -> bool:
    reached = kind.objective(problem, got)
    return reached is None or bool(kind.objective(problem, right) < reached)
