"""`theoremcheck study`."""

import math
from argparse import Namespace
from pathlib import Path

from rich.console import Console

from theoremcheck._base import DeclarationError
from theoremcheck.record.written import write_table
from theoremcheck.report.escaping import format_of, inert, printable
from theoremcheck.studies.files import read_estimates
from theoremcheck.studies.result import Study

from .arguments import STUDY_COLUMNS

_NO_TRUTH = "With no --truth, there is no bias, error or coverage."


def summarise(arguments: Namespace) -> int:
    path, table = arguments.estimates, arguments.table
    if (
        table
        and format_of(table, ("csv", "md", "tex", "docx"))
        and table.resolve() == path.resolve()
    ):
        raise DeclarationError(f"--table {table} would replace the estimates. Choose another name.")
    if not (arguments.estimate or arguments.p):
        raise DeclarationError(
            "Name the column of estimates with --estimate, or of p-values with --p."
        )
    if (arguments.low is None) != (arguments.high is None):
        raise DeclarationError("--low and --high go together. Give both.")
    roles = {role: getattr(arguments, role) for role in ("estimate", *STUDY_COLUMNS)}
    truth = _number_or_column(arguments.truth)
    if isinstance(truth, str):
        roles["truth"], truth = truth, "truth"
    frame, notes = read_estimates(
        path, {role: name for role, name in roles.items() if name}, arguments.by
    )
    found = Study.from_estimates(
        frame,
        truth=truth,
        by=list(frame.columns[: len(arguments.by)]),
        reference=arguments.reference,
        level=arguments.level,
        power_df=arguments.power_df,
        name=path.stem,
        notes=[
            *notes,
            *([_NO_TRUTH] if arguments.estimate and truth is None else []),
        ],
    )
    text = repr(found)
    if table:
        _save(found, table)
    if arguments.report:
        found.save_report(arguments.report)
    written = {"Table": table, "Report": arguments.report}
    lines = [printable(f"{what}: {where}") for what, where in written.items() if where]
    Console().out(text, *lines, sep="\n", highlight=False)
    return 0


def _number_or_column(text: str | None) -> float | str | dict[str, float] | None:
    try:
        if "=" in (text or ""):
            pairs = (each.rpartition("=") for each in str(text).split(","))
            return {name.strip(): float(value) for name, _, value in pairs}
        number = float(text or "")
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def _save(found: Study, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        return found.save_table(path)
    summary = found.summary().drop(columns="warned")
    summary = summary if summary["failed"].any() else summary.drop(columns=["usable", "failed"])
    return write_table(path, summary.map(inert).rename(columns=inert).to_csv(index=False))
