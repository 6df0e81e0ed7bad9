"""Generalised least squares."""

from collections.abc import Iterator

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression.shared import suspects, uncertainty
from theoremcheck.regression.toolkit import (
    Answer,
    Problem,
    Sample,
    Shapes,
    Suspect,
    once_per_problem,
    precise,
)

from .inference import Inference


class GLS(uncertainty.Uncertainty):
    """f(X, y, omega) -> (w, cov): generalised least squares, for Cov ε proportional to Ω."""

    title = "generalised least squares"
    takes = ("omega",)
    builtin = estimators.gls
    understands = ("sparse", "float32")
    symmetric = True
    axes = {"omega": ("rows", "rows")}
    most_rows, most_exact_rows = 300, 100

    def shapes(self, problem: Problem) -> Shapes:
        return {"w": (problem.d,), "cov": (problem.d, problem.d)}

    @precise.exactly
    def exact(self, problem: Problem) -> Answer:
        data, d = precise.precise(np.column_stack([problem.X, problem.y])), problem.d
        moments = data.T @ precise.solve(precise.precise(problem["omega"]), data)
        bread = precise.solve(moments[:d, :d], precise.identity(d))
        w = bread @ moments[:d, d]
        return {"w": w, "cov": bread * (moments[d, d] - moments[d, :d] @ w) / (problem.n - d)}

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Array]:
        """Noise that is correlated from row to row, unequal, and in any unit."""
        lags = np.abs(np.subtract.outer(range(problem.n), range(problem.n)))
        sizes = rng.uniform(0.7, 1.4, problem.n) * rng.choice([0.5, 1, 3])
        return {"omega": rng.uniform(-0.5, 0.5) ** lags * np.outer(sizes, sizes)}

    error = Inference.error
    Judging = Inference.Judging

    @once_per_problem
    def amplification(self, problem: Problem) -> float:
        return problem.amplification() * float(np.linalg.cond(problem["omega"]))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        changes = {
            "ignores Ω": lambda omega: np.eye(len(omega)),
            "uses the diagonal of Ω alone": lambda omega: np.diag(np.diag(omega)),
            "takes Ω for the inverse of the covariance": np.linalg.inv,
            "whitens twice, as if the covariance were Ω²": lambda omega: omega @ omega,
        }
        for text, change in changes.items():
            yield suspects.solves(self, text, lambda p, f=change: p.given(omega=f(p["omega"])))  # type: ignore[misc]
        yield from uncertainty.freedom_suspects()
        yield from uncertainty.covariance_suspects(wrong[0])
