"""The conformance checks of a subject: its kind's everyday inputs, invariants and stress axes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, singledispatch
from itertools import islice
from typing import Any

from theoremcheck._base import Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.checks.verifiable import Offer, describe, seeded_offer
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import counted
from theoremcheck.record.schema import Finding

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
from .fitting import Outcome
from .inputs import Maker
from .invariants import Demand, Examined, Invariant, Untouched
from .kind import Family, Kind, Sample
from .problem import Answer, Problem
from .shrinking import shrink
from .stress import VARIANTS, Axis
from .tables import Table

_EXACT_FITS = 4


def probes(kind: Kind) -> Iterator[Offer]:
    # In a report, these chapters come before the catalogue's.
    yield from _of("everyday", (-4, "Everyday inputs"), kind.everyday, kind)
    yield from _of("invariant", (-3, "Invariants"), kind.invariants, kind)
    if kind.is_object and not kind.class_answer:
        yield from _of("object", (-2, "The estimator as an object"), objects.ALL, kind)
    yield from _of("stress", (-1, "Hard data"), kind.stresses, kind)


def _of(
    prefix: str, chapter: tuple[int, str], families: Sequence[Family], kind: Kind
) -> Iterator[Offer]:
    for place, family in enumerate(families):
        id, scenarios = f"{prefix}.{family.__name__}", family(kind)
        about = describe(chapter, place, inspect.getdoc(family) or id, list(scenarios))
        for name, scenario in scenarios.items():
            yield seeded_offer(id, name, about, *_planned(scenario, kind))


Planned = tuple[Appetite, Callable[[Rng, int], Finding]]


@singledispatch
def _planned(scenario: Any, kind: Kind) -> Planned:
    raise TypeError(f"A scenario is {scenario!r}. Give Inputs, an Invariant or an Axis.")


@_planned.register
def _(inputs: Inputs, kind: Kind) -> Planned:
    def run(rng: Rng, fits: int) -> Finding:
        make = Maker(kind, rng)
        problems = islice(inputs.problems(make), fits)
        compared = Comparison(kind).through(problems, exactly=min(_EXACT_FITS, fits // 2))
        return of_comparison(compared, rng, make.outside)

    return Appetite(min(inputs.quick, inputs.count), inputs.count), run


@_planned.register
def _(invariant: Invariant, kind: Kind) -> Planned:
    appetite = Appetite(invariant.quick, invariant.fits, least=invariant.quick)
    return appetite, partial(_holds, kind, invariant)


@_planned.register
def _(watched: Untouched, kind: Kind) -> Planned:
    return Appetite(watched.fits // 4, watched.fits), partial(_left_alone, kind, watched)


@_planned.register
def _(axis: Axis, kind: Kind) -> Planned:
    whole = VARIANTS * len(axis.levels) + 1
    return Appetite(0, whole, least=whole), lambda rng, fits: envelope.along(kind, axis, rng)


@_planned.register
def _(table: Table, kind: Kind) -> Planned:
    return Appetite(2, 2, least=2), lambda rng, fits: own_data.on_a_table(kind, table, rng)


@_planned.register
def _(demand: Demand, kind: Kind) -> Planned:
    return Appetite(demand.fits // 2, demand.fits), partial(_met, kind, demand)


@_planned.register
def _(custom: Examined, kind: Kind) -> Planned:
    return custom.appetite, custom.run


@_planned.register
def _(uses: objects.Uses, kind: Kind) -> Planned:
    return Appetite(2, len(objects.SHAPES)), partial(objects.examine, kind, uses)


class _Stop(Exception):
    """The subject gave no answer, or has made all the fits that it may."""


def _holds(kind: Kind, invariant: Invariant, rng: Rng, fits: int) -> Finding:
    heard: list[tuple[Problem, Outcome]] = []
    compared, make = Comparison(kind), Maker(kind, rng)

    def ask(problem: Problem) -> Answer:
        if len(heard) == fits:
            raise _Stop
        heard.append((problem, kind.fits.ask(problem)))
        if heard[-1][1].trouble:
            compared.judge(*heard[-1])
            raise _Stop
        return heard[-1][1].answer

    largest, allowed = 0.0, 0.0
    try:
        for problems, violation in invariant.trials(make, ask):
            tolerance = sum(kind.judging.tolerance(problem) for problem in problems)
            if violation <= tolerance:
                if violation * allowed >= largest * tolerance:
                    largest, allowed = violation, tolerance
                continue
            # A violation convicts only if one of its fits is itself beyond tolerance.
            for problem, outcome in heard:
                if problem in problems:
                    compared.judge(problem, outcome, exactly=True)
            if compared.miss:
                found = of_miss(kind, compared.miss, rng)
                claim = agreement("violation", Verdict.FAIL, violation, tolerance, len(heard))
                return replace(found, claims=[claim], fits=len(heard))
    except _Stop:
        if compared.miss:
            return replace(of_miss(kind, compared.miss, rng), fits=len(heard))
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


def _met(kind: Kind, demand: Demand, rng: Rng, fits: int) -> Finding:
    make, compared, unmet = Maker(kind, rng), Comparison(kind), []
    for problem in islice(demand.problems(make), fits):
        outcome = compared.fit(problem)
        if compared.miss:
            return of_comparison(compared, rng)
        right = kind.judging.reference(problem)
        if complaint := demand.complaint(Sample(problem, outcome.answer, right, False)):
            verdict, text = complaint
            summary = f"{kind.name} {text} {setting(kind, problem)}"
            example = as_code(kind, problem, outcome, right)
            unmet.append(Finding(verdict=verdict, summary=summary, example=example))
    if not unmet:
        return of_comparison(compared, rng, make.outside)
    # An iteration's own error can be small by chance in one fit, but not in all.
    return replace(min(unmet, key=lambda found: found.verdict.severity), fits=compared.fits)


def _left_alone(kind: Kind, watched: Untouched, rng: Rng, fits: int) -> Finding:
    if kind.overwrites:
        return Finding(verdict=Verdict.SKIP, summary="it is allowed to overwrite its inputs")
    make = Maker(kind, rng)
    problems = list(islice(watched.problems(make), fits))
    for problem in problems:
        outcome = kind.fits.ask(problem)
        if outcome.trouble:
            return of_miss(kind, Miss(problem, outcome, {}, float("inf")), rng)
        if outcome.modified:
            small = shrink(
                kind,
                problem,
                kind.judging.is_everyday,
                lambda each: bool(kind.fits.ask(each).modified),
            )
            where = setting(kind, problem)
            return Finding(
                verdict=Verdict.FAIL,
                summary=f"{kind.name} changed the caller's {outcome.modified} {where}",
                cause="It works in place on its input, where it should take a copy.",
                diagnosed=True,
                example=as_code(kind, small, kind.fits.ask(small), {}),
            )
    if not problems:
        return not_covered(make.outside)
    summary = f"inputs are as they were after {counted(len(problems), 'fit')}"
    return Finding(verdict=Verdict.PASS, summary=summary)
