"""The command line. Its arguments are read before anything heavy is imported."""

import importlib
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from theoremcheck.record.destination import RecordError, old_report_notice, require_ours, reserve
from theoremcheck.runners.signals import interrupted, interruptible

from .arguments import parser

WRONG_CALL, UNDECIDED, INTERRUPTED = 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # Before NumPy loads Accelerate.
    arguments = parser().parse_args(argv)
    report, runs_checks = getattr(arguments, "report", None), arguments.command[0] == "verify"
    with interruptible():
        try:
            if report:
                (reserve if runs_checks else require_ours)(report)
            status, complaint = _run(arguments)
        except RecordError as error:
            status, complaint, report = WRONG_CALL, str(error), None
        except BaseException as error:
            # An import that is interrupted can raise anything.
            if not (interrupted() or isinstance(error, KeyboardInterrupt)):
                raise
            status, complaint = INTERRUPTED, "It was interrupted."
    if complaint:
        notice = f" {old_report_notice(report, report)}" if report and runs_checks else ""
        print(f"theoremcheck: {complaint}{notice}", file=sys.stderr)
    return status


def _run(arguments: Namespace) -> tuple[int, str]:
    """The exit status, and what went wrong if the command gave no results."""
    from theoremcheck._base import DeclarationError, WorkerLost

    module, function = arguments.command
    try:
        return getattr(importlib.import_module(f"{__name__}.{module}"), function)(arguments), ""
    except (DeclarationError, WorkerLost) as error:
        if interrupted():
            raise
        if isinstance(error, WorkerLost):
            return UNDECIDED, f"No check ran: {error}. Run it again."
        return WRONG_CALL, str(error)
