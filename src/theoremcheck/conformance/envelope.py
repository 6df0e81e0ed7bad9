"""The operating envelope: where along a stress axis a subject breaks, beside the yardstick."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from theoremcheck.record.schema import Envelope, Level
from theoremcheck.subjects.calling import Outcome
from theoremcheck.subjects.problem import Answer, Problem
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
        level = Level(value, kept, possible, "warned" if _speaks_up(subject, outcome) else "")
    return Reading(problem, outcome, right, level)


def _speaks_up(subject: Subject, outcome: Outcome) -> bool:
    """A warning that even a plain fit draws says nothing about this one."""
    if not outcome.warnings:
        return False
    plain = Maker(subject, np.random.default_rng(0)).problem(20, 3)
    return bool(set(outcome.warnings) - set(subject.ask(plain).warnings))


def explore(subject: Subject, axis: Axis) -> tuple[Envelope, list[Reading]]:
    """The envelope, and the worst reading at each level."""
    envelope = Envelope(axis.knob, yardstick_name(subject), axis.needed, [])
    readings = []
    for value in axis.levels:
        tried = [read(subject, axis.problem(subject, value, v), value) for v in range(VARIANTS)]
        readings.append(
            min(tried, key=lambda r: (not envelope.is_fragile(r.level), r.level.digits))
        )
        envelope.levels.append(readings[-1].level)
        if any(reading.outcome.trouble == "died" for reading in tried):
            break
    return envelope, readings


def smallest_case(subject: Subject, envelope: Envelope, broken: Reading) -> str:
    """A smaller problem on which the subject is as fragile, and that still has one right answer."""
    spare_rank = broken.problem.d - _rank(broken.problem)

    def eligible(problem: Problem) -> bool:
        rank = _rank(problem)
        same = problem.layout == broken.problem.layout and rank >= max(problem.d - spare_rank, 1)
        return same and (spare_rank > 0 or problem.n > problem.d + 1 + problem.intercept)

    def still_fragile(problem: Problem) -> bool:
        return envelope.is_fragile(read(subject, problem, 0).level)

    if broken.problem.n <= _MOST_ROWS_TO_SHRINK:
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
    def at(level: Level) -> str:
        mantissa, power = f"{level.value:.0e}".split("e")
        plain = 0.01 <= level.value < 1e4
        return (f"{level.value:g}" if plain else f"{mantissa}e{int(power)}") + suffix

    def reach(holds: Callable[[Level], bool]) -> Level | None:
        return next(reversed(list(takewhile(holds, envelope.levels))), None)

    last_right = reach(lambda level: level.right)
    parts = [f"right to {at(last_right)}" if last_right else "never right"]
    if last_right is envelope.levels[-1]:
        parts = [f"right throughout, to {at(last_right)}"]
    if fragile := next(filter(envelope.is_fragile, envelope.levels), None):
        parts.append(f"silently wrong from {at(fragile)}")
    for signal, verb in _SPOKE.items():
        if first := next((level for level in envelope.levels if level.signal == signal), None):
            parts.append(f"{verb} from {at(first)}")
    limit = reach(lambda level: level.yardstick >= envelope.needed)
    holds = f"holds to {at(limit)}" if limit else "does no better"
    return f"{', '.join(parts)}; {envelope.yardstick} {holds}"
