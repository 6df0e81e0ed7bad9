"""`@verify`: the checks of a subject, as the parameters of one test."""

import sys
from collections.abc import Mapping
from typing import Any

import pytest

from _theoremcheck_running import CheckCall
from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Settings
from theoremcheck.checks.own_design import OwnDesign
from theoremcheck.checks.verification import checks_for
from theoremcheck.subjects.targets import as_subject

from .as_test import run_as_test
from .collection import expect_use_of


def verify(
    subject: Any,
    *,
    known: Mapping[str, str] | None = None,
    strict: bool = False,
    max_draws: int | None = None,
    design: Any = None,
    target: str = "",
) -> pytest.MarkDecorator:
    """Run a test once for each check that applies. Its parameter `check` is to be called.

    `subject` is a kind such as `Ridge(f, loss="sum")`, or a routine that has a ready adapter.
    `known` gives the reason for each expected failure, by id or by "id[scenario]". `strict` turns
    fragile red. `design` is a DataFrame to check on as well, with its labels in column `target`.
    """
    Settings(max_draws=max_draws)
    if target and design is None:
        raise DeclarationError(f"target={target!r} names a column of design=. Give both.")
    own = None if design is None else OwnDesign.from_frame(design, target)
    subject = as_subject(subject)
    checks, known = checks_for(subject, own), known or {}
    ids = dict.fromkeys(check.theorem for check in checks)
    for name, reason in known.items():
        if not reason or (name not in ids and all(name != check.name for check in checks)):
            raise DeclarationError(
                f"known holds {name!r}: {reason!r}. Give a reason, and one of {', '.join(ids)}."
            )
    notes = [*subject.notes, *(own.notes if own else [])]
    options = {"strict": strict, "max_draws": max_draws, "notes": notes}
    reasons = [known.get(each.name, known.get(each.theorem, "")) for each in checks]
    calls = [
        CheckCall(run_as_test, check, known=reason, **options)
        for check, reason in zip(checks, reasons, strict=True)
    ]
    expect_use_of(calls, sys._getframe(1))
    return pytest.mark.parametrize("check", calls, ids=[check.name for check in checks])
