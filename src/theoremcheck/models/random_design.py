"""The linear model whose design is drawn afresh with each sample."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from theoremcheck._base import Array, DeclarationError, Fit, Rng

from .noise import NoiseLaw, gaussian

# An unpenalised fit's squared error has tail index 2/(|n − d| + 1), which must be under ½.
_LEAST_GAP = 4


@dataclass(frozen=True)
class RandomDesign:
    """y = Xw* + N(0, τ²I), where X is n × d with entries from the law `entries`, and ‖w*‖ = ρ.

    The inputs are isotropic, so ‖ŵ − w*‖² is also the excess error at a new input.
    """

    n: int
    d: int
    _: KW_ONLY
    rho: float = 1.0
    tau: float = 0.5
    entries: NoiseLaw = gaussian

    def __post_init__(self) -> None:
        if not all(isinstance(side, int | np.integer) and side > 0 for side in (self.n, self.d)):
            raise DeclarationError(
                f"n is {self.n!r} and d is {self.d!r}. Pass whole numbers, 1 or more."
            )
        if not (self.rho >= 0 and self.tau >= 0):
            raise DeclarationError(
                f"rho is {self.rho!r} and tau is {self.tau!r}. Pass the length of the true weights "
                "and the noise's standard deviation."
            )

    def but(self, **changes: Any) -> Self:
        """The same model with some fields changed."""
        return replace(self, **changes)

    @property
    def weights(self) -> Array:
        """w*, spread evenly over the coordinates."""
        return np.full(self.d, self.rho / np.sqrt(self.d))

    @property
    def near_threshold(self) -> bool:
        """Whether d is so near n that an unpenalised fit's squared error has infinite variance."""
        return self.tau > 0 and abs(self.n - self.d) < _LEAST_GAP

    def designs(self, rng: Rng, size: int) -> Array:
        """`size` draws of X, stacked."""
        return self.entries.draw(rng, (size, self.n, self.d))

    def squared_error(self, fit: Fit, lam: float = 0.0) -> Callable[[Rng, int], Array]:
        """The statistic ‖ŵ − w*‖², for a claim about its quantiles or its law.

        ŵ is `fit(X, y)`, or `fit(X, y, lam)` with a penalty, on stacks of designs and labels.
        """

        def statistic(rng: Rng, size: int) -> Array:
            X = self.designs(rng, size)
            y = X @ self.weights + self.tau * rng.standard_normal((size, self.n))
            return np.sum(((fit(X, y, lam) if lam else fit(X, y)) - self.weights) ** 2, axis=-1)

        return statistic

    def risk(self, fit: Fit, lam: float = 0.0) -> Callable[[Rng, int], Array]:
        """`squared_error`, for a claim about its mean: refused where no average can be trusted."""
        if self.near_threshold and not lam:
            raise DeclarationError(
                f"At n = {self.n} and d = {self.d} the squared error of an unpenalised fit has "
                f"infinite {'mean' if abs(self.n - self.d) < 2 else 'variance'}, so a simulated "
                "mean proves nothing. Claim a quantile, as in Quantile(model.squared_error(fit), "
                f"0.5, ...), or keep |n − d| ≥ {_LEAST_GAP}."
            )
        return self.squared_error(fit, lam)
