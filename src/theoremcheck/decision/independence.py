"""The guard against a statistic that repeats itself, whose draws would pass for independent."""

from collections.abc import Callable

import numpy as np

from theoremcheck._base import Array, DeclarationError

# Independent draws are refused less often than this.
_COINCIDENCE = 1e-12
_LONG_RUN = 32
_REMEDY = (
    "Take all randomness from the rng that it is given, afresh for each draw, and never seed a "
    "generator or keep a result."
)


class Watch:
    """Sees each block. `spare` gives more draws, from a stream that has nothing to do with it."""

    def __init__(self, pilot: Array, spare: Callable[[int], Array], one_at_a_time: bool) -> None:
        self._spare, self._one_at_a_time = spare, one_at_a_time
        self._suspect = np.array_equal(pilot, spare(len(pilot)))
        self._varies = not _constant(pilot)
        self._repeated: set[bytes] = set()
        self.uses_rng = False

    def see(self, block: Array) -> None:
        if self._suspect:
            self._suspect = np.array_equal(block, self._spare(len(block)))
        if self._suspect and self._is_no_coincidence(block):
            raise DeclarationError(
                f"Given two different generators, the statistic returned the same draws. {_REMEDY}"
            )
        self._varies = self._varies or not _constant(block)
        if not self._varies and len(block) >= _LONG_RUN:
            runs = filter(_constant, [block, self._spare(len(block))])
            self._repeated |= {(run[0] + 0.0).tobytes() for run in runs}
            if len(self._repeated) > 1:
                raise DeclarationError(f"The statistic repeats one draw `size` times. {_REMEDY}")

    def _is_no_coincidence(self, block: Array) -> bool:
        if not self.uses_rng:
            # Only a batch can be told from a constant, which is a statistic like any other.
            return self._one_at_a_time or not _constant(block)
        shares = np.unique(block, axis=0, return_counts=True)[1] / len(block)
        return bool(len(block) * np.log(shares @ shares) < np.log(_COINCIDENCE))

    @property
    def note(self) -> str:
        if self.uses_rng:
            return ""
        if self._varies:
            return "it does not use the rng that it is given, so no seed replays it"
        return "every draw was the same: it does not use the rng that it is given"


def _constant(values: Array) -> bool:
    return bool(np.all(values == values[0]))
