"""Naming the cause of a miss. A cause is named only if it predicts the subject on fresh data."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.problems.problem import Answer, NoAnswer, Problem

from .comparison import Miss, sample_of
from .inputs import Maker
from .kind import Kind, Sample, Suspect

_FAR_SHAPES = [(14, 3), (37, 6), (23, 9), (61, 4), (6, 11)]
_NEAR_SAMPLES, _MOST_NEAR_SAMPLES, _WITNESSES = 4, 16, 2
# A suspect must account for all but this share of each error.
_UNEXPLAINED = 0.01


def diagnose(subject: Kind, miss: Miss, rng: Rng, *, excusing: bool = False) -> str | None:
    """With `excusing`, only a cause that no warning could excuse."""
    again = sample_of(subject, miss.problem)
    if again is None or _gap(subject, again, miss.outcome.answer) > 0.1 * min(miss.error, 1.0):
        if subject.randomised or excusing:
            return None
        return "Its answer is not repeatable: the same call, made again, gave another."

    make = Maker(subject, rng)
    samples = [*_near(make, miss.problem), *_far(make, miss.problem)]
    wrong = [again, *(sample for sample in samples if sample.wrong)]
    if len(wrong) <= _WITNESSES:
        return None
    with np.errstate(all="ignore"):
        suspects = (s for s in subject.suspects(wrong) if not (excusing and s.excusable))
        guilty = [s for s in suspects if all(_explains(subject, s, w) for w in wrong)]
        for suspect in guilty:
            if all(_explains(subject, suspect, each) for each in samples if not each.wrong):
                return f"It {suspect.text}."
    # A fault that fits only part of the time sits in one branch of the code.
    return f"On some inputs it {guilty[0].text}." if guilty else None


def _near(make: Maker, problem: Problem) -> Iterator[Sample]:
    """Problems like the one that failed, and more of them if the fault comes and goes."""
    seen = wrong = 0
    for _ in range(_MOST_NEAR_SAMPLES):
        fresh = make.like(problem)
        if make.subject.is_everyday(fresh) and (sample := sample_of(make.subject, fresh)):
            yield sample
            seen, wrong = seen + 1, wrong + sample.wrong
        if seen >= _NEAR_SAMPLES and wrong >= _WITNESSES:
            return


def _far(make: Maker, problem: Problem) -> Iterator[Sample]:
    """Other shapes and penalties, which tell a constant factor from a law in n or d."""
    extras = {"weighted": problem.sample_weight is not None, "offset": problem.offset is not None}
    build = partial(make.problem, layout=problem.layout, **extras)
    # A fault in one branch needs neighbours that stay in the branch while n or d changes.
    n, d = problem.n, problem.d
    fresh = make.everyday(build, [*_FAR_SHAPES, (n + 3, d), (n, d + 1), (n + 2, d + 2)])
    return filter(None, (sample_of(make.subject, each) for each in fresh))


def _gap(subject: Kind, sample: Sample, other: Answer) -> float:
    with np.errstate(all="ignore"):
        return subject.distance(sample.problem, sample.got, sample.got | other)


def _explains(subject: Kind, suspect: Suspect, sample: Sample) -> bool:
    try:
        unexplained = _gap(subject, sample, suspect.predict(sample))
    except (ValueError, ZeroDivisionError, NoAnswer):
        return False  # The supposed method has no answer to this problem, yet the subject gave one.
    tolerance = subject.tolerance(sample.problem)
    if not sample.wrong:
        return unexplained <= 2 * tolerance
    error = _gap(subject, sample, sample.right)
    return unexplained <= min(tolerance * max(error, 1.0), _UNEXPLAINED * min(error, 1.0))
