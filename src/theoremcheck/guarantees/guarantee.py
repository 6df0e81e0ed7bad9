"""What every guarantee has: a subject, a few options, and its checks."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from theoremcheck._base import DeclarationError, Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.checks.verifiable import Offer, Plan, Scope, describe, seeded_offer
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.arrays import OnArrays
from theoremcheck.subjects.caller import Call
from theoremcheck.subjects.in_process import seeded_parameters
from theoremcheck.subjects.options import require_choices
from theoremcheck.subjects.spelling import spelling_of
from theoremcheck.subjects.subject import Subject, caller_of, name_of

from .asking import Unanswered


@dataclass(frozen=True)
class Case:
    """One scenario of a check. `run` takes a generator, and the most draws.

    It usually makes `usual` of them, and at most `most`. Its `facts` must lie in the domain.
    """

    run: Callable[[Rng, int], Finding]
    usual: int
    most: int = 2**20
    facts: Mapping[str, Any] = field(default_factory=dict)
    quick: bool = True


# A function of the guarantee and of whether the run is quick. Its docstring describes its cases.
Family = Callable[[Any, bool], Mapping[str, Case]]


@dataclass(frozen=True, eq=False)
class Guarantee(ABC):
    """A function, and a promise that it makes.

    `parameters`: keyword arguments for the function.
    `domain`: the only inputs that it is meant for, such as "n >= 10".
    `most_fits`: for a slow function, the default of `max_fits`, the most calls in all.
    `remarks`: sentences to print with its verdict.
    `arrays`: "torch" or "jax", for a function that takes that library's arrays.
    """

    target: Any
    _: KW_ONLY
    name: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    domain: Any = ()
    most_fits: int | None = None
    remarks: tuple[str, ...] = ()
    arrays: str = ""
    subject: Subject = field(init=False, repr=False)

    title: ClassVar[str]
    # The prefix of its checks' ids, and the families of those checks.
    topic: ClassVar[str]
    families: ClassVar[Sequence[Family]]
    # The names of a call's arguments, and of the numbers that a domain may compare.
    takes: ClassVar[tuple[str, ...]]
    numbers: ClassVar[tuple[str, ...]] = ("n",)
    choices: ClassVar[Mapping[str, Mapping[Any, str]]] = {}
    # The draws in one of its plainest calls.
    draws_a_call: ClassVar[int] = 32

    def __post_init__(self) -> None:
        require_choices(self)
        name = self.name or name_of(self.target, self.parameters)
        if self.arrays:
            wrapped = OnArrays(self.target, self.arrays)
            vars(self).update(target=wrapped, remarks=(*self.remarks, wrapped.remark))
        seeded = [
            each
            for each in seeded_parameters(self.target)
            if each not in (*self.takes, *self.parameters)
        ]
        spelling = spelling_of(self.target, self.parameters, seeded=seeded)
        subject = Subject(name, self._caller(), spelling, self.numbers).narrow(self.domain)
        vars(self).update(name=name, subject=subject)

    def _caller(self) -> Any:
        return caller_of(self.target, self.parameters, self.takes, seeded=True)

    def __getstate__(self) -> dict[str, Any]:
        """The user's code stays in its own process."""
        return vars(self) | {"target": None, "parameters": {}, "domain": ()}

    def allows(self, facts: Mapping[str, Any]) -> bool:
        conditions = (each for each in self.subject.conditions if facts.keys() >= set(each.names))
        return all(each.holds(facts.__getitem__) for each in conditions)

    @abstractmethod
    def profile(self, quick: bool) -> Profile:
        """What it is held to, how closely, and what is left unchecked."""

    @abstractmethod
    def plainest(self) -> list[Call]:
        """A call of `draws_a_call` draws that any such function can answer."""

    def plan(self, scope: Scope) -> Plan:
        if scope.design:
            raise DeclarationError(f"--design does not apply to {self.title}. Leave it out.")
        quick, notes = scope.effort.quick, [*self.subject.notes, *self.remarks]
        return Plan(list(self._offers(quick)), self.profile(quick), notes, self.plainest())

    def _offers(self, quick: bool) -> Iterable[Offer]:
        for place, family in enumerate(self.families):
            id, cases = f"{self.topic}.{family.__name__}", family(self, quick)
            about = describe((-4, self.title.capitalize()), place, inspect.getdoc(family), [*cases])
            for name, case in cases.items():
                appetite = Appetite(
                    case.most * case.quick, case.most, min(case.usual, 64), usual=case.usual
                )
                cost = case.usual / self.draws_a_call if self.allows(case.facts) else 0
                yield seeded_offer(id, name, about, appetite, self._guarded(case), cost)

    def _guarded(self, case: Case) -> Callable[[Rng, int], Finding]:
        def run(rng: Rng, most: int) -> Finding:
            if not self.allows(case.facts):
                summary = "these inputs lie outside its declared domain"
                return Finding(verdict=Verdict.SKIP, summary=summary, skipped_because="domain")
            try:
                return case.run(rng, most)
            except Unanswered as trouble:
                return trouble.finding

        return run
