"""The lasso."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared import sticky
from theoremcheck.regression.shared.minimiser import among_the_usual, penalty_suspects
from theoremcheck.regression.shared.objective import SQUARES, Objective
from theoremcheck.regression.shared.weights import with_its_intercept
from theoremcheck.regression.toolkit import Answer, Problem, Sample, Suspect, everyday, stress


class Lasso(sticky.Sparse):
    """f(X, y, penalty) -> w: a minimiser of loss + penalty·‖w‖₁, at any shape and rank.

    `loss` is "sum" for RSS, "mean" for RSS/n or "half-mean" for RSS/2n. An intercept is not
    penalised, and `positive` adds the constraint w ≥ 0. It is judged on its weights, or where
    dependent columns let minimisers tie, on its fitted values and ‖w‖₁.
    """

    title = "the lasso"
    takes = penalties = ("penalty",)
    class_parameters = {"penalty": "alpha"}
    builtin = estimators.lasso
    dimensions = {**sticky.Sparse.dimensions, "penalty": (1, 1)}

    everyday = (*everyday.USUAL, sticky.penalties)
    stresses = (*stress.USUAL, sticky.penalty)

    def terms(self, problem: Problem) -> Objective:
        return Objective(SQUARES, l1=problem["penalty"], non_negative=self.positive)

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is the penalty over the least that gives w = 0."""
        if problem.stressed:
            return {"penalty": sticky.l1_under_stress(problem, strength)}
        strength = strength or 10 ** rng.uniform(-1.7, -0.1)
        return {"penalty": float(f"{strength * sticky.least_l1_for_zero(problem):.3g}")}

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def refitted(sample: Sample) -> Answer:
            p, kept = sample.problem, sample.right["w"] != 0
            return self.judging.reference(p.but(X=p.X * kept).given(penalty=0.0))

        def thresholded(sample: Sample) -> Answer:
            p = sample.problem
            pull, squares = p.plain[1] @ p.plain[0], p.column_sizes**2
            w = np.sign(pull) * np.maximum(np.abs(pull) - p["penalty"] / 2, 0) / squares
            return with_its_intercept(p, w)

        yield from penalty_suspects(self, "penalty", 1, wrong)
        yield Suspect("refits least squares on the columns that the lasso keeps", refitted)
        yield Suspect("treats each column alone, as if they were orthogonal", thresholded)
        yield sticky.early_stop(self)
