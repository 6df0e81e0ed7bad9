"""Estimators in the style of scikit-learn, as plain functions."""

import copy
import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from theoremcheck._base import DeclarationError

from .calling import describe_exception


def is_estimator(target: Any) -> bool:
    return callable(getattr(target, "fit", None))


def parameters_of(estimator: Any) -> dict[str, Any]:
    """The settings of an instance, or the defaults of a class."""
    if isinstance(estimator, type):
        return {name: p.default for name, p in inspect.signature(estimator).parameters.items()}
    return estimator.get_params() if hasattr(estimator, "get_params") else dict(vars(estimator))


@dataclass(frozen=True)
class FreshFit:
    """Fits a new copy of a class or an instance on each call. Its penalty is named `alpha`."""

    estimator: Any
    settings: Mapping[str, Any]
    intercept: bool
    own_penalty: float | None

    def __call__(self, X: Any, y: Any, *penalty: float, **keywords: Any) -> Any:
        model = _new(
            self.estimator, {**self.settings, **dict(zip(["alpha"], penalty, strict=False))}
        )
        model.fit(X, y, **keywords)
        return (model.coef_, model.intercept_) if self.intercept else model.coef_


def fresh_fit(
    estimator: Any, settings: Mapping[str, Any], intercept: bool | None, penalised: bool
) -> FreshFit:
    """Unless told, the intercept follows the estimator's own `fit_intercept`."""
    known = parameters_of(estimator)
    penalty = {"alpha": 1.0} if penalised else {}
    unknown = [name for name in {**settings, **penalty} if name not in known]
    if unknown and not _takes_any_keyword(estimator):
        remedy = "Wrap it in f(X, y, penalty)" if unknown[0] in penalty else "Check the spelling"
        raise DeclarationError(
            f"The estimator has no parameter {unknown[0]}, only {list(known)}. {remedy}."
        )
    if penalty.keys() & settings:
        raise DeclarationError("alpha is the penalty, which the checks vary. Do not set it.")
    if intercept is not None and intercept != settings.get("fit_intercept", intercept):
        raise DeclarationError("fit_intercept contradicts the intercept option. Give one of them.")
    try:
        sample = _new(estimator, {**settings, **penalty})
    except Exception as error:
        raise DeclarationError(
            f"Creating the estimator {describe_exception(error)}. Give it the parameters that it "
            "needs, as with --set NAME=VALUE."
        ) from None
    if intercept is None:
        intercept = bool(getattr(sample, "fit_intercept", False))
    if "fit_intercept" in known:
        settings = {**settings, "fit_intercept": intercept}
    own = known.get("alpha") if penalised and not isinstance(estimator, type) else None
    if own is not None and not (isinstance(own, Real) and 0 < float(own) < math.inf):
        raise DeclarationError(
            f"The estimator has alpha={own!r}, and a penalty is one positive number. Give it one, "
            "or pass its class."
        )
    return FreshFit(estimator, settings, intercept, None if own is None else float(own))


def _takes_any_keyword(estimator: Any) -> bool:
    found = inspect.signature(estimator).parameters.values() if isinstance(estimator, type) else ()
    return any(parameter.kind == parameter.VAR_KEYWORD for parameter in found)


def _new(estimator: Any, settings: Mapping[str, Any]) -> Any:
    if isinstance(estimator, type):
        return estimator(**settings)
    model = copy.deepcopy(estimator)
    for name, value in settings.items():
        setattr(model, name, value)
    return model
