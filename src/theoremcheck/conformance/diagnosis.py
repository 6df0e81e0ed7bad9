"""Naming the cause of a miss. A cause is named only if it predicts the subject on fresh data."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.record.schema import CAUSE_UNKNOWN
from theoremcheck.subjects.problem import Problem
from theoremcheck.subjects.regression import LAD, weight_error
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.tally import Miss

from .exact import has_exact_answer
from .inputs import Maker
from .spectral import Sample, Suspect
from .suspects import suspects

_FAR_SHAPES = [(14, 3), (37, 6), (23, 9), (61, 4), (6, 11)]
_NEAR_SAMPLES, _MOST_NEAR_SAMPLES, _WITNESSES = 4, 16, 2
# A suspect must account for all but this share of each error.
_UNEXPLAINED = 0.01
_SMALL_ERROR = 1e-4


def diagnose(subject: Subject, miss: Miss, rng: Rng) -> str:
    again = _sample(subject, miss.problem)
    if again is None or _gap(subject, again, miss.outcome.answer) > 0.1 * min(miss.error, 1.0):
        return "Its answer is not repeatable: the same call, made again, gave another."

    make = Maker(subject, rng)
    near, far = list(_near(make, miss.problem)), list(_far(make, miss.problem))
    wrong = [sample for sample in near + far if sample.wrong]
    if len(wrong) >= _WITNESSES:
        with np.errstate(all="ignore"):
            candidates = list(suspects(subject, [again, *wrong]))
            right_elsewhere = [sample for sample in near + far if not sample.wrong]
            guilty = [
                s for s in candidates if all(_explains(subject, s, w) for w in [again, *wrong])
            ]
            for suspect in guilty:
                if all(_explains(subject, suspect, sample) for sample in right_elsewhere):
                    return f"It {suspect.text}."
        # Exactly one fault fits, but only part of the time: it sits in one branch of the code.
        if guilty:
            return f"On some inputs it {guilty[0].text}."
    if miss.error < _SMALL_ERROR and not subject.rtol:
        return (
            f"{CAUSE_UNKNOWN} If it is iterative, declare the accuracy that it promises, as rtol."
        )
    return CAUSE_UNKNOWN


def _sample(subject: Subject, problem: Problem) -> Sample | None:
    outcome = subject.ask(problem)
    if outcome.trouble:
        return None
    right = subject.reference(problem)
    with np.errstate(all="ignore"):
        error = float(subject.error(problem, outcome.answer, right))
    return Sample(problem, outcome.answer, right, not error <= subject.tolerance(problem))


def _near(make: Maker, problem: Problem) -> Iterator[Sample]:
    """Problems like the one that failed, and more of them if the fault comes and goes."""
    seen = wrong = 0
    for _ in range(_MOST_NEAR_SAMPLES):
        fresh = make.like(problem)
        if make.subject.is_everyday(fresh) and (sample := _sample(make.subject, fresh)):
            yield sample
            seen, wrong = seen + 1, wrong + sample.wrong
        if seen >= _NEAR_SAMPLES and wrong >= _WITNESSES:
            return


def _far(make: Maker, problem: Problem) -> Iterator[Sample]:
    """Other shapes and penalties, which tell a constant factor from a law in n or d."""
    build = partial(make.problem, weighted=problem.sample_weight is not None, layout=problem.layout)
    # A fault in one branch needs neighbours that stay in the branch while n or d changes.
    n, d = problem.n, problem.d
    shapes = [*_FAR_SHAPES, (n + 3, d), (n, d + 1), (n + 2, d + 2)]
    fresh = make.everyday(build, shapes if has_exact_answer(make.subject) else [])
    return filter(None, (_sample(make.subject, each) for each in fresh))


def _gap(subject: Subject, sample: Sample, other: dict[str, np.ndarray]) -> float:
    """The distance between answers. Absolute deviations are told apart by their weights here."""
    measure = weight_error if isinstance(subject, LAD) else subject.error
    with np.errstate(all="ignore"):
        return float(measure(sample.problem, sample.got, sample.got | other))


def _explains(subject: Subject, suspect: Suspect, sample: Sample) -> bool:
    try:
        unexplained = _gap(subject, sample, suspect.predict(sample))
    except (ValueError, ZeroDivisionError):
        return False  # The supposed method has no answer to this problem, yet the subject gave one.
    tolerance = subject.tolerance(sample.problem)
    if not sample.wrong:
        return unexplained <= 2 * tolerance
    error = _gap(subject, sample, sample.right)
    return unexplained <= min(tolerance * max(error, 1.0), _UNEXPLAINED * min(error, 1.0))
