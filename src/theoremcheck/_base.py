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
