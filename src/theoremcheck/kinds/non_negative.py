"""Non-negative least squares."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck.regression.shared import spectral, sticky
from theoremcheck.regression.shared.minimiser import Minimiser, among_the_usual
from theoremcheck.regression.shared.objective import SQUARES, Objective
from theoremcheck.regression.shared.weights import with_its_intercept
from theoremcheck.regression.toolkit import Answer, Problem, Sample, Suspect


class NonNegative(Minimiser):
    """f(X, y) -> w: a minimiser of ‖Xw − y‖ over w ≥ 0, at any shape and rank.

    An intercept is not constrained. Where minimisers tie, it is judged on its fitted values.
    """

    title = "non-negative least squares"
    builtin = estimators.non_negative
    symmetric, any_rank, yardstick_name = False, True, "an active-set method"
    invariants = sticky.INVARIANTS
    Judging = sticky.JudgingZeros

    def terms(self, problem: Problem) -> Objective:
        return Objective(SQUARES, non_negative=True)

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def clipped(sample: Sample) -> Answer:
            return {"w": np.maximum(spectral.solve(sample.problem)["w"], 0)}

        def refitted(sample: Sample) -> Answer:
            p, kept = sample.problem, clipped(sample)["w"] > 0
            w = np.linalg.lstsq(p.plain[0] * kept, p.plain[1])[0]
            return with_its_intercept(p, np.maximum(w, 0))

        yield Suspect("ignores the constraint", lambda sample: spectral.solve(sample.problem))
        yield Suspect("fits least squares, and sets the negative weights to zero", clipped)
        yield Suspect("drops the columns of negative weight once, and never looks again", refitted)
        yield sticky.early_stop(self)
