"""One check: something to run that gives one result."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError, NotLinear, WorkerLost
from theoremcheck._threads import one_thread
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.files import require_recordable
from theoremcheck.record.schema import EDITION, Description, Finding, Result
from theoremcheck.subjects.caller import describe_exception


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    max_draws: int | None = None
    figures: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.seed, int | np.integer) and self.seed >= 0):
            raise DeclarationError(f"seed is {self.seed!r}. Pass a whole number, 0 or more.")
        draws = self.max_draws
        if draws is not None and not (isinstance(draws, int | np.integer) and draws > 1):
            raise DeclarationError(f"max_draws is {draws!r}. Pass a whole number, 2 or more.")


@dataclass(frozen=True, eq=False)
class Check:
    theorem: str
    scenario: str
    subject: str
    describe: Callable[[], Description]
    examine: Callable[[Settings], Finding]

    @property
    def name(self) -> str:
        return f"{self.theorem}[{self.scenario}]"

    def result(self, settings: Settings, found: Finding) -> Result:
        names: dict[str, Any] = {
            "theorem": self.theorem,
            "scenario": self.scenario,
            "subject": self.subject,
        }
        return Result(**vars(found), **names, seed=settings.seed, edition=EDITION)

    def run(self, settings: Settings) -> tuple[Result, Exception | None]:
        """The result, and the exception behind it if the check itself raised one."""
        start, raised = time.perf_counter(), None
        try:
            with one_thread():
                result = self.result(settings, self.examine(settings))
            require_recordable(result)
        except NotLinear as error:
            result = self.result(settings, Finding(verdict=Verdict.FAIL, summary=str(error)))
        except WorkerLost:
            raise
        except Exception as error:
            what, raised = f"the check {describe_exception(error)}", error
            result = self.result(
                settings, Finding(verdict=Verdict.ERROR, summary=what, symptom=what)
            )
        return replace(result, seconds=round(time.perf_counter() - start, 4)), raised
