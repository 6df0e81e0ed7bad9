"""The covariance that lets the noise be correlated within groups of rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.shared import suspects
from theoremcheck.regression.shared.sandwich import JudgingAFlavour, Sandwich, ServingAFlavour
from theoremcheck.regression.shared.uncertainty import PreciseFit
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Maker,
    Problem,
    Sample,
    Suspect,
    everyday,
    precise,
)


def clusters(kind: Kind) -> everyday.Scenarios:
    """It is right however the groups are sized, ordered and labelled."""

    def grouped(groups: Callable[[Rng, int], Array], **options: Any) -> everyday.Inputs:
        def build(make: Maker, n: int, d: int) -> Problem:
            return make.problem(n, d).given(groups=groups(make.rng, n))

        return everyday.of_shapes(build, **options)

    return {
        "equal and in order": grouped(lambda rng, n: np.arange(n) // 2),
        "two groups": grouped(lambda rng, n: rng.permutation(n) % 2),
        "all singletons": grouped(lambda rng, n: rng.permutation(n)),
        "one large, the rest singletons": grouped(lambda rng, n: np.minimum(rng.permutation(n), 3)),
        "large labels": grouped(lambda rng, n: 1000 + 256 * (rng.permutation(n) % 5)),
        # One small problem, since a right answer may count up to the largest label.
        "dates as labels": grouped(
            lambda rng, n: 20200101 + rng.permutation(n) % 5, shapes=[(12, 2)]
        ),
    }


@dataclass(frozen=True, eq=False)
class ClusterCovariance(Sandwich):
    """f(X, y, groups) -> cov: the sandwich whose meat is Σ X_gᵀ r_g r_gᵀ X_g over G groups.

    That is the `flavour` "CR0", and "CR1" multiplies it by G/(G − 1)·(n − 1)/(n − d). The labels of
    the groups are integers, in any order and with gaps.
    """

    # Libraries differ in their small-sample corrections, so there is no default.
    flavour: str | None = field(default=None, kw_only=True)

    title = "the clustered covariance"
    takes, axes = ("groups",), {"groups": ("rows",)}
    choices = {"flavour": {"CR0": "", "CR1": ""}}
    understands = ("sparse", "float32")
    builtin = estimators.cluster_covariance
    everyday = (*everyday.USUAL, clusters)

    Judging, Serving = JudgingAFlavour, ServingAFlavour

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        influence, groups = PreciseFit(problem).influence, problem["groups"]
        sums = np.array([influence[groups == each].sum(axis=0) for each in set(groups)])
        G, n, d = len(sums), problem.n, problem.d
        factor = Decimal(G * (n - 1)) / ((G - 1) * (n - d)) if self.flavour == "CR1" else 1
        return {"cov": factor * sums.T @ sums}

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Array]:
        if problem.stressed:
            return {"groups": np.arange(problem.n) ** 2 % 23}
        names = rng.permutation(10 * problem.n)[: rng.integers(2, 3 + problem.n // 2)]
        shares = rng.dirichlet(np.ones(len(names)))
        return {
            "groups": rng.permutation(
                [*names[:2], *rng.choice(names, problem.n, p=shares)][: problem.n]
            )
        }

    def covers(self, problem: Problem) -> bool:
        return super().covers(problem) and bool(np.ptp(problem["groups"]))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def corrected(text: str, factor: Callable[[int, int, int], float]) -> Suspect:
            def predict(sample: Sample) -> Answer:
                p = sample.problem
                plain = estimators.cluster_covariance(p.X, p.y, p["groups"], "CR0")
                return {"cov": plain * factor(len(set(p["groups"])), p.n, p.d)}

            return Suspect(text, predict)

        def runs(problem: Problem) -> Problem:
            return problem.given(groups=np.cumsum(np.diff(problem["groups"], prepend=0) != 0))

        yield corrected("returns CR0", lambda G, n, d: 1)
        yield corrected("returns CR1", lambda G, n, d: G / (G - 1) * (n - 1) / (n - d))
        yield corrected("corrects by G/(G − 1) alone", lambda G, n, d: G / (G - 1))
        yield corrected("corrects by (n − 1)/(n − d) alone", lambda G, n, d: (n - 1) / (n - d))
        yield suspects.solves(self, "takes the rows to be sorted by group", runs)
        yield from super().suspects(wrong)
