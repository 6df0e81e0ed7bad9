"""Generalised linear models: a smooth loss of η = Xw + b + offset, plus penalty·‖w‖²."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.regression import everyday, stress
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind, Range, Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem

from .minimiser import Minimiser, among_the_usual, penalty_suspects
from .objective import Loss, Objective, linear_predictor
from .weights import length, ridge_under_stress

_TALL = [(12, 1), (20, 2), (30, 3), (40, 2), (60, 5), (100, 8), (300, 4)]
_MOST_STEPS = 12


def standardised(scores: Array) -> Array:
    return (scores - scores.mean()) / max(scores.std(), 0.5)


def with_labels(draw: Callable[[Rng, Array], Array]) -> everyday.Inputs:
    """Labels drawn from standardised scores.

    A column of ones stands in for a missing intercept, under a penalty too light to hold it back.
    """

    def build(make: Maker, n: int, d: int) -> Problem:
        X = make.design(n, d)
        y = draw(make.rng, standardised(make.scores(X))).astype(float)
        if make.intercept:
            return make.pose(X, labels=y)
        return make.kind.fits.pinned(
            make.pose(np.insert(X, 0, 1.0, axis=1), labels=y, strength=0.01)
        )

    return everyday.of_shapes(build, _TALL, quick=3)


def penalties(kind: Kind) -> everyday.Scenarios:
    """It is right for penalties over six decades, and for none wherever a minimiser exists."""
    return {
        "none": everyday.of_shapes(partial(Maker.problem, strength=0.0), 2 * _TALL),
        "small": everyday.of_strengths([1e-4, 1e-3, 1e-2]),
        "large": everyday.of_strengths([3, 10, 100]),
        **everyday.its_own(kind),
    }


def penalty(kind: Kind) -> stress.Scenarios:
    """Penalties that all but vanish, and that all but empty the model."""
    (axis,) = stress.penalty(kind).values()
    return {
        "tiny penalties": replace(axis, levels=stress.SMALL[:7]),
        "huge penalties": replace(axis, levels=stress.LARGE[:7]),
    }


EVERYDAY = (*(each for each in everyday.USUAL if each is not everyday.labels), penalties)
STRESSES = (
    stress.real_columns,
    stress.column_scales,
    stress.collinearity,
    stress.offset,
    stress.design_units,
    stress.weights,
    stress.float32_rows,
    stress.integers,
    penalty,
)


@dataclass(frozen=True, eq=False)
class GLM(Minimiser):
    """`loss` says whether the rows' losses are summed or averaged."""

    loss: str | None = field(default=None, kw_only=True)

    of_a_row: ClassVar[Loss]
    allowed_labels: ClassVar[Range]

    takes = penalties = ("penalty",)
    class_parameters, any_rank = {"penalty": "alpha"}, True
    choices = {"loss": {"sum": "the rows' losses", "mean": "their mean"}}
    dimensions = {"w": (-1, 0), "b": (0, 0), "penalty": (2, 0)}
    symmetric = False
    yardstick_name = "Newton's method"

    def require_labels(self, y: Array) -> None:
        for row in np.flatnonzero(~self.allowed_labels.holds(y))[:1]:
            raise DeclarationError(
                f"The target is {y[row]:g} in row {row + 1} of the data, and {self.title} needs "
                f"labels that are {self.allowed_labels.in_words}. Recode it, or choose another."
            )

    def terms(self, problem: Problem) -> Objective:
        return Objective(self.of_a_row, l2=problem["penalty"])

    def _bend(self, problem: Problem) -> float:
        """The curvature of the loss where the weights are zero."""
        return self.of_a_row.bend

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is the penalty over the curvature along a typical column."""
        if problem.stressed:
            ridge = self._bend(problem) * ridge_under_stress(problem, strength)
            return {"penalty": float(f"{ridge:.1g}")}
        strength = 10 ** rng.uniform(-1.7, 0.3) if strength is None else strength
        curvature = self._bend(problem) / 2 * np.mean(problem.column_sizes**2)
        return {"penalty": float(f"{strength * curvature:.2g}")}

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        return own_suspects(self, wrong)

    class Judging(Minimiser.Judging):
        def repels(self, problem: Problem) -> bool:
            """Fisher scoring overshoots where the loss is twice as curved as it expects."""
            eta, loss = linear_predictor(problem, self.reference(problem)), self.kind.of_a_row
            seen, expected = (
                _hessian(problem, loss.curvature(eta, y))
                for y in (problem.y, self.predictions("predict", eta)[-1])
            )
            return bool(np.linalg.eigvals(np.linalg.pinv(expected) @ seen).real.max() > 1.8)

        def local_problem(self, problem: Problem) -> Problem:
            """Its labels only set a scale for the weights, and η has the unit 1."""
            eta = linear_predictor(problem, self.reference(problem))
            weights = problem.row_weights * self.kind.of_a_row.curvature(eta, problem.y) / 2
            y = eta - problem.extras.get("offset", 0.0) + (-1) ** np.arange(problem.n)
            return problem.but(y=y, offset=None, sample_weight=weights)


def own_suspects(kind: GLM, wrong: list[Sample]) -> Iterator[Suspect]:
    yield from penalty_suspects(kind, "penalty", 2, wrong)
    text = "stops Newton's method early: tighten its tolerance, or allow it more steps"
    yield Suspect(text, partial(_nearest_iterate, kind), excusable=True, early=True)


def _with_ones(problem: Problem) -> tuple[Array, Array]:
    """X with any intercept's column, and the Hessian of the penalty."""
    A = np.insert(problem.X, 0, 1.0, axis=1) if problem.intercept else problem.X
    return A, np.diag(2 * problem["penalty"] * (np.arange(A.shape[1]) >= problem.intercept))


def _hessian(problem: Problem, curvatures: Array) -> Array:
    A, ridge = _with_ones(problem)
    return A.T * (problem.row_weights * curvatures) @ A + ridge


def _nearest_iterate(kind: GLM, sample: Sample) -> Answer:
    """Of full steps from zero."""
    p, loss = sample.problem, kind.of_a_row
    A, ridge = _with_ones(p)
    theta, iterates = np.zeros(A.shape[1]), []
    for _ in range(_MOST_STEPS):
        eta = A @ theta + p.extras.get("offset", 0.0)
        hessian = _hessian(p, loss.curvature(eta, p.y))
        gradient = p.row_weights * loss.slope(eta, p.y) @ A + ridge @ theta
        theta = theta - np.linalg.solve(hessian, gradient)
        iterates.append({"w": theta[p.intercept :]} | ({"b": theta[0]} if p.intercept else {}))
    return min(
        iterates,
        key=lambda each: np.nan_to_num(length(each["w"] - sample.got["w"]), nan=np.inf),
    )
