"""Names that every stage uses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Fit = Callable[..., Any]
Rng = np.random.Generator

EPSILON = float(np.finfo(float).eps)
# threadpoolctl cannot reach Apple's Accelerate, which reads the last of these as it loads.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class DeclarationError(ValueError):
    """A theorem, claim, model or subject was set up in a way that cannot be checked."""


class WorkerLost(RuntimeError):
    """A process that was running checks is gone, through no fault of the subject's."""


def precision_of(*values: Any) -> float:
    """The ε of the least precise of these numbers."""
    types = [np.asarray(each).dtype for each in values]
    return max([EPSILON, *(float(np.finfo(each).eps) for each in types if each.kind in "fc")])
