"""One fit to a table with named columns, at the subject's defaults, as an analyst would read it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theoremcheck._base import Array
from theoremcheck.record.schema import Coefficient

from .fitting import Outcome
from .kind import Kind, ratio
from .precise import without_dust
from .problem import Answer, Problem
from .remedies import standardised
from .samples import errors_of

# A fit is far off past the first, or past the second if one coefficient is off by the third.
_FAR, _NOTICEABLE, _FAR_IN_ONE = 0.05, 0.01, 0.1
# Where minimisers tie, an answer whose objective is this close is as good as any.
_AS_GOOD = 1e-4
# Up to this condition number of its standardised columns, any sound method solves a problem.
_EASY, _NEEDED_DIGITS = 1e5, 6


@dataclass(frozen=True, eq=False)
class Analysis:
    kind: Kind
    problem: Problem
    outcome: Outcome
    right: Answer

    @cached_property
    def error(self) -> float:
        """Each coefficient counts by the size of its column, and so does the fit's level."""
        kind, p, got, right = self.kind, self.problem, self.outcome.answer, self.right
        if not got:
            return math.inf
        if kind.ties and (excess := float(errors_of(kind, p, got, right))) <= _AS_GOOD:
            return excess
        with np.errstate(all="ignore"):
            error = kind.judging.error_under_stress(p, got, right)
        if p.intercept and self._has_coefficients:
            level, shift = (p.centre[0] @ a["w"] + a["b"] for a in (right, got))
            spread = np.std(p.y) if kind.labels_have_units else 1.0
            error = max(error, float(ratio(abs(shift - level), spread)))
        return error if error >= 0 else math.inf

    @property
    def is_far_off(self) -> bool:
        if self.error <= max(_NOTICEABLE, self.kind.judging.promised_rtol(self.problem)):
            return False
        if self.error > _FAR or not self._has_coefficients:
            return True
        got, right = (each["w"][self._worst_column] for each in (self.outcome.answer, self.right))
        return bool(abs(got - right) > _FAR_IN_ONE * abs(right))

    @property
    def is_solvable(self) -> bool:
        """Whether a sound method in double precision is right."""
        kind, problem = self.kind, self.problem
        easy = standardised(problem)
        if easy.rank == easy.d and easy.condition() <= _EASY**2:
            return True
        try:
            with np.errstate(all="ignore"):
                error = kind.judging.error_under_stress(
                    problem, kind.yardstick(problem), self.right
                )
        except (ValueError, ArithmeticError):
            return False
        return error <= 10**-_NEEDED_DIGITS

    @property
    def _has_coefficients(self) -> bool:
        shapes = {np.shape(each.get("w", 0)) for each in (self.outcome.answer, self.right)}
        return shapes == {(self.problem.d,)}

    @property
    def _worst_column(self) -> int:
        gaps = np.abs(self.outcome.answer["w"] - self.right["w"])
        return int(np.argmax(gaps * (self.problem.X.std(axis=0) + np.finfo(float).tiny)))

    def coefficients(self, names: Sequence[str]) -> list[Coefficient]:
        if not self._has_coefficients:
            return []
        got, right = (np.append(a["w"], a.get("b", [])) for a in (self.outcome.answer, self.right))
        rows = zip([*names, "(intercept)"], got.tolist(), right.tolist(), strict=False)
        return [Coefficient(*row) for row in rows]

    def _weights_in_words(self, names: Sequence[str]) -> str:
        """Nothing, if another part of the answer is what is wrong."""
        got, right = self.outcome.answer, self.right

        def error(answer: Answer) -> float:
            with np.errstate(all="ignore"):
                return self.kind.judging.error_under_stress(self.problem, answer, right)

        if error(got | {"w": right["w"]}) > min(_NOTICEABLE, error(got) / 2):
            return ""
        if "b" in right and error(got) <= min(_NOTICEABLE, self.error / 2):
            if not np.isclose(got["b"], right["b"], rtol=min(_NOTICEABLE, self.error / 10), atol=0):
                ours, theirs = side_by_side(got["b"], right["b"])
                return f"gives an intercept of {ours}, where {theirs} is right"
            ours, theirs = side_by_side(
                *(self.problem.centre[0] @ a["w"] + a["b"] for a in (got, right))
            )
            return f"gives Xw + b = {ours} on an average row, where {theirs} is right"
        j, varying = self._worst_column, np.count_nonzero(np.ptp(self.problem.X, axis=0))
        ours, theirs = side_by_side(got["w"][j], right["w"][j])
        whose = "" if varying == 1 and self.problem.X[:, j].std() else f" for {names[j]}"
        return f"gives a slope of {ours}{whose}, where {theirs} is right"

    def in_words(self, names: Sequence[str]) -> str:
        """What came out and what is right. It completes "It ..."."""
        got, right = self.outcome.answer, self.right
        if not got:
            return self.outcome.message
        if self._has_coefficients and (of_the_weights := self._weights_in_words(names)):
            return of_the_weights
        parts = [name for name in right if got[name].size and got[name].shape == right[name].shape]
        if not parts:
            return "gives an answer of another shape than the right one"
        gaps = {k: ratio(np.abs(got[k] - right[k]), np.abs(right[k])) for k in parts}
        part = max(parts, key=lambda name: gaps[name].max())
        place = np.unravel_index(gaps[part].argmax(), gaps[part].shape)
        ours, theirs = side_by_side(got[part][place], right[part][place])
        entry = f"[{', '.join(map(str, place))}]" if place else ""
        return f"gives {part}{entry} = {ours}, where {theirs} is right"


def analysis_of(kind: Kind, problem: Problem) -> Analysis:
    """It may raise `NoAnswer`."""
    outcome = kind.fits.ask(problem)
    problem = kind.judging.as_answered(problem, outcome.answer) if outcome.answer else problem
    easy = kind.judging.is_well_conditioned(problem)
    found = Analysis(kind, problem, outcome, kind.judging.reference(problem)) if easy else None
    if found and not found.is_far_off:
        return found
    return Analysis(
        kind, problem, outcome, (kind.judging.right_answer if easy else kind.exact)(problem)
    )


def is_right(kind: Kind, problem: Problem) -> bool:
    """To two digits or more, so that a remedy leaves no doubt."""
    try:
        return analysis_of(kind, problem).error <= max(_NOTICEABLE, kind.rtol)
    except ArithmeticError:
        return False


def side_by_side(got: Array, right: Array) -> tuple[str, str]:
    """To the same decimal place, with digits enough to tell them apart."""
    right = without_dust(right)
    gap, size = abs(float(got - right)), abs(float(right)) or abs(float(got))
    places = max(1 - math.floor(math.log10(min(gap, size) or 1)), 0)
    if places > 6 or max(size, abs(float(got))) > 1e9:
        figures = min(max(2 + math.ceil(math.log10(size / gap)), 3), 17) if gap else 3
        return f"{got:.{figures}g}", f"{right:.{figures}g}"
    ours, theirs = (f"{round(float(each), places) + 0.0:,.{places}f}" for each in (got, right))
    return ours, theirs
