"""Judging a theorem in one of its scenarios."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from theoremcheck._base import DeclarationError, Fit, Rng
from theoremcheck.claims.kinds import Claim, Exact, labelled
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.decision.draws import generator
from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.decision.judge import judge
from theoremcheck.models import LinearModel
from theoremcheck.record.schema import Finding

from .check import Settings
from .searching import search

Arguments = Mapping[str, Any]

SEARCHED_INPUTS = 32


@dataclass(frozen=True)
class Trial:
    """A theorem in a scenario, with `fit` as its estimator."""

    theorem: Theorem
    scenario: Scenario
    fit: Fit | None
    settings: Settings
    hasty: bool = False

    @property
    def _key(self) -> str:
        """The subject is no part of it, so that all subjects see the same draws."""
        return f"{self.theorem.id}/{self.scenario.name}"

    @property
    def rng(self) -> Rng:
        return generator(self.settings.seed, self._key)

    @property
    def fixed_inputs(self) -> bool:
        return not (self.scenario.searched or self.theorem.takes_rng)

    def inputs(self, count: int, seed: int | None = None) -> list[Arguments]:
        if not self.scenario.searched:
            return [self.scenario.arguments]
        found: list[Arguments] = []
        search(
            self.scenario.arguments,
            found.append,
            self.rng if seed is None else generator(seed, self._key),
            count,
        )
        return found

    def claims(self, arguments: Arguments) -> dict[str, Claim]:
        if self.theorem.takes_rng:
            arguments = {**arguments, "rng": self.rng}
        estimator = [] if self.fit is None else [self.fit]
        return labelled(self.theorem.function(*estimator, **arguments))

    def judge(
        self, label: str, claim: Claim, arguments: Arguments, max_draws: int | None = None
    ) -> Evidence:
        models = [value for value in arguments.values() if isinstance(value, LinearModel)]
        found = judge(
            claim,
            seed=self.settings.seed,
            key=f"{self._key}/{label}",
            max_draws=max_draws or self.settings.max_draws,
            condition=max((model.condition**2 for model in models), default=1.0),
            hasty=self.hasty,
        )
        return replace(found, label=label)

    def spelled(self, arguments: Arguments) -> str:
        """An input that a search found, as code."""
        lines = (f"{name} = {value!r}" for name, value in arguments.items())
        return "\n".join(lines) if self.scenario.searched else ""


def examine(trial: Trial) -> Finding:
    scenario = trial.scenario
    if scenario.searched:
        evidence, example = _searched(trial)
    else:
        evidence, example = _judged(trial, trial.claims(scenario.arguments), scenario.arguments), ""
    found = replace(concluded(evidence), example=example, fixed_inputs=trial.fixed_inputs)
    return _as_counterexample(found) if scenario.counterexample else found


def concluded(evidence: list[Evidence]) -> Finding:
    """The worst verdict, with the first claim that earned it."""
    verdict = worst(each.verdict for each in evidence)
    decisive = next(each for each in evidence if each.verdict == verdict)
    unjudged = (each for each in evidence if each.verdict == Verdict.SKIP and not each.point)
    told = [decisive, *(each for each in unjudged if each is not decisive)]
    summary = "; ".join(each.description for each in told)
    return Finding(verdict=verdict, summary=summary, claims=evidence)


def _as_counterexample(found: Finding) -> Finding:
    verdict, summary = found.verdict, found.summary
    if verdict == Verdict.FAIL:
        verdict, summary = Verdict.PASS, f"fails, as it should: {summary}"
    elif not verdict.red:
        verdict, summary = Verdict.FAIL, f"should have failed, but held: {summary}"
    return replace(found, counterexample=True, verdict=verdict, summary=summary)


def _judged(trial: Trial, claims: Mapping[str, Claim], arguments: Arguments) -> list[Evidence]:
    """One refuted claim is enough for a counterexample, so there the cheap ones go first."""
    labels, evidence = list(claims), []
    if trial.scenario.counterexample:
        labels.sort(key=lambda label: not isinstance(claims[label], Exact))
    for label in labels:
        evidence.append(trial.judge(label, claims[label], arguments))
        if trial.scenario.counterexample and evidence[-1].verdict == Verdict.FAIL:
            return evidence[-1:]
    return evidence


class _Refuted(Exception):
    """Tells Hypothesis that an input is worth shrinking."""


def _searched(trial: Trial) -> tuple[list[Evidence], str]:
    """Each claim at its closest call, or at the simplest input that refutes one."""
    theorem, scenario = trial.theorem, trial.scenario
    seen: dict[str, list[Evidence]] = {}
    # Hypothesis would hunt for a random claim's rare false alarm, and find it.
    random: dict[str, tuple[Claim, Arguments]] = {}

    def visit(arguments: Arguments) -> None:
        if not scenario.counterexample:
            theorem.require_hypotheses(scenario.name, arguments)
        claims = trial.claims(arguments)
        exact = {label: claim for label, claim in claims.items() if isinstance(claim, Exact)}
        random.update({label: (claims[label], arguments) for label in claims if label not in exact})
        if not exact:
            raise DeclarationError(
                f"{theorem.id}: scenario “{scenario.name}” is searched, but the theorem makes no "
                "Exact claim. Give it fixed arguments."
            )
        evidence = _judged(trial, exact, arguments)
        if any(each.verdict.red for each in evidence):
            raise _Refuted(evidence, arguments)
        for each in evidence:
            seen.setdefault(each.label, []).append(each)

    try:
        search(scenario.arguments, visit, trial.rng, SEARCHED_INPUTS)
    except _Refuted as refuted:
        evidence, arguments = refuted.args
        return evidence, trial.spelled(arguments)
    evidence = [replace(max(tried, key=_closeness), draws=len(tried)) for tried in seen.values()]
    example = ""
    for label, (claim, arguments) in random.items():
        evidence.append(_random_claim(trial, label, claim, arguments))
        example = trial.spelled(arguments) if evidence[-1].verdict.red else example
    return evidence, example


def _random_claim(trial: Trial, label: str, claim: Claim, arguments: Arguments) -> Evidence:
    """It is judged on one of the inputs, unless a fixed scenario of the theorem judges it."""
    fixed = (each for each in trial.theorem.scenarios if not (each.searched or each.counterexample))
    if any(label in trial.claims(each.arguments) for each in fixed):
        note = (
            "a simulated claim is judged in the scenarios with fixed data, and not in this search"
        )
        return Evidence(claim.kind, "=", Verdict.SKIP, label=label, note=note)
    return trial.judge(label, claim, arguments)


def _closeness(evidence: Evidence) -> float:
    """How near an exact claim came to failing, in margins."""
    if evidence.point is None:
        return -float("inf")
    gap = (evidence.point.estimate - evidence.point.target) / (evidence.point.margin or 1)
    return {"=": abs(gap), "≠": -abs(gap), "≥": -gap, ">": -gap}.get(evidence.relation, gap)
