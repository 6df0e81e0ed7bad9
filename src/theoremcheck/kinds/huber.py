"""Huber's regression."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.shared import spectral, suspects
from theoremcheck.regression.shared.minimiser import Minimiser, among_the_usual
from theoremcheck.regression.shared.objective import Loss, Objective, linear_predictor
from theoremcheck.regression.shared.weights import ties
from theoremcheck.regression.toolkit import Family, Kind, Maker, Problem, Sample, Suspect, everyday


def _value(eta: Array, y: Array, t: float) -> Array:
    size = np.abs(y - eta)
    return np.where(size <= t, size**2 / 2, t * size - t**2 / 2)


def _slope(eta: Array, y: Array, t: float) -> Array:
    return np.clip(eta - y, -t, t)


def _curvature(eta: Array, y: Array, t: float) -> Array:
    return 0 * eta + (np.abs(y - eta) <= t).astype(int)


def thresholds(kind: Kind) -> everyday.Scenarios:
    """It is right whether most residuals are past the threshold, none, or a few very far past."""

    def far(make: Maker, n: int, d: int) -> Problem:
        clean = make.problem(n, d)
        errors = np.zeros(n)
        errors[make.rng.choice(n, 2, replace=False)] = 10 ** make.rng.uniform(1, 3, 2) * [1, -1]
        return clean.but(y=clean.y + errors)

    return {
        "small": everyday.of_strengths([0.1, 0.2, 0.4]),
        "large": everyday.of_strengths([2.0, 5.0, 1000.0]),
        "far outliers": everyday.of_shapes(far, [(n, d) for n in (20, 60) for d in (1, 2, 4)]),
        **everyday.its_own(kind),
    }


class Huber(Minimiser):
    """f(X, y, threshold) -> w: the minimiser of Σh(r) over the residuals, at full column rank.

    h(r) is r²/2 up to the threshold t, and t·|r| − t²/2 beyond. No scale is estimated.
    """

    title = "Huber's regression"
    takes: ClassVar[tuple[str, ...]] = ("threshold",)
    class_parameters: ClassVar[Mapping[str, str]] = {"threshold": "threshold"}
    builtin = estimators.huber
    yardstick_name = "Newton's method"
    dimensions = {**Minimiser.dimensions, "threshold": (0, 1)}
    everyday: ClassVar[Sequence[Family]] = (*everyday.USUAL, thresholds, ties)

    def terms(self, problem: Problem) -> Objective:
        t, reach = problem["threshold"], 4 * (np.abs(problem.net_y).max() + problem["threshold"])
        return Objective(Loss(_value, _slope, _curvature, bend=1, reach=reach, constants=(t,)))

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is the threshold over the typical residual of least squares."""
        fit = spectral.solve(problem) if problem.rank else {"w": np.zeros(problem.d)}
        residuals = problem.y - linear_predictor(problem, fit)
        typical = max(np.median(np.abs(residuals)), 0.01 * np.abs(problem.y).max()) or 1
        return {"threshold": float(f"{(strength or rng.uniform(0.7, 2)) * typical:.2g}")}

    @among_the_usual
    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def seen(sample: Sample) -> float:
            """The factor on the threshold that leaves no pull, if the same rows are past it."""
            p, r = sample.problem, sample.problem.y - linear_predictor(sample.problem, sample.got)
            X, sizes = p.X.T * p.row_weights, np.sort(np.abs(r))
            fits = []
            for cut in sizes[:-1]:
                inner, outer = X @ (r * (np.abs(r) <= cut)), X @ (np.sign(r) * (np.abs(r) > cut))
                t = -(inner @ outer) / (outer @ outer)
                fits.append(
                    (np.nan_to_num(np.abs(X @ np.clip(r, -t, t)).max() / max(t, 0), nan=np.inf), t)
                )
            return min(fits, default=(0, np.nan))[1] / p["threshold"]

        def multiplied(factor: float) -> Suspect:
            text = f"multiplies the threshold by {factor:.6g}"
            return suspects.solves(self, text, lambda p: p.given(threshold=factor * p["threshold"]))

        factor = seen(max(wrong, key=lambda sample: sample.problem.d))
        yield Suspect("minimises squared residuals", lambda sample: spectral.solve(sample.problem))
        yield from (multiplied(each) for each in suspects.roundings(factor) if each != 1)

    class Judging(Minimiser.Judging):
        def local_problem(self, problem: Problem) -> Problem:
            """Only the rows that are clearly within the threshold hold the minimiser in place."""
            residuals = problem.y - linear_predictor(problem, self.reference(problem))
            within = np.abs(residuals) < 0.98 * problem["threshold"]
            return problem.but(sample_weight=problem.row_weights * np.where(within, 0.5, 1e-12))
