"""Exact answers, which share no code with the estimators.

Cross products are summed in integers, with no rounding at all, and the small system that they form
is solved to 250 digits. Inputs may be floats, fractions or decimals.
"""

import math
from typing import Any

import mpmath
import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.inference import Inference
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import LAD, Regression
from theoremcheck.subjects.subject import Subject

from .yardstick import linear_programme

_MP = mpmath.mp.clone()
_MP.dps = 250
# The minimum-norm solution is the limit of ridge. This close to it, no double can tell them apart.
_VANISHING_PENALTY = _MP.mpf(10) ** -120
_CUT = 1e-15

_precise = np.vectorize(_MP.mpf, otypes=[object])


def has_exact_answer(subject: Subject) -> bool:
    return isinstance(subject, Regression | Inference)


def exact_answer(subject: Subject, problem: Problem, *, truncate: bool = False) -> Answer:
    """What the subject should return, correctly rounded."""
    if isinstance(subject, LAD):
        return exact_lad(problem)
    covariance = isinstance(subject, Inference)
    return exact_least_squares(problem, covariance=covariance, truncate=truncate)


def exact_least_squares(
    problem: Problem, *, covariance: bool = False, truncate: bool = False
) -> Answer:
    """Ridge, or the shortest least-squares solution if the penalty is zero.

    `truncate` drops the directions of a well-conditioned problem that only the rounding of its
    entries created: in binary, 0.1 + 0.2 is not 0.3.
    """
    d, moments = problem.d, _cross_products(problem)
    means, moments = moments[0, 1:] / moments[0, 0], _reduced(moments, problem.intercept)
    gram, cross = moments[:d, :d], moments[:d, d]
    penalty = _MP.mpf(problem.penalty) or _VANISHING_PENALTY * (gram.trace() or 1)
    if truncate:
        # The filter λ²/(λ² + p²) is steep enough to be a cut, across so wide a gap.
        gram, cross, penalty = gram @ gram, gram @ cross, (_CUT * gram.trace()) ** 2
    identity = np.eye(d, dtype=int).astype(object)
    sides = np.column_stack([cross, identity] if covariance else [cross])
    solved = _solve(gram + identity * penalty, sides)
    w = solved[:, 0]
    answer = {"w": w, "b": means[d] - means[:d] @ w} if problem.intercept else {"w": w}
    if covariance:
        freedom = int(np.count_nonzero(problem.row_weights)) - d
        answer["cov"] = solved[:, 1:] * ((moments[d, d] - cross @ w) / freedom)
    return {name: np.array(value, dtype=float) for name, value in answer.items()}


def exact_lad(problem: Problem) -> Answer:
    """A minimiser of the absolute residuals, to about 13 digits however badly X is conditioned.

    The loss is equivariant. So the columns are made orthonormal and the labels made residuals, both
    in high precision, and the linear programme sees only a perfectly scaled problem.
    """
    first = 0 if problem.intercept else 1
    moments = _cross_products(problem)[first:, first:] / problem.total_weight
    X, y = _precise(np.insert(problem.X, 0, 1.0, axis=1)[:, first:]), _precise(problem.y)
    gram = moments[:-1, :-1]
    w = _solve(gram, moments[:-1, -1:])[:, 0]
    residual = y - X @ w
    if size := np.abs(residual).max():
        root = np.array(_MP.cholesky(_MP.matrix(gram.tolist()), tol=0).tolist())
        basis = _solve(gram, root)
        Z, r = (X @ basis).astype(float), (residual / size).astype(float)
        w = w + basis @ _precise(linear_programme(Z, r, problem.row_weights)) * size
    w = w.astype(float)
    return {"w": w[1:], "b": w[0]} if problem.intercept else {"w": w}


def _as_integers(values: Array) -> tuple[Array, int]:
    ratios = [value.as_integer_ratio() for value in values.ravel().tolist()]
    unit = math.lcm(*{denominator for _, denominator in ratios})
    integers = np.array([top * (unit // bottom) for top, bottom in ratios], dtype=object)
    return integers.reshape(values.shape), unit


def _cross_products(problem: Problem) -> Array:
    """AᵀWA, where A = [1 X y]."""
    A, unit = _as_integers(np.column_stack([np.ones(problem.n), problem.X, problem.y]))
    if problem.sample_weight is None:
        return _precise(A.T @ A) / unit**2
    weights, weight_unit = _as_integers(problem.sample_weight)
    return _precise(A.T * weights @ A) / (unit**2 * weight_unit)


def _reduced(moments: Array, intercept: bool) -> Array:
    """The cross products of [X y], about the means if there is an intercept."""
    sums = moments[0, 1:]
    return moments[1:, 1:] - np.outer(sums, sums) / moments[0, 0] if intercept else moments[1:, 1:]


def _solve(matrix: Array, sides: Array) -> Any:
    """Gauss–Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    rows = np.column_stack([matrix, sides])
    for k in range(len(rows)):
        pivot = rows[k, k + 1 :] / rows[k, k]
        rows[:, k + 1 :] -= np.outer(rows[:, k], pivot)
        rows[k, k + 1 :] = pivot
    return rows[:, len(rows) :]
