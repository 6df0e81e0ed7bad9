"""Choosing among the checks that a subject offers, and sharing out the calls."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from theoremcheck._base import DeclarationError
from theoremcheck.decision.wording import counted, listed

from .check import Check
from .known import reasons_for
from .verifiable import Plan, Scope, Verifiable


@dataclass(frozen=True)
class Verification:
    """The checks to run by name, the names of all that there are, and what left the others out."""

    plan: Plan
    checks: dict[str, Check]
    declared: list[str]
    narrowed: str
    notes: list[str]

    def reasons(self, known: Mapping[str, str]) -> dict[str, str]:
        """Of the checks that were withheld, it cannot tell whether a name exists."""
        if self.plan.withheld:
            ours = tuple({name.partition(".")[0] + "." for name in self.declared})
            known = {key: why for key, why in known.items() if key.startswith(ours)}
        return reasons_for(known, self.declared)


def verification(
    verifiable: Verifiable,
    scope: Scope,
    select: Callable[[Collection[str]], Collection[str]] = list,
) -> Verification:
    """`select` chooses among the names of the checks."""
    effort, limit = scope.effort, f"--max-fits {scope.effort.max_fits}"
    if verifiable.most_fits and not effort.max_fits:
        effort = replace(effort, max_fits=verifiable.most_fits)
        limit = f"its default of {effort.max_fits:,} fits, which --max-fits changes"
    plan = verifiable.plan(replace(scope, effort=effort))
    offers = {offer.name: offer for offer in plan.offers}
    appetites = {name: offers[name].appetite for name in select(offers)}
    if not (shares := effort.shares(appetites)):
        raise DeclarationError(
            "None of the checks that you chose can run with so few fits. Raise --max-fits, or "
            "leave out --quick."
        )
    starved = any(shares.get(name, 0) < each.full for name, each in appetites.items())
    quick = f"--quick, which also leaves out {plan.withheld}" if plan.withheld else "--quick"
    ways = {
        quick: effort.quick,
        limit: starved and shares != replace(effort, max_fits=None).shares(appetites),
    }
    notes = list(plan.notes)
    if left_out := [name for name in appetites if not (name in shares or effort.quick)]:
        about = [offers[name].describe() for name in left_out]
        # The user's own theorems come last in the book, and matter most here.
        *others, last = dict.fromkeys(f"“{each.chapter}”" for each in about)
        chapters = [*others[:3], last, *([f"{len(others) - 3} more chapters"] * (len(others) > 3))]
        notes.append(
            f"{counted(len(left_out), 'check')} could not run with so few fits, in "
            f"{listed(chapters)}. Raise --max-fits to run them."
        )

    def check(name: str) -> Check:
        offer, subject = offers[name], verifiable.subject.name
        examine = partial(offer.examine, shares[name])
        return Check(offer.id, offer.scenario, subject, offer.describe, examine)

    narrowed = " and ".join(way for way, used in ways.items() if used)
    return Verification(plan, {name: check(name) for name in shares}, [*offers], narrowed, notes)
