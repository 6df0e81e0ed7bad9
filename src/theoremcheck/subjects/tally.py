"""A running comparison of a subject with right answers."""

from dataclasses import dataclass

import numpy as np

from .calling import Outcome
from .problem import Answer, Problem
from .subject import Subject


@dataclass(frozen=True)
class Miss:
    """A fit that was wrong by `error`, or that gave no answer at all."""

    problem: Problem
    outcome: Outcome
    right: Answer
    error: float


class Tally:
    """Counts the fits that agree, and keeps the first that does not."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.fits = self.batched_fits = 0
        self.miss: Miss | None = None
        self.error, self.tolerance = 0.0, 0.0

    def compare(self, problem: Problem, right: Answer) -> bool:
        """Make one fit, and say whether it agreed."""
        self.fits += 1
        return self.judge(problem, self.subject.ask(problem), right)

    def judge(self, problem: Problem, outcome: Outcome, right: Answer) -> bool:
        error = np.inf if outcome.trouble else self._error(problem, outcome, right)
        if not self._within(problem, error):
            self.miss = self.miss or Miss(problem, outcome, right, error)
            return False
        return True

    def compare_many(self, problem: Problem, right: Answer) -> bool:
        """Fit many responses at once, which is another code path."""
        agreed = self.judge(problem, self.subject.ask(problem), right)
        self.batched_fits += agreed * len(problem.y)
        return agreed

    def _error(self, problem: Problem, outcome: Outcome, right: Answer) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            error = float(np.max(self.subject.error(problem, outcome.answer, right)))
        return error if np.isfinite(error) else float(np.finfo(float).max)

    def _within(self, problem: Problem, error: float) -> bool:
        tolerance = self.subject.tolerance(problem)
        if error > tolerance:
            return False
        if error * self.tolerance >= self.error * tolerance:
            self.error, self.tolerance = error, tolerance
        return True
