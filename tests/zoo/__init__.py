"""Estimators to try `verify` on: sound ones of many styles, and ones with a subtle fault."""

from theoremcheck.checks.check import Settings
from theoremcheck.checks.verification import checks_for
from theoremcheck.subjects.targets import as_subject


def results(subject, *prefixes, seed=0):
    """Run the checks whose names start with one of the prefixes, or all, one at a time."""
    for check in checks_for(as_subject(subject)):
        if check.name.startswith(prefixes or ""):
            result, raised = check.run(Settings(seed))
            if raised:
                raise raised
            yield result


def first_red(subject, *prefixes, seed=0):
    return next((each for each in results(subject, *prefixes, seed=seed) if each.verdict.red), None)
