"""Faults that show in the filter factors: wrong penalties, lost directions and early stopping."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import Ridge, loss_divisors
from theoremcheck.subjects.subject import Subject

Law = Callable[[Problem], float]

_BLOWN_UP = 1e8


@dataclass(frozen=True, eq=False)
class Sample:
    """A problem, the subject's answer and the right one."""

    problem: Problem
    got: Answer
    right: Answer
    wrong: bool

    @cached_property
    def directions(self) -> Array:
        """The right singular vectors that span the data, as rows."""
        return np.linalg.svd(self.problem.plain[0], full_matrices=False)[2][: self.problem.rank]

    @property
    def curvature(self) -> Array:
        """σᵢ² + penalty, along those directions."""
        return self.problem.sigma[: self.problem.rank] ** 2 + self.problem.penalty

    def filtered(self, factors: Array) -> Answer:
        """The right answer, with its part along each direction multiplied by a factor."""
        return _complete(
            self.problem, (self.directions @ self.right["w"] * factors) @ self.directions
        )

    def nearest(self, answers: list[Answer]) -> Answer:
        return min(answers, key=lambda answer: float(np.linalg.norm(answer["w"] - self.got["w"])))


@dataclass(frozen=True)
class Suspect:
    """`text` completes the sentence "It ...". A prediction may leave out part of an answer."""

    text: str
    predict: Callable[[Sample], Answer]


def _complete(problem: Problem, w: Array) -> Answer:
    X_mean, y_mean = problem.centre
    return {"w": w, "b": y_mean - X_mean @ w} if problem.intercept else {"w": w}


def solve(problem: Problem) -> Answer:
    """Ridge with the problem's penalty, even if that is zero or negative."""
    (X, y), rank = problem.plain, problem.rank
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    gain = sigma[:rank] / (sigma[:rank] ** 2 + problem.penalty)
    return _complete(problem, (y @ U[:, :rank] * gain) @ Vt[:rank])


def _with_penalty(text: str, penalty: Law) -> Suspect:
    return Suspect(text, lambda sample: solve(sample.problem.but(penalty=penalty(sample.problem))))


def _effective_penalty(sample: Sample) -> float:
    """The p for which Xᵀ(y − Xw) = p·w, as nearly as any does."""
    (X, y), w = sample.problem.plain, sample.got["w"]
    return float((X @ w) @ (y - X @ w) / (w @ w))


_FACTORS: dict[str, Law] = {
    "": lambda p: 1.0,
    "n": lambda p: p.total_weight,
    "1/n": lambda p: 1 / p.total_weight,
    "d": lambda p: p.d,
    "1/d": lambda p: 1 / p.d,
    "(n − 1)/n": lambda p: 1 - 1 / p.total_weight,
    "(n + 1)/n": lambda p: 1 + 1 / p.total_weight,
    "n/(n − 1)": lambda p: p.total_weight / (p.total_weight - 1 or np.nan),
    "(n − d)/n": lambda p: 1 - p.d / p.total_weight,
    "d/n": lambda p: p.d / p.total_weight,
    "n/d": lambda p: p.total_weight / p.d,
    "√n": lambda p: p.total_weight**0.5,
    "1/√n": lambda p: p.total_weight**-0.5,
    "√d": lambda p: p.d**0.5,
    "the number of rows over the sum of the weights": lambda p: p.n / p.total_weight,
}
_HIDDEN: dict[str, Law] = {
    "": lambda p: 1.0,
    "·n": lambda p: p.total_weight,
    "·tr(XᵀX)/d": lambda p: float(np.sum(p.sigma**2)) / p.d,
    "·tr(XᵀX)": lambda p: float(np.sum(p.sigma**2)),
    "·σ₁²": lambda p: p.sigma[0] ** 2,
}


def penalty_faults(subject: Subject, wrong: list[Sample]) -> Iterator[Suspect]:
    # The penalty is measured best where it is largest beside the data.
    probe = max(
        wrong, key=lambda s: np.nan_to_num(abs(_effective_penalty(s)) / s.problem.sigma[0] ** 2)
    )
    seen, given = _effective_penalty(probe), probe.problem.penalty
    if isinstance(subject, Ridge):
        yield from _conventions(subject)
        for name, law in _FACTORS.items():
            if law(probe.problem):
                yield _multiplied(seen / given / law(probe.problem), name, law)
    for name, law in _HIDDEN.items():
        size = (seen - given) / law(probe.problem)
        text = f"has a hidden ridge: it adds {size:.3g}{name} to the diagonal of XᵀX"
        if size > 0:
            yield _with_penalty(text, lambda p, size=size, law=law: p.penalty + size * law(p))  # type: ignore[misc]


def _multiplied(constant: float, name: str, law: Law) -> Suspect:
    number = f"{constant:.6g}"
    factor = name if name and number == "1" else "·".join(filter(None, [number, name]))
    text = f"is exact ridge with the penalty multiplied by {factor}"
    return _with_penalty(text, lambda p: constant * law(p) * p.penalty)


def _conventions(subject: Ridge) -> Iterator[Suspect]:
    def read_as(loss: object, power: float) -> Law:
        return lambda p: subject.arguments(p)[0] ** power * loss_divisors(p.total_weight)[str(loss)]

    for loss in loss_divisors(1):
        if loss != subject.loss:
            text = f'is exact ridge under another loss convention: "{loss}", not "{subject.loss}"'
            yield _with_penalty(text, read_as(loss, 1))
    yield _with_penalty("ignores the penalty", lambda p: 0.0)
    yield _with_penalty("is exact ridge with the penalty squared", read_as(subject.loss, 2))
    yield _with_penalty(
        "is exact ridge with the square root of the penalty", read_as(subject.loss, 0.5)
    )


def spectrum_faults(wrong: list[Sample]) -> Iterator[Suspect]:
    def leak(sample: Sample) -> Answer:
        w, V = sample.got["w"], sample.directions
        return _complete(sample.problem, sample.right["w"] + w - V @ w @ V)

    def blown_up(sample: Sample) -> Answer:
        """Huge weights, mostly in the null space. A divergent descent has none there."""
        w, V = sample.got["w"], sample.directions
        huge = np.linalg.norm(w) > _BLOWN_UP * np.linalg.norm(sample.right["w"])
        return (
            sample.got if huge and np.linalg.norm(V @ w) < np.linalg.norm(w) / 2 else sample.right
        )

    def truncated(sample: Sample) -> Answer:
        place = np.arange(sample.problem.rank)
        return sample.nearest([sample.filtered(place <= last) for last in place])

    yield Suspect("divides by a singular value or pivot that is zero but for rounding", blown_up)
    yield Suspect("leaks into the null space: it fits the data, but with longer weights", leak)
    yield Suspect("truncates: it drops the weakest singular directions of X", truncated)
    yield Suspect(
        "stops conjugate gradients early: if that is meant, declare its error as rtol",
        _conjugate_gradients,
    )
    if descent := next(filter(None, map(_step_and_count, wrong)), None):
        yield from _gradient_descents(*descent)


def _conjugate_gradients(sample: Sample) -> Answer:
    """The nearest iterate. That of step k is the best point of a Krylov space of dimension k."""
    h, target = sample.curvature, sample.directions @ sample.right["w"]
    basis, iterates = (h * target)[:, None], []
    for _ in h:
        basis = np.linalg.qr(basis).Q
        best = basis @ np.linalg.solve(basis.T * h @ basis, basis.T @ (h * target))
        iterates.append(_complete(sample.problem, best @ sample.directions))
        basis = np.column_stack([basis, h * basis[:, -1]])
    return sample.nearest(iterates)


def _step_and_count(sample: Sample) -> tuple[Sample, float, int] | None:
    """The η and t for which (1 − ηhᵢ)ᵗ of each of the two slowest directions is still missing."""
    from scipy.optimize import brentq

    missing = 1 - (sample.directions @ sample.got["w"]) / (sample.directions @ sample.right["w"])
    if len(missing) < 2 or not 1e-7 < missing[-2] < missing[-1] < 1:
        return None
    h, logs = sample.curvature[-2:], np.log(missing[-2:])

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
        lambda s: s.curvature[0],
        lambda s: s.curvature[0] + s.curvature[-1],
        lambda s: s.problem.total_weight,
        lambda s: float(np.sum(s.problem.sigma**2)) + s.problem.penalty,
        lambda s: 1.0,
    ]

    def descent(rule: Callable[[Sample], float]) -> Callable[[Sample], Answer]:
        return lambda s: s.filtered(1 - (1 - step * rule(probe) / rule(s) * s.curvature) ** count)

    for rule in rules:
        yield Suspect(f"stops gradient descent early, after {count} steps", descent(rule))
