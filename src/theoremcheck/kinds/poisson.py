"""Poisson regression."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.kind import Range
from theoremcheck.regression.shared import glm, suspects
from theoremcheck.regression.shared.minimiser import among_the_usual
from theoremcheck.regression.shared.objective import Loss
from theoremcheck.regression.toolkit import Kind, Maker, Problem, Sample, Suspect, everyday, stress


def labels(kind: Kind) -> everyday.Scenarios:
    """It is right on counts that are mostly zero, large or all equal, and on rates."""
    return {
        "many zeros": glm.with_labels(lambda rng, z: rng.poisson(np.exp(0.7 * z - 1.5))),
        "large counts": glm.with_labels(
            lambda rng, z: rng.poisson(np.exp(z / 2 + rng.uniform(4, 11)))
        ),
        "all equal": glm.with_labels(lambda rng, z: np.full(len(z), rng.integers(1, 4))),
        "rates": glm.with_labels(lambda rng, z: rng.poisson(np.exp(0.7 * z + 1)) / 4),
    }


def exposures(kind: Kind) -> everyday.Scenarios:
    """It is right on rare events in large populations, whose logarithm is the offset."""

    def build(make: Maker, n: int, d: int) -> Problem:
        X, offset = make.design(n, d), make.rng.uniform(7, 9, n)
        y = make.rng.poisson(np.exp(offset - 6 + 0.3 * glm.standardised(make.scores(X))))
        X = X if kind.intercept else np.insert(X, 0, 1.0, axis=1)
        return make.pose(X, labels=y.astype(float), offset=offset)

    return {"populations": everyday.of_shapes(build)} if kind.offset else {}


def counts(kind: Kind) -> stress.Scenarios:
    """Counts that are all very large."""

    def build(mild: stress.Mild, size: float, variant: int) -> Problem:
        problem = mild()
        X = problem.X if problem.intercept else np.insert(problem.X, 0, 1.0, axis=1)
        return problem.but(X=X, y=size * problem.y)

    return {
        "large counts": stress.Axis("size of the counts", stress.RATIOS, build).when(
            "the counts are around {}"
        )
    }


class Poisson(glm.GLM):
    """f(X, y, penalty) -> w: the minimiser of the losses e^η − yη, plus penalty·‖w‖².

    y is 0 or more, and not all zero. `loss` is "sum" or "mean".
    """

    title = "Poisson regression"
    builtin = estimators.poisson
    allowed_labels = Range("0 or more", lambda y: y >= 0)
    largest_label = 1e6
    of_a_row = Loss(
        value=lambda eta, y: np.exp(eta) - y * eta,
        slope=lambda eta, y: np.exp(eta) - y,
        curvature=lambda eta, y: np.exp(eta),
        bend=1,
        reach=10,
    )
    everyday = (*glm.EVERYDAY, labels, exposures)
    stresses = (*glm.STRESSES, counts)

    def labels(self, scores: Array, rng: Rng) -> Array:
        return rng.poisson(np.exp(0.5 * glm.standardised(scores) + 0.6)).astype(float)

    def covers(self, problem: Problem) -> bool:
        return bool(problem.y @ problem.row_weights) and super().covers(problem)

    def _bend(self, problem: Problem) -> float:
        return float(problem.y.mean())

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def without_zeros(problem: Problem) -> Problem:
            return problem.but(sample_weight=problem.row_weights * (problem.y > 0))

        yield suspects.solves(self, "leaves out the rows whose count is zero", without_zeros)
        yield suspects.solves(
            self, "cuts the labels to whole numbers", lambda p: p.but(y=np.floor(p.y))
        )
        yield from glm.own_suspects(self, wrong)

    class Judging(glm.GLM.Judging):
        def predictions(self, method: str, eta: Array) -> list[Array]:
            return [np.exp(eta)] if method == "predict" else []
