"""Estimators to try `verify` on: sound ones of many styles, and ones with a subtle fault."""

import re

from theoremcheck.checks.check import Settings
from theoremcheck.checks.verification import checks_for
from theoremcheck.subjects.targets import as_subject


def results(subject, *patterns, seed=0):
    """Run the checks whose names start with a match for one of the patterns, or all, in turn."""
    for check in checks_for(as_subject(subject)):
        if re.match("|".join(patterns), check.name):
            result, raised = check.run(Settings(seed))
            if raised:
                raise raised
            yield result


def first_red(subject, *patterns, seed=0):
    return next((each for each in results(subject, *patterns, seed=seed) if each.verdict.red), None)
