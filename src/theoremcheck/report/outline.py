"""A record arranged as a book: chapters, theorems and rows of evidence."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from theoremcheck.decision.evidence import Evidence, Verdict, worst
from theoremcheck.decision.wording import sentence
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


def is_everyday(result: Result) -> bool:
    return result.theorem.startswith("everyday.")


def troubles(record: Record) -> list[list[Result]]:
    """Results that need attention, worst first, and grouped so that one fault is told once."""
    groups: dict[tuple[object, ...], list[Result]] = {}
    for result in record.results:
        if result.verdict.severity > Verdict.PASS.severity:
            reason = result.cause or re.sub(r"[\d.]+", "", result.symptom) or result.theorem
            if result.verdict == Verdict.FRAGILE:
                reason = result.remedy or result.symptom or result.theorem
            if result.theorem == OWN_DATA:
                reason = OWN_DATA
            groups.setdefault((result.subject, result.verdict, reason, result.known), []).append(
                result
            )

    def place(result: Result) -> tuple[object, ...]:
        """Ordinary data come first, then real columns, and then the plainest checks."""
        about = record.theorems.get(result.theorem)
        scenarios = (
            about.scenarios if about and result.scenario in about.scenarios else [result.scenario]
        )
        return (
            not is_everyday(result),
            result.theorem != REAL_COLUMNS,
            about.order if about else _LAST,
            scenarios.index(result.scenario),
        )

    def urgency(group: list[Result]) -> tuple[object, ...]:
        """The user's own data come first."""
        first = group[0]
        if first.verdict in (Verdict.FAIL, Verdict.ERROR):
            return first.theorem != OWN_DATA, -len(Verdict), -len(group), place(first)
        return first.theorem != OWN_DATA, -first.verdict.severity, 0, place(first)

    def speaks_first(result: Result) -> tuple[object, ...]:
        """Of wrong answers, the one with the smallest example."""
        is_wrong = result.verdict == Verdict.FAIL
        return (not result.example, len(result.example)) if is_wrong else place(result)

    return sorted((sorted(each, key=speaks_first) for each in groups.values()), key=urgency)


def main_finding(groups: list[list[Result]], subject: str) -> str:
    """The worst of a subject's troubles, in a sentence."""
    first = next((group[0] for group in groups if group[0].subject == subject), None)
    if first is None:
        return ""
    return first.cause if first.diagnosed else sentence(first.summary, [subject])


def title_of(record: Record, result: Result) -> str:
    about = record.theorems.get(result.theorem)
    return f"{about.title if about else result.theorem} ({result.scenario})"


def fewest_digits(record: Record, subject: str) -> float | None:
    """Of a solver that stops iterating short of the exact answer, on everyday inputs."""
    kept = (each.digits for each in record.results if each.subject == subject)
    return min((each for each in kept if each is not None), default=None)


def accuracy(record: Record, subject: str) -> str:
    """What the subject was allowed, in words that follow "to within"."""
    if (kept := fewest_digits(record, subject)) is None:
        return record.profiles[subject].accuracy
    return f"the error of its own stopping rule, which leaves {kept:g} correct digits or more"
