"""`--theorem-baseline`: a pytest session beside the record of an earlier one."""

from dataclasses import replace

from theoremcheck.record.comparison import compare
from theoremcheck.record.schema import Record
from theoremcheck.report.terminal import comparison_lines


def against_baseline(baseline: Record, record: Record) -> tuple[list[str], bool]:
    """The lines to print, and whether the session is as good as its baseline."""
    narrowings = {each.coverage and each.coverage.narrowed for each in (baseline, record)}
    if not record.is_whole and not (record.complete and len(narrowings) == 1):
        # What this session did not set out to run has not vanished.
        ran = {result.name for result in record.results}
        baseline = replace(baseline, results=[r for r in baseline.results if r.name in ran])
    comparison = compare(baseline, record)
    return comparison_lines(comparison), not (comparison.regressions or comparison.doubt)
