"""Two textbook solvers, written for any number type, and a type that counts its arithmetic."""

import operator
from collections.abc import Callable, Iterator
from functools import partialmethod
from itertools import count
from typing import SupportsFloat

import numpy as np

from theoremcheck.typing import Array, Fit


class _Counted:
    def __init__(self, value: float, counter: Iterator[int]) -> None:
        self._value, self._counter = value, counter

    def __float__(self) -> float:
        return float(self._value)

    def _apply(self, operation: Callable[[float, float], float], by: SupportsFloat) -> "_Counted":
        next(self._counter)
        return _Counted(operation(self._value, float(by)), self._counter)

    __add__ = partialmethod(_apply, operator.add)
    __sub__ = partialmethod(_apply, operator.sub)
    __mul__ = partialmethod(_apply, operator.mul)
    __truediv__ = partialmethod(_apply, operator.truediv)
    __pow__ = partialmethod(_apply, operator.pow)


def counted(solver: Fit, X: Array, y: Array) -> tuple[Array, int]:
    """The solver's answer, and the number of arithmetic operations that it took."""
    counter = count()
    wrap = np.frompyfunc(lambda value: _Counted(value, counter), 1, 1)
    return solver(wrap(X), wrap(y)).astype(float), next(counter)


def back_substitute(R: Array, b: Array) -> Array:
    """Solve Rw = b, reading only the upper triangle of R."""
    w = b.copy()
    for j in reversed(range(len(w))):
        w[j] /= R[j, j]
        w[:j] -= R[:j, j] * w[j]
    return w


def cholesky(X: Array, y: Array) -> Array:
    """Form the upper triangle of [G Xᵀy], and factorise G = RᵀR in place."""
    d, A = X.shape[1], np.c_[X, y]
    R = np.zeros((d, d + 1), dtype=X.dtype)
    for j in range(d):
        R[j, j:] = X[:, j] @ A[:, j:]
    for j in range(d):
        R[j, j:] /= R[j, j] ** 0.5
        for i in range(j + 1, d):
            R[i, i:] -= R[j, i:] * R[j, i]
    return back_substitute(R, R[:, d])


def reflect(block: Array, v: Array) -> Array:
    """(I − 2vvᵀ/vᵀv)·block, without forming the matrix."""
    return block - np.outer(v * 2 / (v @ v), v @ block)


def householder(X: Array, y: Array, reflect: Fit = reflect) -> Array:
    """Reflect [X y] into [R Qᵀy], one column at a time."""
    d, A = X.shape[1], np.c_[X, y]
    for j in range(d):
        v = A[j:, j].copy()
        # The sign that avoids cancellation.
        v[0] += (v @ v) ** 0.5 * (-1 if float(v[0]) < 0 else 1)
        A[j:, j:] = reflect(A[j:, j:], v)
    return back_substitute(A, A[:d, d])
