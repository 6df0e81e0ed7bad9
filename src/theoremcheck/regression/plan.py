"""Every check of a kind, and what a reader of their verdicts must be told first."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Appetite
from theoremcheck.checks.verifiable import Offer, Plan, Scope
from theoremcheck.record.schema import Finding, Profile

from .inputs import Maker
from .kind import Kind
from .probes import probes

if TYPE_CHECKING:
    from theoremcheck.claims.theorem import Scenario, Theorem

_FEWEST_FITS = 8
# One that fits many responses at once can afford to simulate each theorem in its first scenario.
_FITS_TO_SIMULATE = 512
_FITS_FOR_A_USERS_THEOREM = 2**16 + 2**10
_WORDS = {
    "intercept": "an intercept",
    "weights": "sample weights",
    "offset": "an offset= term",
    "sparse": "sparse input",
    "float32": "float32 input",
    "many_responses": "many responses at once",
}


def plan_of(kind: Kind, scope: Scope) -> Plan:
    """Comparisons first, since they are the sharper test, then the theorems about its kind."""
    design, quick = scope.design, scope.effort.quick
    if kind.scalers and not design:
        raise DeclarationError(
            f"{kind.name} is a pipeline, which is checked on a table of yours. Give one with "
            "--design FILE.csv --target COLUMN, or verify its last step alone."
        )
    offers = [*(design.probes(kind) if design else ()), *(() if kind.scalers else probes(kind))]
    if not (quick or kind.scalers):
        offers += _theorem_offers(kind, scope)
    asides = _asides(kind)
    if sum(offer.scenario == "your design" for offer in offers) > 1:
        asides.append(design.how_simulated)
    notes = [*_notes(kind), *(design.notes if design else []), *asides]
    make = Maker(kind, np.random.default_rng(0))
    plainest = map(kind.fits.call_for, make.everyday(make.problem, [(20, 3), (50, 10)]))
    return Plan(
        offers, _profile(kind), notes, list(plainest), "the theorems" if quick else "", asides
    )


def _theorem_offers(kind: Kind, scope: Scope) -> Iterator[Offer]:
    # A quick run does without these imports, which take longer than its checks.
    from theoremcheck.checks.theorems import describe_theorem, theorems_about

    from .theorem_on_subject import Allowance, examine_on

    def examine(theorem: "Theorem", case: "Scenario", fits: int, settings: Settings) -> Finding:
        first = kind.many_responses and case is theorem.scenarios[0]
        allowance = Allowance(fits, _FITS_TO_SIMULATE * first, fixed=bool(scope.effort.max_fits))
        return examine_on(kind, theorem, case, allowance, settings)

    theorems = theorems_about(kind, scope.theorems)
    cases = [(t, case) for t in theorems for case in t.scenarios if not case.counterexample]
    share = kind.serving.most_fits // max(sum(t.in_catalogue for t, _ in cases), 1)
    for theorem, case in [*cases, *(scope.design.scenarios(theorems) if scope.design else ())]:
        fits = max(share, _FEWEST_FITS) if theorem.in_catalogue else _FITS_FOR_A_USERS_THEOREM
        about, appetite = partial(describe_theorem, theorem), Appetite(0, fits, takes_more=True)
        yield Offer(theorem.id, case.name, about, appetite, partial(examine, theorem, case))


def _notes(kind: Kind) -> list[str]:
    """Each narrows what a pass means."""
    careful = ", ".join(f"{name}={value!r}" for name, value in kind.careful.items())
    notes = {
        f"was given {careful} to check its formula. Any check on real or hard data used its "
        "defaults.": careful,
        "is checked on your table alone, by the fit of its last step to the scaled columns. The "
        "scalers are taken on trust.": kind.scalers,
        "is allowed to overwrite its inputs.": kind.overwrites,
    }
    told = (f"{kind.name} {note}" for note, applies in notes.items() if applies)
    return [*told, *kind.subject.notes, *kind.remarks]


def _asides(kind: Kind) -> list[str]:
    own = " and ".join(kind.own_arguments)
    notes = {
        "is randomised, so two calls need not agree.": kind.randomised,
        f"is tried at many values of {own}, its own among them.": own,
    }
    return [f"{kind.name} {note}" for note, applies in notes.items() if applies]


def _profile(kind: Kind) -> Profile:
    options = {
        words: getattr(kind, name) for name, words in _WORDS.items() if name in kind.understands
    }
    accuracy = f"a relative error of {kind.rtol:g}" if kind.rtol else "rounding"
    if kind.sparse_rtol > kind.rtol:
        accuracy += f", and {kind.sparse_rtol:g} on sparse input"
    return Profile(
        kind=kind.description,
        takes=[words for words, taken in options.items() if taken],
        accuracy=accuracy,
        unchecked=[
            *(words for words, taken in options.items() if not taken),
            *(f"inputs outside “{condition.text}”" for condition in kind.subject.conditions),
            *(["wide or dependent columns"] if not kind.any_rank else []),
            *(["ill-conditioned inputs"] if not kind.stresses else []),
        ],
    )
