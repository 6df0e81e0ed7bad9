"""Student's intervals and the F test, from the classical covariance.

Row weights are inverse variances, and a row of weight zero does not count in n.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc, stdtrit

from ._batch import Array, times
from ._classical import ClassicalFit, classical_fit


def _ends(fit: ClassicalFit, centre: Array, spread: Array, level: float) -> tuple[Array, Array]:
    """centre ± t·s·√spread."""
    if not 0 < level < 1:
        raise ValueError(f"level is {level!r}. Pass a fraction, such as 0.95.")
    radius = np.sqrt(fit.s2)[..., None] * (stdtrit(fit.freedom, (1 + level) / 2) * np.sqrt(spread))
    return centre - radius, centre + radius


def confidence_intervals(
    X: ArrayLike, y: ArrayLike, level: float, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The ends of ŵⱼ ± t·s√(G⁻¹)ⱼⱼ, for each weight."""
    fit = classical_fit(X, y, sample_weight)
    return _ends(fit, fit.w, np.sum(fit.inverse_R**2, axis=-1), level)


def prediction_intervals(
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    level: float,
    *,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The ends of xᵀŵ ± t·s√(1 + xᵀG⁻¹x), for a new label of weight one at each row of `X_new`."""
    fit, X_new = classical_fit(X, y, sample_weight), np.asarray(X_new, dtype=float)
    d = fit.Q.shape[-1]
    if X_new.ndim < 2 or X_new.shape[-1] != d:
        raise ValueError(f"X_new has shape {X_new.shape}. Pass m new inputs as (m, {d}).")
    whitened = X_new @ fit.inverse_R
    return _ends(fit, times(fit.effects, whitened.mT), 1 + np.sum(whitened**2, axis=-1), level)


def f_test(
    X: ArrayLike, y: ArrayLike, q: int, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The F statistic and its p-value, for the hypothesis that the last q weights are zero."""
    fit = classical_fit(X, y, sample_weight)
    d = fit.Q.shape[-1]
    if not (isinstance(q, int | np.integer) and 1 <= q <= d):
        raise ValueError(f"q is {q!r}. Pass the number of weights to test, 1 to {d}.")
    # The last q effects square to RSS₀ − RSS, with no cancellation.
    tested = fit.effects[..., d - q :]
    statistic = np.einsum("...i,...i", tested, tested) / (q * fit.s2)
    return statistic, fdtrc(q, fit.freedom, statistic)
