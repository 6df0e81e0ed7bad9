"""What the estimators share: input checks, batched products and reuse of factorisations."""

import functools
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Factors = TypeVar("Factors")

ROUNDING = 32 * np.finfo(float).eps


def as_problem(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """X as (..., n, d) and y as (..., n), in double precision."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if X.ndim < 2 or y.ndim < 1 or X.shape[-2] != y.shape[-1]:
        raise ValueError(
            f"X has shape {X.shape} and y has shape {y.shape}. Pass X as (n, d) and y as (n,), "
            "with any batch on the leading axes: many label vectors are (k, n)."
        )
    return X, y


def as_row_weights(sample_weight: ArrayLike | None, n: int) -> Array:
    """One non-negative weight a row; ones if none are given."""
    weights = np.ones(n) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.shape != (n,) or not (weights.min() >= 0 and weights.max() > 0):
        raise ValueError(
            f"sample_weight is {weights!r}. Pass {n} non-negative numbers, not all zero."
        )
    return weights


def weighted(X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Array, Array]:
    """The ordinary problem whose squared loss is the weighted one."""
    X, y = as_problem(X, y)
    if sample_weight is None:
        return X, y
    root = np.sqrt(as_row_weights(sample_weight, y.shape[-1]))
    return X * root[:, None], y * root


def require_tall(X: Array) -> None:
    n, d = X.shape[-2:]
    if n < d:
        raise ValueError(f"X has {n} rows and {d} columns, so the fit is not unique. Use min_norm.")


def qr(X: Array, remedy: str) -> tuple[Array, Array]:
    """X = QR, refused if some column is a combination of those before it, but for rounding."""
    Q, R = np.linalg.qr(X)
    dependent = np.abs(np.linalg.diagonal(R)) <= ROUNDING * np.linalg.norm(R, axis=-2)
    if dependent.any():
        raise ValueError(
            f"Column {np.nonzero(dependent)[-1][0]} of X depends on those before it, so the fit "
            f"is not unique. {remedy}"
        )
    return Q, R


def times(rows: Array, matrix: Array) -> Array:
    """Each row vector times one matrix, or times its own matrix of a stack."""
    return rows @ matrix if matrix.ndim == 2 else (rows[..., None, :] @ matrix)[..., 0, :]


def solve(matrix: Array, rows: Array) -> Array:
    """Solve matrix @ w = row for each row, with one matrix or a stack."""
    if matrix.ndim > 2:
        return np.linalg.solve(matrix, rows[..., None])[..., 0]
    return np.linalg.solve(matrix, rows.reshape(-1, len(matrix)).T).T.reshape(rows.shape)


def once_per_design(factorise: Callable[[Array], Factors]) -> Callable[[Array], Factors]:
    """Keep the factors of a read-only design for as long as the design itself lives.

    A simulation fits block after block of labels on one design, which cannot change meanwhile.
    """
    known: dict[int, Factors] = {}

    @functools.wraps(factorise)
    def shared(X: Array) -> Factors:
        if X.flags.writeable or X.base is not None:
            return factorise(X)
        if id(X) not in known:
            known[id(X)] = factorise(X)
            weakref.finalize(X, known.pop, id(X), None)
        return known[id(X)]

    return shared
