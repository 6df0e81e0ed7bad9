"""Least squares with its classical covariance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem, as_row_weights, qr, times, weighted


class ClassicalFit(NamedTuple):
    """All that inference needs of a fit with X = QR. G⁻¹ is R⁻¹R⁻ᵀ."""

    Q: Array
    inverse_R: Array
    effects: Array  # Qᵀy: what each column explains beyond the columns before it.
    residual: Array
    freedom: int

    @property
    def w(self) -> Array:
        return times(self.effects, self.inverse_R.mT)

    @property
    def s2(self) -> Array:
        return np.asarray(np.einsum("...i,...i", self.residual, self.residual) / self.freedom)


def classical_fit(X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> ClassicalFit:
    X, y = weighted(X, y, sample_weight)
    n, d = int(np.count_nonzero(as_row_weights(sample_weight, y.shape[-1]))), X.shape[-1]
    if n <= d:
        raise ValueError(f"{n} rows leave no residual to estimate the noise from: use over {d}.")
    Q, R = qr(X, "Drop that column.")
    effects = times(y, Q)
    return ClassicalFit(Q, np.linalg.inv(R), effects, y - times(effects, Q.mT), n - d)


def classical_covariance(
    X: ArrayLike, y: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The least-squares weights and s²(XᵀX)⁻¹, where s² = RSS/(n − d).

    Row weights are inverse variances, and a row of weight zero does not count in n.
    """
    fit = classical_fit(X, y, sample_weight)
    return fit.w, fit.s2[..., None, None] * (fit.inverse_R @ fit.inverse_R.mT)


def gls(X: ArrayLike, y: ArrayLike, omega: ArrayLike) -> tuple[Array, Array]:
    """Generalised least squares and s²(XᵀΩ⁻¹X)⁻¹, for noise of covariance proportional to Ω."""
    X, y = as_problem(X, y)
    whiten = np.linalg.inv(_root(np.asarray(omega, dtype=float), y.shape[-1]))
    return classical_covariance(whiten @ X, y @ whiten.T)


def _root(omega: Array, n: int) -> Array:
    remedy = f"Pass the noise's covariance, a symmetric positive definite {n} × {n} matrix."
    if omega.shape != (n, n):
        raise ValueError(f"omega has shape {omega.shape}. {remedy}")
    # Cholesky reads one triangle alone, and would accept any other.
    if not np.allclose(omega, omega.T, atol=1e-8 * np.abs(omega).max()):
        raise ValueError(f"omega is not symmetric. {remedy}")
    try:
        return np.linalg.cholesky(omega)
    except np.linalg.LinAlgError:
        least = np.linalg.eigvalsh(omega)[0]
        raise ValueError(f"omega has the eigenvalue {least:.3g}. {remedy}") from None
