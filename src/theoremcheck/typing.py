"""Names for annotating a theorem."""

from ._base import Array, Fit, Rng

__all__ = ["Array", "Fit", "Rng"]
