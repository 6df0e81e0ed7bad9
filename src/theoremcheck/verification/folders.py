"""A folder of files, each with a subject of the same name, and a table of their marks."""

import csv
import io
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from theoremcheck._base import DeclarationError
from theoremcheck.decision.evidence import Verdict, worst
from theoremcheck.record.assemble import merge
from theoremcheck.record.destination import RecordError
from theoremcheck.record.schema import EDITION, Coverage, Description, Record, Result
from theoremcheck.record.written import require_untouched, write_table
from theoremcheck.report import outline
from theoremcheck.report.escaping import inert, printable

_HEADER = ["subject", "verdict", "mark", *map(str, Verdict), "finding"]
_LOADS = Description(
    title="Its file can be loaded and run to the end.", chapter="Loading", order=(-9, 0)
)


def of_folder(
    folder: Path,
    name: str,
    arguments: Namespace,
    verify: Callable[[Namespace], tuple[Record, bool]],
) -> tuple[Record, bool]:
    """The record of all its files, and whether the run was interrupted."""
    entries = sorted(p for p in folder.glob("*") if not p.name.startswith((".", "__")))
    files = [path for path in entries if path.suffix == ".py" and not path.name.startswith("_")]
    if not files:
        raise DeclarationError(f"{folder} holds no .py file. Check the path.")
    records, complaints, stopped = [], [], False
    for number, path in enumerate(files, start=1):
        print(printable(f"Verifying {path.name}, {number} of {len(files)}."), file=sys.stderr)
        try:
            record, stopped = verify(Namespace(**vars(arguments) | {"subject": f"{path}:{name}"}))
        except DeclarationError as error:
            complaints.append(str(error))
            record = _unmarked(Verdict.ERROR, str(error), arguments.seed)
        except KeyboardInterrupt:
            record, stopped = Record(seed=arguments.seed, complete=False, results=[]), True
        if not (stopped or record.complete or any(r.verdict.red for r in record.results)):
            record = _unmarked(Verdict.INCONCLUSIVE, record.extent, arguments.seed)
        records.append((path.stem, _named(record, path.stem)))
        if stopped:
            break
    if len(complaints) == len(files):
        raise DeclarationError(f"No file could be verified. {complaints[0]}")
    merged, notes = merge(records), _notes(records)
    if others := [path.name for path in entries if path not in files]:
        notes.append(f"Passed over, as no .py file or for a leading _: {', '.join(others)}.")
    return replace(merged, complete=merged.complete and not stopped, notes=notes), stopped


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


def require_ours(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise RecordError(f"--marks is {path}. Give a name that ends in .csv.")
    require_untouched(path)


def write_marks(record: Record, path: Path, strict: bool) -> None:
    """A mark is the share of a subject's judged checks that are not red."""
    file, troubles = io.StringIO(), outline.troubles(record)
    table = csv.writer(file, lineterminator="\n")
    table.writerow(_HEADER)
    for subject in outline.subjects(record):
        counts = outline.counts(record, subject)
        good = counts.get(Verdict.PASS, 0) + counts.get(Verdict.FRAGILE, 0) * (not strict)
        judged = sum(counts.values()) - counts.get(Verdict.SKIP, 0)
        finding = outline.main_finding(troubles, subject)
        mark = f"{good / judged:.3f}" if judged and worst(counts) != Verdict.INCONCLUSIVE else ""
        table.writerow(
            [
                inert(subject),
                worst(counts),
                mark,
                *(counts.get(v, 0) for v in Verdict),
                inert(finding),
            ]
        )
    write_table(path, file.getvalue())
