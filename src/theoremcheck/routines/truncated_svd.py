"""Least squares on the strongest singular directions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression import hooks
from theoremcheck.regression.shared import suspects
from theoremcheck.regression.shared.weights import JudgingWeights, weight_error
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Problem,
    Sample,
    Suspect,
    everyday,
    invariants,
    precise,
    stress,
)

from . import spectra
from .steps import counts_from


def ranks(kind: Kind) -> everyday.Scenarios:
    """It is right when it keeps one direction, and when it keeps all."""
    family = {"one": everyday.of_strengths([1e-9] * 2), "all": everyday.of_strengths([1, 1])}
    return family | everyday.its_own(kind)


class TruncatedSVD(Kind):
    """f(X, y, rank) -> w: least squares on the `rank` strongest directions.

    If X has fewer, it takes all that there are.
    """

    title = "the truncated SVD"
    takes, ranges = ("rank",), {"rank": counts_from(1)}
    builtin = estimators.truncated_svd
    any_rank = symmetric = True
    dimensions = {"w": (-1, 1), "rank": (0, 0)}
    yardstick_name = "LAPACK"

    everyday = (
        everyday.shapes,
        ranks,
        everyday.rank,
        everyday.columns,
        everyday.experiments,
        everyday.labels,
        everyday.types,
    )
    invariants = invariants.USUAL
    stresses = (
        stress.real_columns,
        stress.column_scales,
        stress.collinearity,
        stress.units,
        stress.integers,
    )

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """A strength is the share of the directions that are kept."""
        share = strength or (1 if problem.stressed else rng.uniform(0.01, 1))
        return {"rank": int(np.ceil(share * min(problem.n, problem.d)))}

    def covers(self, problem: Problem) -> bool:
        return 1 <= problem["rank"] <= min(problem.n, problem.d)

    def condition(self, problem: Problem) -> float:
        return self.amplification(problem) if problem.rank_is_clear else np.inf

    def amplification(self, problem: Problem) -> float:
        """With a tie at the cut, which directions are kept is arbitrary."""
        squares, kept = np.append(problem.sigma**2, 0), min(problem["rank"], problem.rank)
        gap = squares[kept - 1] - squares[kept]
        return float(squares[0] ** 1.5 / gap / problem.sigma[kept - 1]) if gap > 0 else np.inf

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        return weight_error(problem, got, right)

    def exact(self, problem: Problem) -> Answer:
        return _on_the_strongest(problem, min(problem["rank"], problem.scale_free_rank))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def with_rank(text: str, more: int) -> Suspect:
            return suspects.solves(
                self, text, lambda p: p.given(rank=min(p["rank"] + more, p.n, p.d))
            )

        def filtered(text: str, factors: Any) -> Suspect:
            def predict(sample: Sample) -> Answer:
                p, (U, sigma, Vt) = sample.problem, sample.problem.svd
                return {"w": (p.y @ U * factors(sigma, np.arange(len(sigma)), p["rank"])) @ Vt}

            return Suspect(text, predict)

        def first_columns(sample: Sample) -> Answer:
            p = sample.problem
            return {"w": np.linalg.lstsq(p.X * (np.arange(p.d) < p["rank"]), p.y)[0]}

        def blown_up(sample: Sample) -> Answer:
            p, huge = sample.problem, np.abs(sample.got["w"]).max() > 1e8
            return sample.got if huge and p["rank"] > p.rank else sample.right

        yield with_rank("keeps one direction too many", 1)
        yield with_rank("keeps one direction too few", -1)
        yield with_rank("ignores the rank, and keeps every direction", 10**6)
        yield filtered("keeps the weakest directions", lambda s, i, k: (i >= len(s) - k) / s)
        yield filtered(
            "divides by the squares of the singular values", lambda s, i, k: (i < k) / s**2
        )
        yield Suspect("keeps the first columns, and not the strongest directions", first_columns)
        yield suspects.solves(self, "centres X first", lambda p: p.but(X=p.X - p.X.mean(axis=0)))
        yield Suspect("divides by a singular value that is zero but for rounding", blown_up)
        yield from suspects.of_data(self)
        yield from suspects.of_output(self, wrong[0])

    class Judging(JudgingWeights):
        def right_answer(self, problem: Problem) -> Answer:
            if problem.d > spectra.QUICK_COLUMNS:
                return self.reference(problem)
            return _on_the_strongest(problem, min(problem["rank"], problem.rank))

    class Serving(hooks.Serving):
        most_fits = 4000


@precise.exactly
def _on_the_strongest(problem: Problem, count: int) -> Answer:
    moments = precise.cross_products(problem)[1:, 1:]
    squares, directions = (each[:count] for each in spectra.eigen(moments[:-1, :-1]))
    return {"w": directions @ moments[:-1, -1] / squares @ directions}
