"""The covariance that lets the noise be correlated from row to row."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared import suspects
from theoremcheck.regression.shared.sandwich import Sandwich
from theoremcheck.regression.shared.uncertainty import PreciseFit
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Problem,
    Sample,
    Suspect,
    everyday,
    invariants,
    precise,
)


def lags(kind: Kind) -> everyday.Scenarios:
    """It is right with no lags, and with nearly as many as there are rows."""
    return {"none": everyday.of_strengths([0.0, 0.0]), "many": everyday.of_strengths([0.5, 0.99])}


class HACCovariance(Sandwich):
    """f(X, y, lags) -> cov: Newey and West's sandwich, with no small-sample factor.

    Rows l apart have the Bartlett weight 1 − l/(lags + 1).
    """

    title = "the Newey–West covariance"
    takes = ("lags",)
    understands = ("sparse", "float32")
    builtin = estimators.hac_covariance
    everyday = (*everyday.USUAL, lags)
    # The order of the rows matters.
    invariants = (invariants.scale, invariants.repeatable, invariants.inputs)

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        """Two rows l apart share lags + 1 − l of the windows of lags + 1 rows."""
        influence, width = PreciseFit(problem).influence, problem["lags"] + 1
        starts = range(1 - width, problem.n)
        sums = np.array([influence[max(start, 0) : start + width].sum(axis=0) for start in starts])
        return {"cov": sums.T @ sums / Decimal(width)}

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, int]:
        """A strength is the lags over the rows."""
        usual = min(int(rng.integers(1, 7)), problem.n - 1)
        return {"lags": int(usual if strength is None else strength * problem.n)}

    def covers(self, problem: Problem) -> bool:
        return super().covers(problem) and problem["lags"] < problem.n

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def with_lags(text: str, more: int) -> Suspect:
            return suspects.solves(self, text, lambda p: p.given(lags=max(p["lags"] + more, 0)))

        def corrected(sample: Sample) -> Answer:
            p = sample.problem
            return {"cov": sample.right["cov"] * p.n / (p.n - p.d)}

        yield with_lags("uses one lag too few, or the weights 1 − l/lags", -1)
        yield with_lags("uses one lag too many", 1)
        yield Suspect("multiplies by the small-sample factor n/(n − d)", corrected)
        yield from super().suspects(wrong)
