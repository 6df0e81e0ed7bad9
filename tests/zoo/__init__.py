"""Estimators to try `verify` on: sound ones of many styles, and ones with a subtle fault."""

import re

from theoremcheck.checks.check import Settings
from theoremcheck.checks.verifiable import Scope
from theoremcheck.checks.verification import verification
from theoremcheck.verification.targets import as_subject

from . import faulty, faulty_minimisers, lasso, minimisers, objects, sound  # noqa: F401

FAULTY = faulty.FAULTY
SOUND = [*sound.SOUND, *lasso.SOUND, *minimisers.SOUND, *objects.SOUND]


def results(subject, *patterns, seed=0, **options):
    """Run the checks whose names start with a match for one of the patterns, or all, in turn."""
    for check in verification(as_subject(subject), Scope(**options)).checks.values():
        if re.match("|".join(patterns), check.name):
            result, raised = check.run(Settings(seed))
            if raised:
                raise raised
            yield result


def first_red(subject, *patterns, seed=0, **options):
    return next(
        (each for each in results(subject, *patterns, seed=seed, **options) if each.verdict.red),
        None,
    )
