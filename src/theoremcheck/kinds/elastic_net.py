"""The elastic net."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared import sticky, suspects
from theoremcheck.regression.shared.minimiser import among_the_usual, penalty_suspects
from theoremcheck.regression.shared.objective import SQUARES, Objective
from theoremcheck.regression.shared.weights import ridge_under_stress
from theoremcheck.regression.toolkit import Problem, Sample, Suspect, everyday, stress


class ElasticNet(sticky.Sparse):
    """f(X, y, l1, l2) -> w: the minimiser of loss + l1·‖w‖₁ + l2·‖w‖², at any shape and rank.

    `loss` is "sum" for RSS, "mean" for RSS/n or "half-mean" for RSS/2n. An intercept is not
    penalised, and `positive` adds the constraint w ≥ 0.
    """

    title = "the elastic net"
    takes = penalties = ("l1", "l2")
    class_parameters = {"l1": "l1", "l2": "l2"}
    builtin = estimators.elastic_net
    dimensions = {**sticky.Sparse.dimensions, "l1": (1, 1), "l2": (2, 0)}

    everyday = (*everyday.USUAL, sticky.penalties)
    stresses = (*stress.USUAL, sticky.penalty)

    def terms(self, problem: Problem) -> Objective:
        return Objective(SQUARES, problem["l1"], problem["l2"], self.positive)

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is l1 over the least that gives w = 0. l2 goes by the size of a column."""
        if problem.stressed:
            l2 = ridge_under_stress(problem, None) * (strength != 0)
            return {"l1": sticky.l1_under_stress(problem, strength), "l2": l2}
        l1 = (strength or 10 ** rng.uniform(-1.7, -0.2)) * sticky.least_l1_for_zero(problem)
        l2 = 10 ** rng.uniform(-2, 0.3) * np.mean(problem.column_sizes**2)
        return {"l1": float(f"{l1:.3g}"), "l2": float(f"{l2:.2g}")}

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def swapped(problem: Problem) -> Problem:
            return problem.given(l1=problem["l2"], l2=problem["l1"])

        yield suspects.solves(self, "swaps l1 and l2", swapped)
        yield from penalty_suspects(self, "l1", 1, wrong)
        yield from penalty_suspects(self, "l2", 2, wrong)
        yield sticky.early_stop(self)
