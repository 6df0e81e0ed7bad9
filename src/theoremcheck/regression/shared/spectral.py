"""Faults of least squares that show in its filter factors: a ridge, a cutoff, an early stop."""

from collections.abc import Callable, Iterator

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression.kind import Kind, Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem

from . import suspects
from .weights import with_its_intercept

_BLOWN_UP, _LOOSEST_TOLERANCE = 1e8, 1e-4
_HIDDEN: dict[str, Callable[[Problem], float]] = {
    "": lambda p: 1.0,
    "·n": lambda p: p.total_weight,
    "·tr(XᵀX)/d": lambda p: float(np.sum(p.sigma**2)) / p.d,
    "·tr(XᵀX)": lambda p: float(np.sum(p.sigma**2)),
    "·σ₁²": lambda p: p.sigma[0] ** 2,
}


def ridge_of(problem: Problem) -> float:
    return problem.arguments.get("penalty", 0.0)


def _directions(problem: Problem) -> Array:
    """The right singular vectors that span the data, as rows."""
    return problem.svd[2][: problem.rank]


def _curvature(problem: Problem) -> Array:
    """σᵢ² + ridge, along those directions."""
    return problem.sigma[: problem.rank] ** 2 + ridge_of(problem)


def _filtered(sample: Sample, factors: Array) -> Answer:
    """The right answer, with its part along each direction multiplied by a factor."""
    V = _directions(sample.problem)
    return with_its_intercept(sample.problem, (V @ sample.right["w"] * factors) @ V)


def _nearest(sample: Sample, answers: list[Answer]) -> Answer:
    return min(answers, key=lambda answer: float(np.linalg.norm(answer["w"] - sample.got["w"])))


def solve(problem: Problem) -> Answer:
    """Ridge with the problem's penalty, even if that is zero or negative."""
    U, sigma, _ = problem.svd
    effects = problem.plain[1] @ U[:, : problem.rank] * sigma[: problem.rank]
    return with_its_intercept(problem, effects / _curvature(problem) @ _directions(problem))


def effective_ridge(sample: Sample) -> float:
    """The p for which Xᵀ(y − Xw) = p·w, as nearly as any does."""
    (X, y), w = sample.problem.plain, sample.got["w"]
    return float((X @ w) @ (y - X @ w) / (w @ w))


def clearest(wrong: list[Sample]) -> Sample:
    """A ridge is measured best where it is largest beside the data."""
    return max(
        wrong, key=lambda s: np.nan_to_num(abs(effective_ridge(s)) / s.problem.sigma[0] ** 2)
    )


def of_the_penalty(kind: Kind, wrong: list[Sample]) -> Iterator[Suspect]:
    probe = clearest(wrong)
    return suspects.of_penalty(kind, "penalty", probe.problem, effective_ridge(probe), solve)


def hidden_ridges(wrong: list[Sample]) -> Iterator[Suspect]:
    def adding(size: float, law: Callable[[Problem], float]) -> Callable[[Sample], Answer]:
        return lambda s: solve(s.problem.given(penalty=ridge_of(s.problem) + size * law(s.problem)))

    probe = clearest(wrong)
    for name, law in _HIDDEN.items():
        if (size := (effective_ridge(probe) - ridge_of(probe.problem)) / law(probe.problem)) > 0:
            text = f"has a hidden ridge: it adds {size:.3g}{name} to the diagonal of XᵀX"
            yield Suspect(text, adding(size, law))


def of_filter_factors(wrong: list[Sample]) -> Iterator[Suspect]:
    def leak(sample: Sample) -> Answer:
        w, V = sample.got["w"], _directions(sample.problem)
        return with_its_intercept(sample.problem, sample.right["w"] + w - V @ w @ V)

    def blown_up(sample: Sample) -> Answer:
        """Huge weights, mostly in the null space. A divergent descent has none there."""
        w, V = sample.got["w"], _directions(sample.problem)
        huge = np.linalg.norm(w) > _BLOWN_UP * np.linalg.norm(sample.right["w"])
        return (
            sample.got if huge and np.linalg.norm(V @ w) < np.linalg.norm(w) / 2 else sample.right
        )

    def truncated(sample: Sample) -> Answer:
        place = np.arange(sample.problem.rank)
        return _nearest(sample, [_filtered(sample, place <= last) for last in place])

    yield Suspect("divides by a singular value or pivot that is zero but for rounding", blown_up)
    yield Suspect(
        "fits the data, but not with the shortest weights: part of them lies in the null space "
        "of X",
        leak,
    )
    yield Suspect("truncates: it drops the weakest singular directions of X", truncated)
    text = "stops conjugate gradients early: tighten its tolerance, or declare its error as rtol"
    yield Suspect(text, _conjugate_gradients, early=not any(map(_is_past_any_tolerance, wrong)))
    if descent := next(filter(None, map(_step_and_count, wrong)), None):
        yield from _gradient_descents(*descent)


def _is_past_any_tolerance(sample: Sample) -> bool:
    """Whether the residual of its normal equations is over twice the loosest tolerance in use.

    That may be relative or absolute, on the sum of the squares or on their mean.
    """
    (X, y), w, p = sample.problem.plain, sample.got["w"], sample.problem
    residual = np.linalg.norm(X.T @ (y - X @ w) - ridge_of(p) * w)
    return bool(residual > 2 * _LOOSEST_TOLERANCE * max(float(np.linalg.norm(y @ X)), 100 * p.n))


def _conjugate_gradients(sample: Sample) -> Answer:
    """The nearest iterate. That of step k is the best point of a Krylov space of dimension k."""
    h, V = _curvature(sample.problem), _directions(sample.problem)
    target = V @ sample.right["w"]
    basis, iterates = (h * target)[:, None], []
    for _ in h:
        basis = np.linalg.qr(basis).Q
        best = basis @ np.linalg.solve(basis.T * h @ basis, basis.T @ (h * target))
        iterates.append(with_its_intercept(sample.problem, best @ V))
        basis = np.column_stack([basis, h * basis[:, -1]])
    return _nearest(sample, iterates)


def _step_and_count(sample: Sample) -> tuple[Sample, float, int] | None:
    """The η and t for which (1 − ηhᵢ)ᵗ of each of the two slowest directions is still missing."""
    from scipy.optimize import brentq

    V = _directions(sample.problem)
    missing = 1 - (V @ sample.got["w"]) / (V @ sample.right["w"])
    if len(missing) < 2 or not 1e-7 < missing[-2] < missing[-1] < 1:
        return None
    h, logs = _curvature(sample.problem)[-2:], np.log(missing[-2:])

    def counts(step: float) -> Array:
        return logs / np.log1p(-step * h)

    ends = np.array([1e-9, 1 - 1e-9]) / h[0]
    if np.diff(counts(ends[0])) * np.diff(counts(ends[1])) >= 0:
        return None
    count = max(
        round(counts(brentq(lambda step: np.diff(counts(step))[0], *ends, xtol=1e-300))[1]), 1
    )
    return sample, float(-np.expm1(logs[1] / count) / h[1]), count


def _gradient_descents(probe: Sample, step: float, count: int) -> Iterator[Suspect]:
    rules: list[Callable[[Sample], float]] = [
        lambda s: _curvature(s.problem)[0],
        lambda s: _curvature(s.problem)[0] + _curvature(s.problem)[-1],
        lambda s: s.problem.total_weight,
        lambda s: float(np.sum(s.problem.sigma**2)) + ridge_of(s.problem),
        lambda s: 1.0,
    ]

    def descent(rule: Callable[[Sample], float]) -> Callable[[Sample], Answer]:
        return lambda s: _filtered(
            s, 1 - (1 - step * rule(probe) / rule(s) * _curvature(s.problem)) ** count
        )

    for rule in rules:
        text = f"stops gradient descent early, after {count} steps"
        yield Suspect(text, descent(rule), early=True)
