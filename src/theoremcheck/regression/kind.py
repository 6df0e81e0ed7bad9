"""What a kind of estimator must say about itself. The rest of this package asks nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from theoremcheck._base import EPSILON, Array, DeclarationError, Rng
from theoremcheck.subjects.subject import Subject

from .problem import SPARSE_LAYOUTS, Answer, Problem, once_per_problem

# The c of c·ε·κ: wide enough for every textbook method, and far too narrow for a wrong formula.
_DOUBLE_ROUNDING = 2**14 * EPSILON
_SINGLE_ROUNDING = 2**6 * float(np.finfo(np.float32).eps)
# An everyday problem is well conditioned, more so for an iterative solver, and in moderate units.
WORST_ITERATIVE_CONDITION = 1e2
_LARGEST_UNIT = 1e3

# A function of the subject that gives a check's scenarios by name. Its docstring describes them.
Family = Callable[[Any], Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Sample:
    """A problem, the subject's answer and the right one."""

    problem: Problem
    got: Answer
    right: Answer
    wrong: bool
    error: float = 0.0


@dataclass(frozen=True)
class Suspect:
    """A fault, as a prediction of the answer. `text` completes the sentence "It ...".

    A prediction may leave out part of an answer. A fault is `excusable` if the subject warns of
    it, and `early` if it is only the right method, stopped short of the answer.
    """

    text: str
    predict: Callable[[Sample], Answer]
    excusable: bool = False
    early: bool = False


class Kind(Subject, ABC):
    """A subject, with the mathematics that says whether it is right.

    A kind needs a `title`, a `builtin` estimator in double precision, an `exact` answer and its
    checks. All else has a default, which suits f(X, y) -> w on tall designs of full rank.
    """

    everyday: ClassVar[Sequence[Family]]
    invariants: ClassVar[Sequence[Family]]
    stresses: ClassVar[Sequence[Family]]

    # Whether it promises an answer on wide designs and dependent columns.
    any_rank: ClassVar[bool] = False
    # Whether several answers can be right, so that rounded data make a poor example.
    ties: ClassVar[bool] = False
    # Whether it is solved by iteration, so that a warning can admit to having stopped early.
    iterative: ClassVar[bool] = False
    # Whether labels of the opposite sign give the opposite weights.
    symmetric: ClassVar[bool] = False
    # Whether a row's weight stands for copies of it, and not for its inverse variance.
    weights_count_rows: ClassVar[bool] = True
    # The most rows that it is given at all, and the most for which its exact answer is quick.
    most_rows: ClassVar[int] = 10**6
    most_exact_rows: ClassVar[int] = 2000
    # No everyday problem has a larger condition number, or lets rounding explain more.
    worst_condition: ClassVar[float] = 1e5
    worst_rounding: ClassVar[float] = 1e-3
    largest_label: ClassVar[float] = _LARGEST_UNIT
    yardstick_name: ClassVar[str] = "the built-in estimator"
    # For arguments and parts of the answer: the powers of X's unit and of y's that each carries.
    dimensions: ClassVar[Mapping[str, tuple[int, int]]] = {"w": (-1, 1), "b": (0, 1)}
    # The arguments that are added to the sum of the rows' losses.
    penalties: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        needed = ("title", "builtin", "everyday", "invariants", "stresses")
        if missing := [name for name in needed if not hasattr(self, name)]:
            raise DeclarationError(
                f"The kind {type(self).__name__} has no {' or '.join(missing)}. Define each of "
                f"{', '.join(needed)} and exact."
            )
        if not (self.everyday or self.invariants):
            raise DeclarationError(
                f"The kind {type(self).__name__} has no everyday inputs, so no answer would be "
                "compared. Give it some, such as everyday.USUAL."
            )
        super().__post_init__()

    # Posing problems

    def labels(self, scores: Array, rng: Rng) -> Array:
        """Labels of its own sort, from a linear signal with noise."""
        return scores

    def require_labels(self, y: Array) -> None:
        """Refuse a user's labels if they are not of its sort."""

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> Mapping[str, Any]:
        """Everyday values of its arguments. `strength` asks for a penalty of that relative size."""
        return {}

    def choose_under_stress(self, problem: Problem, strength: float | None) -> Mapping[str, Any]:
        """The same, for data that may be badly scaled, and with no chance in it."""
        return self.choose(problem, np.random.default_rng(0), strength)

    def choose_for_data(self, problem: Problem) -> Mapping[str, Any]:
        """The same, for a user's own data."""
        return self.choose_under_stress(problem, None)

    def part_of(self, problem: Problem, rows: Array, columns: Array) -> Problem:
        """The problem on these rows and columns, in this order."""
        extras = {name: values[rows] for name, values in problem.extras.items()}
        return problem.but(X=problem.X[rows][:, columns], y=problem.y[rows], **extras)

    def reordered(self, answer: Answer, rows: Array) -> Answer:
        """What the answer becomes when the rows are put in another order."""
        return answer

    def divisor(self, problem: Problem) -> float:
        """What the subject divides the sum of its losses by, before it adds a penalty."""
        return 1.0

    def arguments(self, problem: Problem) -> dict[str, Any]:
        divisor = self.divisor(problem)
        penalties = {name: float(problem[name] / divisor) for name in self.penalties}
        return super().arguments(problem) | penalties

    def called_with(self, problem: Problem, arguments: Mapping[str, Any]) -> Problem:
        """The problem that these data and arguments, in the subject's convention, stand for."""
        divisor = self.divisor(problem)
        return problem.given(
            **{k: divisor * v if k in self.penalties else v for k, v in arguments.items()}
        )

    def pinned(self, problem: Problem) -> Problem:
        """The problem with each argument that the subject's domain leaves no choice about."""
        pins = {name: v for each in self.conditions for name, v in each.pins.items()}
        return self.called_with(problem, pins) if pins else problem

    # Right answers

    def as_answered(self, problem: Problem, answer: Answer) -> Problem:
        """The problem to hold an answer to, if part of it is the subject's to choose."""
        return problem

    @abstractmethod
    def exact(self, problem: Problem) -> Answer:
        """The right answer, correctly rounded however ill conditioned. It may raise `NoAnswer`."""

    def right_answer(self, problem: Problem) -> Answer:
        """The same for an everyday problem, whose rank is what it seems to be."""
        return self.exact(problem)

    def builtin_arguments(self, problem: Problem) -> Iterable[Any]:
        return [problem[name] for name in self.takes]

    def reference(self, problem: Problem) -> Answer:
        """A quick answer, by default the built-in estimator's. Alone, it accuses nobody."""
        fit = type(self).builtin
        returned = fit(problem.X, problem.y, *self.builtin_arguments(problem), **problem.extras)
        names = list(self.shapes(problem))
        return dict(zip(names, returned if len(names) > 1 else [returned], strict=True))

    def yardstick(self, problem: Problem) -> Answer:
        """What a sound method achieves in double precision. Nobody need do better."""
        return self.reference(problem)

    def predictions(self, method: str, eta: Array) -> list[Array]:
        """What an object's `method` may return on rows where Xw + b is η, the usual first."""
        return [eta] if method == "predict" else []

    # Judging

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        """The relative error of each fit."""
        norm, names = np.linalg.norm, self.shapes(problem)
        if missing := [name for name in names if name not in right]:
            raise DeclarationError(
                f"The exact answer has no {missing[0]}. Give all of {list(names)}."
            )
        return np.max([ratio(norm(got[k] - right[k]), norm(right[k])) for k in names], axis=0)

    def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
        """The error by which digits are counted, where the columns may differ wildly in size."""
        return float(self.error(problem, got, right))

    def distance(self, problem: Problem, got: Answer, other: Answer) -> float:
        """How far apart two answers are, even if they are equally good."""
        return float(self.error(problem, got, other))

    def objective(self, problem: Problem, answer: Answer) -> Any:
        """For a minimiser, its objective in high precision. Only a lower one can then accuse."""
        return None

    def could_be_iterate(self, problem: Problem, answer: Answer) -> bool:
        """Whether a sound iteration might stop at this answer, on its way to the right one."""
        return self.iterative

    def covers(self, problem: Problem) -> bool:
        """Whether the kind promises an answer to the problem."""
        return self.any_rank or (problem.rank == problem.d and problem.rows > problem.d)

    def condition(self, problem: Problem) -> float:
        """The condition number that an iterative solver meets."""
        return problem.condition() if problem.rank_is_clear else np.inf

    def amplification(self, problem: Problem) -> float:
        """How much the least stable textbook method magnifies rounding."""
        return problem.amplification()

    def rounding(self, problem: Problem) -> float:
        """The relative error that rounding explains."""
        unit = _SINGLE_ROUNDING if problem.layout == "float32" else _DOUBLE_ROUNDING
        return unit * max(self.amplification(problem), 1.0)

    def suspects(self, wrong: list[Sample]) -> Iterable[Suspect]:
        """Its usual faults, the most specific first. Constants are measured on `wrong`."""
        return ()

    # Running theorems

    def serves(self, kind: type[Subject]) -> bool:
        """Whether the theorems about `kind` apply to this subject."""
        return isinstance(self, kind)

    def problem_of(self, call: Problem, arguments: tuple[Any, ...]) -> Problem | None:
        """The subject's version of a theorem's call to the built-in estimator, if it has one."""
        return (
            None if self.intercept else call.given(**dict(zip(self.takes, arguments, strict=True)))
        )

    def answers(self, arguments: tuple[Any, ...]) -> bool:
        """Whether a call with these arguments asks for what the subject computes."""
        return True

    def returned(self, kind: type[Subject], answer: Answer) -> Any:
        """Its answer as the built-in estimator of `kind` would return it, or None if it cannot."""
        parts = tuple(value for name, value in answer.items() if name != "b")
        return parts if len(parts) > 1 else parts[0]

    # What follows from the above

    @property
    def description(self) -> str:
        return self.title

    @property
    def labels_have_units(self) -> bool:
        """Whether labels can be scaled and shifted, as classes and counts cannot."""
        return any(of_y for _, of_y in self.dimensions.values())

    def promised_rtol(self, problem: Problem) -> float:
        return max(self.rtol, self.sparse_rtol if problem.layout in SPARSE_LAYOUTS else 0.0)

    @once_per_problem
    def tolerance(self, problem: Problem) -> float:
        return max(self.promised_rtol(problem), self.rounding(problem))

    def is_well_conditioned(self, problem: Problem) -> bool:
        if not (problem.rank and problem.n <= self.most_rows and self.covers(problem)):
            return False
        worst = WORST_ITERATIVE_CONDITION if self.promised_rtol(problem) else self.worst_condition
        return self.condition(problem) <= worst and self.rounding(problem) <= self.worst_rounding

    def is_everyday(self, problem: Problem) -> bool:
        """Whether a miss here would be the subject's fault, and not the problem's."""
        labels = np.abs(problem.y).max() or 1.0
        moderate = 1 / _LARGEST_UNIT <= np.abs(problem.X).max() <= _LARGEST_UNIT
        moderate &= 1 / _LARGEST_UNIT <= labels <= self.largest_label
        return bool(moderate) and self.in_domain(problem) and self.is_well_conditioned(problem)


def ratio(error: Any, size: Any) -> Array:
    """error/size, where a size of zero forgives only rounding."""
    return error / np.where(size > 0, size, 1.0)
