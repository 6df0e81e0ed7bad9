"""Noise laws, each with mean zero and variance one."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng


@dataclass(frozen=True)
class NoiseLaw:
    """A name, and `draw(rng, shape)` for independent values of mean zero and variance one."""

    name: str
    draw: Callable[[Rng, tuple[int, ...]], Array] = field(repr=False)


def _laplace(rng: Rng, shape: tuple[int, ...]) -> Array:
    return (rng.standard_exponential(shape) - rng.standard_exponential(shape)) / np.sqrt(2)


gaussian = NoiseLaw("Gaussian", lambda rng, shape: rng.standard_normal(shape))
laplace = NoiseLaw("Laplace", _laplace)
uniform = NoiseLaw("uniform", lambda rng, shape: (rng.random(shape) - 0.5) * np.sqrt(12))
two_point = NoiseLaw("±τ", lambda rng, shape: 2.0 * rng.integers(2, size=shape, dtype=bool) - 1)
skewed = NoiseLaw("skewed", lambda rng, shape: rng.standard_exponential(shape) - 1)


def student(df: float) -> NoiseLaw:
    """Student's t with `df` degrees of freedom, scaled to variance one."""
    if not df > 2:
        raise DeclarationError(f"Student's t has no variance at df = {df!r}. Pass df above 2.")
    scale = np.sqrt((df - 2) / df)
    return NoiseLaw(f"t({df:g})", lambda rng, shape: scale * rng.standard_t(df, shape))
