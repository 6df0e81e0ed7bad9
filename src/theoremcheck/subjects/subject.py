"""What every kind of subject shares: its options, how it is called, and how close it must come."""

import copy
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from theoremcheck._base import EPSILON, Array, DeclarationError, Fit, Rng

from .calling import Outcome, Shapes, call
from .objects import fresh_fit, is_estimator
from .problem import Answer, Problem

# The c of c·ε·κ: wide enough for every textbook method, and far too narrow for a wrong formula.
_DOUBLE_ROUNDING = 2**14 * EPSILON
_SINGLE_ROUNDING = 2**6 * float(np.finfo(np.float32).eps)
# An everyday problem is well conditioned, more so for an iterative solver, and in moderate units.
_WORST_CONDITION, _WORST_ITERATIVE_CONDITION, _LOOSEST = 1e5, 1e2, 1e-3
_LARGEST_UNIT = 1e3


class Elsewhere(ABC):
    """Stands in for a target that lives in another process."""

    @abstractmethod
    def ask(self, problem: Problem) -> Outcome: ...

    @abstractmethod
    def expect(self, problems: Sequence[Problem]) -> None:
        """Start on the problems that are likely to be asked next, in this order."""


@dataclass(frozen=True, eq=False)
class Subject(ABC):
    """A function, or a scikit-learn-style class or instance, and what it promises.

    `intercept`: it fits one, outside any penalty or norm, and a function returns (w, b).
    `weights`: it takes `sample_weight=`. `sparse`, `float32`: it also takes such input.
    `rtol`, `sparse_rtol`: the relative error of an iterative solver, on all or on sparse input.
    `many_responses`: given y as (n, k), it returns w as (k, d).
    `overwrites`: it may work in place on its inputs.
    `parameters`: keyword arguments for the function or the class.
    `remarks`: sentences to print with its verdict.
    """

    target: Any
    _: KW_ONLY
    name: str = ""
    intercept: bool | None = None
    weights: bool = False
    sparse: bool = False
    float32: bool = False
    rtol: float = 0.0
    sparse_rtol: float = 0.0
    many_responses: bool = False
    overwrites: bool = False
    parameters: Mapping[str, Any] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    function: Fit = field(init=False, repr=False)
    # What an instance was set up with. The checks vary the penalty, and try this one too.
    own_penalty: float | None = field(default=None, init=False, repr=False)

    title: ClassVar[str]
    signature: ClassVar[tuple[str, ...]] = ("X", "y")
    builtin: ClassVar[Fit]
    unsupported: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        for rtol in (self.rtol, self.sparse_rtol):
            if not 0 <= rtol < 1:
                raise DeclarationError(f"rtol is {rtol!r}. Pass a fraction, such as 1e-6.")
        if self.sparse_rtol and not self.sparse:
            raise DeclarationError("sparse_rtol applies to sparse input. Pass sparse=True as well.")
        object.__setattr__(self, "function", self._as_function())
        object.__setattr__(self, "name", self.name or name_of(self.target, self.parameters))
        if given := [option for option in self.unsupported if getattr(self, option)]:
            remedy = (
                "Give X a column of ones instead" if given[0] == "intercept" else "Leave it out"
            )
            raise DeclarationError(f"{given[0]} does not apply to {self.title}. {remedy}.")

    def _as_function(self) -> Fit:
        form = f"f({', '.join(self.signature)}{', sample_weight=...' * self.weights})"
        if is_estimator(self.target) and self.takes_estimators:
            penalised = "penalty" in self.signature
            fit = fresh_fit(self.target, self.parameters, self.intercept, penalised)
            object.__setattr__(self, "intercept", fit.intercept)
            object.__setattr__(self, "own_penalty", fit.own_penalty)
            return fit
        if not callable(self.target) or is_estimator(self.target):
            raise DeclarationError(f"The subject is {self.target!r}. Pass a function {form}.")
        object.__setattr__(self, "intercept", bool(self.intercept))
        keywords = {**self.parameters, **({"sample_weight": None} if self.weights else {})}
        try:
            inspect.signature(self.target).bind(*self.signature, **keywords)
        except TypeError as error:
            raise DeclarationError(
                f"{name_of(self.target, {})} cannot be called as {form}: {error}. "
                "Check its kind and options, or wrap it."
            ) from None
        except ValueError:
            pass  # Compiled functions may have no signature to check.
        return functools.partial(self.target, **self.parameters)

    def fitted_by(self, elsewhere: Elsewhere | None) -> Self:
        """The same declaration without the user's code, which stays in its own process."""
        declared = copy.copy(self)
        vars(declared).update(target=elsewhere, function=None, parameters={})
        return declared

    @property
    def notes(self) -> list[str]:
        """What a reader of its verdict must know."""
        allowances = {"": self.rtol, " on sparse input": self.sparse_rtol}
        allowed = " and ".join(f"{rtol:g}{where}" for where, rtol in allowances.items() if rtol)
        notes = {
            f"{self.name} is allowed a relative error of {allowed}.": allowed,
            f"{self.name} is allowed to overwrite its inputs.": self.overwrites,
            f"{self.name} is tried at many values of alpha, its own among them.": self.own_penalty,
        }
        return [*(note for note, applies in notes.items() if applies), *self.remarks]

    @property
    def takes_estimators(self) -> bool:
        """Whether `coef_` and `intercept_` are all that this kind returns."""
        return False

    def serves(self, kind: type["Subject"]) -> bool:
        """Whether the theorems about `kind` apply to this subject."""
        return isinstance(self, kind)

    def pose(self, X: Array, y: Array, extra: tuple[Any, ...], weights: Array | None) -> Problem:
        """The subject's version of a call to the built-in estimator."""
        return Problem(X, y, sample_weight=weights, extra=extra)

    def completed(self, problem: Problem, rng: Rng) -> Problem:
        """The problem, with everyday values for the arguments that follow X and y."""
        return problem

    def arguments(self, problem: Problem) -> tuple[Any, ...]:
        """What follows X and y in a call, in the subject's own convention."""
        return problem.extra

    @abstractmethod
    def shapes(self, problem: Problem) -> Shapes:
        """The name and shape of each thing that one fit returns."""

    def expect(self, problems: Sequence[Problem]) -> None:
        if isinstance(self.target, Elsewhere):
            self.target.expect(problems)

    def ask(self, problem: Problem) -> Outcome:
        if isinstance(self.target, Elsewhere):
            return self.target.ask(problem)
        batch = problem.y.shape[:-1]
        shapes = {name: batch + shape for name, shape in self.shapes(problem).items()}
        return call(self.function, problem, self.arguments(problem), shapes)

    def reference(self, problem: Problem) -> Answer:
        """The built-in estimator's answer."""
        weights = {} if problem.sample_weight is None else {"sample_weight": problem.sample_weight}
        returned = type(self).builtin(problem.X, problem.y, *problem.extra, **weights)
        names = list(self.shapes(problem))
        return dict(zip(names, returned if len(names) > 1 else [returned], strict=True))

    @abstractmethod
    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        """The relative error of each fit."""

    def covers(self, problem: Problem) -> bool:
        """Whether the problem is one that the subject promises to solve."""
        rows = np.count_nonzero(problem.row_weights)
        return problem.rank == problem.d and int(rows) > problem.d

    def promised_rtol(self, problem: Problem) -> float:
        return max(self.rtol, self.sparse_rtol if problem.layout == "sparse" else 0.0)

    def rounding(self, problem: Problem) -> float:
        """The relative error that rounding explains."""
        unit = _SINGLE_ROUNDING if problem.layout == "float32" else _DOUBLE_ROUNDING
        return unit * max(problem.amplification, 1.0)

    def tolerance(self, problem: Problem) -> float:
        return max(self.promised_rtol(problem), self.rounding(problem))

    def is_everyday(self, problem: Problem) -> bool:
        """Whether a miss here would be the subject's fault, and not the problem's."""
        units = np.abs(problem.X).max(), np.abs(problem.y).max() or 1.0
        moderate = all(1 / _LARGEST_UNIT <= unit <= _LARGEST_UNIT for unit in units)
        return moderate and self.is_well_conditioned(problem)

    def is_well_conditioned(self, problem: Problem) -> bool:
        if not (problem.rank and self.covers(problem)):
            return False
        worst = _WORST_ITERATIVE_CONDITION if self.promised_rtol(problem) else _WORST_CONDITION
        return (
            problem.condition <= worst
            and self.rounding(problem) <= _LOOSEST
            and (problem.penalty > 0 or problem.rank_is_clear)
        )


def name_of(target: Any, parameters: Mapping[str, Any]) -> str:
    """A name that is the same in every run, so never one with an address in it."""
    while isinstance(target, functools.partial):
        target, parameters = target.func, {**target.keywords, **parameters}
    name = getattr(target, "__name__", type(target).__name__)
    if hasattr(target, "get_params") and not isinstance(target, type):
        defaults = inspect.signature(type(target)).parameters
        changed = {
            key: value
            for key, value in target.get_params().items()
            if key in defaults and repr(value) != repr(defaults[key].default)
        }
        parameters = {**changed, **parameters}
    simple = (str, int, float, type(None))
    settings = [
        f"{key}={value!r}" for key, value in parameters.items() if isinstance(value, simple)
    ]
    return f"{name}({', '.join(settings)})" if settings else name


def ratio(error: Array, size: Array) -> Array:
    """error/size, where a size of zero forgives only rounding."""
    return error / np.where(size > 0, size, 1.0)
