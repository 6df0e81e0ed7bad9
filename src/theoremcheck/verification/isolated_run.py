"""A verification from the command line, whose checks can run in any process."""

import threading
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.verifiable import Scope
from theoremcheck.checks.verification import Verification, verification
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Description, Finding, Profile, Result
from theoremcheck.subjects.isolated import Isolated

from .address import Address
from .request import Request
from .selection import select


@dataclass(frozen=True)
class Agenda:
    """The checks to run. They are all `settled` already if even plain fits hang or crash.

    They are likely to take so many `seconds`, or 0 if that is unknown.
    """

    names: list[str]
    declared: int
    narrowed: str
    left_out: list[str]
    notes: list[str]
    asides: list[str]
    profiles: dict[str, Profile]
    known: dict[str, str]
    theorems: dict[str, Description]
    distributions: list[str]
    settled: list[Result]
    seconds: float


@dataclass(frozen=True)
class _LiveSubject:
    """A subject that is alive in a child of this process, and its checks."""

    process: Isolated
    name: str
    verification: Verification
    distributions: list[str]


_LIVE: dict[str, _LiveSubject] = {}
# One child answers one caller at a time, however many threads a worker has.
_TURN = threading.Lock()


@dataclass(frozen=True)
class IsolatedRun:
    """Each process that is handed this starts its own child for the subject."""

    request: Request
    address: Address
    design: Any
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def _settings(self) -> Settings:
        return Settings(self.request.seed, self.request.max_draws)

    def agenda(self, known: Mapping[str, str]) -> Agenda:
        live, keyword = self._live(), self.request.keyword
        planned = live.verification
        one_each = {check.theorem: check for check in planned.checks.values()}
        is_chosen = len(select(planned.declared, keyword)) < len(planned.declared)
        reasons, settled, notes = planned.reasons(known), self._settled(live), planned.notes
        if settled and reasons:
            notes = [*notes, "No known failure excuses a subject that gives no answer at all."]
        return Agenda(
            names=list(planned.checks),
            declared=len(planned.declared),
            narrowed=" and ".join(
                filter(None, [f"-k {keyword}" if is_chosen else "", planned.narrowed])
            ),
            left_out=[
                *dict.fromkeys(
                    name.partition("[")[0]
                    for name in planned.declared
                    if name not in planned.checks
                )
            ],
            notes=notes,
            asides=planned.plan.asides,
            profiles={live.name: planned.plan.profile},
            known={} if settled else reasons,
            theorems={id: one_each[id].describe() for id in sorted(one_each)},
            distributions=live.distributions,
            settled=settled,
            seconds=0 if settled else _forecast(live),
        )

    def _settled(self, live: _LiveSubject) -> list[Result]:
        reply = None
        for call in live.verification.plan.plainest:
            if (reply := live.process.call(call)).trouble != "died":
                return []
        if reply is None:
            return []
        error = Finding(verdict=Verdict.ERROR, summary=f"{live.name} {reply.message}")
        skip = replace(
            error,
            verdict=Verdict.SKIP,
            summary="not tried, since even the plainest call gives no answer",
        )
        checks = enumerate(live.verification.checks.values())
        return [each.result(self._settings, skip if n else error) for n, each in checks]

    def run(self, name: str) -> Result:
        with _TURN:
            return self._live().verification.checks[name].run(self._settings)[0]

    def close(self) -> None:
        with _TURN:
            if live := _LIVE.pop(self.token, None):
                live.process.close()

    def _live(self) -> _LiveSubject:
        if self.token not in _LIVE:
            request = self.request
            process, effort = (
                Isolated(self.address, request.timeout),
                Effort(request.quick, request.max_fits),
            )
            try:
                found = process.load(meanwhile=object if request.quick else _load_catalogue)
                verifiable, theorems = found.unpacked()
                verifiable.subject.caller = process
                chosen = partial(select, expression=request.keyword)
                planned = verification(verifiable, Scope(effort, theorems, self.design), chosen)
            except BaseException:
                process.close()
                raise
            _LIVE[self.token] = _LiveSubject(
                process, verifiable.subject.name, planned, found.distributions
            )
        return _LIVE[self.token]


def _forecast(live: _LiveSubject) -> float:
    plan, chosen = live.verification.plan, live.verification.checks
    if not (plan.plainest and (cost := sum(o.cost for o in plan.offers if o.name in chosen))):
        return 0.0
    times: list[float] = []
    # The first calls may import or compile something.
    while len(times) < 5 and sum(times) < 0.5:
        start = time.perf_counter()
        live.process.call(plan.plainest[0])
        times.append(time.perf_counter() - start)
    return cost * min(times)


def _load_catalogue() -> None:
    from theoremcheck.checks.theorems import catalogue

    catalogue()
