"""Somebody's estimator, what its author promises of it, and how it is called."""

import contextlib
import copy
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Self

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.regression.problem import Problem

from .calling import Outcome, Shapes, call, seeded_by
from .domain import Condition, conditions
from .estimator_classes import FreshFit, changed_parameters, fresh_fit, is_estimator
from .spelling import Spelling, spelling_of
from .tolerances import tightened

# A kind says which of these it understands, and the others are refused.
SWITCHES = ("intercept", "weights", "sparse", "float32", "offset", "randomised", "many_responses")
# The use of a pipeline that gives the X which its scalers hand to its last step.
SCALING = "scaling"


class Elsewhere(ABC):
    """Stands in for a target that lives in another process."""

    @abstractmethod
    def ask(self, problem: Problem) -> Outcome: ...

    @abstractmethod
    def expect(self, problems: Sequence[Problem]) -> None:
        """Start on the problems that are likely to be asked next, in this order."""


@dataclass(frozen=True, eq=False)
class Subject:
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
    tighter: Mapping[str, Any] = field(init=False, repr=False)
    scalers: Any = field(default=None, init=False, repr=False)
    is_object: bool = field(default=False, init=False, repr=False)
    spelling: Spelling = field(init=False, repr=False)
    function: Fit = field(init=False, repr=False)
    as_shipped: Fit = field(init=False, repr=False)
    conditions: tuple[Condition, ...] = field(init=False, repr=False)

    title: ClassVar[str]
    # The names of the arguments that follow X and y in a call.
    takes: ClassVar[tuple[str, ...]] = ()
    understands: ClassVar[tuple[str, ...]] = ("sparse", "float32")
    # For a kind that a class with `coef_` can be: the parameter that holds each argument.
    class_parameters: ClassVar[Mapping[str, str] | None] = None
    # What a fitted object reports besides w and b, and how to read it.
    class_reports: ClassVar[Sequence[Callable[[Any], Any]]] = ()
    builtin: ClassVar[Fit]

    def __post_init__(self) -> None:
        for rtol in (self.rtol, self.sparse_rtol):
            if not 0 <= rtol < 1:
                raise DeclarationError(f"rtol is {rtol!r}. Pass a fraction, such as 1e-6.")
        if self.sparse_rtol and not self.sparse:
            raise DeclarationError("sparse_rtol applies to sparse input. Pass sparse=True as well.")
        self._set(conditions=conditions(self.domain, self.takes))
        self._set(as_shipped=self._as_function(self.parameters))
        self._set(function=self._as_function({**self.parameters, **self.careful}))
        self._set(name=self.name or name_of(self.target, self.parameters))
        self._set(tighter=self.careful or tightened(self.target, self.parameters))
        fit = self.as_shipped
        if isinstance(fit, FreshFit):
            self._set(spelling=spelling_of(self.target, fit.settings, convention=fit.convention))
        else:
            self._set(spelling=spelling_of(self.target, self.parameters))
        if stray := self.own_arguments.keys() - set(self.takes):
            raise DeclarationError(
                f"own_arguments holds {min(stray)!r}, but {self.title} takes "
                f"{' and '.join(self.takes) or 'none'}. Correct it, or leave it out."
            )
        for option in SWITCHES:
            if getattr(self, option) and option not in self.understands:
                remedy = "Give X a column of ones" if option == "intercept" else "Leave it out"
                raise DeclarationError(f"{option} does not apply to {self.title}. {remedy}.")

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def _as_function(self, parameters: Mapping[str, Any]) -> Fit:
        signature = ("X", "y", *self.takes)
        keywords = dict.fromkeys(["sample_weight"] * self.weights + ["offset"] * self.offset)
        form = f"f({', '.join([*signature, *(f'{name}=...' for name in keywords)])})"
        if is_estimator(self.target) and self.class_parameters is not None:
            convention = self.convention or self.class_parameters
            fit = fresh_fit(
                self.target, parameters, self.intercept, self.takes, convention, keywords
            )
            own = self.own_arguments or fit.own_arguments
            self._set(intercept=fit.intercept, own_arguments=own, is_object=True)
            return replace(fit, reports=self.class_reports)
        if self.convention:
            raise DeclarationError("convention applies to a class. In a function, convert there.")
        if not callable(self.target) or is_estimator(self.target):
            raise DeclarationError(f"The subject is {self.target!r}. Pass a function {form}.")
        self._set(intercept=bool(self.intercept))
        try:
            inspect.signature(self.target).bind(*signature, **{**parameters, **keywords})
        except TypeError as error:
            raise DeclarationError(
                f"{name_of(self.target, {})} cannot be called as {form}: {error}. "
                "Check its kind and options, or wrap it."
            ) from None
        except ValueError:
            pass  # Compiled functions may have no signature to check.
        return functools.partial(self.target, **parameters)

    def fitted_by(self, elsewhere: Elsewhere | None) -> Self:
        """The same declaration without the user's code, which stays in its own process."""
        declared = copy.copy(self)
        declared._set(
            target=elsewhere,
            function=None,
            as_shipped=None,
            parameters={},
            domain=(),
            convention=None,
            scalers=bool(self.scalers),
        )
        return declared

    def within(self, domain: Any) -> Self:
        """The same subject, with these conditions added to its domain."""
        narrower = copy.copy(self)
        narrower._set(conditions=self.conditions + conditions(domain, self.takes))
        return narrower

    @property
    def notes(self) -> list[str]:
        """What a reader of its verdict must know."""
        allowances = {"": self.rtol, " on sparse input": self.sparse_rtol}
        allowed = " and ".join(f"{rtol:g}{where}" for where, rtol in allowances.items() if rtol)
        domain = "; ".join(condition.text for condition in self.conditions)
        own = " and ".join(self.own_arguments)
        careful = ", ".join(f"{name}={value!r}" for name, value in self.careful.items())
        notes = {
            f"{self.name} is run with {careful}, but not under stress.": careful,
            f"{self.name} is allowed a relative error of {allowed}.": allowed,
            f"{self.name} is checked on your table alone, by the fit of its last step to the "
            "scaled columns. The scalers are taken on trust.": self.scalers,
            f"{self.name} is randomised, so two calls need not agree.": self.randomised,
            f"{self.name} is allowed to overwrite its inputs.": self.overwrites,
            f"{self.name} is checked only within its declared domain: {domain}.": domain,
            f"{self.name} is tried at many values of {own}, its own among them.": own,
        }
        return [*(note for note, applies in notes.items() if applies), *self.remarks]

    def in_domain(self, problem: Problem) -> bool:
        return all(each.holds(problem, self.arguments(problem)) for each in self.conditions)

    def arguments(self, problem: Problem) -> dict[str, Any]:
        """What follows X and y in a call, in the subject's own convention."""
        return {name: problem[name] for name in self.takes}

    def shapes(self, problem: Problem) -> Shapes:
        """The name and shape of each thing that one fit returns."""
        return {"w": (problem.d,), "b": ()} if problem.intercept else {"w": (problem.d,)}

    def expect(self, problems: Sequence[Problem]) -> None:
        if isinstance(self.target, Elsewhere):
            self.target.expect(problems)

    def ask(self, problem: Problem) -> Outcome:
        if isinstance(self.target, Elsewhere):
            return self.target.ask(problem)
        if problem.use == SCALING:
            return call(self.scalers, problem, {}, {"X": problem.X.shape})
        batch, shapes = problem.y.shape[:-1], self.shapes(problem)
        shapes = {name: None if shape is None else batch + shape for name, shape in shapes.items()}
        function = self.as_shipped if problem.stressed else self.function
        if problem.settings:
            careful = {} if problem.stressed else self.careful
            function = self._as_function({**self.parameters, **careful, **problem.settings})
        if problem.use:
            function, shapes = functools.partial(problem.use, function), shapes | problem.use.shapes
        with seeded_by(problem) if self.randomised else contextlib.nullcontext():
            return call(function, problem, self.arguments(problem), shapes)


def name_of(target: Any, parameters: Mapping[str, Any]) -> str:
    """A name that is the same in every run, so never one with an address in it."""
    while isinstance(target, functools.partial):
        target, parameters = target.func, {**target.keywords, **parameters}
    name = getattr(target, "__name__", type(target).__name__)
    parameters = {**changed_parameters(target), **parameters}
    simple = (str, int, float, type(None))
    settings = [
        f"{key}={value!r}" for key, value in parameters.items() if isinstance(value, simple)
    ]
    return f"{name}({', '.join(settings)})" if settings else name
