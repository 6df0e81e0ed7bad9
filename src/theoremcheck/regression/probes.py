"""The conformance checks of a subject: its kind's everyday inputs, invariants and stress axes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from itertools import islice
from typing import Any

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import counted, percent
from theoremcheck.record.schema import Description, Finding
from theoremcheck.subjects.calling import Outcome

from . import envelope, objects, own_data
from .as_code import as_code
from .comparison import Comparison, Miss
from .everyday import Inputs
from .findings import (
    agreement,
    not_covered,
    of_admissions,
    of_comparison,
    of_miss,
    setting,
    with_its_stops,
)
from .inputs import Maker
from .invariants import Demand, Invariant, Untouched
from .kind import Family, Kind, Sample
from .problem import Answer, Problem
from .shrinking import shrink
from .stress import VARIANTS, Axis
from .tables import Table

_EXACT_FITS = 4


@dataclass(frozen=True)
class Appetite:
    """The fits that a check makes in a quick run and in a full one, and the fewest of any use."""

    quick: int
    full: int
    least: int = 1
    takes_more: bool = False


@dataclass(frozen=True)
class Probe:
    """`run` takes a generator, and the most fits that it may compare."""

    id: str
    scenario: str
    description: Description
    appetite: Appetite
    run: Callable[[Rng, int], Finding]


def describe(
    chapter: tuple[int, str], place: int, doc: str | None, scenarios: list[str]
) -> Description:
    title, _, text = (doc or "").partition("\n\n")
    return Description(
        title=title, text=text, chapter=chapter[1], order=(chapter[0], place), scenarios=scenarios
    )


def probes(subject: Kind) -> Iterator[Probe]:
    # In a report, these chapters come before the catalogue's.
    yield from _of("everyday", (-4, "Everyday inputs"), subject.everyday, subject)
    yield from _of("invariant", (-3, "Invariants"), subject.invariants, subject)
    if subject.is_object:
        yield from _of("object", (-2, "The estimator as an object"), objects.ALL, subject)
    yield from _of("stress", (-1, "The operating envelope"), subject.stresses, subject)


def _of(
    prefix: str, chapter: tuple[int, str], families: Sequence[Family], subject: Kind
) -> Iterator[Probe]:
    for place, family in enumerate(families):
        id, scenarios = f"{prefix}.{family.__name__}", family(subject)
        about = describe(chapter, place, inspect.getdoc(family) or id, list(scenarios))
        for name, scenario in scenarios.items():
            yield Probe(id, name, about, *_planned(scenario, subject))


Planned = tuple[Appetite, Callable[[Rng, int], Finding]]


@singledispatch
def _planned(scenario: Any, subject: Kind) -> Planned:
    raise TypeError(f"A scenario is {scenario!r}. Give Inputs, an Invariant or an Axis.")


@_planned.register
def _(inputs: Inputs, subject: Kind) -> Planned:
    def run(rng: Rng, fits: int) -> Finding:
        make = Maker(subject, rng)
        problems = islice(inputs.problems(make), fits)
        compared = Comparison(subject).through(problems, exactly=min(_EXACT_FITS, fits // 2))
        return of_comparison(compared, rng, make.outside)

    return Appetite(min(inputs.quick, inputs.count), inputs.count), run


@_planned.register
def _(invariant: Invariant, subject: Kind) -> Planned:
    appetite = Appetite(invariant.quick, invariant.fits, least=invariant.quick)
    return appetite, partial(_holds, subject, invariant)


@_planned.register
def _(watched: Untouched, subject: Kind) -> Planned:
    return Appetite(watched.fits // 4, watched.fits), partial(_left_alone, subject, watched)


@_planned.register
def _(axis: Axis, subject: Kind) -> Planned:
    whole = VARIANTS * len(axis.levels) + 1
    return Appetite(0, whole, least=whole), lambda rng, fits: envelope.along(subject, axis, rng)


@_planned.register
def _(table: Table, subject: Kind) -> Planned:
    return Appetite(2, 2, least=2), lambda rng, fits: own_data.on_a_table(subject, table, rng)


@_planned.register
def _(demand: Demand, subject: Kind) -> Planned:
    return Appetite(demand.fits // 2, demand.fits), partial(_met, subject, demand)


@_planned.register
def _(uses: objects.Uses, subject: Kind) -> Planned:
    return Appetite(2, len(objects.SHAPES)), partial(objects.examine, subject, uses)


class _Stop(Exception):
    """The subject gave no answer, or has made all the fits that it may."""


def _holds(subject: Kind, invariant: Invariant, rng: Rng, fits: int) -> Finding:
    heard: list[tuple[Problem, Outcome]] = []
    compared, make = Comparison(subject), Maker(subject, rng)

    def ask(problem: Problem) -> Answer:
        if len(heard) == fits:
            raise _Stop
        heard.append((problem, subject.ask(problem)))
        if heard[-1][1].trouble:
            compared.judge(*heard[-1])
            raise _Stop
        return heard[-1][1].answer

    largest, allowed = 0.0, 0.0
    try:
        for problems, violation in invariant.trials(make, ask):
            tolerance = sum(subject.tolerance(problem) for problem in problems)
            if violation <= tolerance:
                if violation * allowed >= largest * tolerance:
                    largest, allowed = violation, tolerance
                continue
            # A violation convicts only if one of its fits is itself beyond tolerance.
            for problem, outcome in heard:
                if problem in problems:
                    compared.judge(problem, outcome, exactly=True)
            if compared.miss:
                found = of_miss(subject, compared.miss, rng)
                claim = agreement("violation", Verdict.FAIL, violation, tolerance, len(heard))
                summary = f"broken by {percent(violation)}, as {found.summary}"
                return replace(found, summary=summary, claims=[claim], fits=len(heard))
    except _Stop:
        if compared.miss:
            return replace(of_miss(subject, compared.miss, rng), fits=len(heard))
    if compared.admitted:
        return replace(of_admissions(compared, len(heard), rng), fits=len(heard))
    if not heard:
        return not_covered(make.outside)
    held = Finding(
        verdict=Verdict.PASS,
        summary=f"holds in {counted(len(heard), 'fit')}, to within {allowed:.1g}",
        claims=[agreement("violation", Verdict.PASS, largest, allowed, len(heard))],
    )
    return replace(with_its_stops(held, compared, len(heard)), fits=len(heard))


def _met(subject: Kind, demand: Demand, rng: Rng, fits: int) -> Finding:
    make, compared, unmet = Maker(subject, rng), Comparison(subject), []
    for problem in islice(demand.problems(make), fits):
        outcome = compared.fit(problem)
        if compared.miss:
            return of_comparison(compared, rng)
        right = subject.reference(problem)
        if complaint := demand.complaint(Sample(problem, outcome.answer, right, False)):
            verdict, text = complaint
            summary = f"{subject.name} {text} {setting(subject, problem)}"
            example = as_code(subject, problem, outcome, right)
            unmet.append(Finding(verdict=verdict, summary=summary, example=example))
    if not unmet:
        return of_comparison(compared, rng, make.outside)
    # An iteration's own error can be small by chance in one fit, but not in all.
    return replace(min(unmet, key=lambda found: found.verdict.severity), fits=compared.fits)


def _left_alone(subject: Kind, watched: Untouched, rng: Rng, fits: int) -> Finding:
    if subject.overwrites:
        return Finding(verdict=Verdict.SKIP, summary="it is allowed to overwrite its inputs")
    make = Maker(subject, rng)
    problems = list(islice(watched.problems(make), fits))
    for problem in problems:
        outcome = subject.ask(problem)
        if outcome.trouble:
            return of_miss(subject, Miss(problem, outcome, {}, float("inf")), rng)
        if outcome.modified:
            small = shrink(
                subject, problem, subject.is_everyday, lambda each: bool(subject.ask(each).modified)
            )
            where = setting(subject, problem)
            return Finding(
                verdict=Verdict.FAIL,
                summary=f"{subject.name} changed the caller's {outcome.modified} {where}",
                cause="It works in place on its input, where it should take a copy.",
                diagnosed=True,
                example=as_code(subject, small, subject.ask(small), {}),
            )
    if not problems:
        return not_covered(make.outside)
    summary = f"inputs are as they were after {counted(len(problems), 'fit')}"
    return Finding(verdict=Verdict.PASS, summary=summary)
