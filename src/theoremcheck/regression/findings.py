"""From a comparison to a finding: its verdict, summary, cause and smallest case."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from numbers import Real

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.decision.wording import counted, percent
from theoremcheck.record.schema import Finding

from .analysis import Analysis
from .as_code import as_code
from .comparison import Comparison, Miss
from .diagnosis import IN_PART, diagnose, neighbours, shows
from .fitting import Outcome
from .inputs import Maker
from .kind import Kind
from .problem import NoAnswer, Problem
from .remedies import remedy_for
from .samples import digits, sample_of
from .shrinking import shrink
from .stopping import FAR_SHORT, Habit, habit, is_an_early_stop

_SINGLES_OF_A_BATCH = 32


def not_covered(outside_domain: object = False) -> Finding:
    reason = "not tried, since these inputs are ill conditioned or outside what its kind promises"
    return Finding(
        verdict=Verdict.SKIP,
        summary="these inputs lie outside its declared domain" if outside_domain else reason,
        skipped_because="domain" if outside_domain else "no input",
    )


def agreement(label: str, verdict: Verdict, error: float, tolerance: float, fits: int) -> Evidence:
    point = Point(error, error, error, 0.0, tolerance, 1.0) if np.isfinite(error) else None
    return Evidence("agreement", "=", verdict, point, label=label, draws=fits)


def setting(kind: Kind, problem: Problem) -> str:
    numbers = {k: v for k, v in kind.fits.arguments(problem).items() if isinstance(v, Real)}
    return f"({', '.join([str(problem), *(f'{k} {v:.3g}' for k, v in numbers.items())])})"


def of_comparison(compared: Comparison, rng: Rng, outside_domain: int = 0) -> Finding:
    kind, miss, label = compared.kind, compared.miss, "largest error of a fit"
    fits = compared.fits + compared.batched_fits - compared.unjudged
    if not fits:
        return not_covered(outside_domain)
    if miss:
        found = of_miss(kind, miss, rng)
        claim = agreement(
            label, Verdict.FAIL, miss.error, kind.judging.tolerance(miss.problem), fits
        )
        found = replace(found, claims=[] if miss.outcome.trouble else [claim])
    elif compared.diverged:
        found = _of_divergence(kind, compared.diverged[0])
    elif compared.admitted:
        found = of_admissions(compared, fits, rng)
    else:
        summary = f"right in {counted(fits, 'fit')}, to within {compared.tolerance:.1g}"
        summary += f"; {outside_domain:,} more lay outside its domain" if outside_domain else ""
        if compared.unjudged:
            summary += (
                f"; in {compared.unjudged:,} more, a constant that it chose itself left no clear "
                "right answer"
            )
        claim = agreement(label, Verdict.PASS, compared.error, compared.tolerance, fits)
        found = Finding(verdict=Verdict.PASS, summary=summary, claims=[claim])
        found = with_its_stops(found, compared, fits)
    return replace(
        found, fits=compared.fits - compared.unjudged, batched_fits=compared.batched_fits
    )


def with_its_stops(passed: Finding, compared: Comparison, fits: int) -> Finding:
    """A pass, once it tells of the fits that a stopping rule left short of the answer."""
    kind, summary, kept = compared.kind, passed.summary, None
    if worst := max(compared.short, key=lambda miss: miss.error, default=None):
        kept = digits(worst.error)
        summary = f"right in {counted(fits, 'fit')}, to {kept:g} digits or more"
    if compared.stalled:
        summary += (
            f"; in {len(compared.stalled):,} the problem is too ill conditioned for its stopping "
            f"rule, and it ends up to {percent(max(m.error for m in compared.stalled))} short"
        )
    if not worst or worst.error <= FAR_SHORT:
        return replace(passed, summary=summary, digits=kept)
    return Finding(
        verdict=Verdict.FRAGILE,
        summary=f"on ordinary data {setting(kind, worst.problem)}, {kind.name} stops iterating "
        f"{percent(worst.error)} short of the right answer, and does not warn",
        symptom="stopped far short of the answer",
        remedy=_remedy(kind, worst, within=FAR_SHORT / 10),
        example=as_code(kind, worst.problem, worst.outcome, worst.right),
    )


def _of_divergence(kind: Kind, miss: Miss) -> Finding:
    labels = float(np.mean(miss.problem.y))
    what = miss.outcome.message or f"ends {percent(miss.error)} from the answer"
    return Finding(
        verdict=Verdict.FRAGILE,
        summary=f"when y is around {labels:.1g} {setting(kind, miss.problem)}, the iteration of "
        f"{kind.name} diverges: it {what}",
        symptom="diverged",
        remedy=_remedy(kind, miss, within=FAR_SHORT / 10),
        example=as_code(kind, miss.problem, miss.outcome, miss.right),
    )


def of_admissions(compared: Comparison, fits: int, rng: Rng) -> Finding:
    """A warning excuses stopping short of the answer, but not solving another problem."""
    kind, worst = compared.kind, max(compared.admitted, key=lambda miss: miss.error)
    if cause := diagnose(kind, worst.sample, rng, excusing=True):
        example = as_code(kind, worst.problem, worst.outcome, worst.right)
        return replace(of_miss(kind, worst, rng), cause=cause, diagnosed=True, example=example)
    warning = next(each for each in worst.outcome.warnings if not each.is_numpys)
    return Finding(
        verdict=Verdict.FRAGILE,
        summary=f"on ordinary data, {kind.name} is wrong in {len(compared.admitted)} of "
        f"{counted(fits, 'fit')}, by up to {percent(worst.error)} {setting(kind, worst.problem)}. "
        "It "
        f"does warn: “{warning}”",
        symptom=f"warned with a {warning.category}",
        remedy=_remedy(kind, worst),
        example=as_code(kind, worst.problem, worst.outcome, worst.right),
    )


def of_miss(kind: Kind, miss: Miss, rng: Rng) -> Finding:
    problem, outcome = miss.problem, miss.outcome
    where = setting(kind, problem)
    where += "".join(f", with the warning “{each}”" for each in outcome.warnings[:2])
    if problem.y.ndim > 1:
        return _of_batch(kind, miss, where, rng)
    if outcome.trouble:
        return Finding(
            verdict=Verdict.ERROR,
            summary=f"on ordinary data {where}, {kind.name} {outcome.message}",
            symptom=outcome.message,
            remedy=_remedy(kind, miss),
            example=_smallest(kind, miss),
        )
    cause, usual = _cause(kind, miss, rng)
    suspect, clear = usual.suspect, usual.shown_by

    def is_telling(found: Miss) -> bool:
        """A fit may be off by its stopping rule alone, and so not show the cause that is named."""
        return not suspect or shows(kind, suspect, found.sample)

    if clear and not is_telling(miss):
        miss = Miss(clear.problem, Outcome(clear.got), clear.right, clear.error)
        problem, where = clear.problem, setting(kind, clear.problem)
    promised = kind.judging.promised_rtol(problem) > kind.judging.rounding(problem)
    allowed = f"{kind.judging.tolerance(problem):.1g}"
    excuse = (
        f"it promises a relative error of {allowed}"
        if promised
        else f"rounding explains a relative error of only {allowed}"
    )
    off = "Its objective is too high" if kind.ties else "Over the whole answer it is off"
    if miss.error < np.finfo(float).max:
        off += f" by {percent(miss.error)}, where {excuse}"
    else:
        off = "That answer is not allowed: its objective is infinite" if kind.ties else ""
    found = Analysis(kind, problem, miss.outcome, miss.right)
    gives = found.in_words([f"column {j + 1}" for j in range(problem.d)])
    return Finding(
        verdict=Verdict.FAIL,
        summary=f"{kind.name} is not {kind.description}. On one data set {where}, it {gives}. "
        f"{off}",
        cause=cause or "Cause unknown.",
        diagnosed=bool(cause),
        remedy=_remedy(kind, miss),
        example=_smallest(kind, miss, is_telling),
    )


def _cause(kind: Kind, miss: Miss, rng: Rng) -> tuple[str | None, Habit]:
    """What explains this miss to the last digit, or else what its plain fits show."""
    cause = diagnose(kind, miss.sample, rng)
    if (cause and not cause.startswith(IN_PART)) or not kind.judging.could_be_iterate(
        miss.problem, miss.outcome.answer
    ):
        return cause, Habit()
    usual = habit(kind, miss.problem)
    if (
        usual.shortfall
        and kind.judging.promised_rtol(miss.problem)
        and is_an_early_stop(kind, miss.sample)
    ):
        return "It stops iterating before it has the accuracy that it promises.", Habit()
    return usual.cause or cause, usual


def _remedy(kind: Kind, miss: Miss, within: float = 0.0) -> str:
    def is_right(problem: Problem) -> bool:
        sample = sample_of(kind, problem) if kind.judging.is_well_conditioned(problem) else None
        # Where the right answer is zero, a wrong formula may give it too.
        if not (sample and any(part.any() for name, part in sample.right.items() if name != "b")):
            return False
        return not sample.wrong or sample.error <= within

    # Each try at a hang or a crash would cost a timeout or a restart.
    if miss.outcome.trouble == "died" or miss.problem.y.ndim > 1 or miss.problem.use:
        return ""
    fresh = neighbours(Maker(kind, np.random.default_rng(0)), miss.problem)
    return remedy_for(kind, miss.problem, fresh, is_right)


def _witness(kind: Kind, miss: Miss) -> str:
    """Both objectives, with digits enough to tell them apart."""
    got = kind.objective(miss.problem, miss.outcome.answer)
    if got is None:
        return ""
    got, right = Decimal(got), Decimal(kind.objective(miss.problem, miss.right))
    if not got.is_finite():
        return f"its answer is not allowed, and the right one has the objective {right:.6g}"
    shown = min(max(right.adjusted() - (got - right).adjusted() + 3, 6), 30)
    return f"its objective is {got:.{shown}g}, and the right answer's is {right:.{shown}g}"


def _of_batch(kind: Kind, miss: Miss, where: str, rng: Rng) -> Finding:
    singles = (miss.problem.but(y=y) for y in miss.problem.y[:_SINGLES_OF_A_BATCH])
    if single := Comparison(kind).through(singles).miss:
        return of_miss(kind, single, rng)
    what = miss.outcome.message or f"is off by {percent(miss.error)}"
    return Finding(
        verdict=Verdict.ERROR if miss.outcome.trouble else Verdict.FAIL,
        summary=f"{kind.name} {what} on a batch of {len(miss.problem.y)} responses {where}",
        cause="It is right on one response at a time, and not on many at once.",
        diagnosed=True,
        example=as_code(kind, miss.problem, miss.outcome, miss.right),
    )


def _smallest(kind: Kind, miss: Miss, is_telling: Callable[[Miss], bool] = bool) -> str:
    smallest = miss

    def misses_alike(problem: Problem) -> bool:
        nonlocal smallest
        found = Comparison(kind).through([problem]).miss
        # The example should show the same trouble, and show it plainly.
        alike = found and found.outcome.trouble == miss.outcome.trouble
        if found and alike and found.error >= min(miss.error, 1) / 10 and is_telling(found):
            smallest = found
        return smallest is found

    # Each try at a hang or a crash would cost a timeout or a restart.
    if miss.outcome.trouble != "died":
        shrink(kind, miss.problem, kind.judging.is_everyday, misses_alike)
    right = smallest.right
    with suppress(NoAnswer):
        right = right or kind.judging.right_answer(smallest.problem)
    shown = as_code(kind, smallest.problem, smallest.outcome, right)
    witness = "" if smallest.outcome.trouble else _witness(kind, smallest)
    return f"{shown}\n# {witness}" if shown and witness else shown
