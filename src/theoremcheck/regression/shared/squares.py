"""Least squares with or without a ridge: its exact answer, its yardstick and its invariants."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import ClassVar

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression import everyday, invariants, precise, stress
from theoremcheck.regression.inputs import MIXED, Maker
from theoremcheck.regression.kind import Kind, Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem

from . import spectral, suspects
from .weights import MOST_EXTRAS, JudgingWeights, ServingWeights, weight_error

# The minimum-norm solution is the limit of ridge. This close to it, no double can tell them apart.
VANISHING = Decimal("1e-120")
_CUT = Decimal("1e-15")


def normal_equations(problem: Problem) -> tuple[Array, Array]:
    """The precise cross products of [X y], about their means, and those means."""
    moments = precise.cross_products(problem)
    sums, moments, total = moments[0, 1:], moments[1:, 1:], moments[0, 0]
    if not problem.intercept:
        return moments, 0 * sums
    return moments - np.outer(sums, sums) / total, sums / total


def with_intercept(problem: Problem, w: Array, means: Array) -> Answer:
    return {"w": w, "b": means[-1] - means[:-1] @ w} if problem.intercept else {"w": w}


@precise.exactly
def exact_least_squares(problem: Problem, ridge: float = 0.0, *, truncate: bool = False) -> Answer:
    """Ridge, or with none the shortest least-squares solution.

    `truncate` drops the directions of a well-conditioned problem that only the rounding of its
    entries created: in binary, 0.1 + 0.2 is not 0.3.
    """
    moments, means = normal_equations(problem)
    gram, cross = moments[:-1, :-1], moments[:-1, -1]
    penalty = Decimal(ridge) or VANISHING * (gram.trace() or 1)
    if truncate:
        # The filter λ²/(λ² + p²) is steep enough to be a cut, across so wide a gap.
        gram, cross, penalty = gram @ gram, gram @ cross, (_CUT * gram.trace()) ** 2
    w = precise.solve(gram + precise.identity(problem.d) * penalty, cross)
    return with_intercept(problem, w, means)


def in_working_precision(problem: Problem) -> tuple[Array, Array]:
    """The plain X and y, as a sound method would hold them."""
    X, y = problem.plain
    return (X.astype(np.float32), y.astype(np.float32)) if problem.layout == "float32" else (X, y)


def optimality(kind: Kind) -> invariants.Scenarios:
    """The gradient of its objective is zero at its answer."""

    def trials(make: Maker, ask: invariants.Ask) -> invariants.Trials:
        for problem in make.everyday(make.problem, MIXED):
            (X, y), w = problem.plain, ask(problem)["w"]
            gradient = X.T @ (X @ w - y) + spectral.ridge_of(problem) * w
            size = problem.sigma[0] * np.linalg.norm(y)
            yield [problem], float(np.linalg.norm(gradient) / size)

    return {"zero gradient": invariants.Invariant(trials, fits=len(MIXED))}


def minimum_norm(kind: Kind) -> invariants.Scenarios:
    """Its answer has no part in the null space, where the data say nothing."""

    def trials(make: Maker, ask: invariants.Ask) -> invariants.Trials:
        wide = make.everyday(make.problem, [(3, 5), (5, 9), (8, 14), (12, 13)])
        for problem in [*wide, *everyday.rank(kind)["a repeated column"].problems(make)]:
            got, rows = ask(problem), problem.svd[2][: problem.rank]
            yield (
                [problem],
                kind.judging.distance(problem, got, got | {"w": rows @ got["w"] @ rows}),
            )

    return {"no null part": invariants.Invariant(trials, fits=12)}


class Squares(Kind):
    understands = MOST_EXTRAS
    symmetric, builtin_loss = True, "mean"
    yardstick_name = "LAPACK"
    most_exact_rows = 10**5
    class_parameters: ClassVar[Mapping[str, str]] = {}
    everyday = everyday.USUAL
    stresses = stress.USUAL
    Serving = ServingWeights

    def covers(self, problem: Problem) -> bool:
        return self.any_rank or problem.rank == problem.d

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return weight_error(problem, got, right, spectral.ridge_of(problem))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from suspects.of_weights(self, wrong)
        yield from suspects.of_intercept(self)
        yield from suspects.of_data(self)
        yield from spectral.of_the_penalty(self, wrong) if self.penalties else ()
        yield from spectral.hidden_ridges(wrong)
        yield from suspects.of_output(self, wrong[0])
        yield from spectral.of_filter_factors(wrong)

    class Judging(JudgingWeights):
        def reference(self, problem: Problem) -> Answer:
            """By the SVD that the problem already has, which is twice as quick as a new fit."""
            return spectral.solve(problem)

        def could_be_iterate(self, problem: Problem, answer: Answer) -> bool:
            return True
