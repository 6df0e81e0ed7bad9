"""Judging a theorem in one of its scenarios."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import hypothesis
from hypothesis import strategies as st

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.claims.kinds import Claim, Exact, labelled
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.decision.draws import generator
from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.decision.judge import judge
from theoremcheck.decision.wording import describe
from theoremcheck.models import LinearModel

from .check import Findings, Settings

_SEARCHED_INPUTS = 32


def examine(theorem: Theorem, scenario: Scenario, fit: Fit | None, settings: Settings) -> Findings:
    """The verdict and the evidence, with `fit` as the estimator."""
    trial = _Trial(theorem, scenario, fit, settings)
    if scenario.searched:
        evidence, example = trial.search()
    else:
        evidence, example = trial.judge(scenario.arguments), ""
    findings = {
        "claims": evidence,
        "example": example,
        "fixed_inputs": not (scenario.searched or theorem.takes_rng),
        **conclude(evidence),
    }
    if scenario.counterexample:
        findings |= _as_counterexample(findings["verdict"], findings["summary"])
    return findings


def conclude(evidence: list[Evidence]) -> Findings:
    """The worst verdict, with the first claim that earned it."""
    verdict = worst(each.verdict for each in evidence)
    decisive = next(each for each in evidence if each.verdict == verdict)
    return {"verdict": verdict, "summary": describe(decisive)}


def _as_counterexample(verdict: Verdict, summary: str) -> Findings:
    if verdict == Verdict.FAIL:
        verdict, summary = Verdict.PASS, f"fails, as it should: {summary}"
    elif not verdict.red:
        verdict, summary = Verdict.FAIL, f"should have failed, but held: {summary}"
    return {"counterexample": True, "verdict": verdict, "summary": summary}


class _Refuted(Exception):
    """Tells Hypothesis that an input is worth shrinking."""


class _Trial:
    def __init__(
        self, theorem: Theorem, scenario: Scenario, fit: Fit | None, settings: Settings
    ) -> None:
        self._theorem, self._scenario, self._fit, self._settings = theorem, scenario, fit, settings
        # The subject is no part of the key, so that all subjects see the same draws.
        self._key = f"{theorem.id}/{scenario.name}"

    def _claims(self, arguments: Mapping[str, Any]) -> dict[str, Claim]:
        if self._theorem.takes_rng:
            arguments = {**arguments, "rng": generator(self._settings.seed, self._key)}
        estimator = [] if self._fit is None else [self._fit]
        return labelled(self._theorem.function(*estimator, **arguments))

    def judge(self, arguments: Mapping[str, Any]) -> list[Evidence]:
        claims = list(self._claims(arguments).items())
        if self._scenario.searched:
            # Hypothesis would hunt for a random claim's rare false alarm, and find it.
            claims = [(label, claim) for label, claim in claims if isinstance(claim, Exact)]
            if not claims:
                raise DeclarationError(
                    f"{self._theorem.id}: scenario “{self._scenario.name}” is searched, but the "
                    "theorem makes no Exact claim. Give it fixed arguments."
                )
        if self._scenario.counterexample:
            claims.sort(key=lambda pair: not isinstance(pair[1], Exact))
        models = [value for value in arguments.values() if isinstance(value, LinearModel)]
        condition = max((model.condition**2 for model in models), default=1.0)

        evidence = []
        for label, claim in claims:
            found = judge(
                claim,
                seed=self._settings.seed,
                key=f"{self._key}/{label}",
                max_draws=self._settings.max_draws,
                condition=condition,
            )
            evidence.append(replace(found, label=label))
            if self._scenario.counterexample and found.verdict == Verdict.FAIL:
                return evidence[-1:]
        return evidence

    def search(self) -> tuple[list[Evidence], str]:
        """Each claim at its closest call, or at the simplest input that refutes one."""
        theorem, scenario = self._theorem, self._scenario
        seen: dict[str, list[Evidence]] = {}
        strategies = {
            name: value if isinstance(value, st.SearchStrategy) else st.just(value)
            for name, value in scenario.arguments.items()
        }

        @hypothesis.seed(int(generator(self._settings.seed, self._key).integers(2**63)))
        @hypothesis.settings(
            max_examples=_SEARCHED_INPUTS,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(st.fixed_dictionaries(strategies))
        def holds(arguments: dict[str, Any]) -> None:
            if not scenario.counterexample:
                theorem.require_hypotheses(scenario.name, arguments)
            evidence = self.judge(arguments)
            if any(each.verdict.red for each in evidence):
                raise _Refuted(evidence, arguments)
            for each in evidence:
                seen.setdefault(each.label, []).append(each)

        try:
            holds()
        except _Refuted as refuted:
            evidence, arguments = refuted.args
            return evidence, "\n".join(f"{name} = {value!r}" for name, value in arguments.items())
        return [
            replace(max(tried, key=_closeness), draws=len(tried)) for tried in seen.values()
        ], ""


def _closeness(evidence: Evidence) -> float:
    """How near an exact claim came to failing, in margins."""
    if evidence.point is None:
        return -float("inf")
    gap = (evidence.point.estimate - evidence.point.target) / evidence.point.margin
    return {"=": abs(gap), "≠": -abs(gap), "≥": -gap, ">": -gap}.get(evidence.relation, gap)
