"""A study's expectations, as checks like any other."""

from dataclasses import dataclass, fields, replace

from theoremcheck.checks.check import Check, Settings
from theoremcheck.checks.scenarios import concluded
from theoremcheck.checks.theorems import OWN_CHAPTER
from theoremcheck.claims.kinds import Claim
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.record.schema import Description, Finding, Result
from theoremcheck.record.study import StudySummary
from theoremcheck.testing.as_test import CheckFailed, run_as_test

from .expectations import Quantity, judged


@dataclass(frozen=True)
class Expected:
    words: str
    claims: list[tuple[Quantity, Claim]]

    def examine(self) -> Finding:
        """One refuted claim is enough, and the next may cost many more replicates."""
        evidence: list[Evidence] = []
        for quantity, claim in self.claims:
            if not any(each.verdict == Verdict.FAIL for each in evidence):
                evidence.append(judged(quantity, claim))
        return replace(concluded(evidence), fixed_inputs=True)


class Verdicts:
    """Those reached so far on one study."""

    def __init__(self, name: str, seed: int) -> None:
        self._id, self._seed = f"study.{name}", seed
        self._about = Description(
            title=f"What is expected of the study {name}",
            chapter="Your theorems",
            order=(OWN_CHAPTER, 0),
        )
        self._results: dict[str, Result] = {}

    @property
    def results(self) -> list[Result]:
        return list(self._results.values())

    @property
    def descriptions(self) -> dict[str, Description]:
        return {self._id: self._about} if self._results else {}

    def _check(self, words: str, found: Finding) -> Check:
        return Check(self._id, words, "simulation", lambda: self._about, lambda settings: found)

    def judge_all(self, expected: list[Expected]) -> list[Result]:
        for each in expected:
            found = each.examine()
            self._results[each.words] = self._check(each.words, found).result(
                Settings(self._seed), found
            )
        return [self._results[each.words] for each in expected]

    def assert_all(self, expected: list[Expected], study: StudySummary) -> list[Result]:
        """Every cell is judged and recorded before any failure is raised."""
        __tracebackhide__ = True
        results, complaints = self.judge_all(expected), []
        for place, result in enumerate(results):
            found = Finding(**{each.name: getattr(result, each.name) for each in fields(Finding)})
            try:
                run_as_test(
                    self._check(result.scenario, found), seed=self._seed, studies=[study][place:]
                )
            except CheckFailed as failure:
                complaints.append(str(failure))
        if complaints:
            raise CheckFailed("\n".join(complaints))
        return results
