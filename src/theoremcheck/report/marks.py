"""A table of marks, with a row for each subject."""

import csv
import io
from pathlib import Path

from theoremcheck.decision.evidence import Verdict, worst
from theoremcheck.record.destination import RecordError
from theoremcheck.record.schema import Record
from theoremcheck.record.written import require_untouched, write_table

from . import outline
from .escaping import inert

_HEADER = ["subject", "verdict", "mark", *map(str, Verdict), "finding"]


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
