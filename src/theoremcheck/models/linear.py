"""The linear model with a fixed design, in the notation of the theorems."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import EPSILON, Array, DeclarationError, Rng

from .moments import Moments, affine_moments
from .noise import NoiseLaw, gaussian


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel:
    """y = X·weights + offset + ε, where ε = τ·mixing·z and z has independent entries from `law`.

    By default there is no offset and no mixing: the model is right and the noise is white.
    """

    X: Array
    weights: Array
    _: KW_ONLY
    tau: float = 0.5
    law: NoiseLaw = gaussian
    mixing: Array | None = None
    offset: Array | None = None

    if TYPE_CHECKING:  # Lists and data frames go in, and arrays come out.

        def __init__(self, X: ArrayLike, weights: ArrayLike, **options: Any) -> None: ...

    def __post_init__(self) -> None:
        for name in ("X", "weights"):
            object.__setattr__(self, name, _frozen(name, getattr(self, name)))
        if self.X.ndim != 2 or self.weights.shape != self.X.shape[1:] or not self.X.any():
            raise DeclarationError(
                f"X has shape {self.X.shape} and weights {self.weights.shape}. "
                "Pass a non-zero n × d matrix and d weights."
            )
        if not self.tau >= 0:
            raise DeclarationError(f"tau is {self.tau!r}. Pass the noise's standard deviation.")

    def __repr__(self) -> str:
        if self.X.size > 400:
            return f"<LinearModel, {self.n} × {self.d}, tau={self.tau:g}, {self.law.name} noise>"
        return f"LinearModel({self.X.tolist()}, {self.weights.tolist()}, tau={self.tau!r})"

    def but(self, **changes: Any) -> Self:
        """The same model with some fields changed."""
        return replace(self, **changes)

    def correlated(self, rho: float = 0.7) -> Self:
        """The same model, with noise of correlation ρ^|i − j| between rows i and j."""
        lag = np.abs(np.subtract.outer(np.arange(self.n), np.arange(self.n)))
        return self.but(mixing=np.linalg.cholesky(rho**lag))

    def heteroscedastic(self) -> Self:
        """The same model and mean noise variance, with the variance rising with leverage."""
        return self.but(mixing=np.diag(self.leverage / np.sqrt(np.mean(self.leverage**2))))

    @property
    def n(self) -> int:
        return self.X.shape[0]

    @property
    def d(self) -> int:
        return self.X.shape[1]

    @cached_property
    def _svd(self) -> tuple[Array, Array, Array]:
        U, sigma, Vt = np.linalg.svd(self.X, full_matrices=False)
        rank = np.count_nonzero(sigma > 8 * max(self.X.shape) * EPSILON * sigma[0])
        return U[:, :rank], sigma[:rank], Vt[:rank].T

    @property
    def U(self) -> Array:
        """The left singular vectors uᵢ, as columns: a basis of the column space."""
        return self._svd[0]

    @property
    def sigma(self) -> Array:
        """The non-zero singular values σᵢ, largest first."""
        return self._svd[1]

    @property
    def V(self) -> Array:
        """The right singular vectors vᵢ, as columns: a basis of the row space."""
        return self._svd[2]

    @property
    def rank(self) -> int:
        return len(self.sigma)

    @property
    def condition(self) -> float:
        """κ(X), over the non-zero singular values."""
        return float(self.sigma[0] / self.sigma[-1])

    @cached_property
    def null(self) -> Array:
        """An orthonormal basis of the null space, as columns."""
        return np.linalg.qr(self.V, mode="complete").Q[:, self.rank :]

    @cached_property
    def gram(self) -> Array:
        """G = XᵀX."""
        return self.X.T @ self.X

    @property
    def leverage(self) -> Array:
        """The diagonal of the projector P = XX⁺."""
        return np.sum(self.U**2, axis=1)

    @property
    def signal(self) -> Array:
        """cᵢ = vᵢᵀw*, the true weights along each singular direction."""
        return self.weights @ self.V

    @cached_property
    def missing(self) -> Array:
        """w*⊥, the part of the true weights in the null space."""
        return self.null @ (self.weights @ self.null)

    @cached_property
    def mean(self) -> Array:
        """E y."""
        return self.X @ self.weights + (0 if self.offset is None else self.offset)

    def noise(self, rng: Rng, size: int | None = None) -> Array:
        """One draw of ε, or `size` of them as rows."""
        z = self.law.draw(rng, (self.n,) if size is None else (size, self.n))
        z *= self.tau
        return z if self.mixing is None else z @ self.mixing.T

    def labels(self, rng: Rng, size: int | None = None) -> Array:
        """One draw of y, or `size` of them as rows."""
        y = self.noise(rng, size)
        y += self.mean
        return y

    def moments(self, function: Callable[[Array], Array]) -> Moments:
        """The exact mean and covariance of a batched `function` of y that is linear or affine."""
        return affine_moments(function, self.mean, self.tau, self.mixing)


def _frozen(name: str, values: Any) -> Array:
    """A read-only copy, which also lets the estimators reuse its factorisation."""
    try:
        array = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise DeclarationError(f"{name} must hold numbers alone: {error}.") from None
    if not np.isfinite(array).all():
        raise DeclarationError(f"{name} holds NaN or infinity. Drop or fill those entries.")
    array.flags.writeable = False
    return array
