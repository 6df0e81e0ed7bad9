"""`theoremcheck compare` and `theoremcheck report`."""

from argparse import Namespace
from dataclasses import replace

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
    comparison = compare(old, new)
    show_comparison(comparison)
    if report:
        found = [f"Regression in {c.result.name}: {c.text}" for c in comparison.regressions]
        publish(replace(new, notes=[*new.notes, *comparison.context, *found]), report, comparison)
        print(f"Report: {report}")
    return 1 if comparison.regressions else UNDECIDED if comparison.doubt else 0


def rebuild_report(arguments: Namespace) -> int:
    paths, report = list(dict.fromkeys(arguments.records)), arguments.report
    if len(paths) > 1 and is_an_input(arguments):
        raise DeclarationError(f"--report {report} would replace an input. Choose another name.")
    stems = [path.stem for path in paths]
    origins = stems if len(set(stems)) == len(stems) else [str(path) for path in paths]
    publish(merge(list(zip(origins, map(read, paths), strict=True))), report)
    print(f"Report: {report}")
    return 0
