"""Estimators in the style of scikit-learn, as plain functions."""

import copy
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from theoremcheck._base import DeclarationError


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

    def __call__(self, X: Any, y: Any, *penalty: float, **keywords: Any) -> Any:
        model = self._new({**self.settings, **dict(zip(["alpha"], penalty, strict=False))})
        model.fit(X, y, **keywords)
        return (model.coef_, model.intercept_) if self.intercept else model.coef_

    def _new(self, settings: Mapping[str, Any]) -> Any:
        if isinstance(self.estimator, type):
            return self.estimator(**settings)
        model = copy.deepcopy(self.estimator)
        for name, value in settings.items():
            setattr(model, name, value)
        return model


def fresh_fit(
    estimator: Any, settings: Mapping[str, Any], intercept: bool | None, penalised: bool
) -> FreshFit:
    """Unless told, the intercept follows the estimator's own `fit_intercept`."""
    known = parameters_of(estimator)
    if unknown := [name for name in settings if name not in known]:
        raise DeclarationError(
            f"The estimator has no parameter {unknown[0]}. It has {list(known)}."
        )
    if penalised and "alpha" not in known:
        raise DeclarationError(
            f"The estimator has no parameter alpha for the penalty, only {list(known)}. "
            "Wrap it in a function f(X, y, penalty)."
        )
    if intercept is None:
        intercept = bool({**known, **settings}.get("fit_intercept", False))
    if "fit_intercept" in known:
        settings = {**settings, "fit_intercept": intercept}
    return FreshFit(estimator, settings, intercept)
