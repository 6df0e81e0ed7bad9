"""`@verify`: the checks of a subject, as the parameters of one test."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import pytest

from _theoremcheck_running import CheckCall
from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.verifiable import Scope
from theoremcheck.checks.verification import verification
from theoremcheck.claims.theorem import DECLARED
from theoremcheck.regression.own_design import OwnDesign
from theoremcheck.verification.targets import as_subject

from .as_test import run_as_test
from .collection import expect_use_of, theorems_of_file


def verify(
    subject: Any,
    *,
    known: Mapping[str, str] | None = None,
    strict: bool = False,
    max_draws: int | None = None,
    design: Any = None,
    target: str = "",
    quick: bool = False,
    max_fits: int | None = None,
) -> pytest.MarkDecorator:
    """Run a test once for each check that applies. Its parameter `check` is to be called.

    `subject` is a kind such as `Ridge(f, loss="sum")`, or a routine that has a ready adapter.
    `known` gives the reason for each expected failure, by id or by "id[scenario]". `strict` turns
    fragile red. `design` is a DataFrame to check on as well, with its labels in column `target`.
    `quick` makes only the few fits that catch most faults, and `max_fits` at most that many.
    """
    Settings(max_draws=max_draws)
    if target and design is None:
        raise DeclarationError(f"target={target!r} names a column of design=. Give both.")
    own = None if design is None else OwnDesign.from_frame(design, target)
    subject, effort = as_subject(subject), Effort(quick, max_fits)
    caller = inspect.stack(context=0)[1].frame
    home = caller.f_globals

    def calls() -> list[CheckCall]:
        planned = verification(subject, Scope(effort, theorems_of_file(home), own))
        reasons = planned.reasons(known or {})
        options: dict[str, Any] = {"strict": strict, "max_draws": max_draws, "notes": planned.notes}
        options["asides"] = planned.plan.asides
        options["profiles"] = {subject.subject.name: planned.plan.profile}
        found = [
            CheckCall(run_as_test, check, known=reasons.get(name, ""), **options)
            for name, check in planned.checks.items()
        ]
        found[0].left_out = len(planned.declared) - len(found)
        for call in found:
            call.narrowed = planned.narrowed
        return found

    listed = _Later(calls)
    expect_use_of(listed, caller)
    return pytest.mark.parametrize("check", listed, ids=_Names(listed))


class _Later:
    """A list that is made again when pytest reads it, if the file has declared more theorems."""

    def __init__(self, make: Callable[[], list[CheckCall]]) -> None:
        self._make, self._first, self._declared = make, make(), len(DECLARED)

    @cached_property
    def _calls(self) -> list[CheckCall]:
        return self._first if len(DECLARED) == self._declared else self._make()

    def __iter__(self) -> Iterator[CheckCall]:
        return iter(self._calls)

    def __len__(self) -> int:
        return len(self._calls)

    def __contains__(self, call: object) -> bool:
        return call in self._calls

    def __getitem__(self, place: int) -> CheckCall:
        return self._calls[place]


class _Names:
    def __init__(self, calls: _Later) -> None:
        self._calls = calls

    def __iter__(self) -> Iterator[str]:
        return (call.args[0].name for call in self._calls)
