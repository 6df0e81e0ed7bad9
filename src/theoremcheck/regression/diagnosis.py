"""Naming the cause of a miss. A cause is named only if it predicts the subject on fresh data."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from theoremcheck._base import Rng

from .inputs import Maker
from .kind import Kind, Sample, Suspect
from .problem import NoAnswer, Problem
from .samples import gap, sample_of

IN_PART = "On some inputs"
_FAR_SHAPES = [(14, 3), (37, 6), (23, 9), (61, 4), (6, 11)]
_NEAR_SAMPLES, _MOST_NEAR_SAMPLES, _WITNESSES = 4, 16, 2
# A suspect must account for all but this share of each error.
_UNEXPLAINED = 0.01
# Or, where the solver is itself inexact, for all but this share in three fits of four.
_BLURRED = 0.1


def diagnose(
    kind: Kind, missed: Sample, rng: Rng, *, excusing: bool = False, formula_only: bool = False
) -> str | None:
    """With `excusing`, only a cause that no warning could excuse."""
    again = sample_of(kind, missed.problem)
    if again is None or gap(kind, again, missed.got) > 0.1 * min(missed.error, 1.0):
        if kind.randomised or excusing or formula_only:
            return None
        return "Its answer is not repeatable: the same call, made again, gave another."

    make = Maker(kind, rng)
    samples = [*_near(make, missed.problem), *_far(make, missed.problem)]
    wrong = [again, *(sample for sample in samples if sample.wrong)]
    if len(wrong) <= _WITNESSES:
        return None
    with np.errstate(all="ignore"):
        suspects = (
            each
            for each in kind.suspects(wrong)
            if not ((excusing and each.excusable) or (formula_only and each.early))
        )
        guilty = [s for s in suspects if all(_explains(kind, s, w) for w in wrong)]
        for suspect in guilty:
            if all(_explains(kind, suspect, each) for each in samples if not each.wrong):
                return f"It {suspect.text}."
    # A fault that fits only part of the time sits in one branch of the code.
    return f"{IN_PART} it {guilty[0].text}." if guilty else None


def likeliest(kind: Kind, samples: list[Sample]) -> Suspect | None:
    """A fault of formula that accounts for most of the error in most of these fits.

    The rest is left to the solver's own inaccuracy. Its constants are measured on half of the fits.
    """
    wrong = [each for each in samples if each.wrong]
    if len(wrong) <= _WITNESSES:
        return None

    def share_left(suspect: Suspect) -> float:
        shares: list[float] = []
        for each in wrong:
            shares.append(_unexplained(kind, suspect, each) / gap(kind, each, each.right))
            if sum(not share <= _BLURRED for share in shares) > len(wrong) / 4:
                return np.inf
        return float(max(np.median(shares), _UNEXPLAINED))

    with np.errstate(all="ignore"):
        left = {s: share_left(s) for s in kind.suspects(wrong[::2]) if not s.early}
    least = min(left.values(), default=np.inf)
    # Twice as close is no better, so that a short constant stands before a long one.
    return next((suspect for suspect, share in left.items() if share <= 2 * least < np.inf), None)


def shows(kind: Kind, suspect: Suspect, sample: Sample) -> bool:
    """Whether the fault, more than the solver's own inaccuracy, makes this fit wrong."""
    with np.errstate(all="ignore"):
        left = _unexplained(kind, suspect, sample)
    return sample.wrong and left <= _BLURRED * gap(kind, sample, sample.right)


def neighbours(make: Maker, problem: Problem) -> Iterator[Problem]:
    """Everyday problems like the one that failed."""
    fresh = (make.like(problem) for _ in range(_MOST_NEAR_SAMPLES))
    return filter(make.kind.judging.is_everyday, fresh)


def _near(make: Maker, problem: Problem) -> Iterator[Sample]:
    """Fits to its neighbours, and more of them if the fault comes and goes."""
    seen = wrong = 0
    for fresh in neighbours(make, problem):
        if sample := sample_of(make.kind, fresh):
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
    return filter(None, (sample_of(make.kind, each) for each in fresh))


def _unexplained(kind: Kind, suspect: Suspect, sample: Sample) -> float:
    try:
        return gap(kind, sample, suspect.predict(sample))
    except (ValueError, ZeroDivisionError, NoAnswer):
        return (
            np.inf
        )  # The supposed method has no answer to this problem, yet the subject gave one.


def _explains(kind: Kind, suspect: Suspect, sample: Sample) -> bool:
    unexplained = _unexplained(kind, suspect, sample)
    tolerance = kind.judging.tolerance(sample.problem)
    if not sample.wrong:
        return unexplained <= 2 * tolerance
    error = gap(kind, sample, sample.right)
    return unexplained <= min(tolerance * max(error, 1.0), _UNEXPLAINED * min(error, 1.0))
