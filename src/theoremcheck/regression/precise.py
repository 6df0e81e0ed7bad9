"""Arrays of decimals with hundreds of digits, for exact answers. They work as NumPy's do."""

import decimal
import itertools
import math
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any

import numpy as np

from theoremcheck._base import Array

from .problem import Answer, Problem

DIGITS = 250
# Twice this many rows of products of two slices still sum to under 2⁵³.
_MANY_ROWS, _SLICE_BITS = 2**14, 19


def digits(count: int = DIGITS) -> Any:
    """A `with` block in which precise numbers keep this many digits."""
    return decimal.localcontext(decimal.Context(prec=count, Emax=10**9, Emin=-(10**9)))


def exactly(solver: Callable[..., Answer]) -> Callable[..., Answer]:
    """Run a solver in 250 digits, and round its answer to doubles."""

    @wraps(solver)
    def rounded(*arguments: Any, **keywords: Any) -> Answer:
        with digits():
            answer = solver(*arguments, **keywords)
        return {name: np.array(value, dtype=float) for name, value in answer.items()}

    return rounded


def _number(value: Any) -> Decimal:
    if isinstance(value, float | int | Decimal):
        return Decimal(value)
    top, bottom = value.as_integer_ratio()
    return Decimal(top) / bottom


def precise(values: Any) -> Any:
    """Floats, integers or fractions as precise numbers. Those never mix with floats."""
    array = np.asarray(values)
    numbers = np.array([_number(each) for each in array.ravel().tolist()], dtype=object)
    return numbers.reshape(array.shape)[()]


def identity(size: int) -> Array:
    return precise(np.eye(size, dtype=int))


def solve(matrix: Array, sides: Array) -> Any:
    """Gauss–Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    rows = np.column_stack([matrix, sides])
    for k in range(len(rows)):
        pivot = rows[k, k + 1 :] / rows[k, k]
        rows[:, k + 1 :] -= np.outer(rows[:, k], pivot)
        rows[k, k + 1 :] = pivot
    return rows[:, len(rows) :].reshape(sides.shape)


def cholesky(matrix: Array) -> Array:
    root = 0 * matrix
    for k in range(len(matrix)):
        column = matrix[k:, k] - root[k:, :k] @ root[k, :k]
        root[k:, k] = column / np.sqrt(column[0])
    return root


def cross_products(problem: Problem) -> Array:
    """AᵀWA, where A = [1 X y]. It is summed in integers, with no rounding at all."""
    table = np.column_stack([np.ones(problem.n), problem.X, problem.y])
    if problem.n > _MANY_ROWS and problem.sample_weight is None and table.dtype == float:
        return sum(map(_in_slices, np.array_split(table, problem.n // _MANY_ROWS)))
    A, unit = _as_integers(table)
    if problem.sample_weight is None:
        return precise(A.T @ A) / unit**2
    weights, weight_unit = _as_integers(problem.sample_weight)
    return precise(A.T * weights @ A) / (unit**2 * weight_unit)


def _in_slices(A: Array) -> Any:
    """AᵀA by BLAS. Each column is cut into slices so short that no sum of their products rounds."""
    slices, units, rest = [], [], A.copy()
    unit = np.ldexp(1.0, np.frexp(np.abs(A).max(axis=0))[1])
    while rest.any():
        unit = np.maximum(unit / 2**_SLICE_BITS, np.finfo(float).smallest_subnormal)
        slices.append(np.trunc(rest / unit))
        units.append(precise(unit))
        rest -= slices[-1] * unit
    pairs = itertools.product(zip(slices, units, strict=True), repeat=2)
    return sum(precise(a.T @ b) * np.outer(u, v) for (a, u), (b, v) in pairs)


def _as_integers(values: Array) -> tuple[Array, int]:
    if values.dtype == float:
        # Each double is a 53-bit whole number times a power of two.
        fractions, powers = np.frexp(values)
        lowest = min(int(powers.min()) - 53, 0)
        wholes = np.ldexp(fractions, 53).astype(np.int64).astype(object)
        return wholes << (powers - 53 - lowest).astype(object), 1 << -lowest
    ratios = [value.as_integer_ratio() for value in values.ravel().tolist()]
    unit = math.lcm(*{denominator for _, denominator in ratios})
    integers = np.array([top * (unit // bottom) for top, bottom in ratios], dtype=object)
    return integers.reshape(values.shape), unit


def log(values: Array) -> Array:
    """NumPy's logarithm does not know decimals."""
    return np.array([each.ln() for each in values]) if values.dtype == object else np.log(values)


def without_dust(values: Any) -> Any:
    """For showing. High precision leaves a trace, such as 1e-120, where zero is right."""
    largest = np.max(np.abs(values), initial=0)
    return np.where(np.abs(values) < max(1e-90, 1e-50 * largest), 0.0, values)
