"""Quantile regression."""

from collections.abc import Iterator

from theoremcheck import estimators
from theoremcheck._base import Rng
from theoremcheck.regression.shared import suspects
from theoremcheck.regression.shared.pinball import Pinball
from theoremcheck.regression.shared.weights import EVERY_EXTRA, ties
from theoremcheck.regression.toolkit import Kind, Problem, Sample, Suspect, everyday


def levels(kind: Kind) -> everyday.Scenarios:
    """It is right from the 1% quantile to the 99%."""
    return {
        "low": everyday.of_strengths([0.01, 0.05, 0.2]),
        "high": everyday.of_strengths([0.99, 0.95, 0.8]),
        **everyday.its_own(kind),
    }


class Quantile(Pinball):
    """f(X, y, q) -> w: a minimiser of Σ r·(q − [r < 0]) over the residuals, at full column rank.

    Minimisers can tie, so it is judged by its objective.
    """

    title = "quantile regression"
    takes = ("q",)
    dimensions = {**Pinball.dimensions, "q": (0, 0)}
    class_parameters = {"q": "quantile"}
    understands = EVERY_EXTRA
    builtin = estimators.quantile
    symmetric, iterative = False, True
    everyday = (*everyday.USUAL, levels, ties)

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, float]:
        """A strength is q itself. Under stress nq is no whole number, so one minimiser is best."""
        if problem.stressed:
            return {"q": 0.31}
        return {"q": strength or round(rng.uniform(0.1, 0.9), rng.choice([1, 3]))}

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        yield suspects.solves(self, "fits the quantile 1 − q", lambda p: p.given(q=1 - p["q"]))
        yield suspects.solves(self, "fits the median, whatever q", lambda p: p.given(q=0.5))
        yield from super().suspects(wrong)
