"""The eigenvectors of a matrix of cross products, in high precision."""

from decimal import Decimal

import numpy as np

from theoremcheck._base import Array

# Past this many columns they are slow, and an everyday problem does without them.
QUICK_COLUMNS = 12
_DIGITS = 80


def eigen(matrix: Array) -> tuple[Array, Array]:
    """The values from the largest, and the vectors as rows, as precise numbers."""
    import mpmath

    with mpmath.workdps(_DIGITS):
        values, vectors = mpmath.eigsy(mpmath.matrix([[str(x) for x in row] for row in matrix]))
        rows = [[Decimal(str(x)) for x in row] for row in vectors.T.tolist()]
        return np.array([Decimal(str(x)) for x in values])[::-1], np.array(rows)[::-1]
