"""What a sound solver achieves in double precision. Nobody is blamed for doing no better."""

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.inference import Inference
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import LAD
from theoremcheck.subjects.subject import Subject

MOST_DIGITS = 16.0
# A level of stress counts only if the yardstick keeps this many.
NEEDED_DIGITS, NEEDED_IN_FLOAT32 = 6, 4


def yardstick_name(subject: Subject) -> str:
    return "a linear programme" if isinstance(subject, LAD) else "LAPACK"


def yardstick(subject: Subject, problem: Problem) -> Answer:
    """`numpy.linalg.lstsq`; for ridge, SVD filter factors; for LAD, a standardised programme."""
    if isinstance(subject, LAD):
        return {"w": _standardised_lad(problem)}
    X, y = problem.plain
    if problem.layout == "float32":
        X, y = X.astype(np.float32), y.astype(np.float32)
    if problem.penalty:
        U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
        return {"w": (y @ U * sigma / (sigma**2 + problem.penalty)) @ Vt}
    w = np.linalg.lstsq(X, y)[0]
    if not isinstance(subject, Inference):
        return {"w": w}
    inverse, freedom = np.linalg.lstsq(X, np.eye(problem.n))[0], problem.n - problem.d
    return {"w": w, "cov": inverse @ inverse.T * np.sum((y - X @ w) ** 2) / freedom}


def digits(problem: Problem, got: Answer, right: Answer) -> float:
    """Correct digits, with each coefficient weighted by the size of its column.

    A plain norm would hide a small column that was dropped. Standard errors count too.
    """
    sizes = np.linalg.norm(problem.plain[0], axis=0)
    pairs = [(got["w"], right["w"])]
    if "cov" in right:
        pairs.append((np.abs(np.diag(got["cov"])) ** 0.5, np.abs(np.diag(right["cov"])) ** 0.5))
    with np.errstate(all="ignore"):
        errors = [np.linalg.norm(sizes * (a - b)) / np.linalg.norm(sizes * b) for a, b in pairs]
        kept = np.nan_to_num(
            -np.log10(np.max(errors)), nan=MOST_DIGITS if not np.any(got["w"]) else 0
        )
    return float(np.floor(10 * np.clip(kept, 0, MOST_DIGITS)) / 10)


def linear_programme(X: Array, y: Array, weights: Array) -> Array:
    """Least absolute deviations, as the multipliers of: maximise yᵀa, Xᵀa = 0, |a| ≤ weights."""
    from scipy.optimize import linprog

    bounds = np.outer(weights / weights.max(), [-1, 1])
    tight = {"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10}
    solution = linprog(-y, A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=bounds, options=tight)
    return -solution.eqlin.marginals if solution.success else np.full(X.shape[1], np.nan)


def _standardised_lad(problem: Problem) -> Array:
    X = np.insert(problem.X, 0, 1.0, axis=1) if problem.intercept else problem.X
    # Columns can be centred only if a column of ones is there to take up their means.
    means = X.mean(axis=0) * np.all(X[:, 0] == 1)
    means[0] = 0.0
    scales, unit = np.abs(X - means).max(axis=0), np.abs(problem.y).max() or 1.0
    w = (
        linear_programme((X - means) / scales, problem.y / unit, problem.row_weights)
        * unit
        / scales
    )
    w[0] -= means @ w
    return w[1:] if problem.intercept else w
