"""The operating envelope: where along a stress axis a subject breaks, beside the yardstick."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Envelope, Finding, Level
from theoremcheck.subjects.caller import Warned

from .analysis import Analysis
from .as_code import as_code
from .comparison import Comparison
from .findings import not_covered, of_comparison
from .fitting import Outcome
from .kind import Kind
from .problem import Answer, NoAnswer, Problem
from .remedies import remedy_for
from .samples import digits
from .shrinking import shrink
from .stress import VARIANTS, Axis

_MOST_ROWS_TO_SHRINK = 300
_FRESH_DRAWS = (1, 2, 3)
# A smaller error, with no stress applied, still leaves an envelope worth drawing.
_WRONG_UNSTRESSED = 1e-3


@dataclass(frozen=True)
class Reading:
    problem: Problem
    outcome: Outcome
    right: Answer
    level: Level


def along(kind: Kind, axis: Axis, rng: Rng) -> Finding:
    wrong_anyway, idle = unstressed(kind, axis, rng)
    if wrong_anyway:
        return wrong_anyway
    envelope, readings, fits = _explore(kind, axis, idle)
    if not readings:
        return not_covered(outside_domain=kind.subject.conditions)
    broken = next((each for each in readings if envelope.is_fragile(each.level)), None)
    ever_right = any(level.right for level in envelope.levels)
    return Finding(
        verdict=Verdict.FRAGILE if broken else Verdict.PASS if ever_right else Verdict.SKIP,
        summary=_in_words(kind, envelope, readings),
        example=_smallest_case(kind, envelope, broken, idle) if broken else "",
        remedy=_remedy(kind, axis, broken.level.value)
        if broken and not broken.level.signal
        else "",
        envelope=envelope,
        fits=fits,
        fixed_inputs=True,
    )


def unstressed(kind: Kind, axis: Axis, rng: Rng) -> tuple[Finding | None, set[Warned]]:
    """What is wrong on an everyday problem in the same layout, and the warnings that it draws."""
    compared, idle = Comparison(kind), set[Warned]()
    for control in axis.controls(kind):
        idle.update(compared.fit(control).warnings)
        if kind.careful or axis.strength is not None:
            idle.update(_idle_as_shipped(kind, axis.as_shipped(kind, control)))
    if not (compared.miss and compared.miss.error > _WRONG_UNSTRESSED):
        return None, idle
    return of_comparison(compared, rng), idle


def _remedy(kind: Kind, axis: Axis, level: float) -> str:
    def is_right(problem: Problem) -> bool:
        try:
            return read(kind, problem, level, ()).level.right
        except ArithmeticError:
            return False

    first, fresh = (
        (axis.problem(kind, level, variant, draw) for draw in draws for variant in range(VARIANTS))
        for draws in ([0], _FRESH_DRAWS)
    )
    wrong = next(filterfalse(is_right, filter(kind.fits.in_domain, first)), None)
    posed = partial(axis.posed, kind, level)
    return remedy_for(kind, wrong, fresh, is_right, posed) if wrong else ""


def _idle_as_shipped(kind: Kind, control: Problem) -> Collection[Warned]:
    """A warning on a fit that really is wrong is not idle."""
    try:
        reading = read(kind, control, 0, ()) if kind.fits.in_domain(control) else None
    except NoAnswer:
        return ()
    return reading.outcome.warnings if reading and reading.level.right else ()


def _digits_of(kind: Kind, problem: Problem, got: Answer, right: Answer) -> float:
    with np.errstate(all="ignore"):
        return digits(kind.judging.error_under_stress(problem, got, right)) if got else 0.0


def _possible(kind: Kind, problem: Problem, right: Answer) -> float:
    try:
        with np.errstate(all="ignore"):
            return _digits_of(kind, problem, kind.yardstick(problem), right)
    except (ValueError, ArithmeticError):
        return 0.0  # It refuses the problem.


def read(kind: Kind, problem: Problem, value: float, idle: Collection[Warned]) -> Reading:
    """The digits that the subject and the yardstick keep on one problem.

    An `idle` warning is one that an everyday fit draws too, so it says nothing about this one.
    """
    outcome = kind.fits.ask(problem)
    problem = kind.judging.as_answered(problem, outcome.answer) if outcome.answer else problem
    right = kind.exact(problem)
    possible = _possible(kind, problem, right)
    level = Level(value, _digits_of(kind, problem, outcome.answer, right), possible)
    if outcome.trouble in ("raised", "died"):
        level = replace(level, signal=outcome.trouble)
    elif any(not (warning in idle or warning.is_numpys) for warning in outcome.warnings):
        level = replace(level, signal="warned")
    return Reading(problem, outcome, right, level)


def _explore(
    kind: Kind, axis: Axis, idle: Collection[Warned]
) -> tuple[Envelope, list[Reading], int]:
    """The envelope, the worst reading at each level until the subject dies, and the fits made."""
    readings: list[Reading] = []
    limit, holds, fits = None, True, 0
    posed = ([axis.problem(kind, at, variant) for variant in range(VARIANTS)] for at in axis.levels)
    levelled = [list(filter(kind.fits.in_domain, problems)) for problems in posed]
    kind.fits.expect([problem for problems in levelled for problem in problems])
    for value, problems in zip(axis.levels, levelled, strict=True):
        try:
            if readings and readings[-1].level.signal == "died":
                possible = [_possible(kind, each, kind.exact(each)) for each in problems]
            elif tried := [read(kind, each, value, idle) for each in problems]:
                readings.append(_worst(tried))
                possible, fits = [readings[-1].level.yardstick], fits + len(tried)
            else:
                continue
        except NoAnswer:
            break  # The axis ends where the right answer does.
        if holds := holds and min(possible, default=0) >= axis.needed:
            limit = value
    levels = [reading.level for reading in readings]
    return (
        Envelope(axis.knob, kind.yardstick_name, axis.needed, levels, limit, axis.situation),
        readings,
        fits,
    )


def _worst(tried: list[Reading]) -> Reading:
    """The yardstick's digits are its own worst, so that they do not depend on the subject."""
    possible = min(each.level.yardstick for each in tried)
    worst = min(
        tried, key=lambda r: (r.level.signal != "died", not r.level.silently_wrong, r.level.digits)
    )
    return replace(worst, level=replace(worst.level, yardstick=possible))


def _smallest_case(
    kind: Kind, envelope: Envelope, broken: Reading, idle: Collection[Warned]
) -> str:
    """A smaller problem on which the subject is as fragile, and that still has one right answer."""
    first, smallest = broken.problem, broken
    spare_rank = first.d - first.scale_free_rank

    def eligible(problem: Problem) -> bool:
        ranked = problem.scale_free_rank >= max(problem.d - spare_rank, 1)
        tall = spare_rank > 0 or problem.rows > problem.d + 1 + problem.intercept
        return problem.layout == first.layout and ranked and tall and kind.fits.in_domain(problem)

    def still_fragile(problem: Problem) -> bool:
        nonlocal smallest
        try:
            reading = read(kind, problem, 0, idle)
        except ArithmeticError:
            return False
        if reading.level.silently_wrong and envelope.is_fragile(reading.level):
            smallest = reading
        return smallest is reading

    # Each try at a hang or a crash would cost a timeout or a restart.
    if first.n <= _MOST_ROWS_TO_SHRINK and broken.level.signal != "died":
        shrink(kind, first, eligible, still_fragile, rounding=not kind.ties)
    return as_code(kind, smallest.problem, smallest.outcome, smallest.right)


def _in_words(kind: Kind, envelope: Envelope, readings: list[Reading]) -> str:
    """The first wrong answer that matters, and how far the subject and a sound method are right."""
    name, last = kind.name, envelope.last_right
    wrong = [each for each in readings if not each.level.right]
    if not wrong:
        return f"{name} is right in every case, even when {envelope.when(readings[-1].level.value)}"
    first = next((each for each in wrong if envelope.is_fragile(each.level)), wrong[0])
    columns = [f"column {j + 1}" for j in range(first.problem.d)]
    gives = Analysis(kind, first.problem, first.outcome, first.right).in_words(columns)
    warned = next((str(each) for each in first.outcome.warnings if not each.is_numpys), "")
    ending = {"": ", and does not warn", "warned": f", and warns “{warned.rstrip('.')}”"}.get(
        first.level.signal, ""
    )
    is_hard = envelope.limit is None or not envelope.is_fragile(replace(first.level, signal=""))
    sound = "loses most of its digits too" if is_hard else "is right"
    own = f". {name} is still right when {envelope.when(last.value)}" if last else ""
    return (
        f"when {envelope.when(first.level.value)}, {name} {gives.rstrip('.')}{ending}. On those "
        "data a "
        f"sound method ({envelope.yardstick}) {sound}{own}"
    )
