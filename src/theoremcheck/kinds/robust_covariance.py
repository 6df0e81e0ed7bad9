"""The sandwich covariance, which lets each row have its own noise variance."""

from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from theoremcheck import estimators
from theoremcheck.regression.shared.sandwich import JudgingAFlavour, Sandwich, ServingAFlavour
from theoremcheck.regression.shared.uncertainty import FLAVOURS, PreciseFit
from theoremcheck.regression.toolkit import Answer, Problem, precise


@dataclass(frozen=True, eq=False)
class RobustCovariance(Sandwich):
    """f(X, y) -> cov: the sandwich covariance of the `flavour` "HC0", "HC1", "HC2" or "HC3"."""

    # Libraries differ in their small-sample corrections, so there is no default.
    flavour: str | None = field(default=None, kw_only=True)

    title = "the sandwich covariance"
    builtin = estimators.robust_covariance
    choices = {"flavour": dict.fromkeys(FLAVOURS, "")}

    Judging, Serving = JudgingAFlavour, ServingAFlavour

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        fit = PreciseFit(problem)
        influence, free = fit.influence, 1 - fit.leverage
        divisors = {
            "HC0": 1,
            "HC1": Decimal(fit.freedom) / problem.rows,
            "HC2": free,
            "HC3": free**2,
        }
        return {"cov": influence.T / divisors[str(self.flavour)] @ influence}

    def covers(self, problem: Problem) -> bool:
        """At a leverage of one the residual is zero, and HC2 and HC3 divide it by zero."""
        return super().covers(problem) and _least_freedom(problem) > 1e-3

    def amplification(self, problem: Problem) -> float:
        return problem.amplification() / _least_freedom(problem)


def _least_freedom(problem: Problem) -> float:
    U = problem.svd[0]
    return float(1 - np.vecdot(U, U).max())
