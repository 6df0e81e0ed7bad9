"""A verification from the command line, whose checks can run in any process."""

import threading
import uuid
from dataclasses import dataclass, field

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Check, Settings
from theoremcheck.checks.own_design import OwnDesign
from theoremcheck.checks.theorems import catalogue
from theoremcheck.checks.verification import checks_for
from theoremcheck.conformance.inputs import Maker
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Description, Result
from theoremcheck.subjects.isolated import Isolated
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.targets import Recipe

from .selection import select


@dataclass(frozen=True)
class Plan:
    """The checks to run. They are all `settled` already if even plain fits hang or crash."""

    names: list[str]
    declared: int
    notes: list[str]
    theorems: dict[str, Description]
    distributions: list[str]
    settled: list[Result]


@dataclass(frozen=True)
class _Bench:
    """A job's subject, alive in this process's child, and its checks by name."""

    process: Isolated
    subject: Subject
    checks: dict[str, Check]


_BENCHES: dict[str, _Bench] = {}
# One child answers one caller at a time, however many threads a worker has.
_TURN = threading.Lock()


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    timeout: float
    settings: Settings
    design: OwnDesign | None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def plan(self, keyword: str | None) -> Plan:
        bench = self._bench()
        names = select(bench.checks, keyword)
        first, *rest = checks = [bench.checks[name] for name in names]
        one_each = {check.theorem: check for check in checks}
        settled = []
        if trouble := _fatal_trouble(bench.subject):
            error = {"verdict": Verdict.ERROR, "summary": f"{first.subject} {trouble}"}
            skip = {"verdict": Verdict.SKIP, "summary": "even a plain fit gives no answer"}
            settled = [first.result(self.settings, **error)]
            settled += [check.result(self.settings, **skip) for check in rest]
        theorems = {id: one_each[id].describe() for id in sorted(one_each)}
        notes = [*bench.subject.notes, *(self.design.notes if self.design else [])]
        return Plan(names, len(bench.checks), notes, theorems, bench.process.distributions, settled)

    def run(self, name: str) -> Result:
        with _TURN:
            return self._bench().checks[name].run(self.settings)[0]

    def close(self) -> None:
        with _TURN:
            if bench := _BENCHES.pop(self.token, None):
                bench.process.close()

    def _bench(self) -> _Bench:
        """Set up on first use in each process."""
        if self.token not in _BENCHES:
            process = Isolated(self.recipe, self.timeout)
            subject = process.subject(meanwhile=catalogue)
            checks = {check.name: check for check in checks_for(subject, self.design)}
            _BENCHES[self.token] = _Bench(process, subject, checks)
        return _BENCHES[self.token]


def _fatal_trouble(subject: Subject) -> str:
    make = Maker(subject, np.random.default_rng(0))
    for n, d in [(20, 3), (50, 10)]:
        outcome = subject.ask(make.problem(n, d, weighted=subject.weights))
        if outcome.message.startswith("raised TypeError") and "keyword arg" in outcome.message:
            raise DeclarationError(f"{subject.name} {outcome.message}. Check --set and --weights.")
        if outcome.trouble != "died":
            return ""
    return outcome.message
