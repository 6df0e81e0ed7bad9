"""Putting results together into one record."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import metadata

from .schema import Record, Result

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
            results[result.key] = result

    records = [record for _, record in parts]
    seeds = {record.seed for record in records}
    seen = defaultdict(list)
    for record in records:
        for library, version in record.versions.items():
            seen[library].append(version)
    return Record(
        seed=seeds.pop() if len(seeds) == 1 else None,
        complete=all(record.complete for record in records),
        versions={library: ", ".join(dict.fromkeys(found)) for library, found in seen.items()},
        notes=list(dict.fromkeys(note for record in records for note in record.notes)),
        theorems=dict(sorted({k: v for r in records for k, v in r.theorems.items()}.items())),
        results=[results[key] for key in sorted(results)],
    )
