"""Samplers, across the whole range of their parameters."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from theoremcheck._base import DeclarationError, Rng
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call
from theoremcheck.subjects.foreign.function import is_foreign
from theoremcheck.subjects.options import nearest
from theoremcheck.subjects.subject import caller_of

from .guarantee import Case, Guarantee
from .law_rule import Law
from .parameters import Point, is_valid, points_of, shapes_of
from .sampling import (
    TooSlow,
    Trial,
    accuracy,
    call_for,
    most_draws,
    spelled_point,
    usual_draws,
    within,
)

_DEPENDENCE = "dependence between draws that are far apart"


def draws(sampler: "Sampler", quick: bool) -> dict[str, Case]:
    """Its draws follow the law, at each value of each parameter and of each pair of them.

    They must have the law's support, location, spread, tails and last digits, and neighbouring
    draws must be independent. A fault at moderate values fails, and one at the far ends is fragile.
    """
    near, far = ([p for p in each if sampler.allows(p)] for each in sampler.points)
    groups = {"moderate parameters": near, "extreme parameters": far}
    return {
        name: Case(
            partial(_across, sampler, points, quick, points is far),
            usual_draws(quick) * len(points),
            most_draws(quick) * len(points),
            quick=points is near,
        )
        for name, points in groups.items()
        if points
    }


def _across(
    sampler: "Sampler", points: list[Point], quick: bool, far: bool, rng: Rng, most: int
) -> Finding:
    found: list[tuple[Point, Finding]] = []
    each_most, too_large = most // len(points), np.inf
    for point in points:
        size = max(map(abs, point.values()), default=0)
        try:
            if size >= too_large:
                raise TooSlow("smaller values were already too slow")
            result = Trial(sampler.subject, point, rng).against(
                sampler.law_at(point), within(quick), each_most, patient=not far
            )
        except TooSlow as reason:
            result = Finding(verdict=Verdict.SKIP, summary=str(reason))
            too_large = max(min(size, too_large), 1e4)
        if far and result.symptom.startswith("raised"):
            result = Finding(verdict=Verdict.SKIP, summary=f"it {result.symptom}")
        found.append((point, result))
        if result.symptom.startswith(("hung", "crashed")):
            break
        if result.verdict == Verdict.FAIL:
            # One fault is shown. The rest of the map need not wait for every close call.
            each_most = min(each_most, 2 * usual_draws(quick))
    return _gathered(sampler, found, len(points), quick, far, rng)


def _gathered(
    sampler: "Sampler",
    found: list[tuple[Point, Finding]],
    count: int,
    quick: bool,
    far: bool,
    rng: Rng,
) -> Finding:
    passed, skipped = (
        [each for each in found if each[1].verdict == v] for v in (Verdict.PASS, Verdict.SKIP)
    )
    wrong = [each for each in found if each[1].verdict in (Verdict.FAIL, Verdict.ERROR)]
    undecided = [each for each in found if each[1].verdict == Verdict.INCONCLUSIVE]
    _, first = (wrong or undecided or passed or skipped)[0]
    summary = f"its draws are right at {len(passed)} of the {count} settings of the parameters"
    if skipped:
        summary += (
            f"; {len(skipped)} were not judged, as at {spelled_point(skipped[0][0])}: "
            f"{skipped[0][1].summary}"
        )
    plots = [*first.plots, *_map(found)]
    # One claim stands for all, so it carries all their draws and comparisons.
    every = [claim for _, each in found for claim in each.claims]
    claims = [
        replace(c, draws=sum(e.draws for e in every), parts=sum(e.parts for e in every))
        for c in first.claims
    ]
    result = replace(first, claims=claims, plots=plots, fixed_inputs=False)
    if not (wrong or undecided):
        return replace(
            result, summary=summary, symptom="is not judged everywhere" if skipped else ""
        )
    if count > 1:
        result = replace(result, summary=f"{first.summary}. In all, {summary}")
    if failed := [point for point, each in wrong if each.verdict == Verdict.FAIL]:
        cause = _cause(sampler, failed[:: -(-len(failed) // 3)], quick, rng)
        said = first.cause or (f"It {cause}." if cause else "" if far else "Cause unknown.")
        result = replace(result, cause=said, diagnosed=bool(first.cause or cause))
    return replace(result, verdict=Verdict.FRAGILE) if far else result


def _cause(sampler: "Sampler", points: list[Point], quick: bool, rng: Rng) -> str:
    """The one other law that fresh draws follow, at each of these points."""

    def follows(other: Callable[[Point], Law | None]) -> bool:
        with suppress(ArithmeticError, ValueError, TooSlow):
            laws = [(point, other(point)) for point in points]
            trials = (
                law
                and Trial(sampler.subject, point, rng).against(
                    law, within(quick), 4 * usual_draws(quick)
                )
                for point, law in laws
            )
            return all(each and each.verdict == Verdict.PASS for each in trials)
        return False

    fitting = [text for text, other in _suspects(sampler, points[0]) if follows(other)]
    return fitting[0] if len(fitting) == 1 else ""


def _suspects(
    sampler: "Sampler", first: Point
) -> Iterator[tuple[str, Callable[[Point], Law | None]]]:
    def at(changed: Callable[[Point], Point]) -> Callable[[Point], Law | None]:
        return lambda p: (
            sampler.law_at(p | changed(p)) if is_valid(sampler.family, p | changed(p)) else None
        )

    def with_(name: str, change: Callable[[float], float]) -> Callable[[Point], Law | None]:
        return at(lambda p: {name: change(p[name])})

    def swapping(one: str, other: str) -> Callable[[Point], Law | None]:
        return at(lambda p: {one: p[other], other: p[one]})

    def shifted(step: int) -> Callable[[Point], Law]:
        return lambda p: replace(sampler.law_at(p), shift=step)

    for name in first:
        yield (
            f"uses 1/{name} in place of {name}, as if it confused a rate with a scale",
            with_(name, lambda v: 1 / v),
        )
        yield f"takes 1 − {name} for {name}", with_(name, lambda v: 1 - v if 0 < v < 1 else np.nan)
        yield (
            f"takes {name} for its own square, as a standard deviation for a variance",
            with_(name, np.sqrt),
        )
        yield f"squares {name}", with_(name, np.square)
        for step in (1, -1):
            yield (
                f"is off by one in {name}, and takes {name} {step:+d}",
                with_(name, partial(np.add, step)),
            )
    for one, other in combinations(first, 2):
        yield f"swaps {one} and {other}", swapping(one, other)
    if sampler.law_at(first).is_discrete:
        for step, words in {1: "too large", -1: "too small"}.items():
            yield (
                f"is off by one: each draw is one {words}",
                shifted(step),
            )
        yield (
            "draws from the Poisson law of the same mean there",
            lambda p: Law(stats.poisson(sampler.law_at(p).frozen.mean())),
        )


def _has_a_number(parameter: inspect.Parameter) -> bool:
    return type(parameter.default) in (int, float)


def _map(found: list[tuple[Point, Finding]]) -> list[Plot]:
    names = [name for name in found[0][0] if len({point[name] for point, _ in found}) > 1][:2]
    if not names:
        return []
    styles: dict[str, Any] = {"holds": "points", "does not hold": "alarm", "not judged": "notice"}
    said = {Verdict.PASS: "holds", Verdict.FAIL: "does not hold", Verdict.ERROR: "does not hold"}
    series = []
    for label, style in styles.items():
        if chosen := [p for p, each in found if said.get(each.verdict, "not judged") == label]:
            x, y = ([p[name] for p in chosen] for name in (names[0], names[-1]))
            series.append(Series.of(label, x, y if len(names) > 1 else [0] * len(x), style))
    logs = [min(point[name] for point, _ in found) > 0 for name in names]
    caption = "The values of the parameters that were tried."
    return [
        Plot(
            caption,
            series,
            x_label=names[0],
            y_label=" ".join(names[1:]),
            log_x=logs[0],
            log_y=len(names) > 1 and logs[1],
        )
    ]


@dataclass(frozen=True, eq=False)
class Sampler(Guarantee):
    """f(rng, size, **parameters) -> draws: independent draws from a `law` of scipy.stats.

    The law is given by its name, and the parameters have SciPy's names. `loc` and `scale` are
    varied if the function names them.
    """

    law: str | None = field(default=None, kw_only=True)
    names: list[str] = field(init=False, repr=False)
    points: tuple[list[Point], list[Point]] = field(init=False, repr=False)

    title, takes = "a sampler", ("rng", "size")
    topic, families = "sampler", (draws,)
    draws_a_call = 4096

    def __post_init__(self) -> None:
        known = [
            k
            for k, it in vars(stats).items()
            if isinstance(it, stats.rv_continuous | stats.rv_discrete)
        ]
        if self.law not in known:
            hint = nearest(self.law, known) or " Such names are norm, gamma and poisson."
            raise DeclarationError(
                f"law is {self.law!r}. Give the name of a law in scipy.stats, with law= or "
                f"--option law=.{hint}"
            )
        named: Any = ()
        with suppress(TypeError, ValueError):
            named = inspect.signature(self.target).parameters
        placed = ["loc", "scale"] if hasattr(self.family, "pdf") else ["loc"]
        names = [*shapes_of(self.family), *(each for each in placed if each in named)]
        for name in self.parameters.keys() & {*names}:
            raise DeclarationError(
                f'{name} is varied by the checks. To narrow it, write --domain "{name} < 10".'
            )
        others = [*named][1 + (not is_foreign(self.target)) :]
        idle = [
            k for k in others if k not in (*names, *self.parameters) and _has_a_number(named[k])
        ]
        if idle and (unnamed := [each for each in placed if each not in names]):
            remark = (
                f"Its parameter {' and '.join(idle)} was never varied, so a mistake in it would "
                "not "
                f"show. Only SciPy's names are: {', '.join([*names, *unnamed])}."
            )
            vars(self)["remarks"] = (*self.remarks, remark)
        vars(self).update(
            numbers=tuple(names) or ("size",), names=names, points=points_of(self.family, names)
        )
        super().__post_init__()

    def _caller(self) -> Any:
        try:
            return caller_of(self.target, self.parameters, self.takes, self.names)
        except DeclarationError as error:
            raise DeclarationError(
                f"{error} size is the number of draws, and the law's parameters must have the "
                "names "
                f"that scipy.stats.{self.law} gives them."
            ) from None

    @property
    def family(self) -> Any:
        return getattr(stats, str(self.law))

    def law_at(self, point: Point) -> Law:
        return Law(self.family(**point))

    def profile(self, quick: bool) -> Profile:
        fixed = [
            each
            for each in ("loc", "scale")
            if each not in self.names and hasattr(self.family, "pdf")
        ]
        return Profile(
            kind=f"a sampler of the {self.law} distribution",
            takes=[],
            accuracy=accuracy(quick),
            unchecked=[*(f"any {each} but the default" for each in fixed), _DEPENDENCE],
        )

    def plainest(self) -> list[Call]:
        return [
            call_for(point, self.draws_a_call, 0) for point in self.points[0] if self.allows(point)
        ][:1]


def follows(declared: "DrawsFrom", quick: bool) -> dict[str, Case]:
    """Its draws are independent, and have the law's location, spread, tails and last digits."""

    def run(rng: Rng, most: int) -> Finding:
        return Trial(declared.subject, {}, rng).against(Law(declared.law), within(quick), most)

    return {"its law": Case(run, usual_draws(quick), most_draws(quick))}


@dataclass(frozen=True, eq=False)
class DrawsFrom(Guarantee):
    """DrawsFrom(sampler, law): `sampler(rng, size)` draws from a law of scipy.stats."""

    law: Any

    title, takes, numbers = "a sampler", ("rng", "size"), ("size",)
    topic, families = "sampler", (follows,)
    draws_a_call = 4096

    def __post_init__(self) -> None:
        try:
            valid = (
                not isinstance(self.law, stats.rv_continuous | stats.rv_discrete)
                or not self.law.shapes
            )
            valid = (
                valid
                and np.shape(self.law.support()) == (2,)
                and not np.isnan(self.law.support()).any()
            )
        except (AttributeError, TypeError):
            valid = False
        if not valid:
            raise DeclarationError(
                f"law is {self.law!r}. Pass one law with valid parameters, such as "
                "scipy.stats.gamma(2.5)."
            )
        if isinstance(self.law, stats.rv_continuous | stats.rv_discrete):
            vars(self)["law"] = self.law()
        super().__post_init__()

    def _caller(self) -> Any:
        return caller_of(self.target, self.parameters, self.takes)

    def profile(self, quick: bool) -> Profile:
        name = getattr(getattr(self.law, "dist", None), "name", "")
        kind = f"a sampler of {f'the {name}' if hasattr(stats, name) else 'your'} distribution"
        return Profile(kind=kind, takes=[], accuracy=accuracy(quick), unchecked=[_DEPENDENCE])

    def plainest(self) -> list[Call]:
        return [call_for({}, self.draws_a_call, 0)]
