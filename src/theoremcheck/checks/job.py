"""A verification from the command line, whose checks can run in any process."""

import threading
import uuid
from dataclasses import dataclass, field

import numpy as np

from theoremcheck.conformance.inputs import Maker
from theoremcheck.record.schema import Result
from theoremcheck.subjects.isolated import Isolated
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.targets import Recipe

from .check import Check, Settings
from .own_design import OwnDesign
from .theorems import catalogue
from .verification import checks_for


@dataclass(frozen=True)
class Bench:
    """A job's subject, alive in this process's child, and its checks by name."""

    process: Isolated
    subject: Subject
    checks: dict[str, Check]

    def fatal_trouble(self) -> str:
        """What happened, if even the plainest fits hang or crash."""
        make = Maker(self.subject, np.random.default_rng(0))
        for n, d in [(20, 3), (50, 10)]:
            outcome = self.subject.ask(make.problem(n, d))
            if outcome.trouble != "died":
                return ""
        return outcome.message


_BENCHES: dict[str, Bench] = {}
# One child answers one caller at a time, however many threads a worker has.
_TURN = threading.Lock()


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    timeout: float
    settings: Settings
    design: OwnDesign | None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def bench(self) -> Bench:
        """Set up on first use in each process."""
        if self.token not in _BENCHES:
            process = Isolated(self.recipe, self.timeout)
            subject = process.subject(meanwhile=catalogue)
            checks = {check.name: check for check in checks_for(subject, self.design)}
            _BENCHES[self.token] = Bench(process, subject, checks)
        return _BENCHES[self.token]

    def run(self, name: str) -> Result:
        with _TURN:
            return self.bench().checks[name].run(self.settings)[0]

    def close(self) -> None:
        with _TURN:
            if bench := _BENCHES.pop(self.token, None):
                bench.process.close()
