"""Every check that applies to a subject."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from theoremcheck._base import DeclarationError
from theoremcheck.decision.draws import generator
from theoremcheck.record.schema import Finding
from theoremcheck.regression.kind import Kind
from theoremcheck.regression.probes import Appetite, Probe, probes

from .check import Check, Settings
from .effort import Effort

if TYPE_CHECKING:
    from theoremcheck.claims.theorem import Scenario, Theorem
    from theoremcheck.regression.own_design import OwnDesign

# With the conformance checks' own, a subject makes about 4,096 single fits in all.
_THEOREM_FITS, _FEWEST_FITS = 1024, 8
# One that fits many responses at once can afford to simulate each theorem in its first scenario.
_FITS_TO_SIMULATE = 512
_FITS_FOR_A_USERS_THEOREM = 2**16 + 2**10


@dataclass(frozen=True)
class Verification:
    """The checks to run by name, the names of all that there are, and what left the others out."""

    checks: dict[str, Check]
    declared: list[str]
    narrowed: str
    notes: list[str]
    quick: bool

    def about_its_checks(self, known: Mapping[str, str]) -> Mapping[str, str]:
        """A quick run does not load the theorems, so it cannot tell whether their names exist."""
        ours = ("everyday.", "invariant.", "object.", "stress.", "design.")
        return {k: why for k, why in known.items() if not self.quick or k.startswith(ours)}


@dataclass(frozen=True)
class _Offer:
    """A check, once it is told how many fits it may make."""

    check: Callable[[int], Check]
    appetite: Appetite


def verification(
    subject: Kind,
    design: "OwnDesign | None" = None,
    *,
    theorems: Sequence["Theorem"] = (),
    effort: Effort = Effort(),  # noqa: B008
    select: Callable[[Collection[str]], Collection[str]] = list,
) -> Verification:
    """Conformance first, since it is the sharper test, then the theorems about its kind.

    `theorems` are the user's own, and `select` chooses among the names of the checks.
    """
    limit = f"--max-fits {effort.max_fits}"
    if subject.most_fits and not effort.max_fits:
        effort = replace(effort, max_fits=subject.most_fits)
        limit = f"its default of {effort.max_fits:,} fits, which --max-fits changes"
    if subject.scalers and not design:
        raise DeclarationError(
            f"{subject.name} is a pipeline, which is checked on a table of yours. Give one with "
            "--design FILE.csv --target COLUMN, or verify its last step alone."
        )
    found = [
        *(design.probes(subject) if design else ()),
        *(() if subject.scalers else probes(subject)),
    ]
    offers = [_Offer(partial(_of_probe, subject, probe), probe.appetite) for probe in found]
    if not (effort.quick or subject.scalers):
        offers += _theorem_offers(subject, design, theorems, effort)
    by_name = {offer.check(0).name: offer for offer in offers}
    appetites = {name: by_name[name].appetite for name in select(by_name)}
    shares = effort.shares(appetites)
    starved = any(shares.get(name, 0) < each.full for name, each in appetites.items())
    ways = {
        "--quick, which also leaves out the theorems": effort.quick,
        limit: effort.max_fits
        and shares != replace(effort, max_fits=None).shares(appetites)
        and starved,
    }
    if not shares:
        raise DeclarationError(
            "None of the checks chosen can run with so few fits. Allow more, or leave out --quick."
        )
    simulates = sum(name.endswith("[your design]") for name in shares) > 1
    left_out = [name for name in appetites if name not in shares and not effort.quick]
    ids = ", ".join(dict.fromkeys(name.partition("[")[0] for name in left_out))
    return Verification(
        checks={name: by_name[name].check(fits) for name, fits in shares.items()},
        declared=list(by_name),
        narrowed=" and ".join(way for way, used in ways.items() if used),
        notes=[
            *subject.notes,
            *(design.notes if design else []),
            *([design.how_simulated] if design and simulates else []),
            *[f"For want of fits, some or all checks were left out of {ids}."] * bool(ids),
        ],
        quick=effort.quick,
    )


def _of_probe(subject: Kind, probe: Probe, fits: int) -> Check:
    def run(settings: Settings) -> Finding:
        return probe.run(generator(settings.seed, f"{probe.id}/{probe.scenario}"), fits)

    return Check(probe.id, probe.scenario, subject.name, lambda: probe.description, run)


def _theorem_offers(
    subject: Kind, design: "OwnDesign | None", own: Sequence["Theorem"], effort: Effort
) -> Iterator[_Offer]:
    # A quick run does without these imports, which take longer than its checks.
    from theoremcheck.regression.theorem_on_subject import Allowance, examine_on

    from .theorems import about_kind_of, describe_theorem

    def check(theorem: "Theorem", scenario: "Scenario", fits: int) -> Check:
        def run(settings: Settings) -> Finding:
            first = subject.many_responses and scenario is theorem.scenarios[0]
            allowance = Allowance(fits, _FITS_TO_SIMULATE * first, fixed=bool(effort.max_fits))
            return examine_on(subject, theorem, scenario, allowance, settings)

        describe = partial(describe_theorem, theorem)
        return Check(theorem.id, scenario.name, subject.name, describe, run)

    theorems = about_kind_of(subject, own)
    cases = [(t, case) for t in theorems for case in t.scenarios if not case.counterexample]
    usual = max(_THEOREM_FITS // max(sum(t.in_catalogue for t, _ in cases), 1), _FEWEST_FITS)
    for theorem, scenario in [*cases, *(design.scenarios(theorems) if design else ())]:
        fits = usual if theorem.in_catalogue else _FITS_FOR_A_USERS_THEOREM
        yield _Offer(partial(check, theorem, scenario), Appetite(0, fits, takes_more=True))
