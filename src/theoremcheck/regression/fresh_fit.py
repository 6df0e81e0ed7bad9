"""Estimators in the style of scikit-learn, as plain functions."""

import copy
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.caller import describe_exception
from theoremcheck.subjects.classes import parameters_of


@dataclass(frozen=True)
class FreshFit:
    """Fits a new copy of a class or an instance on each call.

    `convention` turns the arguments of a call into parameters. `scalers` come before it in a
    pipeline.
    """

    estimator: Any
    settings: Mapping[str, Any]
    convention: Callable[..., Mapping[str, Any]]
    intercept: bool
    own_arguments: Mapping[str, float]
    reports: Sequence[Callable[[Any], Any]] = ()
    scalers: Sequence[Any] = ()

    def with_settings(self, settings: Mapping[str, Any]) -> "FreshFit":
        return replace(self, settings={**self.settings, **settings})

    def new(self, *arguments: float, **settings: Any) -> Any:
        return _new(self.estimator, {**self.settings, **self.convention(*arguments), **settings})

    def has(self, parameter: str) -> bool:
        return parameter in parameters_of(self.estimator)

    def read(self, model: Any, y: Any) -> list[Any]:
        # A classifier keeps its one set of weights as a row.
        w = model.coef_[0] if y.ndim == 1 and np.shape(model.coef_)[:-1] == (1,) else model.coef_
        return [
            w,
            *([model.intercept_] if self.intercept else []),
            *(f(model) for f in self.reports),
        ]

    def __call__(self, X: Any, y: Any, *arguments: float, **keywords: Any) -> Any:
        model = self.new(*arguments)
        model.fit(X, y, **keywords)
        parts = self.read(model, y)
        return parts if len(parts) > 1 else parts[0]


@dataclass(frozen=True)
class FreshTransformer(FreshFit):
    """It is fitted to X alone. Its `answer` is code, which a smallest case prints as it is run."""

    names: Sequence[str] = ()
    answer: str = ""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.evaluated([self.answer], arguments)[0]

    def evaluated(self, expressions: Sequence[str], arguments: Sequence[Any]) -> list[Any]:
        values = dict(zip(self.names, arguments, strict=True))
        model = self.new(*(value for value in arguments if not np.ndim(value)))
        model.fit(values["X"])
        if len(expressions) == 1:
            return [eval(expressions[0], {"model": model, **values})]
        # What one of several does to its arguments or its result is no fault of the next.
        given = ({"model": model, **copy.deepcopy(values)} for _ in expressions)
        return [copy.deepcopy(each) for each in map(eval, expressions, given)]


def fresh_fit(
    kind: Any,
    estimator: Any,
    convention: Mapping[str, str] | Callable[..., Mapping[str, Any]],
    keywords: Mapping[str, None],
) -> FreshFit:
    """A mapping names the parameter for each argument, unless one has the argument's own name.

    Unless told, the intercept follows the estimator's own `fit_intercept`.
    """
    settings, intercept, takes = kind.parameters, kind.intercept, kind.takes
    known, holders = parameters_of(estimator), {}
    if not callable(convention):
        holders = {k: k if it not in known and k in known else it for k, it in convention.items()}
        convention = partial(_held_in, tuple(holders.values()))
    varied = convention(*[0.5] * len(takes))
    unknown = [name for name in {**settings, **varied} if name not in known]
    if unknown and not _takes_any_keyword(estimator):
        wrap = f"Wrap it in f(X, y, {', '.join(takes)}), or in Python pass convention="
        raise DeclarationError(
            f"The estimator has no parameter {unknown[0]}, only {list(known)}. "
            f"{wrap if unknown[0] in varied else 'Check the spelling'}."
        )
    for holder in varied.keys() & settings.keys():
        raise DeclarationError(
            f"{holder} is varied by the checks, so it cannot be set. Leave it out."
        )
    if intercept is not None and intercept != settings.get("fit_intercept", intercept):
        raise DeclarationError("fit_intercept contradicts the intercept option. Give one of them.")
    data = ["X"] if kind.class_answer else ["X", "y"]
    sample = _sample(estimator, {**settings, **varied}, data, keywords)
    if intercept is None:
        intercept = bool(getattr(sample, "fit_intercept", False))
    if "fit_intercept" in known:
        settings = {**settings, "fit_intercept": intercept}
    own = {} if isinstance(estimator, type) else _own_arguments(known, holders)
    parts: Any = estimator, settings, convention, intercept, own, kind.class_reports, kind.scalers
    if kind.class_answer:
        return replace(
            FreshTransformer(*parts), names=[*kind.data, *takes], answer=kind.class_answer
        )
    return FreshFit(*parts)


def _held_in(holders: tuple[str, ...], *arguments: float) -> dict[str, float]:
    return dict(zip(holders, arguments, strict=True))


def _sample(
    estimator: Any, settings: Mapping[str, Any], data: list[str], keywords: Mapping[str, None]
) -> Any:
    try:
        sample = _new(estimator, settings)
    except Exception as error:
        raise DeclarationError(
            f"Creating the estimator {describe_exception(error)}. Give it the parameters that it "
            "needs, as with --set NAME=VALUE."
        ) from None
    try:
        inspect.signature(sample.fit).bind(*data, **keywords)
    except TypeError as error:
        raise DeclarationError(
            f"Its fit cannot be called with {[*data, *keywords]}: {error}. Check --set, "
            "--weights and --offset."
        ) from None
    except ValueError:
        pass  # A compiled method may have no signature to check.
    return sample


def _own_arguments(known: Mapping[str, Any], holders: Mapping[str, str]) -> dict[str, float]:
    own = {name: known[holder] for name, holder in holders.items() if known.get(holder) is not None}
    for name, value in own.items():
        if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
            raise DeclarationError(
                f"The estimator has {holders[name]}={value!r}, and a {name} is one number, 0 or "
                "more. Give it one, or pass its class."
            )
    return {name: it if isinstance(it, int) else float(it) for name, it in own.items()}


def _takes_any_keyword(estimator: Any) -> bool:
    found = inspect.signature(estimator).parameters.values() if isinstance(estimator, type) else ()
    return any(parameter.kind == parameter.VAR_KEYWORD for parameter in found)


def _new(estimator: Any, settings: Mapping[str, Any]) -> Any:
    if isinstance(estimator, type):
        return estimator(**settings)
    model = copy.deepcopy(estimator)
    if hasattr(model, "set_params"):
        model.set_params(**settings)
    else:
        for name, value in {**_derived(model, settings), **settings}.items():
            setattr(model, name, value)
    return model


def _derived(model: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes that its constructor would work out differently under these settings."""
    names, own = parameters_of(type(model)).keys(), parameters_of(model)
    if not (names <= own.keys() and hasattr(model, "__dict__")):
        return {}
    before, after = (
        vars(type(model)(**{name: given[name] for name in names}))
        for given in (own, {**own, **settings})
    )
    return {name: value for name, value in after.items() if repr(value) != repr(before.get(name))}


def scaled(fit: FreshFit, X: Any, y: Any, *_: Any) -> Any:
    """The X that a pipeline's scalers hand to its last step."""
    for step in fit.scalers:
        X = copy.deepcopy(step).fit_transform(X, y)
    return X
