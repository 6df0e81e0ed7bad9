"""A record arranged as a book: chapters, theorems and rows of evidence."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.record.schema import BUILT_IN, Description, Record, Result

_LAST = (10**6, 0)
OWN_DATA, REAL_COLUMNS = "design.exact", "stress.real_columns"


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
            if result.theorem == OWN_DATA:
                reason = OWN_DATA
            groups.setdefault((result.subject, result.verdict, reason, result.known), []).append(
                result
            )
    # The member with the smallest example speaks for its group.
    members = [sorted(g, key=lambda r: (not r.example, len(r.example))) for g in groups.values()]

    def urgency(group: list[Result]) -> tuple[object, ...]:
        """The user's own data come first, and then the inputs that are most like them."""
        first = group[0]
        about = record.theorems.get(first.theorem)
        place = (
            (
                about.order,
                first.scenario in about.scenarios and about.scenarios.index(first.scenario),
            )
            if about
            else (_LAST, 0)
        )
        if first.verdict == Verdict.FRAGILE:
            return (
                first.theorem != OWN_DATA,
                -first.verdict.severity,
                first.theorem != REAL_COLUMNS,
                place,
            )
        return first.theorem != OWN_DATA, -first.verdict.severity, -len(group), place

    return sorted(members, key=urgency)


def main_finding(groups: list[list[Result]], subject: str) -> str:
    """The worst of a subject's troubles, in a sentence."""
    first = next((group[0] for group in groups if group[0].subject == subject), None)
    return "" if first is None else first.cause if first.diagnosed else first.summary


def fewest_digits(record: Record, subject: str) -> float | None:
    """Of a solver that stops iterating short of the exact answer, on everyday inputs."""
    kept = (each.digits for each in record.results if each.subject == subject)
    return min((each for each in kept if each is not None), default=None)


def accuracy(record: Record, subject: str) -> str:
    """What the subject was allowed, in words that follow "to within"."""
    if (kept := fewest_digits(record, subject)) is None:
        return record.profiles[subject].accuracy
    return f"the error of its own stopping rule: it keeps {kept:g} correct digits or more"
