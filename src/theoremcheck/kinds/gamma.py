"""Gamma regression with a log link."""

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.kind import Range
from theoremcheck.regression.shared import glm
from theoremcheck.regression.shared.objective import Loss
from theoremcheck.regression.toolkit import Kind, Problem, everyday, stress


def labels(kind: Kind) -> everyday.Scenarios:
    """It is right on labels that are very skewed, small, large or all equal."""

    def around(level: float, shape: float = 3) -> everyday.Inputs:
        return glm.with_labels(
            lambda rng, z: level * np.exp(z / 2) * rng.gamma(shape, 1 / shape, len(z))
        )

    return {
        "very skewed": around(1, shape=0.5),
        "small": around(3e-3),
        "large": around(3e3),
        "all equal": glm.with_labels(lambda rng, z: np.full(len(z), rng.integers(2, 5))),
    }


def label_units(kind: Kind) -> stress.Scenarios:
    """The labels in very small or very large units, which only the intercept should feel."""

    def build(mild: stress.Mild, unit: float, variant: int) -> Problem:
        problem = mild()
        X = problem.X if problem.intercept else np.insert(problem.X, 0, 1.0, axis=1)
        return problem.but(X=X, y=unit * problem.y)

    return stress.both_ways(
        "units of y", stress.Axis("unit of y", stress.LARGE, build).when("y is around {}")
    )


class Gamma(glm.GLM):
    """f(X, y, penalty) -> w: the minimiser of the losses y·e^−η + η, plus penalty·‖w‖².

    y is above 0. `loss` is "sum" or "mean".
    """

    title = "gamma regression"
    builtin = estimators.gamma
    allowed_labels = Range("above 0", lambda y: y > 0)
    largest_label = 1e6
    of_a_row = Loss(
        value=lambda eta, y: y * np.exp(-eta) + eta,
        slope=lambda eta, y: 1 - y * np.exp(-eta),
        curvature=lambda eta, y: y * np.exp(-eta),
        bend=1,
        reach=10,
    )
    everyday = (*glm.EVERYDAY, labels)
    stresses = (*glm.STRESSES, label_units)

    def labels(self, scores: Array, rng: Rng) -> Array:
        return np.exp(0.5 * glm.standardised(scores)) * rng.gamma(5, 1 / 5, len(scores))

    class Judging(glm.GLM.Judging):
        def predictions(self, method: str, eta: Array) -> list[Array]:
            return [np.exp(eta)] if method == "predict" else []
