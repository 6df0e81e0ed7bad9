"""A theorem's check on somebody's estimator, with no figure in it that is not the subject's own.

Each fit is compared with a right answer, which shows a fault that a mean of millions would hide. A
claim is judged too, if the subject can make all the fits that it needs.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from theoremcheck._base import DeclarationError, NotLinear
from theoremcheck.checks.check import Settings
from theoremcheck.checks.scenarios import SEARCHED_INPUTS, Arguments, Trial, concluded
from theoremcheck.claims.kinds import Exact
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.decision.draws import generator
from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.decision.judge import fewest_draws, samplers_of
from theoremcheck.decision.wording import counted
from theoremcheck.record.schema import Finding

from .findings import of_comparison
from .hooks import NotItsOwn
from .kind import Kind
from .own_fits import RESPONSES_A_FIT, Missed, OwnFits

_PILOT_DRAWS = 2
_SEARCHED_INPUTS = 4
_DRAWS_A_BLOCK = 512
# A user's limit on the draws is used in full, if it costs no more fits than this.
_FEW_FITS = 1024


@dataclass(frozen=True)
class Allowance:
    """The fits that a check may make, and more for a simulation unless the user `fixed` them."""

    fits: int
    to_simulate: int
    fixed: bool


def examine_on(
    kind: Kind, theorem: Theorem, scenario: Scenario, allowance: Allowance, settings: Settings
) -> Finding:
    run = _Run(kind, theorem, scenario, allowance, settings)
    evidence: list[Evidence] = []
    # Fits that each keep the accuracy allowed them need not be linear in y to the last digit.
    try:
        evidence = run.evidence()
    except Missed:
        pass
    except NotLinear:
        if not (kind.rtol or run.fit.compared.inexact):
            raise
    rng = generator(settings.seed, f"{theorem.id}//diagnosis")
    found = of_comparison(run.fit.compared, rng, run.fit.outside_domain)
    if found.verdict.red:
        return found
    found = replace(found, claims=evidence + found.claims, fixed_inputs=run.trial.fixed_inputs)
    judged = [each for each in evidence if each.verdict != Verdict.SKIP]
    own = [each for each in judged if not each.of_reference]
    # A user's theorem may be judged on fits that are too ill conditioned to be compared.
    if worst(each.verdict for each in judged).red or (
        own and run.fit.made and found.verdict == Verdict.SKIP
    ):
        end = concluded(judged)
        return replace(found, verdict=end.verdict, summary=end.summary, example=run.example)
    if run.fit.lacks and found.verdict == Verdict.SKIP:
        summary = f"this theorem needs {run.fit.lacks}, which it does not take"
        return Finding(verdict=Verdict.SKIP, summary=summary, fits=found.fits)
    if found.verdict == Verdict.SKIP:
        short = "this theorem needs more fits than were allowed. Raise --max-fits to check it"
        return replace(found, claims=[], summary=short if run.fit.made else found.summary)
    if not (own or theorem.in_catalogue):
        summary = (
            "this theorem asks for fits outside the declared domain, or for more than --max-fits "
            "allows"
        )
        return replace(found, verdict=Verdict.SKIP, summary=summary)
    outcome = (
        f"those fits uphold {counted(len(own), 'claim')}" if own else "too few to judge a claim"
    )
    return replace(found, summary=f"{found.summary}; {outcome}")


class _Run:
    """The catalogue's theorems are known to hold, so there the comparison alone can accuse.

    Anybody else's is always judged: on the built-in estimator, and so labelled, if on nothing else.
    """

    def __init__(
        self,
        kind: Kind,
        theorem: Theorem,
        scenario: Scenario,
        allowance: Allowance,
        settings: Settings,
    ) -> None:
        self._known_true, self._settings = theorem.in_catalogue, settings
        self._kind, self._fixed = kind, allowance.fixed
        self._to_simulate = 0 if allowance.fixed else allowance.to_simulate
        self.fit = OwnFits(kind, theorem, allowance.fits, any_input=not self._known_true)
        # Each fit is compared, so a theorem that is known to hold has no rare event to wait for.
        self.trial = Trial(theorem, scenario, self.fit, settings, hasty=self._known_true)
        self._on_reference = Trial(theorem, scenario, theorem.builtin, settings)
        self.example = ""

    def evidence(self) -> list[Evidence]:
        """Each claim at its worst."""
        found: dict[str, Evidence] = {}
        for arguments in self._inputs():
            for each in self._at(arguments, skipping=set(found)):
                other = found.get(each.label, each)
                found[each.label] = max(other, each, key=lambda e: e.verdict.severity)
            if any(each.verdict.red for each in found.values()):
                self.example = self.trial.spelled(arguments)
                break
            if self.fit.left < 1 and self._known_true:
                break
        return list(found.values())

    def _inputs(self) -> Iterator[Arguments]:
        """If it can fit none of this seed's, fixed ones, so that the check applies on any seed."""
        yield from self.trial.inputs(_SEARCHED_INPUTS if self._known_true else SEARCHED_INPUTS)
        if self.trial.scenario.searched and not self.fit.made:
            self.fit.refusals = 0
            for arguments in self.trial.inputs(2 * SEARCHED_INPUTS, seed=0):
                if not self.fit.made:
                    yield arguments

    def _at(self, arguments: Arguments, skipping: set[str]) -> Iterator[Evidence]:
        borrowed, made = self.fit.borrowed, self.fit.made
        claims = self.trial.claims(arguments)
        all_its_own = self.fit.borrowed == borrowed and self.fit.made > made
        for label, claim in claims.items():
            if isinstance(claim, Exact):
                own = self._exact(label, claim, arguments) if all_its_own else None
            elif label in skipping:
                continue
            else:
                own = self._simulated(label, claim, arguments)
            if own and own.verdict.red:
                own = self._excused(own, arguments)
            if own:
                yield own
            if not self._known_true and (not own or own.verdict == Verdict.SKIP):
                yield replace(self._of_reference(label, arguments), of_reference=True)

    def _exact(self, label: str, claim: Exact, arguments: Arguments) -> Evidence:
        """A claim may take its scale from fits that were too hard to compare, and came out zero."""
        try:
            return self.trial.judge(label, claim, arguments)
        except DeclarationError:
            if not self._known_true:
                raise
        note = "not judged, since the fits leave this claim no scale to be measured in"
        return Evidence("exact", claim.relation, Verdict.SKIP, label=label, note=note)

    def _of_reference(self, label: str, arguments: Arguments) -> Evidence:
        claim = self._on_reference.claims(arguments)[label]
        return self._on_reference.judge(label, claim, arguments)

    def _simulated(self, label: str, claim: Any, arguments: Arguments) -> Evidence | None:
        # Fits made in another process would be neither counted nor compared.
        claim, fit, asked = replace(claim, jobs=1), self.fit, self._settings.max_draws
        fit.left, self._to_simulate = fit.left + self._to_simulate, 0
        cost = self._cost_of_a_draw(claim)
        if cost is None:
            return None
        if asked and asked * cost <= _FEW_FITS and not self._fixed:
            fit.left += (asked + 2 * _PILOT_DRAWS) * cost
        # A power of two is where the rule looks, and leaves room for the pilots.
        affordable = 2 ** int(math.log2(max(fit.left / cost - 3 * _PILOT_DRAWS, 1)))
        if asked and asked * cost <= fit.left:
            affordable = asked
        elif affordable < fewest_draws(claim):
            return None
        fit.may_borrow = False
        try:
            found = self.trial.judge(label, claim, arguments, max_draws=affordable)
        except NotItsOwn:
            return None
        finally:
            fit.may_borrow = True
        if affordable == asked:
            return found
        if found.verdict == Verdict.INCONCLUSIVE:
            note = "the fits were too few to decide. Raise --max-fits"
            verdict = Verdict.SKIP if self._known_true else found.verdict
            return replace(found, verdict=verdict, note=note)
        return replace(found, note="", little_headroom=False) if found.little_headroom else found

    def _cost_of_a_draw(self, claim: Any) -> float | None:
        """In fits, from a few draws. None if the subject cannot make them, or there are none."""
        fit = self.fit
        borrowed, calls, responses = fit.borrowed, fit.calls, fit.responses
        for sampler in samplers_of(claim):
            sampler(generator(self._settings.seed, "pilot"), _PILOT_DRAWS)
        calls, responses = fit.calls - calls, fit.responses - responses
        if not calls or (fit.borrowed > borrowed and not self._settings.max_draws):
            return None
        if responses:
            return responses / _PILOT_DRAWS / RESPONSES_A_FIT + calls / _DRAWS_A_BLOCK
        return calls / _PILOT_DRAWS

    def _excused(self, red: Evidence, arguments: Arguments) -> Evidence:
        """A claim may be finer than the accuracy that the subject is allowed, and has kept."""
        if red.verdict == Verdict.INCONCLUSIVE and red.parts:
            return red
        point = red.point
        gap = abs(point.estimate - point.target) / point.scale if point else math.inf
        compared = self.fit.compared
        allowed = max(compared.tolerance, self._kind.rtol, *(m.error for m in compared.inexact))
        if not (self._known_true or gap <= 10 * allowed):
            return red
        if self._of_reference(red.label, arguments).verdict == red.verdict:
            return replace(
                red, note="the built-in estimator gets the same verdict, so check the theorem"
            )
        note = "not judged, since this claim needs more digits than the solver is held to"
        return replace(red, verdict=Verdict.SKIP, note=note)
