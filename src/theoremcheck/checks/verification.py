"""Every check that applies to a subject."""

from functools import partial

from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.conformance import findings
from theoremcheck.conformance.exact import has_exact_answer
from theoremcheck.conformance.examinations import Examination, examinations
from theoremcheck.decision.draws import generator
from theoremcheck.decision.evidence import Verdict
from theoremcheck.subjects.shadow import Shadow
from theoremcheck.subjects.subject import Subject

from .check import Check, Findings, Settings
from .own_design import OwnDesign
from .scenarios import examine
from .theorems import catalogue, describe_theorem

# With the conformance checks' own, a subject makes about 4,096 single fits in all.
_THEOREM_FITS, _FEWEST_FITS = 1024, 8
_FITS_WITHOUT_CONFORMANCE = 4096


def checks_for(subject: Subject, design: OwnDesign | None = None) -> list[Check]:
    """Conformance first, since it is the sharper test, then the theorems about its kind."""
    theorems = [each for each in catalogue() if each.kind and subject.serves(each.kind)]
    cases = [
        (t, scenario) for t in theorems for scenario in t.scenarios if not scenario.counterexample
    ]
    found = list(examinations(subject))
    fits = max(
        (_THEOREM_FITS if has_exact_answer(subject) else _FITS_WITHOUT_CONFORMANCE) // len(cases),
        _FEWEST_FITS,
    )
    if design:
        found += design.examinations(subject)
        cases += design.scenarios(theorems)
    return [_conformance_check(subject, each) for each in found] + [
        Check(
            theorem.id,
            scenario.name,
            subject.name,
            partial(describe_theorem, theorem),
            partial(_examine_theorem, theorem, scenario, subject, fits),
        )
        for theorem, scenario in cases
    ]


def _conformance_check(subject: Subject, examination: Examination) -> Check:
    def run(settings: Settings) -> Findings:
        return examination.run(generator(settings.seed, f"{examination.id}/{examination.scenario}"))

    return Check(
        examination.id, examination.scenario, subject.name, lambda: examination.description, run
    )


def _examine_theorem(
    theorem: Theorem, scenario: Scenario, subject: Subject, fits: int, settings: Settings
) -> Findings:
    assert theorem.builtin
    shadow = Shadow(theorem.builtin, subject, fits)
    of_formula = examine(theorem, scenario, shadow, settings)
    of_subject = findings.of_tally(
        shadow.tally, generator(settings.seed, f"{theorem.id}//diagnosis")
    )
    if of_subject["verdict"] == Verdict.PASS:
        claims = of_formula["claims"] + of_subject["claims"]
        return of_subject | of_formula | {"claims": claims}
    return of_subject
