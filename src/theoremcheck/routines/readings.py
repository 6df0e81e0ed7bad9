"""What a fitted object reports besides its answer, such as its variances, must be right too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import counted, percent
from theoremcheck.record.schema import Finding
from theoremcheck.regression.as_code import as_code
from theoremcheck.regression.comparison import Comparison
from theoremcheck.regression.findings import not_covered, of_comparison, setting
from theoremcheck.regression.fitting import Outcome
from theoremcheck.regression.fresh_fit import FreshTransformer
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.invariants import Examined
from theoremcheck.regression.kind import Kind
from theoremcheck.regression.problem import Answer, Problem, Shapes
from theoremcheck.subjects.caller import NotOffered

_SHAPES = [(12, 3), (20, 5), (8, 2), (40, 6), (30, 4), (9, 3)]
_CLOSE = 1e-7
Formula = Callable[[Problem, Answer], Array]


@dataclass(frozen=True)
class Reading:
    """The use of an object that gives its answer and this `expression`, if it has `member`."""

    member: str
    expression: str

    @property
    def shapes(self) -> Shapes:
        return {self.member: None}

    @property
    def data(self) -> dict[str, Any]:
        return {}

    def __call__(self, fit: FreshTransformer, *arguments: Any) -> list[Any]:
        attribute = self.member.split()[-1]
        if not fit.evaluated([f"hasattr(model, {attribute!r})"], arguments)[0]:
            raise NotOffered(f"has no {attribute}")
        return fit.evaluated([fit.answer, self.expression], arguments)


def reading(
    kind: Kind, member: str, expression: str, right: Formula, faults: Mapping[str, Formula]
) -> dict[str, Examined]:
    """The `member`'s last word is the attribute that it needs, as in "second fit".

    Each of the `faults` completes "Its member ...", and is named only if it fits every time.
    """

    def run(rng: Rng, fits: int) -> Finding:
        make, compared, read = Maker(kind, rng), Comparison(kind), []

        def build(n: int, d: int) -> Problem:
            return make.pose(make.design(n, d) + rng.normal(0, 2, d))

        for plain in make.everyday(build, _SHAPES[:fits]):
            if compared.through([plain]).miss:
                return of_comparison(compared, rng)
            outcome = kind.fits.ask(problem := plain.but(use=Reading(member, expression)))
            if outcome.trouble == "not offered":
                return Finding(verdict=Verdict.SKIP, summary=f"it {outcome.message}")
            if outcome.trouble:
                summary = f"{kind.name}'s {member} {outcome.message} {setting(kind, problem)}"
                return Finding(
                    verdict=Verdict.ERROR,
                    summary=summary,
                    example=as_code(kind, problem, outcome, {}),
                )
            read.append((problem, outcome.answer))
        allowed = max([_CLOSE, 10 * kind.rtol, *(10 * each.error for each in compared.inexact)])

        def gaps(formula: Formula) -> list[float]:
            return [_gap(answer[member], formula(problem, answer)) for problem, answer in read]

        for (problem, answer), gap in zip(read, gaps(right), strict=True):
            if gap > allowed:
                cause = next((text for text, f in faults.items() if max(gaps(f)) <= allowed), "")
                got = Outcome({member: answer[member]})
                return Finding(
                    verdict=Verdict.FAIL,
                    summary=f"{kind.name}'s {member} is off by {percent(gap)} "
                    + setting(kind, problem),
                    cause=f"Its {member} {cause}." if cause else "Cause unknown.",
                    diagnosed=bool(cause),
                    example=as_code(kind, problem, got, {member: right(problem, answer)}),
                )
        if not read:
            return not_covered(make.outside)
        return Finding(
            verdict=Verdict.PASS, summary=f"right in {counted(len(read), 'fit')}", fits=len(read)
        )

    return {member: Examined(Appetite(3, len(_SHAPES), least=3), run)} if kind.is_object else {}


def _gap(got: Array, right: Array) -> float:
    if got.shape != right.shape:
        return 1.0
    return float(np.abs(got - right).max() / np.abs(right).max())
