"""The settings of estimators in the style of scikit-learn."""

import inspect
from typing import Any


def is_estimator(target: Any) -> bool:
    return callable(getattr(target, "fit", None))


def parameters_of(estimator: Any) -> dict[str, Any]:
    """The settings of an instance, or the defaults of a class."""
    if isinstance(estimator, type):
        return {name: p.default for name, p in inspect.signature(estimator).parameters.items()}
    return estimator.get_params() if hasattr(estimator, "get_params") else dict(vars(estimator))


def changed_parameters(target: Any) -> dict[str, Any]:
    """The settings of an instance that differ from the defaults of its class."""
    if isinstance(target, type) or not hasattr(target, "get_params"):
        return {}
    defaults, own = parameters_of(type(target)), target.get_params()
    return {k: v for k, v in own.items() if k in defaults and repr(v) != repr(defaults[k])}
