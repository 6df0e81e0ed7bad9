"""Judging a theorem in one of its scenarios."""

import atexit
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.claims.kinds import Claim, Exact, labelled
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.decision.draws import generator
from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.decision.judge import judge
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
    unchecked = [each.description for each in evidence if each.put_off]
    return {"verdict": verdict, "summary": "; ".join([decisive.description, *unchecked])}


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

    def judge(
        self, arguments: Mapping[str, Any], claims: list[tuple[str, Claim]] | None = None
    ) -> list[Evidence]:
        claims = claims or list(self._claims(arguments).items())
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
        # Hypothesis would hunt for a random claim's rare false alarm, and find it.
        random: dict[str, tuple[Claim, dict[str, Any]]] = {}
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
            claims = self._claims(arguments).items()
            exact: list[tuple[str, Claim]] = [
                (label, claim) for label, claim in claims if isinstance(claim, Exact)
            ]
            random.update({name: (c, arguments) for name, c in claims if not isinstance(c, Exact)})
            if not exact:
                raise DeclarationError(
                    f"{theorem.id}: scenario “{scenario.name}” is searched, but the theorem makes "
                    "no Exact claim. Give it fixed arguments."
                )
            evidence = self.judge(arguments, exact)
            if any(each.verdict.red for each in evidence):
                raise _Refuted(evidence, arguments)
            for each in evidence:
                seen.setdefault(each.label, []).append(each)

        try:
            with _nothing_left_behind():
                holds()
        except _Refuted as refuted:
            evidence, arguments = refuted.args
            return evidence, _spelled(arguments)
        evidence = [
            replace(max(tried, key=_closeness), draws=len(tried)) for tried in seen.values()
        ]
        example = ""
        for label, (claim, arguments) in random.items():
            evidence.append(self._random_claim(label, claim, arguments))
            example = _spelled(arguments) if evidence[-1].verdict.red else example
        return evidence, example

    def _random_claim(self, label: str, claim: Claim, arguments: Mapping[str, Any]) -> Evidence:
        """It is judged on one of the inputs, unless a fixed scenario of the theorem judges it."""
        if self._is_in_a_fixed_scenario(label):
            note = "not judged here, since a random claim is left to the fixed scenarios"
            return Evidence(claim.kind, "=", Verdict.SKIP, label=label, note=note)
        return self.judge(arguments, [(label, claim)])[0]

    def _is_in_a_fixed_scenario(self, label: str) -> bool:
        fixed = (s for s in self._theorem.scenarios if not (s.searched or s.counterexample))
        # The theorem's own estimator, since these claims are only read.
        reader = _Trial(self._theorem, self._scenario, self._theorem.builtin, self._settings)
        return any(label in reader._claims(each.arguments) for each in fixed)


def _spelled(arguments: Mapping[str, Any]) -> str:
    return "\n".join(f"{name} = {value!r}" for name, value in arguments.items())


@contextmanager
def _nothing_left_behind() -> Iterator[None]:
    """Hypothesis keeps a cache, which does not belong in the user's folder."""
    home: Any = storage_directory(intent_to_write=False)
    set_hypothesis_home_dir(_scratch().name)
    try:
        yield
    finally:
        set_hypothesis_home_dir(getattr(home, "path", home))


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    scratch = tempfile.TemporaryDirectory(prefix="theoremcheck-")
    atexit.register(scratch.cleanup)
    return scratch


def _closeness(evidence: Evidence) -> float:
    """How near an exact claim came to failing, in margins."""
    if evidence.point is None:
        return -float("inf")
    gap = (evidence.point.estimate - evidence.point.target) / (evidence.point.margin or 1)
    return {"=": abs(gap), "≠": -abs(gap), "≥": -gap, ">": -gap}.get(evidence.relation, gap)
