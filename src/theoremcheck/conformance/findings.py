"""From a comparison to the findings of a check: verdict, summary, cause and example."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.decision.wording import counted, percent
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import LAD, Ridge
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.tally import Miss, Tally

from .diagnosis import diagnose
from .exact import exact_answer, has_exact_answer
from .example import as_code, shrink

Findings = dict[str, Any]

_LOOKAHEAD = 32
NOT_COVERED = {
    "verdict": Verdict.SKIP,
    "summary": "these inputs are not everyday ones, or not ones that it promises to solve",
}


def right_answer(subject: Subject, problem: Problem) -> Answer:
    """For a well-conditioned problem."""
    if problem.y.ndim > 1:
        # The built-in estimator is confirmed by single fits. A whole batch would take minutes.
        return subject.reference(problem)
    if not has_exact_answer(subject):
        return subject.reference(problem)
    deficient = problem.rank < min(problem.n - problem.intercept, problem.d)
    return exact_answer(subject, problem, truncate=deficient and not problem.penalty)


def compare(subject: Subject, problems: Iterable[Problem], *, exactly: int) -> Tally:
    """Compare until a miss. Exact answers are slow, so the built-in estimator screens for them.

    Of the small problems, the first `exactly` go straight to the exact answer, in case the subject
    and the built-in estimator share a fault.
    """
    tally = Tally(subject)
    for problem in _announced(subject, iter(problems)):
        direct = tally.fits < exactly and problem.d <= 12 and problem.n <= 300
        tally.compare(
            problem, right_answer(subject, problem) if direct else subject.reference(problem)
        )
        if confirmed(tally):
            break
    return tally


def _announced(subject: Subject, problems: Iterator[Problem]) -> Iterator[Problem]:
    while coming := list(islice(problems, _LOOKAHEAD)):
        subject.expect(coming)
        yield from coming


def confirmed(tally: Tally) -> Miss | None:
    """The tally's miss, if it stands against the exact answer. Nobody is accused on less."""
    if miss := tally.miss:
        tally.miss = None
        tally.judge(miss.problem, miss.outcome, right_answer(tally.subject, miss.problem))
    return tally.miss


def agreement(label: str, verdict: Verdict, error: float, tolerance: float, fits: int) -> Evidence:
    point = Point(error, error, error, 0.0, tolerance, 1.0) if np.isfinite(error) else None
    return Evidence("agreement", "=", verdict, point, label=label, draws=fits)


def setting(subject: Subject, problem: Problem) -> str:
    penalty = f", penalty {subject.arguments(problem)[0]:.3g}" if isinstance(subject, Ridge) else ""
    return f"({problem}{penalty})"


def of_tally(tally: Tally, rng: Rng) -> Findings:
    subject, miss, label = tally.subject, confirmed(tally), "largest error of a fit"
    if not tally.fits:
        return NOT_COVERED
    counts = {"fits": tally.fits, "batched_fits": tally.batched_fits}
    if miss is None:
        summary = f"right in {counted(tally.fits, 'fit')}, to within {tally.tolerance:.1g}"
        claim = agreement(label, Verdict.PASS, tally.error, tally.tolerance, tally.fits)
        return {"verdict": Verdict.PASS, "summary": summary, "claims": [claim], **counts}

    findings = of_miss(subject, miss, rng)
    if not miss.outcome.trouble:
        tolerance = subject.tolerance(miss.problem)
        findings["claims"] = [agreement(label, Verdict.FAIL, miss.error, tolerance, tally.fits)]
    return findings | counts


def of_miss(subject: Subject, miss: Miss, rng: Rng) -> Findings:
    problem, where = miss.problem, setting(subject, miss.problem)
    where += "".join(f", and warned “{each}”" for each in miss.outcome.warnings[:2])
    if problem.y.ndim > 1:
        return _of_batch(subject, miss, where, rng)
    if miss.outcome.trouble:
        summary = f"{subject.name} {miss.outcome.message} {where}"
        return {"verdict": Verdict.ERROR, "summary": summary, "example": _smallest(subject, miss)}

    kind = subject.title + (f' with loss="{subject.loss}"' if isinstance(subject, Ridge) else "")
    off = "its objective is too high" if isinstance(subject, LAD) else "off"
    promised = subject.promised_rtol(problem) > subject.rounding(problem)
    excuse = "it promises" if promised else "rounding explains"
    size = f"{off} by {percent(miss.error)} {where}; {excuse} {subject.tolerance(problem):.1g}"
    return {
        "verdict": Verdict.FAIL,
        "summary": f"{subject.name} is not {kind}: {size}",
        "cause": diagnose(subject, miss, rng),
        "example": _smallest(subject, miss),
    }


def _of_batch(subject: Subject, miss: Miss, where: str, rng: Rng) -> Findings:
    singles = (miss.problem.but(y=y) for y in miss.problem.y[:_LOOKAHEAD])
    if single := compare(subject, singles, exactly=1).miss:
        return of_miss(subject, single, rng)
    what = miss.outcome.message or f"is off by {percent(miss.error)}"
    return {
        "verdict": Verdict.ERROR if miss.outcome.trouble else Verdict.FAIL,
        "summary": f"{subject.name} {what} on a batch of {len(miss.problem.y)} responses {where}",
        "cause": "It is right on one response at a time, and not on many at once.",
        "example": as_code(subject, miss.problem, miss.outcome, miss.right),
    }


def _smallest(subject: Subject, miss: Miss) -> str:
    smallest = miss

    def misses_alike(problem: Problem) -> bool:
        nonlocal smallest
        tally = Tally(subject)
        tally.compare(problem, subject.reference(problem))
        found = tally.miss
        # The example should show the same trouble, and show it plainly.
        if (
            found
            and found.outcome.trouble == miss.outcome.trouble
            and found.error >= min(miss.error, 1) / 10
        ):
            smallest = found
        return smallest is found

    # Each try at a hang or a crash would cost a timeout or a restart.
    if miss.outcome.trouble != "died":
        shrink(miss.problem, subject.is_everyday, misses_alike)
    return as_code(
        subject, smallest.problem, smallest.outcome, right_answer(subject, smallest.problem)
    )
