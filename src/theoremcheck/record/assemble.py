"""Putting results together into one record."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import metadata

from .schema import Coverage, Record, Result
from .study import StudySummary

_LIBRARIES = ("theoremcheck", "numpy", "scipy", "scikit-learn", "statsmodels", "hypothesis")


def versions(more: Iterable[str] = ()) -> dict[str, str]:
    """Python's version, and that of each relevant distribution that is installed."""
    found = {"python": platform.python_version()}
    for name in (*_LIBRARIES, *more):
        for distribution in metadata.distributions(name=name):
            found.setdefault(name, distribution.version)
    return found


def merge(parts: Sequence[tuple[str, Record]]) -> Record:
    """Join records, each named by its origin, in an order that does not depend on theirs.

    Where two origins hold the same check of one subject, the origin joins the subject's name.
    Where one origin holds a check twice, the worse result stands.
    """
    holders = defaultdict(set)
    for origin, record in parts:
        for result in record.results:
            holders[result.key].add(origin)
    clashes = {(o, key[2]) for key, origins in holders.items() if len(origins) > 1 for o in origins}

    results: dict[tuple[str, str, str], Result] = {}
    for origin, record in parts:
        for result in record.results:
            if (origin, result.subject) in clashes:
                result = replace(result, subject=f"{result.subject} ({origin})")
            other = results.get(result.key, result)
            results[result.key] = max(result, other, key=lambda each: each.verdict.severity)

    records = [record for _, record in parts]
    seeds = {record.seed for record in records}
    seen = defaultdict(list)
    for record in records:
        for library, version in record.versions.items():
            seen[library].append(version)
    return Record(
        seed=seeds.pop() if len(seeds) == 1 else None,
        complete=all(record.complete for record in records),
        superseded=any(record.superseded for record in records),
        coverage=_together([record.coverage for record in records]),
        versions={library: ", ".join(dict.fromkeys(found)) for library, found in seen.items()},
        notes=list(dict.fromkeys(note for record in records for note in record.notes)),
        asides=list(dict.fromkeys(note for record in records for note in record.asides)),
        theorems=dict(sorted({k: v for r in records for k, v in r.theorems.items()}.items())),
        profiles={
            f"{name} ({origin})" if (origin, name) in clashes else name: profile
            for origin, record in sorted(parts, key=lambda part: part[0])
            for name, profile in record.profiles.items()
        },
        studies=_distinct(parts),
        results=[results[key] for key in sorted(results)],
    )


def _distinct(parts: Sequence[tuple[str, Record]]) -> list[StudySummary]:
    found: list[StudySummary] = []
    for _, record in sorted(parts, key=lambda part: part[0]):
        found += [study for study in record.studies if study not in found]
    return found


def _together(coverages: list[Coverage | None]) -> Coverage | None:
    known = [each for each in coverages if each]
    if not known or len(known) < len(coverages):
        return None
    return Coverage(
        declared=sum(each.declared for each in known),
        selected=sum(each.selected for each in known),
        ran=sum(each.ran for each in known),
        narrowed="; ".join(dict.fromkeys(each.narrowed for each in known if each.narrowed)),
        stopped="; ".join(dict.fromkeys(each.stopped for each in known if each.stopped)),
        left_out=list(dict.fromkeys(id for each in known for id in each.left_out)),
        whole=known[0].whole if len(known) == 1 else "",
    )
