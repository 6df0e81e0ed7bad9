"""What `verify` can take: anything that has a subject, and offers checks of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from theoremcheck._base import Rng
from theoremcheck.decision.draws import generator
from theoremcheck.record.schema import Description, Finding, Profile
from theoremcheck.subjects.caller import Call
from theoremcheck.subjects.subject import Subject

from .check import Settings
from .effort import Appetite, Effort

if TYPE_CHECKING:
    from theoremcheck.claims.theorem import Theorem


@dataclass(frozen=True)
class Scope:
    """What a user asks for. The `theorems` and the `design`, a table, are the user's own."""

    effort: Effort = field(default_factory=Effort)
    theorems: Sequence["Theorem"] = ()
    design: Any = None


@dataclass(frozen=True)
class Offer:
    """A check, once it is told the most calls that it may make.

    It usually takes as long as `cost` of its plan's plainest calls, if that is known.
    """

    id: str
    scenario: str
    describe: Callable[[], Description]
    appetite: Appetite
    examine: Callable[[int, Settings], Finding]
    cost: float = 0.0

    @property
    def name(self) -> str:
        return f"{self.id}[{self.scenario}]"


@dataclass(frozen=True)
class Plan:
    """The checks on offer, and what a reader of their verdicts must be told.

    The `plainest` calls show whether the subject answers at all. Checks that `--quick` leaves out
    without naming them are `withheld`, in words. The notes that narrow no verdict are also
    `asides`.
    """

    offers: list[Offer]
    profile: Profile
    notes: list[str]
    plainest: list[Call]
    withheld: str = ""
    asides: list[str] = field(default_factory=list)


class Verifiable(Protocol):
    """A regression kind, a routine or a guarantee. `most_fits` is its default for `--max-fits`."""

    title: ClassVar[str]

    @property
    def subject(self) -> Subject: ...

    @property
    def most_fits(self) -> int | None: ...

    def plan(self, scope: Scope) -> Plan: ...


def is_verifiable(thing: object) -> bool:
    return isinstance(getattr(thing, "subject", None), Subject)


def describe(
    chapter: tuple[int, str], place: int, doc: str | None, scenarios: list[str]
) -> Description:
    title, _, text = (doc or "").partition("\n\n")
    return Description(
        title=title, text=text, chapter=chapter[1], order=(chapter[0], place), scenarios=scenarios
    )


def seeded_offer(
    id: str,
    scenario: str,
    about: Description,
    appetite: Appetite,
    run: Callable[[Rng, int], Finding],
    cost: float = 0.0,
) -> Offer:
    """`run` takes a generator of its own, and the most calls."""

    def examine(calls: int, settings: Settings) -> Finding:
        if cost and settings.max_draws:
            # Only a check that draws until it decides can use more, and not past max_fits.
            can_grow = appetite.usual < appetite.full == calls
            calls = settings.max_draws if can_grow else min(calls, settings.max_draws)
        return run(generator(settings.seed, f"{id}/{scenario}"), calls)

    return Offer(id, scenario, lambda: about, appetite, examine, cost)
