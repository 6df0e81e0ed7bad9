"""Comparing a subject's fits with right answers, one by one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from theoremcheck.problems.problem import Answer, Problem
from theoremcheck.subjects.calling import Outcome

from .inputs import Maker
from .kind import Kind, Sample

_LOOKAHEAD = 32
# Exact answers are slow. Only problems this small get one before they have missed.
_SMALL_ROWS, _SMALL_COLUMNS = 60, 12


@dataclass(frozen=True)
class Miss:
    """A fit that was wrong by `error`, or that gave no answer at all."""

    problem: Problem
    outcome: Outcome
    right: Answer
    error: float


class Comparison:
    """Counts the fits that agree, keeps the worst of them, and keeps the first that does not.

    A fit that is wrong and warns that it stopped early is no miss, but is `admitted`. A
    `control`, if it is given one, stands for the plainest fit of its sort.
    """

    def __init__(self, subject: Kind) -> None:
        self.subject = subject
        self.fits = self.batched_fits = 0
        self.miss: Miss | None = None
        self.admitted: list[Miss] = []
        self.control: Problem | None = None
        self.unjudged = 0
        self.error, self.tolerance = 0.0, 0.0

    def through(self, problems: Iterable[Problem], *, exactly: int = 0) -> "Comparison":
        """Compare until a miss.

        The built-in estimator screens for the exact answer. Of the small problems, the first
        `exactly` go straight to it, in case the subject and the built-in estimator share a fault.
        """
        for problem in self._announced(iter(problems)):
            small = problem.d <= _SMALL_COLUMNS and problem.n <= _SMALL_ROWS
            self.fit(problem, exactly=small and self.fits < exactly)
            if self.miss:
                break
        return self

    def _announced(self, problems: Iterator[Problem]) -> Iterator[Problem]:
        while coming := list(islice(problems, _LOOKAHEAD)):
            self.subject.expect(coming)
            yield from coming

    def fit(self, problem: Problem, *, exactly: bool = False) -> Outcome:
        outcome = self.subject.ask(problem)
        if problem.y.ndim == 1:
            self.fits += 1
        else:
            self.batched_fits += len(problem.y)
        self.judge(problem, outcome, exactly=exactly)
        return outcome

    def judge(self, problem: Problem, outcome: Outcome, *, exactly: bool = False) -> None:
        """Nobody is accused on less than the exact answer and, for a minimiser, a witness."""
        subject, posed = self.subject, problem
        if outcome.trouble:
            self.miss = self.miss or Miss(problem, outcome, {}, np.inf)
            return
        problem = subject.as_answered(posed, outcome.answer)
        if problem is not posed and not subject.is_well_conditioned(problem):
            self.unjudged += 1
            return
        tolerance = subject.tolerance(problem)
        right = {} if exactly and problem.y.ndim == 1 else subject.reference(problem)
        errors = errors_of(subject, problem, outcome.answer, right) if right else np.array(np.inf)
        error = float(errors.max())
        if error > tolerance:
            single, got = problem, outcome.answer
            if problem.y.ndim > 1:
                worst = int(errors.argmax())
                single, got = problem.but(y=problem.y[worst]), {k: v[worst] for k, v in got.items()}
            exact = subject.right_answer(single)
            error = float(errors_of(subject, single, got, exact))
            if error > tolerance and _is_beaten(subject, single, got, exact):
                miss = Miss(problem, outcome, exact if single is problem else right, error)
                if subject.iterative and self._owns_up(posed, outcome):
                    self.admitted.append(miss)
                else:
                    self.miss = self.miss or miss
                return
        if error <= tolerance and error * self.tolerance >= self.error * tolerance:
            self.error, self.tolerance = error, tolerance

    def _owns_up(self, problem: Problem, outcome: Outcome) -> bool:
        """A warning that the plainest fit draws too says nothing about this one.

        Nor is it an early stop if the plainest fit of this sort, say a sparse one, is wrong too.
        """
        told = {each for each in outcome.warnings if not each.is_numpys}
        make = Maker(self.subject, np.random.default_rng(0))
        plain = make.plainest() if told else []
        if not plain or told <= set(self.subject.ask(plain[0]).warnings):
            return False
        weighted, offset = problem.sample_weight is not None, problem.offset is not None
        alike = [self.control] if self.control else make.plainest(problem.layout, weighted, offset)
        samples = (sample_of(self.subject, each) for each in alike)
        return all(sample and not sample.wrong for sample in samples)


def sample_of(subject: Kind, problem: Problem) -> Sample | None:
    outcome = subject.ask(problem)
    if outcome.trouble:
        return None
    problem = subject.as_answered(problem, outcome.answer)
    if not subject.covers(problem):
        return None
    right = subject.reference(problem)
    error = float(errors_of(subject, problem, outcome.answer, right))
    return Sample(problem, outcome.answer, right, error > subject.tolerance(problem))


def errors_of(subject: Kind, problem: Problem, got: Answer, right: Answer) -> np.ndarray:
    with np.errstate(over="ignore", invalid="ignore"):
        errors = np.asarray(subject.error(problem, got, right))
    return np.where(np.isfinite(errors), errors, np.finfo(float).max)


def _is_beaten(subject: Kind, problem: Problem, got: Answer, right: Answer) -> bool:
    reached = subject.objective(problem, got)
    return reached is None or bool(subject.objective(problem, right) < reached)
