"""A folder of files, each with a subject of the same name."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from theoremcheck._base import DeclarationError
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.assemble import merge
from theoremcheck.record.schema import EDITION, Coverage, Description, Record, Result
from theoremcheck.report.escaping import printable

from .request import Request
from .signals import Interrupted

_LOADS = Description(
    title="Its file can be loaded and run to the end.", chapter="Loading", order=(-9, 0)
)


def of_folder(request: Request, verify: Callable[[Request], Record]) -> Record:
    place, _, name = request.subject.rpartition(":")
    folder = Path(place)
    entries = sorted(p for p in folder.glob("*") if not p.name.startswith((".", "__")))
    files = [p for p in entries if p.suffix in (".py", ".R", ".r") and not p.name.startswith("_")]
    stems = Counter(path.stem for path in files)
    if not files:
        raise DeclarationError(f"{folder} holds no .py or .R file. Check the path.")
    records, complaints, stopped = [], [], False
    for number, path in enumerate(files, start=1):
        print(printable(f"Verifying {path.name}, {number} of {len(files)}."), file=sys.stderr)
        try:
            record = verify(replace(request, subject=f"{path}:{name}"))
        except DeclarationError as error:
            complaints.append(str(error))
            record = _unmarked(Verdict.ERROR, str(error), request.seed)
        except KeyboardInterrupt as interruption:
            nothing = Record(seed=request.seed, complete=False, results=[])
            record, stopped = getattr(interruption, "record", nothing), True
        if not (stopped or record.complete or any(r.verdict.red for r in record.results)):
            record = _unmarked(Verdict.INCONCLUSIVE, record.extent, request.seed)
        owner = path.stem if stems[path.stem] == 1 else path.name
        records.append((owner, _named(record, owner)))
        if stopped:
            break
    if len(complaints) == len(files):
        raise DeclarationError(f"No file could be verified. {complaints[0]}")
    merged, notes = merge(records), _notes(records)
    if others := [path.name for path in entries if path not in files]:
        notes.append(f"Passed over, as no .py or .R file or for a leading _: {', '.join(others)}.")
    if stopped:
        raise Interrupted(replace(merged, complete=False, notes=notes))
    if merged.coverage and merged.coverage.narrowed:
        merged = replace(merged, coverage=replace(merged.coverage, whole=request.whole))
    asides = _notes([(name, replace(each, notes=each.asides)) for name, each in records])
    return replace(merged, notes=notes, asides=asides)


def _notes(records: list[tuple[str, Record]]) -> list[str]:
    """A note says whose it is, unless it is everyone's."""
    judged = [record for _, record in records if record.profiles]
    notes = (
        note if all(note in other.notes for other in judged) else f"{name}: {note}"
        for name, record in records
        for note in record.notes
    )
    return list(dict.fromkeys(notes))


def _unmarked(verdict: Verdict, complaint: str, seed: int) -> Record:
    found = Result(
        theorem="load",
        scenario="import",
        subject="",
        verdict=verdict,
        summary=complaint,
        seed=seed,
        edition=EDITION,
    )
    coverage = Coverage(declared=1, selected=1, ran=1)
    return Record(seed=seed, coverage=coverage, theorems={"load": _LOADS}, results=[found])


def _named(record: Record, name: str) -> Record:
    results = [replace(each, subject=name) for each in record.results]
    return replace(
        record, results=results, profiles=dict(zip([name], record.profiles.values(), strict=False))
    )
