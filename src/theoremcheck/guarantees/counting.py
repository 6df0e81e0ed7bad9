"""How often events happen, by the decision rule. Its exact intervals prove both error rates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import Array
from theoremcheck._progress import Progress
from theoremcheck.claims.kinds import Relation
from theoremcheck.decision.counts import ProportionRule
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.decision.sequential import Rule, decide
from theoremcheck.record.schema import Finding


class Tally:
    """A source of draws for the rule. `more(count)` gives that many further ones, in blocks."""

    ended = ""

    def __init__(
        self, more: Callable[[int], Iterable[Array]], parts: int, progress: Progress
    ) -> None:
        self._more, self._progress = more, progress
        self.pilot, self.count = np.zeros((1, parts)), 0

    def up_to(self, count: int) -> Iterator[Array]:
        for block in self._more(count - self.count):
            self.count += len(block)
            self._progress.advance(len(block), count)
            yield block

    def time_for(self, count: int) -> str:
        return ""


@dataclass(frozen=True)
class _Chances:
    relation: Relation
    target: Array
    margin: Array
    strict: bool = False


def decided(
    rule: Callable[[Any], Rule], more: Callable[[int], Iterable[Array]], parts: int, most: int
) -> Evidence:
    with Progress("draws", patience=10.0) as progress:
        tally: Any = Tally(more, parts, progress)
        found = decide(rule(tally), tally, most)
    return replace(found, note="", little_headroom=False) if found.little_headroom else found


def chances(
    more: Callable[[int], Iterable[Array]],
    relation: Relation,
    target: ArrayLike,
    margin: ArrayLike,
    most: int,
) -> Evidence:
    """Each column of a block is an event, whose chance stands in this relation to its target."""
    targets, margins = np.broadcast_arrays(np.atleast_1d(target), margin)
    claim: Any = _Chances(relation, targets, margins)
    return decided(lambda tally: ProportionRule(claim, tally), more, len(targets), most)


def part_of(evidence: Evidence) -> int:
    """Which event the verdict turned on."""
    return evidence.points.index(evidence.point) if evidence.point and evidence.points else 0


def share(value: float) -> str:
    return f"{100 * value:.3g}%"


def finding(evidence: Evidence, summary: str, **more: Any) -> Finding:
    if evidence.verdict == Verdict.INCONCLUSIVE:
        summary = (
            f"{summary}. That is too near the limit to decide: {evidence.note}. The draws are set "
            "by --max-draws, and are cut by --max-fits"
        )
    return Finding(
        verdict=evidence.verdict,
        summary=summary,
        claims=[evidence],
        **{"fixed_inputs": True, **more},
    )


def explained(found: Finding, cause: str, example: str = "") -> Finding:
    """`cause` completes "It ...", or is empty if none was confirmed."""
    said = f"It {cause}." if cause else "Cause unknown."
    return replace(found, cause=said, diagnosed=bool(cause), example=example)
