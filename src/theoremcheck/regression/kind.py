"""A kind of regression: a subject, with the mathematics that says whether it is right."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

import numpy as np

from theoremcheck._base import Array, DeclarationError, Fit, Rng
from theoremcheck.checks.verifiable import Plan, Scope
from theoremcheck.subjects.subject import Subject

from . import hooks
from .fitting import Fitting, declared
from .problem import Answer, Problem, Shapes

# A function of the kind that gives a check's scenarios by name. Its docstring describes them.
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


@dataclass(frozen=True)
class Range:
    in_words: str
    holds: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Kind(ABC):
    """A function, or a scikit-learn-style class or instance, and what it promises.

    `intercept`: it fits one, outside any penalty or norm, and a function returns (w, b).
    `weights`: it takes `sample_weight=`. `offset`: it takes `offset=`, one number a row.
    `sparse`, `float32`: it also takes such input. `randomised`: two calls may differ.
    `rtol`, `sparse_rtol`: the relative error of an iterative solver, on all or on sparse input.
    `many_responses`: given y as (n, k), it returns w as (k, d).
    `overwrites`: it may work in place on its inputs.
    `domain`: the only inputs that it is meant for, such as "n > d" or "dense only".
    `parameters`: keyword arguments for the function or the class.
    `careful`: more of them, such as a tight tolerance, for all but the stress axes.
    `alternatives`: other parameters, such as another solver, to try as a remedy where it is wrong.
    `convention`: for a class, a function from the kind's arguments to its parameters.
    `own_arguments`: values of the arguments to try besides, by default those of an instance.
    `most_fits`: for a slow subject, the default of `max_fits`.
    `remarks`: sentences to print with its verdict.
    `arrays`: "torch" or "jax", for a function that takes that library's arrays.
    `scalers`: those that come before it in a pipeline.

    A new kind needs a `title`, a `builtin` estimator in double precision, an `exact` answer and its
    checks. All else has a default, which suits f(X, y) -> w on tall designs of full rank.
    """

    target: Any
    _: KW_ONLY
    name: str = ""
    intercept: bool | None = None
    weights: bool = False
    sparse: bool = False
    float32: bool = False
    offset: bool = False
    randomised: bool = False
    rtol: float = 0.0
    sparse_rtol: float = 0.0
    many_responses: bool = False
    overwrites: bool = False
    domain: Any = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    careful: Mapping[str, Any] = field(default_factory=dict)
    alternatives: Sequence[Mapping[str, Any]] = ()
    convention: Callable[..., Mapping[str, Any]] | None = None
    own_arguments: Mapping[str, float] = field(default_factory=dict)
    most_fits: int | None = None
    remarks: tuple[str, ...] = ()
    scalers: Sequence[Any] = ()
    arrays: str = ""

    subject: Subject = field(init=False, repr=False)
    fits: Fitting = field(init=False, repr=False)
    judging: Any = field(init=False, repr=False)
    serving: Any = field(init=False, repr=False)
    description: str = field(init=False, repr=False)
    is_object: bool = field(init=False, repr=False)
    # The parameters that make it work harder.
    tighter: Mapping[str, Any] = field(init=False, repr=False)
    # Whether labels can be scaled and shifted, as classes and counts cannot.
    labels_have_units: bool = field(init=False, repr=False)

    title: ClassVar[str]
    builtin: ClassVar[Fit]
    everyday: ClassVar[Sequence[Family]]
    invariants: ClassVar[Sequence[Family]]
    stresses: ClassVar[Sequence[Family]]
    # The rarer hooks, which a kind overrides in a class of the same name.
    Judging: ClassVar[type[hooks.Judging]] = hooks.Judging
    Serving: ClassVar[type[hooks.Serving]] = hooks.Serving

    # How it is called

    # The names of the data in a call, and of the arguments that follow them.
    data: ClassVar[tuple[str, ...]] = ("X", "y")
    takes: ClassVar[tuple[str, ...]] = ()
    # The values that a user may ask to have tried.
    ranges: ClassVar[Mapping[str, Range]] = {}
    # Which of the options from `intercept` to `many_responses` it can be given.
    understands: ClassVar[tuple[str, ...]] = ("sparse", "float32")
    # Options of its own that must be one of a few words, each with its meaning.
    choices: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    # The arguments that are added to the sum of the rows' losses, and the built-in's `loss`.
    penalties: ClassVar[tuple[str, ...]] = ()
    builtin_loss: ClassVar[str] = "sum"
    # For a kind that a class with `coef_` can be: the parameter that holds each argument.
    class_parameters: ClassVar[Mapping[str, str] | None] = None
    # What a fitted object reports besides w and b, and how to read it.
    class_reports: ClassVar[Sequence[Callable[[Any], Any]]] = ()
    # For a class whose answer is not `coef_`: that answer, as code about the fitted `model`.
    class_answer: ClassVar[str] = ""

    # What it is like

    # Whether it promises an answer on wide designs and dependent columns.
    any_rank: ClassVar[bool] = False
    # Whether several answers can be right, so that rounded data make a poor example.
    ties: ClassVar[bool] = False
    # Whether it is solved by iteration, so that a warning can admit to having stopped early.
    iterative: ClassVar[bool] = False
    # Whether its job is the raw columns, so that to rescale them first is no remedy.
    takes_raw_columns: ClassVar[bool] = False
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
    largest_label: ClassVar[float] = hooks.LARGEST_UNIT
    yardstick_name: ClassVar[str] = "the built-in estimator"
    # For arguments and parts of the answer: the powers of X's unit and of y's that each carries.
    dimensions: ClassVar[Mapping[str, tuple[int, int]]] = {"w": (-1, 1), "b": (0, 1)}
    # For those that are arrays: which of their axes run over the "rows" or the "columns" of X.
    axes: ClassVar[Mapping[str, tuple[str, ...]]] = {}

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
        self._set(fits=Fitting(self), judging=self.Judging(self), serving=self.Serving(self))
        self._set(**declared(self))

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def __getstate__(self) -> dict[str, Any]:
        """The user's code stays in its own process."""
        code: dict[str, Any] = {"target": None, "parameters": {}, "domain": (), "convention": None}
        return vars(self) | code | {"scalers": [None] * len(self.scalers)}

    def plan(self, scope: Scope) -> Plan:
        from .plan import plan_of

        return plan_of(self, scope)

    # Posing problems

    def labels(self, scores: Array, rng: Rng) -> Array:
        """Labels of its own sort, from a linear signal with noise."""
        return scores

    def require_labels(self, y: Array) -> None:  # noqa: B027
        """Refuse a user's labels if they are not of its sort."""

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> Mapping[str, Any]:
        """Values of its arguments. `strength` asks for a penalty of that relative size.

        A `stressed` problem may be badly scaled, and its arguments must still matter.
        """
        return {}

    def covers(self, problem: Problem) -> bool:
        """Whether the kind promises an answer to the problem."""
        return self.any_rank or (problem.rank == problem.d and problem.rows > problem.d)

    # Judging answers

    def shapes(self, problem: Problem) -> Shapes:
        """The name and shape of each thing that one fit returns."""
        return {"w": (problem.d,), "b": ()} if problem.intercept else {"w": (problem.d,)}

    @abstractmethod
    def exact(self, problem: Problem) -> Answer:
        """The right answer, correctly rounded however ill conditioned. It may raise `NoAnswer`."""

    def yardstick(self, problem: Problem) -> Answer:
        """What a sound method achieves in double precision. Nobody need do better."""
        return self.judging.reference(problem)

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        """The relative error of each fit."""
        norm, names = np.linalg.norm, self.shapes(problem)
        if missing := [name for name in names if name not in right]:
            raise DeclarationError(
                f"The exact answer has no {missing[0]}. Give all of {list(names)}."
            )
        return np.max([ratio(norm(got[k] - right[k]), norm(right[k])) for k in names], axis=0)

    def objective(self, problem: Problem, answer: Answer) -> Any:
        """For a minimiser, its objective in high precision. Only a lower one can then accuse."""
        return None

    def condition(self, problem: Problem) -> float:
        """The condition number that an iterative solver meets."""
        return problem.condition() if problem.rank_is_clear else np.inf

    def amplification(self, problem: Problem) -> float:
        """How much the least stable textbook method magnifies rounding."""
        return problem.amplification()

    # Explaining faults

    def suspects(self, wrong: list[Sample]) -> Iterable[Suspect]:
        """Its usual faults, the most specific first. Constants are measured on `wrong`."""
        return ()


def ratio(error: Any, size: Any) -> Array:
    """error/size, where a size of zero forgives only rounding."""
    return error / np.where(size > 0, size, 1.0)
