"""A record arranged as a book: chapters, theorems and rows of evidence."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.record.schema import BUILT_IN, Description, Record, Result

_LAST = (10**6, 0)


@dataclass(frozen=True)
class Entry:
    """One theorem with its results, in the order in which its scenarios were declared."""

    id: str
    number: str
    description: Description
    results: list[Result]

    @property
    def verdict(self) -> Verdict:
        return worst(result.verdict for result in self.results)

    def verdict_for(self, subject: str) -> Verdict | None:
        verdicts = [result.verdict for result in self.results if result.subject == subject]
        return worst(verdicts) if verdicts else None


@dataclass(frozen=True)
class Chapter:
    number: int
    title: str
    entries: list[Entry]

    @property
    def verdict(self) -> Verdict:
        return worst(entry.verdict for entry in self.entries)


def chapters(record: Record) -> list[Chapter]:
    by_id: dict[str, list[Result]] = {}
    for result in record.results:
        by_id.setdefault(result.theorem, []).append(result)
    about = {
        id: record.theorems.get(id) or Description(title=id, chapter="Other checks", order=_LAST)
        for id in by_id
    }

    def entry(id: str, number: str) -> Entry:
        place = {name: index for index, name in enumerate(about[id].scenarios)}
        results = sorted(by_id[id], key=lambda result: place.get(result.scenario, len(place)))
        return Entry(id, number, about[id], results)

    ids = sorted(by_id, key=lambda id: (about[id].order, id))
    groups = enumerate(groupby(ids, key=lambda id: about[id].chapter), start=1)
    return [
        Chapter(
            number, title, [entry(id, f"{number}.{n}") for n, id in enumerate(members, start=1)]
        )
        for number, (title, members) in groups
    ]


def subjects(record: Record) -> list[str]:
    return sorted({result.subject for result in record.results}, key=lambda s: (s != BUILT_IN, s))


def counts(record: Record, subject: str | None = None) -> dict[Verdict, int]:
    """How many results have each verdict that occurs, worst first."""
    counted = Counter(
        result.verdict for result in record.results if subject in (None, result.subject)
    )
    return {verdict: counted[verdict] for verdict in reversed(Verdict) if counted[verdict]}


def leading_claim(result: Result) -> Evidence | None:
    """The claim that stands for a result: the worst, the subject's own, and a simulated one."""

    def rank(claim: Evidence) -> tuple[int, bool, bool, bool]:
        return (
            claim.verdict.severity,
            not claim.of_reference,
            bool(claim.parts),
            claim.kind == "agreement",
        )

    return max(result.claims, key=rank, default=None)


def troubles(record: Record) -> list[list[Result]]:
    """Results that need attention, worst first, and grouped so that one fault is told once."""
    groups: dict[tuple[object, ...], list[Result]] = {}
    for result in record.results:
        if result.verdict.severity > Verdict.PASS.severity:
            reason = result.cause or result.symptom or result.theorem
            if result.verdict == Verdict.FRAGILE:
                reason = result.symptom or result.name
            groups.setdefault((result.subject, result.verdict, reason, result.known), []).append(
                result
            )
    # The member with the smallest example speaks for its group.
    members = [sorted(g, key=lambda r: (not r.example, len(r.example))) for g in groups.values()]
    return sorted(members, key=lambda group: (-group[0].verdict.severity, -len(group)))


def main_finding(groups: list[list[Result]], subject: str) -> str:
    """The worst of a subject's troubles, in a sentence."""
    first = next((group[0] for group in groups if group[0].subject == subject), None)
    return "" if first is None else first.cause if first.diagnosed else first.summary
