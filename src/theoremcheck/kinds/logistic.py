"""Logistic regression."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.kind import Range
from theoremcheck.regression.shared import glm, suspects
from theoremcheck.regression.shared.minimiser import among_the_usual
from theoremcheck.regression.shared.objective import Loss
from theoremcheck.regression.toolkit import (
    Kind,
    Problem,
    Sample,
    Suspect,
    everyday,
    precise,
    stress,
)


def _probability(eta: Array) -> Array:
    tail = np.exp(-np.abs(eta))
    return np.where(eta > 0, 1, tail) / (1 + tail)


def labels(kind: Kind) -> everyday.Scenarios:
    """It is right with a rare class, with classes that nearly part, and with no signal."""

    def rare(rng: Rng, z: Array) -> Array:
        return np.argsort(np.argsort(-z - rng.normal(size=len(z)))) < 2 + len(z) // 50

    return {
        "a rare class": glm.with_labels(rare),
        "strong signal": glm.with_labels(lambda rng, z: rng.logistic(size=len(z)) < 6 * z),
        "no signal": glm.with_labels(lambda rng, z: rng.random(len(z)) < 0.5),
    }


def separation(kind: Kind) -> stress.Scenarios:
    """Classes that a plane all but separates, with no penalty."""

    def build(mild: stress.Mild, ratio: float, variant: int) -> Problem:
        problem = mild(d=1)
        X, y = problem.X.copy(), (problem.X[:, 0] > 0).astype(float)
        X[:2, 0], y[:2] = [1 / ratio, -1 / ratio], [0, 1]
        return problem.but(X=X, y=y)

    return {
        "near separation": stress.Axis(
            "spread over overlap", stress.RATIOS, build, strength=0.0
        ).when("the classes overlap by 1 part in {}, with no penalty")
    }


class Logistic(glm.GLM):
    """f(X, y, penalty) -> w: the minimiser of the losses log(1 + e^η) − yη, plus penalty·‖w‖².

    y is 0 or 1, and both classes are present. `loss` is "sum" or "mean".
    """

    title = "logistic regression"
    builtin = estimators.logistic
    allowed_labels = Range("0 or 1", lambda y: np.isin(y, (0, 1)))
    of_a_row = Loss(
        value=lambda eta, y: (
            (np.abs(eta) + eta) / 2 + precise.log(1 + np.exp(-np.abs(eta))) - y * eta
        ),
        slope=lambda eta, y: np.where(y > 0, -_probability(-eta), _probability(eta)),
        curvature=lambda eta, y: _probability(eta) * _probability(-eta),
        bend=1 / 4,
        reach=10,
    )
    everyday = (*glm.EVERYDAY, labels)
    stresses = (*glm.STRESSES, separation)

    def labels(self, scores: Array, rng: Rng) -> Array:
        return (rng.logistic(size=len(scores)) < 1.2 * glm.standardised(scores) + 0.3).astype(float)

    def covers(self, problem: Problem) -> bool:
        return bool(np.ptp(problem.y[problem.row_weights > 0])) and super().covers(problem)

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def balanced(problem: Problem) -> Problem:
            share = np.where(problem.y, problem.y.mean(), 1 - problem.y.mean())
            return problem.but(sample_weight=problem.row_weights / (2 * share))

        yield suspects.solves(self, "swaps the two classes", lambda p: p.but(y=1 - p.y))
        yield suspects.solves(self, "weights the classes to balance them", balanced)
        yield from glm.own_suspects(self, wrong)

    class Judging(glm.GLM.Judging):
        def predictions(self, method: str, eta: Array) -> list[Array]:
            """A classifier predicts the class, and a regression model the probability."""
            both = np.column_stack([_probability(-eta), _probability(eta)])
            return {
                "predict": [(eta > 0).astype(float), both[:, 1]],
                "predict_proba": [both, both[:, 1]],
                "predict_log_proba": [np.log(both), np.log(both[:, 1])],
                "decision_function": [eta],
            }[method]
