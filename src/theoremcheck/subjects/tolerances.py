"""The parameters by which a solver can be asked to work harder, as people usually name them."""

import contextlib
import inspect
import re
from collections.abc import Mapping
from typing import Any

from .classes import is_estimator, parameters_of

_TOLERANCE = re.compile(r"(\w*_|[arfgx])?tol(erance)?")
_STEPS = re.compile(r"(max|n|num)_?(iter(ation)?|step|sweep|epoch)s?|(iteration|step|epoch)s")


def tightened(target: Any, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """A ten-thousandth of each tolerance, and twenty times the steps."""
    values = {**_defaults(target), **parameters}
    found = {name: v for name, v in values.items() if type(v) in (int, float) and v > 0}
    return {
        **{k: float(f"{v / 1e4:.1g}") for k, v in found.items() if _TOLERANCE.fullmatch(k)},
        **{k: 20 * v for k, v in found.items() if _STEPS.fullmatch(k)},
    }


def _defaults(target: Any) -> dict[str, Any]:
    with contextlib.suppress(TypeError, ValueError):  # Compiled code may have no signature.
        if is_estimator(target):
            return parameters_of(target)
        return {name: p.default for name, p in inspect.signature(target).parameters.items()}
    return {}
