"""Names that every stage uses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Fit = Callable[..., Any]
Rng = np.random.Generator

EPSILON = float(np.finfo(float).eps)


class DeclarationError(ValueError):
    """A theorem, claim, model or subject was set up in a way that cannot be checked."""


class NotLinear(Exception):
    """An estimator that should be linear in y is not."""


class WorkerLost(RuntimeError):
    """A process that was running checks is gone, through no fault of the subject's."""


def precision_of(*values: Any) -> float:
    """The ε of the least precise of these numbers."""
    types = [each for value in values for each in _types_in(value)]
    return max([EPSILON, *(float(np.finfo(each).eps) for each in types if each.kind in "fc")])


def _types_in(value: Any) -> set[Any]:
    """One array of them would have only the widest."""
    if isinstance(value, list | tuple):
        return set().union(*map(_types_in, value))
    if hasattr(value, "columns") and hasattr(value, "iloc"):
        return _types_in([column for _, column in value.items()])
    return {np.asarray(value).dtype}
