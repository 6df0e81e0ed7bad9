"""The F test of nested models."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.shared.uncertainty import (
    RESIDUAL_FLOOR,
    PreciseFit,
    Uncertainty,
    beta_tail,
)
from theoremcheck.regression.toolkit import Answer, Problem, Sample, Shapes, Suspect, precise


class FTest(Uncertainty):
    """f(X, y, q) -> (F, p): the test that the last q weights are zero, for q < d."""

    title = "the F test of nested models"
    takes = ("q",)
    builtin = estimators.f_test
    dimensions = {"F": (0, 0), "p": (0, 0)}
    symmetric = True

    def shapes(self, problem: Problem) -> Shapes:
        return {"F": (), "p": ()}

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        q, full = problem["q"], PreciseFit(problem)
        nested = PreciseFit(problem.but(X=problem.X[:, :-q]))
        F = max(nested.rss - full.rss, Decimal(0)) / q / full.s2
        return {"F": F, "p": beta_tail(full.freedom / 2, q / 2, 1 / (1 + q * F / full.freedom))}

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, int]:
        return {"q": int(rng.integers(1, max(problem.d, 2)))}

    def covers(self, problem: Problem) -> bool:
        """With no residual, F divides by zero."""
        if not (super().covers(problem) and problem["q"] < problem.d):
            return False
        U, y = problem.svd[0], problem.plain[1]
        return bool(np.linalg.norm(y - U @ (y @ U)) > RESIDUAL_FLOOR * np.linalg.norm(y))

    def amplification(self, problem: Problem) -> float:
        """F is a difference of two sums of squares, over a third that may be small."""
        U, y = problem.svd[0], problem.plain[1]
        return problem.amplification() * float(np.linalg.norm(y) / np.linalg.norm(y - U @ (y @ U)))

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        statistic = np.abs(got["F"] - right["F"]) / (1 + right["F"])
        # Near zero p goes as the square root of F, and so magnifies its rounding.
        p = np.abs(got["p"] - right["p"])
        return np.maximum(statistic, p * np.minimum(1, np.abs(right["F"]) ** 0.5 + p))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        from scipy.special import fdtrc

        def the_first(sample: Sample) -> Answer:
            return self.judging.reference(sample.problem.but(X=sample.problem.X[:, ::-1]))

        def swapped(sample: Sample) -> Answer:
            p, F = sample.problem, sample.right["F"]
            return {"F": F, "p": fdtrc(p.rows - p.d, p["q"], F)}

        yield from super().suspects(wrong)
        yield Suspect("tests the first q weights, not the last", the_first)
        yield Suspect("swaps the two degrees of freedom of p", swapped)
        yield Suspect("returns 1 − p", lambda s: s.right | {"p": 1 - s.right["p"]})
        yield Suspect("does not divide F by q", lambda s: {"F": s.right["F"] * s.problem["q"]})
