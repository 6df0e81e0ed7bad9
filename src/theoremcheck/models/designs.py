"""Design matrices: built from a chosen spectrum, or taken from real data."""

from importlib.metadata import distribution

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import Array, DeclarationError, Rng


def orthonormal(rng: Rng, rows: int, columns: int) -> Array:
    """Orthonormal columns, uniformly distributed."""
    Q, R = np.linalg.qr(rng.standard_normal((rows, columns)))
    return Q * np.sign(np.diag(R))


def design(n: int, d: int, singular_values: ArrayLike, *, seed: int = 0) -> Array:
    """An n × d matrix UΣVᵀ with these non-zero singular values and random singular vectors."""
    sigma = np.asarray(singular_values, dtype=float)
    if sigma.ndim != 1 or not 1 <= len(sigma) <= min(n, d) or not np.all(sigma > 0):
        raise DeclarationError(
            f"singular_values is {singular_values!r}. "
            f"An {n} × {d} design takes 1 to {min(n, d)} positive numbers."
        )
    rng = np.random.default_rng(seed)
    return orthonormal(rng, n, len(sigma)) * sigma @ orthonormal(rng, d, len(sigma)).T


def standardised(columns: ArrayLike) -> Array:
    """A column of ones, then the z-scores of `columns`."""
    X = np.asarray(columns, dtype=float)
    return np.insert((X - X.mean(axis=0)) / X.std(axis=0), 0, 1.0, axis=1)


def _dataset(name: str) -> Array:
    """One that ships with statsmodels, read without the second that importing it would take."""
    file = distribution("statsmodels").locate_file(f"statsmodels/datasets/{name}/{name}.csv")
    return np.loadtxt(str(file), delimiter=",", skiprows=1, quotechar='"')


def longley() -> Array:
    """Longley's (1967) six collinear economic series, standardised, after ones: 16 × 7."""
    return standardised(_dataset("longley")[:, -6:])


def stack_loss() -> Array:
    """Brownlee's (1965) three plant measurements, standardised, after ones: 21 × 4."""
    return standardised(_dataset("stackloss")[:, -3:])
