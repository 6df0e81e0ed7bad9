"""The operating envelope: where along a stress axis a subject breaks, beside the yardstick."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from theoremcheck.record.schema import Envelope, Level
from theoremcheck.subjects.calling import Outcome
from theoremcheck.subjects.problem import INTEGER_TYPES, Answer, Problem
from theoremcheck.subjects.regression import LAD
from theoremcheck.subjects.subject import Subject

from .axes import VARIANTS, Axis
from .exact import exact_answer
from .example import as_code, shrink
from .inputs import Maker
from .yardstick import digits, yardstick, yardstick_name

_MOST_ROWS_TO_SHRINK = 300
_SPOKE = {"warned": "warns", "raised": "raises", "died": "hangs or crashes"}


@dataclass(frozen=True)
class Reading:
    problem: Problem
    outcome: Outcome
    right: Answer
    level: Level


def read(subject: Subject, problem: Problem, value: float) -> Reading:
    """The digits that the subject and the yardstick keep on one problem."""
    outcome, right = subject.ask(problem), exact_answer(subject, problem)
    kept = digits(problem, outcome.answer, right) if outcome.answer else 0.0
    possible = digits(problem, yardstick(subject, problem), right)
    if outcome.trouble in ("raised", "died"):
        level = Level(value, kept, possible, outcome.trouble)
    else:
        spoke = _speaks_up(subject, problem, outcome)
        level = Level(value, kept, possible, "warned" if spoke else "")
    return Reading(problem, outcome, right, level)


def _speaks_up(subject: Subject, problem: Problem, outcome: Outcome) -> bool:
    """A warning that even an everyday fit of the same layout draws says nothing about this one."""
    if not outcome.warnings:
        return False
    layout = "plain" if problem.layout in INTEGER_TYPES else problem.layout
    weighted = problem.sample_weight is not None
    make = Maker(subject, np.random.default_rng(0))
    plain = make.problem(20, 3, layout=layout, weighted=weighted)
    return bool(set(outcome.warnings) - set(subject.ask(plain).warnings))


def explore(subject: Subject, axis: Axis) -> tuple[Envelope, list[Reading]]:
    """The envelope, and the worst reading at each level, until the subject dies."""
    envelope = Envelope(axis.knob, yardstick_name(subject), axis.needed, [])
    readings: list[Reading] = []
    holds = True
    for value in axis.levels:
        problems = [axis.problem(subject, value, variant) for variant in range(VARIANTS)]
        if readings and readings[-1].level.signal == "died":
            possible = min(
                digits(p, yardstick(subject, p), exact_answer(subject, p)) for p in problems
            )
        else:
            readings.append(_worst([read(subject, each, value) for each in problems]))
            envelope.levels.append(readings[-1].level)
            possible = readings[-1].level.yardstick
        if holds := holds and possible >= axis.needed:
            envelope = replace(envelope, limit=value)
    return envelope, readings


def _worst(tried: list[Reading]) -> Reading:
    """The yardstick's digits are its own worst, so that they do not depend on the subject."""
    possible = min(each.level.yardstick for each in tried)
    worst = min(
        tried, key=lambda r: (r.level.signal != "died", not r.level.silently_wrong, r.level.digits)
    )
    return replace(worst, level=replace(worst.level, yardstick=possible))


def smallest_case(subject: Subject, envelope: Envelope, broken: Reading) -> str:
    """A smaller problem on which the subject is as fragile, and that still has one right answer."""
    spare_rank = broken.problem.d - _rank(broken.problem)

    def eligible(problem: Problem) -> bool:
        rank = _rank(problem)
        same = problem.layout == broken.problem.layout and rank >= max(problem.d - spare_rank, 1)
        return same and (spare_rank > 0 or problem.n > problem.d + 1 + problem.intercept)

    def still_fragile(problem: Problem) -> bool:
        level = read(subject, problem, 0).level
        return level.silently_wrong and envelope.is_fragile(level)

    # Each try at a hang or a crash would cost a timeout or a restart.
    if broken.problem.n <= _MOST_ROWS_TO_SHRINK and broken.level.signal != "died":
        # Round numbers would give absolute deviations several minimisers.
        rounding = not isinstance(subject, LAD)
        smaller = shrink(broken.problem, eligible, still_fragile, rounding=rounding)
        broken = read(subject, smaller, 0)
    return as_code(subject, broken.problem, broken.outcome, broken.right)


def _rank(problem: Problem) -> int:
    """The rank whatever the units of the columns."""
    sizes = np.linalg.norm(problem.plain[0], axis=0)
    return int(np.linalg.matrix_rank(problem.plain[0] / np.where(sizes, sizes, 1)))


def in_words(envelope: Envelope, suffix: str) -> str:
    def at(value: float) -> str:
        mantissa, power = f"{value:.0e}".split("e")
        return (f"{value:g}" if 0.01 <= value < 1e4 else f"{mantissa}e{int(power)}") + suffix

    levels = envelope.levels
    right = list(takewhile(lambda level: level.right, levels))
    parts = [f"right to {at(right[-1].value)}" if right else "not right at the first level"]
    if len(right) == len(levels):
        parts = [f"right throughout, to {at(right[-1].value)}"]
    if silent := [level for level in levels if level.silently_wrong]:
        blamed = next(filter(envelope.is_fragile, silent), None)
        excuse = "" if blamed else ", where the yardstick loses digits too"
        parts.append(f"silently wrong from {at((blamed or silent[0]).value)}{excuse}")
    for signal, verb in _SPOKE.items():
        if first := next((level for level in levels if level.signal == signal), None):
            parts.append(f"{verb} from {at(first.value)}")
    holds = "does no better" if envelope.limit is None else f"holds to {at(envelope.limit)}"
    return f"{', '.join(parts)}; {envelope.yardstick} {holds}"
