"""A verification from the command line, whose checks can run in any process."""

import threading
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from theoremcheck.checks.check import Check, Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.known import reasons_for
from theoremcheck.checks.profile import profile_of
from theoremcheck.checks.verification import Verification, verification
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Description, Finding, Profile, Result
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind
from theoremcheck.subjects.isolated import Isolated

from .address import Address
from .selection import select

if TYPE_CHECKING:
    from theoremcheck.regression.own_design import OwnDesign


@dataclass(frozen=True)
class Agenda:
    """The checks to run. They are all `settled` already if even plain fits hang or crash."""

    names: list[str]
    declared: int
    narrowed: str
    notes: list[str]
    profiles: dict[str, Profile]
    known: dict[str, str]
    theorems: dict[str, Description]
    distributions: list[str]
    settled: list[Result]


@dataclass(frozen=True)
class _LiveSubject:
    """A subject that is alive in a child of this process, and its checks."""

    process: Isolated
    subject: Kind
    verification: Verification
    distributions: list[str]


_LIVE: dict[str, _LiveSubject] = {}
# One child answers one caller at a time, however many threads a worker has.
_TURN = threading.Lock()


@dataclass(frozen=True)
class IsolatedRun:
    """Each process that is handed this starts its own child for the subject."""

    address: Address
    timeout: float
    settings: Settings
    effort: Effort
    keyword: str | None
    design: "OwnDesign | None"
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def agenda(self, known: Mapping[str, str]) -> Agenda:
        live = self._live()
        planned = live.verification
        one_each = {check.theorem: check for check in planned.checks.values()}
        selected = len(select(planned.declared, self.keyword))
        ways = [f"-k {self.keyword}" * (selected < len(planned.declared)), planned.narrowed]
        reasons = reasons_for(planned.about_its_checks(known), planned.declared)
        settled = self._settled(live.subject, list(planned.checks.values()))
        unexcused = ["No known failure excuses a subject that gives no answer at all."]
        return Agenda(
            names=list(planned.checks),
            declared=len(planned.declared),
            narrowed=" and ".join(filter(None, ways)),
            notes=planned.notes + unexcused * bool(settled and reasons),
            profiles={live.subject.name: profile_of(live.subject)},
            known={} if settled else reasons,
            theorems={id: one_each[id].describe() for id in sorted(one_each)},
            distributions=live.distributions,
            settled=settled,
        )

    def _settled(self, subject: Kind, checks: list[Check]) -> list[Result]:
        make = Maker(subject, np.random.default_rng(0))
        outcome = None
        for problem in make.everyday(make.problem, [(20, 3), (50, 10)]):
            if (outcome := subject.ask(problem)).trouble != "died":
                return []
        if outcome is None:
            return []
        error = Finding(verdict=Verdict.ERROR, summary=f"{subject.name} {outcome.message}")
        skip = replace(error, verdict=Verdict.SKIP, summary="even a plain fit gives no answer")
        return [each.result(self.settings, skip if n else error) for n, each in enumerate(checks)]

    def run(self, name: str) -> Result:
        with _TURN:
            return self._live().verification.checks[name].run(self.settings)[0]

    def close(self) -> None:
        with _TURN:
            if live := _LIVE.pop(self.token, None):
                live.process.close()

    def _live(self) -> _LiveSubject:
        if self.token not in _LIVE:
            process = Isolated(self.address, self.timeout)
            try:
                found = process.start(meanwhile=object if self.effort.quick else _load_catalogue)
                declared, theorems = found.unpacked()
                subject = declared.fitted_by(process)
                chosen = partial(select, expression=self.keyword)
                planned = verification(
                    subject, self.design, theorems=theorems, effort=self.effort, select=chosen
                )
            except BaseException:
                process.close()
                raise
            _LIVE[self.token] = _LiveSubject(process, subject, planned, found.distributions)
        return _LIVE[self.token]


def _load_catalogue() -> None:
    from theoremcheck.checks.theorems import catalogue

    catalogue()
