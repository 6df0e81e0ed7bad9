"""The fit to a table: a user's own, or one of ours that is like a real one."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding
from theoremcheck.subjects.caller import Warned, speaks_of_the_fit
from theoremcheck.subjects.values import numbers

from . import envelope
from .analysis import Analysis, analysis_of, is_right
from .as_code import as_code
from .comparison import Comparison
from .findings import not_covered, of_comparison, setting
from .fresh_fit import scaled
from .inputs import stressed_arguments
from .kind import Kind
from .problem import NoAnswer, Problem
from .remedies import Change, remedy_for, standardised
from .samples import digits
from .shrinking import shrink
from .stress import Axis
from .tables import Table

_FRESH_TABLES, _FEWEST_ROWS = 4, 8
# It applies no stress, and so has the controls of any plain table.
_PLAIN = Axis("", [], lambda mild, *_: mild())


def on_a_table(kind: Kind, table: Table, rng: Rng) -> Finding:
    wrong_anyway, idle = envelope.unstressed(kind, _PLAIN, rng)
    if wrong_anyway:
        return wrong_anyway
    posed = partial(_PLAIN.posed, kind, 0)
    problems = (posed(table.problem(kind, draw)) for draw in range(1 + _FRESH_TABLES))
    if not kind.fits.in_domain(problem := next(problems)):
        return not_covered(outside_domain=True)
    try:
        found = analysis_of(kind, problem)
    except NoAnswer as reason:
        return Finding(verdict=Verdict.SKIP, summary=f"there is no right answer: {reason}")
    outcome, names = found.outcome, table.names(kind)
    passed = Finding(verdict=Verdict.PASS, fits=1, fixed_inputs=True)
    if not found.is_far_off:
        return replace(passed, summary=f"on {table.words}, {kind.name} keeps {_digits(found)}")
    summary = f"on {table.words}, {kind.name} {found.in_words(names)}"
    told = [each for each in outcome.warnings if not (each in idle or each.is_numpys)]
    if told or outcome.trouble == "raised":
        summary += f", and warns “{told[0]}”" if told else ""
        return replace(passed, summary=summary, symptom="is wrong, and says so")
    if outcome.trouble == "died":
        return replace(passed, verdict=Verdict.FRAGILE, summary=summary)
    return replace(
        passed,
        verdict=Verdict.FRAGILE,
        summary=f"{summary}, and does not warn",
        remedy=remedy_for(kind, problem, problems, partial(is_right, kind), posed),
        example=_smallest_case(found, idle),
    )


def _smallest_case(first: Analysis, idle: Collection[Warned]) -> str:
    kind, smallest = first.kind, first

    def eligible(problem: Problem) -> bool:
        whole = (
            problem.d == first.problem.d == problem.scale_free_rank and problem.n >= _FEWEST_ROWS
        )
        return whole and kind.fits.in_domain(problem)

    def still_fragile(problem: Problem) -> bool:
        nonlocal smallest
        with suppress(ArithmeticError):
            found = analysis_of(kind, problem)
            silent = all(each in idle or each.is_numpys for each in found.outcome.warnings)
            if found.is_far_off and silent and found.outcome.trouble == first.outcome.trouble:
                smallest = found
                return True
        return False

    shrink(kind, first.problem, eligible, still_fragile, rounding=False)
    return as_code(kind, smallest.problem, smallest.outcome, smallest.right)


def as_given(kind: Kind, X: Array, y: Array, names: Sequence[str], rng: Rng) -> Finding:
    """The fit to your data, exactly as they are.

    The subject is run with its defaults, and its answer is set beside the exact one.
    """
    rows = np.linspace(0, len(y) - 1, min(len(y), kind.most_rows)).round().astype(int)
    problem = Problem(X[rows], y[rows], intercept=bool(kind.intercept), stressed=True)
    if kind.scalers:
        call = replace(
            kind.fits.call_for(problem.given(**stressed_arguments(kind, problem))), use=scaled
        )
        if (reply := kind.subject.caller.call(call)).trouble:
            return Finding(verdict=Verdict.ERROR, summary=f"a scaler {reply.message}")
        problem = problem.but(X=numbers(reply.value, "the scaled X", problem.X.shape))

    def chosen(problem: Problem) -> Problem:
        return kind.fits.pinned(problem.given(**stressed_arguments(kind, problem)))

    def own(problem: Problem) -> Problem:
        return kind.fits.called_with(chosen(problem), kind.own_arguments)

    found = _at_its_defaults(kind, problem, names, own if kind.own_arguments else chosen)
    if not found.verdict.red:
        closer = _closely(kind, chosen(problem), chosen, rng)
        found = closer if closer and closer.verdict.red else found
    found = replace(found, position=_position(problem))
    if len(rows) == len(y):
        return found
    return replace(found, summary=f"{found.summary} (on {len(rows):,} evenly spaced rows)")


def _position(problem: Problem) -> dict[str, float]:
    """Where a table lies on the stress axes, by their knobs."""
    X = problem.X[:, np.ptp(problem.X, axis=0) > 0]
    if not X.size:
        return {}
    spreads = X.std(axis=0)
    sigma = np.linalg.svdvals((X - X.mean(axis=0)) / spreads)
    found = {
        "ratio of scales": spreads.max() / spreads.min(),
        "mean over spread": np.max(np.abs(X.mean(axis=0)) / spreads),
        "size over difference": sigma[0] / max(sigma[-1], 1e-16 * sigma[0]),
        "unit of X": np.median(spreads),
        "unit of y": problem.y.std(),
    }
    return {knob: float(f"{value:.2g}") for knob, value in found.items()}


def _unjudged(reason: str) -> Finding:
    return Finding(
        verdict=Verdict.INCONCLUSIVE, summary=f"the fit to your data could not be judged: {reason}"
    )


def _digits(found: Analysis) -> str:
    return f"{digits(found.error):g} correct digits"


def _at_its_defaults(kind: Kind, data: Problem, names: Sequence[str], posed: Change) -> Finding:
    problem = posed(data)
    if not kind.fits.in_domain(problem):
        return _unjudged("they lie outside the declared domain. Widen --domain, or leave it out")
    # In its own units, a column that is merely small would pass for a dependent one.
    if not kind.covers(posed(standardised(problem))):
        return _unjudged(
            f"{kind.title} has no single answer on them. Leave out a column that the others "
            "determine, or one that separates the classes, with --columns"
        )
    try:
        found = analysis_of(kind, problem)
    except NoAnswer as reason:
        return _unjudged(f"there is no right answer, as {reason}")
    outcome = found.outcome
    if not found.is_far_off:
        summary = f"{kind.name} is right on your data, to {_digits(found)}"
        return Finding(verdict=Verdict.PASS, summary=summary, fits=1)
    if outcome.trouble != "died" and not found.is_solvable:
        return _unjudged(
            "their columns are so nearly dependent that no method in double precision is right. "
            "Leave one out, with --columns"
        )

    summary = f"on your data {setting(kind, problem)}, {kind.name} {found.in_words(names)}"
    verdict = Verdict.ERROR if outcome.trouble else Verdict.FAIL
    warned = [str(each) for each in outcome.warnings if not each.is_numpys]
    if told := [text for text in warned if speaks_of_the_fit(text)]:
        verdict, summary = Verdict.FRAGILE, f"{summary}, and warns “{told[0]}”"
    elif outcome.trouble == "raised" and speaks_of_the_fit(outcome.message):
        verdict = Verdict.FRAGILE
    elif not outcome.trouble:
        summary += ", and does not warn of that"
    wrong = Finding(verdict=verdict, summary=summary, symptom=outcome.message, fits=1)
    if outcome.trouble == "died":
        return wrong
    return replace(
        wrong,
        coefficients=found.coefficients(names),
        cause=_columns_at_fault(kind, problem, names, posed),
        remedy=remedy_for(kind, problem, None, partial(is_right, kind), posed),
    )


def _columns_at_fault(kind: Kind, problem: Problem, names: Sequence[str], posed: Change) -> str:
    """The fewest that must be standardised for the fit to be right. The most extreme go first."""
    X = problem.X
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = X.std(axis=0)
        extreme = np.abs(np.log(spread)) + np.log1p(np.abs(X.mean(axis=0)) / spread)
    order = [j for j in np.argsort(-extreme) if spread[j]]

    def mends(columns: list[int]) -> bool:
        chosen = np.isin(np.arange(problem.d), columns)
        return is_right(kind, posed(standardised(problem, chosen)))

    if not mends(order):
        return ""
    guilty = next(order[:count] for count in range(1, len(order) + 1) if mends(order[:count]))
    for j in guilty[:-1]:
        others = [each for each in guilty if each != j]
        guilty = others if mends(others) else guilty
    ranges = [
        f"{names[j]}, from {X[:, j].min():.7g} to {X[:, j].max():.7g}" for j in sorted(guilty)
    ]
    which = "column at fault is" if len(guilty) == 1 else "columns at fault are"
    return f"The {which} {', and '.join(ranges)}."


def _closely(kind: Kind, problem: Problem, posed: Change, rng: Rng) -> Finding | None:
    """To the everyday tolerance. A column of years should not excuse a fault of formula."""
    problem, prefix = problem.but(stressed=False), ""
    if not kind.judging.is_well_conditioned(problem):
        unit = np.abs(problem.y).max() if kind.labels_have_units else 1.0
        problem = posed(standardised(problem).but(y=problem.y / unit))
        prefix = "with the columns standardised, "
    if not (kind.fits.in_domain(problem) and kind.judging.is_well_conditioned(problem)):
        return None
    found = of_comparison(Comparison(kind).through([problem], exactly=1), rng)
    return replace(found, summary=prefix + found.summary)
