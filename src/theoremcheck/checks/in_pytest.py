"""Running a check as a test, and gathering a session's results."""

from collections.abc import Sequence
from dataclasses import replace

import pytest

from _theoremcheck_pytest import RUNNING, Running
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.assemble import merge, versions
from theoremcheck.record.files import decode, encode
from theoremcheck.record.schema import Record, Result

from .check import Check, Settings


class CheckFailed(AssertionError):
    """A check was red. The message holds the evidence."""


def running() -> Running:
    """The test that is running, or defaults outside pytest."""
    return RUNNING.get() or Running()


def run_as_test(
    check: Check,
    *,
    known: str = "",
    strict: bool = False,
    max_draws: int | None = None,
    notes: Sequence[str] = (),
) -> Result:
    """Run a check, add it to the session's record, and end the test if it is red or skipped."""
    __tracebackhide__ = True
    test = running()
    result, raised = check.run(Settings(test.seed, max_draws or test.max_draws, test.figures))
    result = replace(result, replay=test.replay, known=known)
    record = Record(
        seed=test.seed,
        notes=list(notes),
        theorems={check.theorem: check.describe()},
        results=[result],
    )
    test.entries.append(encode(record).decode())
    if raised:
        raise raised
    if result.verdict.red or (strict and result.verdict == Verdict.FRAGILE):
        if known:
            pytest.xfail(known)
        raise CheckFailed(explain(result))
    if result.verdict == Verdict.SKIP and RUNNING.get():
        pytest.skip(result.summary)
    return result


def explain(result: Result) -> str:
    lines = [f"{result.verdict.upper()} {result.name}: {result.summary}", result.cause]
    if result.example:
        lines += ["Smallest case found:", result.example]
    if result.replay:
        lines.append(f"Replay: {result.replay}")
    return "\n".join(filter(None, lines))


def session_record(tests: Sequence[tuple[str, bool, str]], seed: int, complete: bool) -> Record:
    """From each test's name, whether it passed, and one record that it wrote."""
    parts = [("", Record(seed=seed, complete=complete, versions=versions(), results=[]))]
    for name, passed, entry in tests:
        record = decode(entry)
        # A test that passes in spite of a red check has caught it on purpose.
        if not (passed and record.results[0].verdict.red):
            parts.append((name, record))
    return merge(parts)
