"""`theoremcheck verify`."""

from argparse import Namespace

from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.destination import old_report_notice
from theoremcheck.record.schema import Record
from theoremcheck.report.marks import require_ours, write_marks
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import show_totals, show_verification
from theoremcheck.verification.request import Request
from theoremcheck.verification.run import run
from theoremcheck.verification.signals import Interrupted, undisturbed

from . import INTERRUPTED, UNDECIDED


def verify(arguments: Namespace) -> int:
    request = Request(**{k: v for k, v in vars(arguments).items() if k != "handler"})
    marks, report = request.marks, request.report
    if marks:
        require_ours(marks)
    try:
        record, stopped = run(request), False
    except Interrupted as interruption:
        record, stopped = interruption.record, True
    with undisturbed():
        # The results are saved first, since a closed pipe can end the printing.
        try:
            if report and record.results:
                publish(record, report)
            if marks and not stopped:
                write_marks(record, marks, request.strict)
        finally:
            show = show_totals if request.is_of_a_folder else show_verification
            show(record, request.verbose)
    if marks and stopped:
        print(f"{marks} was not written, since the run is not whole.")
    if report:
        print(f"Report: {report}" if record.results else old_report_notice(report, report))
    return INTERRUPTED if stopped else _status(record, request.strict)


def _status(record: Record, strict: bool) -> int:
    verdicts = {result.verdict for result in record.results if not result.known}
    if verdicts & {Verdict.FAIL, Verdict.ERROR} or (strict and Verdict.FRAGILE in verdicts):
        return 1
    decided = record.complete and record.judged and Verdict.INCONCLUSIVE not in verdicts
    return 0 if decided else UNDECIDED
