"""One check: something to run that gives one result."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck.decision.evidence import Verdict
from theoremcheck.models.moments import NotLinear
from theoremcheck.record.files import require_recordable
from theoremcheck.record.schema import Description, Result
from theoremcheck.subjects.calling import describe_exception

Findings = dict[str, Any]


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


@functools.cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  SciPy's own BLAS must be loaded before it can be found.

    return ThreadpoolController()


def one_thread() -> Any:
    """Blocks are too small to gain from threads, and sums would depend on how many there are."""
    return _thread_pools().limit(limits=1)


@dataclass(frozen=True, eq=False)
class Check:
    """`examine` returns the fields of the result that only running the check can give."""

    theorem: str
    scenario: str
    subject: str
    describe: Callable[[], Description]
    examine: Callable[[Settings], Findings]

    @property
    def name(self) -> str:
        return f"{self.theorem}[{self.scenario}]"

    def result(self, settings: Settings, **findings: Any) -> Result:
        findings |= {"theorem": self.theorem, "scenario": self.scenario, "subject": self.subject}
        return Result(seed=settings.seed, **findings)

    def run(self, settings: Settings) -> tuple[Result, Exception | None]:
        """The result, and the exception behind it if the check itself raised one."""
        start, raised = time.perf_counter(), None
        try:
            with one_thread():
                result = self.result(settings, **self.examine(settings))
            require_recordable(result)
        except NotLinear as error:
            result = self.result(settings, verdict=Verdict.FAIL, summary=str(error))
        except WorkerLost:
            raise
        except Exception as error:
            summary, raised = f"the check {describe_exception(error)}", error
            result = self.result(settings, verdict=Verdict.ERROR, summary=summary)
        return replace(result, seconds=round(time.perf_counter() - start, 4)), raised
