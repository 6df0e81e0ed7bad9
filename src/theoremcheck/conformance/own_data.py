"""One fit to a user's own data, which may be as ill conditioned as any stress."""

from dataclasses import replace

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.problems.problem import NoAnswer, Problem
from theoremcheck.record.schema import Envelope, Finding

from . import envelope
from .comparison import Comparison
from .findings import not_covered, of_comparison
from .inputs import Maker
from .kind import Kind

_NEEDED_DIGITS = 6


def as_given(subject: Kind, X: Array, y: Array, rng: Rng) -> Finding:
    """It is right on your data, exactly as they are."""
    rows = np.linspace(0, len(y) - 1, min(len(y), subject.most_rows)).round().astype(int)
    problem = Problem(X[rows], y[rows], intercept=bool(subject.intercept))
    found = _judged(subject, subject.pinned(problem.given(**subject.choose_for_data(problem))), rng)
    if len(rows) == len(y):
        return found
    return replace(found, summary=f"on {len(rows)} evenly spaced rows, {found.summary}")


def _judged(subject: Kind, problem: Problem, rng: Rng) -> Finding:
    if not subject.in_domain(problem):
        return not_covered(outside_domain=True)
    if subject.is_well_conditioned(problem):
        return of_comparison(Comparison(subject).through([problem], exactly=1), rng)
    # In its own units, a column that is merely small would pass for a dependent one.
    sizes = np.abs(problem.X).max(axis=0)
    if not subject.covers(problem.but(X=problem.X / np.where(sizes, sizes, 1))):
        reason = f"{subject.title} is not defined on these data, as when columns are dependent"
        return Finding(verdict=Verdict.SKIP, summary=reason)
    if subject.is_everyday(tamed := _standardised(subject, problem)):
        found = of_comparison(Comparison(subject).through([tamed], exactly=1), rng)
        if found.verdict.red:
            return replace(found, summary=f"with the columns standardised, {found.summary}")
    try:
        return _as_stress(subject, problem.but(stressed=True))
    except NoAnswer as error:
        return Finding(verdict=Verdict.SKIP, summary=f"there is no right answer: {error}")


def _standardised(subject: Kind, problem: Problem) -> Problem:
    """A column of years should not excuse a fault that has nothing to do with it."""
    X = problem.X - problem.X.mean(axis=0) * problem.intercept
    sizes = np.sqrt(np.mean(X**2, axis=0))
    unit = np.abs(problem.y).max() if subject.labels_have_units else 1.0
    tamed = problem.but(X=X / np.where(sizes, sizes, 1), y=problem.y / unit)
    return subject.pinned(tamed.given(**subject.choose_for_data(tamed)))


def _as_stress(subject: Kind, problem: Problem) -> Finding:
    plain = Maker(subject, np.random.default_rng(0)).plainest()
    idle = {warning for each in plain for warning in subject.ask(each.but(stressed=True)).warnings}
    reading, name = envelope.read(subject, problem, 1.0, idle), subject.yardstick_name
    level, outcome = reading.level, reading.outcome
    if outcome.trouble in ("died", "invalid"):
        summary = f"{subject.name} {outcome.message}"
        return Finding(verdict=Verdict.ERROR, summary=summary, symptom=outcome.message, fits=1)
    if subject.ties and outcome.answer:
        # Real data tie, and then only the objective can be judged.
        digits = envelope.digits(float(subject.error(problem, outcome.answer, reading.right)))
        level = replace(level, digits=digits, yardstick=_NEEDED_DIGITS)
        summary = f"keeps {digits:g} digits of the objective"
    else:
        summary = f"keeps {level.digits:g} digits, where {name} keeps {level.yardstick:g}"
    if level.signal:
        summary += "; it " + (outcome.message or f"warned “{outcome.warnings[0]}”")
    fragile = Envelope("", name, _NEEDED_DIGITS, []).is_fragile(level)
    verdict = Verdict.FRAGILE if fragile else Verdict.PASS if level.right else Verdict.SKIP
    return Finding(verdict=verdict, summary=summary, fits=1)
