"""One fit beside the right answer, outside any check."""

import numpy as np

from theoremcheck._base import Array

from .kind import Kind, Sample
from .problem import Answer, NoAnswer, Problem


def sample_of(kind: Kind, problem: Problem) -> Sample | None:
    outcome = kind.fits.ask(problem)
    if outcome.trouble:
        return None
    problem = kind.judging.as_answered(problem, outcome.answer)
    try:
        right = kind.judging.reference(problem) if kind.covers(problem) else None
    except NoAnswer:
        return None
    if right is None:
        return None
    error = float(errors_of(kind, problem, outcome.answer, right))
    return Sample(problem, outcome.answer, right, error > kind.judging.tolerance(problem), error)


def errors_of(kind: Kind, problem: Problem, got: Answer, right: Answer) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        errors = np.asarray(kind.error(problem, got, right))
    return np.where(np.isfinite(errors), errors, np.finfo(float).max)


def gap(kind: Kind, sample: Sample, other: Answer) -> float:
    """How far the subject's answer is from another, which may leave out some of its parts."""
    with np.errstate(all="ignore"):
        return kind.judging.distance(sample.problem, sample.got, sample.got | other)


def digits(error: float) -> float:
    """The correct digits that a relative error leaves, at most 16."""
    kept = -np.log10(max(error, 1e-16)) if error < 1 else 0.0
    return float(np.floor(10 * kept) / 10)
