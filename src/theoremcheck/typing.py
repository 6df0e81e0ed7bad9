"""Names for annotating a theorem."""

from theoremcheck._base import Array, Fit, Rng

__all__ = ["Array", "Fit", "Rng"]
