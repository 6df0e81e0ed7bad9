"""Results for a terminal."""

from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Record


def session_notes(record: Record) -> list[str]:
    """What a green pytest run should still mention."""
    fragile = [result for result in record.results if result.verdict == Verdict.FRAGILE]
    return [f"FRAGILE {each.subject}, {each.scenario}: {each.summary}" for each in fragile]
