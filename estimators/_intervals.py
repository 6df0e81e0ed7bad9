"""Student's intervals and the F test, from the classical covariance."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc, stdtrit

from ._batch import Array, solve, times
from ._classical import classical_fit


def _t_quantile(level: float, freedom: int) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level is {level!r}. Pass a fraction, such as 0.95.")
    return stdtrit(freedom, (1 + level) / 2)


def confidence_intervals(
    X: ArrayLike, y: ArrayLike, level: float, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The ends of ŵⱼ ± t·s√(G⁻¹)ⱼⱼ, for each weight."""
    w, s2, inverse_gram, freedom = classical_fit(X, y, sample_weight)
    variance = s2[..., None] * np.diagonal(inverse_gram, axis1=-2, axis2=-1)
    radius = _t_quantile(level, freedom) * np.sqrt(variance)
    return w - radius, w + radius


def prediction_intervals(
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    level: float,
    *,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """The ends of xᵀŵ ± t·s√(1 + xᵀG⁻¹x), for a new label of weight one at each row of `X_new`."""
    X_new = np.asarray(X_new, dtype=float)
    w, s2, inverse_gram, freedom = classical_fit(X, y, sample_weight)
    variance = s2[..., None] * (1 + np.vecdot(X_new @ inverse_gram, X_new))
    centre, radius = times(w, X_new.mT), _t_quantile(level, freedom) * np.sqrt(variance)
    return centre - radius, centre + radius


def f_test(
    X: ArrayLike, y: ArrayLike, q: int, *, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The F statistic and its p-value, for the hypothesis that the last q weights are zero."""
    w, s2, inverse_gram, freedom = classical_fit(X, y, sample_weight)
    if not 1 <= q <= w.shape[-1]:
        raise ValueError(f"q is {q!r}. Pass the number of weights to test, 1 to {w.shape[-1]}.")
    tested = w[..., -q:]
    statistic = np.vecdot(tested, solve(inverse_gram[..., -q:, -q:], tested)) / (q * s2)
    return statistic, fdtrc(q, freedom, statistic)
