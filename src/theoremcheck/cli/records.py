"""`theoremcheck compare` and `theoremcheck report`."""

import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from theoremcheck._base import DeclarationError
from theoremcheck.record.assemble import merge
from theoremcheck.record.comparison import compare
from theoremcheck.record.files import read
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import show_comparison

from . import UNDECIDED
from .arguments import is_an_input


def compare_records(arguments: Namespace) -> int:
    old, new, report = read(arguments.old), read(arguments.new), arguments.report
    if report and is_an_input(arguments):
        raise DeclarationError(f"--report {report} would replace an input. Choose another name.")
    runs = [_named("Old", arguments.old), _named("New", arguments.new)]
    comparison = compare(old, new)
    comparison = replace(comparison, context=[*runs, *comparison.context])
    show_comparison(comparison)
    if report:
        found = [f"Regression in {c.result.name}: {c.text}" for c in comparison.regressions]
        publish(replace(new, notes=[*new.notes, *comparison.context, *found]), report, comparison)
        print(f"Report: {report}")
    return 1 if comparison.regressions else UNDECIDED if comparison.doubt else 0


def _named(which: str, path: Path) -> str:
    written = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    return f"{which} run: {path}, written {written}"


def rebuild_report(arguments: Namespace) -> int:
    paths, report = list(dict.fromkeys(arguments.records)), arguments.report
    if len(paths) > 1 and is_an_input(arguments):
        raise DeclarationError(f"--report {report} would replace an input. Choose another name.")
    stems = [path.stem for path in paths]
    origins = stems if len(set(stems)) == len(stems) else [str(path) for path in paths]
    publish(merge(list(zip(origins, map(read, paths), strict=True))), report)
    print(f"Report: {report}")
    return 0
