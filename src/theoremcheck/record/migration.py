"""What the first release left to its prose or to the reader, as the fields that now hold it."""

from dataclasses import replace

from theoremcheck.decision.evidence import Verdict

from .schema import BUILT_IN, Record, Result


def brought_up_to_date(record: Record) -> Record:
    results = [each if each.edition > 1 else _of_first_edition(each) for each in record.results]
    return replace(record, results=results)


def _of_first_edition(result: Result) -> Result:
    # It simulated every theorem on the built-in estimator, whatever the subject.
    borrowed = result.subject != BUILT_IN and result.fits > 0
    return replace(
        result,
        diagnosed=bool(result.cause) and not result.cause.startswith("Cause unknown."),
        symptom=result.summary.split(" (n=")[0] if result.verdict == Verdict.ERROR else "",
        claims=[replace(c, of_reference=borrowed and c.kind != "agreement") for c in result.claims],
    )
