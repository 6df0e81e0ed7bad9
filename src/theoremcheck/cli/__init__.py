"""The command line. Its arguments are read before anything heavy is imported."""

import contextlib
import gc
import importlib
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from theoremcheck._threads import ONE_THREAD
from theoremcheck.record.destination import (
    RecordError,
    old_report_notice,
    require_ours,
    reserve,
    supersede,
)
from theoremcheck.verification.signals import interrupted, interruptible

from .arguments import is_an_input, parser, report_among, with_negative_values

WRONG_CALL, UNDECIDED, INTERRUPTED = 2, 3, 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if "numpy" not in sys.modules:  # Then this process is ours, and no BLAS has started threads.
        os.environ.update(ONE_THREAD | dict(os.environ))
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    arguments = _parsed(sys.argv[1:] if argv is None else argv)
    report = getattr(arguments, "report", None)
    replaces = bool(report) and not is_an_input(arguments)
    with interruptible():
        try:
            if report:
                (reserve if replaces else require_ours)(report)
            status, complaint = _run(arguments)
        except RecordError as error:
            status, complaint, report = WRONG_CALL, str(error), None
        except BaseException as error:
            # An import that is interrupted can raise anything.
            if not (interrupted() or isinstance(error, KeyboardInterrupt)):
                raise
            status, complaint = INTERRUPTED, "It was interrupted."
    if complaint:
        notice = f" {old_report_notice(report, report)}" if report and replaces else ""
        if (marks := getattr(arguments, "marks", None)) and os.path.isfile(marks):  # noqa: PTH113
            notice += f" {marks} is not from this run."
        print(f"theoremcheck: {complaint}{notice}", file=sys.stderr)
    return status


def _parsed(words: Sequence[str]) -> Namespace:
    try:
        return parser().parse_args(with_negative_values(words))
    except SystemExit as stop:
        # A mistyped option ends a run too, and its last report must not pass for new.
        if stop.code and (report := report_among(words)):
            with contextlib.suppress(RecordError):
                supersede(report)
        raise


def _run(arguments: Namespace) -> tuple[int, str]:
    """The exit status, and what went wrong if the command gave no results."""
    from theoremcheck._base import DeclarationError, WorkerLost

    module, function = arguments.handler
    try:
        return getattr(importlib.import_module(f"{__name__}.{module}"), function)(arguments), ""
    except (DeclarationError, WorkerLost) as error:
        if interrupted():
            raise
        if isinstance(error, WorkerLost):
            return UNDECIDED, f"No check ran: {error}. Run it again."
        return WRONG_CALL, str(error)
