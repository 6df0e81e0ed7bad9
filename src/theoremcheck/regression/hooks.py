"""The hooks that few kinds override, in two groups. Each reads its kind as `self.kind`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck._base import EPSILON, Array

from .fitting import loss_divisor
from .problem import SPARSE_LAYOUTS, Answer, Problem, once_per_problem

# The c of c·ε·κ: wide enough for every textbook method, and far too narrow for a wrong formula.
_DOUBLE_ROUNDING = 2**14 * EPSILON
_SINGLE_ROUNDING = 2**6 * float(np.finfo(np.float32).eps)
# An everyday problem is well conditioned, more so for an iterative solver, and in moderate units.
WORST_ITERATIVE_CONDITION = 1e2
LARGEST_UNIT = 1e3


class NotItsOwn(Exception):
    """The subject cannot make these fits. Any message says what it would have to take."""


class Judging:
    """Which answer is right, and how close to it a fit must be."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def as_answered(self, problem: Problem, answer: Answer) -> Problem:
        """The problem to hold an answer to, if part of it is the subject's to choose."""
        return problem

    def right_answer(self, problem: Problem) -> Answer:
        """The exact answer to an everyday problem, whose rank is what it seems to be."""
        return self.kind.exact(problem)

    def reference(self, problem: Problem) -> Answer:
        """A quick answer, by default the built-in estimator's. It only screens the fits."""
        fit = type(self.kind).builtin
        data = [problem.y if k == "y" else it for k, it in self.kind.fits.data(problem).items()]
        returned = fit(*data, *builtin_arguments(self.kind, problem), **problem.extras)
        names = list(self.kind.shapes(problem))
        return dict(zip(names, returned if len(names) > 1 else [returned], strict=True))

    def predictions(self, method: str, eta: Array) -> list[Array]:
        """What an object's `method` may return on rows where Xw + b is η, the usual first."""
        return [eta] if method == "predict" else []

    def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
        """The error by which digits are counted, where the columns may differ wildly in size."""
        return float(self.kind.error(problem, got, right))

    def distance(self, problem: Problem, got: Answer, other: Answer) -> float:
        """How far apart two answers are, even if they are equally good."""
        return float(self.kind.error(problem, got, other))

    def could_be_iterate(self, problem: Problem, answer: Answer) -> bool:
        """Whether a sound iteration might stop at this answer, on its way to the right one."""
        return self.kind.iterative

    def repels(self, problem: Problem) -> bool:
        """Whether its usual iteration, with no control of the steps, circles the answer."""
        return False

    def rounding(self, problem: Problem) -> float:
        """The relative error that rounding explains."""
        unit = _SINGLE_ROUNDING if problem.layout == "float32" else _DOUBLE_ROUNDING
        return unit * max(self.kind.amplification(problem), 1.0)

    # What follows from the above

    def promised_rtol(self, problem: Problem) -> float:
        return max(
            self.kind.rtol, self.kind.sparse_rtol if problem.layout in SPARSE_LAYOUTS else 0.0
        )

    @once_per_problem
    def tolerance(self, problem: Problem) -> float:
        return max(self.promised_rtol(problem), self.rounding(problem))

    def is_well_conditioned(self, problem: Problem) -> bool:
        if not (problem.rank and problem.n <= self.kind.most_rows and self.kind.covers(problem)):
            return False
        worst = (
            WORST_ITERATIVE_CONDITION if self.promised_rtol(problem) else self.kind.worst_condition
        )
        return (
            self.kind.condition(problem) <= worst
            and self.rounding(problem) <= self.kind.worst_rounding
        )

    @once_per_problem
    def is_everyday(self, problem: Problem) -> bool:
        """Whether a miss here would be the subject's fault, and not the problem's."""
        labels = np.abs(problem.y).max() or 1.0
        moderate = 1 / LARGEST_UNIT <= np.abs(problem.X).max() <= LARGEST_UNIT
        moderate &= 1 / LARGEST_UNIT <= labels <= self.kind.largest_label
        return (
            bool(moderate)
            and self.kind.fits.in_domain(problem)
            and self.is_well_conditioned(problem)
        )


class Serving:
    """How the subject stands in for the built-in estimator, in the theorems about its kind."""

    # With those of the other checks, a subject makes about 4,096 single fits in all.
    most_fits = 1024
    # Whether it also makes the fits that cannot be compared with a right answer.
    any_input = False

    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def serves(self, kind: type) -> bool:
        """Whether the theorems about `kind` apply to this subject."""
        return isinstance(self.kind, kind)

    def as_builtin(self, own: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """A call to the built-in estimator, made of calls `own(X, y, *takes)` on batches."""
        if keywords.keys() - {"sample_weight"}:
            raise NotItsOwn
        return own(*arguments, **keywords)

    def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem | None:
        """The subject's version of one such call, if it has one."""
        if self.kind.intercept:
            return None
        return call.given(**dict(zip(self.kind.takes, arguments, strict=True)))

    def returned(self, kind: type, answer: Answer) -> Any:
        """Its answer as the built-in estimator of `kind` would return it, or None if it cannot."""
        parts = tuple(value for name, value in answer.items() if name != "b")
        return parts if len(parts) > 1 else parts[0]


def builtin_arguments(kind: Any, problem: Problem) -> list[Any]:
    divisor = loss_divisor(kind.builtin_loss, problem)
    return [problem[n] / divisor if n in kind.penalties else problem[n] for n in kind.takes]
