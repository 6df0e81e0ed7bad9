"""The conformance checks of a subject: everyday inputs, invariants and stress axes."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import percent
from theoremcheck.record.schema import Description
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.tally import Miss, Tally

from . import axes, envelope, everyday, invariants
from .exact import exact_answer, has_exact_answer
from .example import as_code, shrink
from .findings import NOT_COVERED, Findings, agreement, compare, of_miss, of_tally, setting
from .inputs import Maker

# These chapters come before the catalogue's in a report.
EVERYDAY, INVARIANTS, STRESS = (
    (-3, "Everyday inputs"),
    (-2, "Invariants"),
    (-1, "The operating envelope"),
)
_EXACT_FITS = 4
_WRONG_UNSTRESSED = 1e-3
_STRESS_RULE = (
    "Digits are counted against an exact answer, each coefficient weighted by the size of its "
    "column. The subject is fragile where it keeps under 2 digits, without warning or raising, "
    "while the yardstick keeps 6 (in float32, 4), and wherever it hangs or crashes."
)


@dataclass(frozen=True)
class Examination:
    id: str
    scenario: str
    description: Description
    run: Callable[[Rng], Findings]


def describe(
    chapter: tuple[int, str], place: int, doc: str | None, scenarios: list[str]
) -> Description:
    title, _, text = (doc or "").partition("\n\n")
    return Description(
        title=title, text=text, chapter=chapter[1], order=(chapter[0], place), scenarios=scenarios
    )


def examinations(subject: Subject) -> Iterator[Examination]:
    exact = has_exact_answer(subject)
    for place, family in enumerate(
        everyday.FAMILIES if exact else [everyday.types, everyday.weights]
    ):
        scenarios = family(subject)
        about = describe(EVERYDAY, place, inspect.getdoc(family), list(scenarios))
        for name, problems in scenarios.items():
            yield Examination(
                f"everyday.{family.__name__}", name, about, partial(_everyday, subject, problems)
            )

    if not exact:
        return
    for place, invariant in enumerate(invariants.INVARIANTS):
        trials = invariant(subject)
        about = describe(INVARIANTS, place, inspect.getdoc(invariant), list(trials))
        for name, trial in trials.items():
            yield Examination(
                f"invariant.{invariant.__name__}", name, about, partial(_invariant, subject, trial)
            )
    about = describe(INVARIANTS, place + 1, inspect.getdoc(invariants.inputs_to_watch), [])
    yield Examination("invariant.inputs", "left alone", about, partial(_inputs_left_alone, subject))

    stresses = axes.axes(subject)
    for axis in stresses:
        names = [other.name for other in stresses if other.id == axis.id]
        place = list(axes.TITLES).index(axis.id)
        about = describe(
            STRESS, place, f"{axes.TITLES[axis.id]}\n\n{_STRESS_RULE * (not place)}", names
        )
        yield Examination(axis.id, axis.name, about, partial(_stress, subject, axis))


def _everyday(subject: Subject, problems: everyday.Problems, rng: Rng) -> Findings:
    return of_tally(compare(subject, problems(Maker(subject, rng)), exactly=_EXACT_FITS), rng)


class _NoAnswer(Exception):
    """Carries the miss of a subject that gave no answer."""


def _invariant(
    subject: Subject, trials: Callable[[Maker, invariants.Ask], invariants.Trials], rng: Rng
) -> Findings:
    heard = []

    def ask(problem: Problem) -> Answer:
        outcome = subject.ask(problem)
        heard.append((problem, outcome))
        if outcome.trouble:
            raise _NoAnswer(Miss(problem, outcome, {}, np.inf))
        return outcome.answer

    largest, allowed = 0.0, 0.0
    try:
        for problems, violation in trials(Maker(subject, rng), ask):
            tolerance = sum(subject.tolerance(problem) for problem in problems)
            if violation <= tolerance:
                if violation * allowed >= largest * tolerance:
                    largest, allowed = violation, tolerance
                continue
            # A violation convicts only if one of its fits is itself beyond tolerance.
            tally = Tally(subject)
            for problem, outcome in heard:
                if problem in problems:
                    tally.judge(problem, outcome, exact_answer(subject, problem))
            if tally.miss:
                findings = of_miss(subject, tally.miss, rng)
                claim = agreement("violation", Verdict.FAIL, violation, tolerance, len(heard))
                summary = f"broken by {percent(violation)}, as {findings['summary']}"
                return findings | {"summary": summary, "claims": [claim], "fits": len(heard)}
    except _NoAnswer as stop:
        return of_miss(subject, stop.args[0], rng) | {"fits": len(heard)}
    if not heard:
        return NOT_COVERED
    claim = agreement("violation", Verdict.PASS, largest, allowed, len(heard))
    summary = f"holds in {len(heard)} fits, to within {allowed:.1g}"
    return {"verdict": Verdict.PASS, "summary": summary, "claims": [claim], "fits": len(heard)}


def _inputs_left_alone(subject: Subject, rng: Rng) -> Findings:
    if subject.overwrites:
        return {"verdict": Verdict.SKIP, "summary": "it is allowed to overwrite its inputs"}
    problems = list(invariants.inputs_to_watch(Maker(subject, rng)))
    for problem in problems:
        outcome = subject.ask(problem)
        if outcome.trouble:
            return of_miss(subject, Miss(problem, outcome, {}, np.inf), rng)
        if outcome.modified:
            small = shrink(
                problem, subject.is_everyday, lambda each: bool(subject.ask(each).modified)
            )
            where = setting(subject, problem)
            return {
                "verdict": Verdict.FAIL,
                "summary": f"{subject.name} changed the caller's {outcome.modified} {where}",
                "cause": "It works in place on its input, where it should take a copy.",
                "example": as_code(subject, small, subject.ask(small), {}),
            }
    return {
        "verdict": Verdict.PASS,
        "summary": f"inputs are as they were after {len(problems)} fits",
    }


def _stress(subject: Subject, axis: axes.Axis, rng: Rng) -> Findings:
    unstressed = compare(subject, axis.controls(subject), exactly=2)
    if unstressed.miss and unstressed.miss.error > _WRONG_UNSTRESSED:
        findings = of_tally(unstressed, rng)
        return findings | {"summary": f"before any stress, {findings['summary']}"}

    found, readings = envelope.explore(subject, axis)
    broken = next((each for each in readings if found.is_fragile(each.level)), None)
    ever_right = any(level.right for level in found.levels)
    return {
        "verdict": Verdict.FRAGILE if broken else Verdict.PASS if ever_right else Verdict.SKIP,
        "summary": envelope.in_words(found, axis.suffix),
        "example": envelope.smallest_case(subject, found, broken) if broken else "",
        "envelope": found,
        "fits": axes.VARIANTS * len(readings),
        "fixed_inputs": True,
    }
