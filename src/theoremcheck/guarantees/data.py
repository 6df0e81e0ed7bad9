"""The samples that tests and intervals are tried on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theoremcheck._base import Array, Rng

from .asking import Inputs

Law = Callable[[Rng, tuple[int, int]], Array]

# `approximate=True` promises samples of this size.
LARGE = 200


def _varying(law: Law) -> Law:
    """No statistic is defined on a constant sample. Leaving those out favours no order."""

    def draw(rng: Rng, shape: tuple[int, int]) -> Array:
        x = law(rng, shape)
        while (constant := np.ptp(x, axis=1) == 0).any():
            x[constant] = law(rng, (int(constant.sum()), shape[1]))
        return x

    return draw


LAWS: dict[str, Law] = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape) - 1,
    "heavy-tailed": lambda rng, shape: rng.standard_t(2, shape),
    "uniform": lambda rng, shape: rng.uniform(-1, 1, shape),
    "Poisson": _varying(lambda rng, shape: rng.poisson(1, shape)),
    "symmetric whole-number": _varying(lambda rng, shape: rng.integers(-3, 4, shape)),
}


@dataclass(frozen=True)
class Data:
    """Samples of these sizes and spreads from one law, each times `unit`, plus `offset`."""

    law: str
    sizes: tuple[int, ...]
    spreads: tuple[float, ...] = (1, 1)
    unit: float = 1
    offset: float = 0

    def __call__(self, rng: Rng, count: int) -> Inputs:
        if self.law == "Poisson" and self.sizes[0] != self.sizes[-1]:
            # Drawn as one sample, so that the groups stay exchangeable.
            pooled = LAWS[self.law](rng, (count, sum(self.sizes)))
            return {"x": pooled[:, : self.sizes[0]], "y": pooled[:, self.sizes[0] :]}
        samples = (LAWS[self.law](rng, (count, n)) for n in self.sizes)
        scaled = (
            x * spread * self.unit + self.offset
            for x, spread in zip(samples, self.spreads, strict=False)
        )
        return dict(zip("xy", scaled, strict=False))

    @property
    def facts(self) -> dict[str, int]:
        """n is the size of the larger sample, and m of the smaller."""
        return {"n": max(self.sizes), "m": min(self.sizes)}

    def __str__(self) -> str:
        words = [f"{self.law} data, n = {' and '.join(map(str, self.sizes))}"]
        if len(set(self.spreads)) > 1:
            words.append(f"with spreads {self.spreads[0]:g} and {self.spreads[1]:g}")
        if self.unit != 1:
            words.append(
                f"in units of {self.unit:g}" + (f" about {self.offset:g}" if self.offset else "")
            )
        return ", ".join(words)
