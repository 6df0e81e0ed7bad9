"""The guards against draws that repeat or follow one another, and would pass for independent."""

from collections.abc import Callable

import numpy as np

from theoremcheck._base import Array, DeclarationError

# Independent draws are refused less often than this.
_COINCIDENCE = 1e-12
_LONG_RUN = 32
# So few blocks hardly mislead, even if they are alike. Of later ones, this much is compared.
_BLOCKS_UNCOMPARED, _DRAWS_COMPARED, _ENTRIES_COMPARED = 4, 1024, 8
_FEWEST_FOLLOWED, _MOST_FOLLOWED, _ENOUGH_FOLLOWED = 192, 12288, 2**17
# An excess of this share of the signs is a correlation of about a tenth.
_PLAIN = 0.03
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
        self._echo, self._trail = _Echo(), _Trail()
        self.uses_rng = self.kept_to_one_core = False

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
        if not self._one_at_a_time and self._echo.is_heard_in(block):
            raise DeclarationError(
                "The statistic's draws rise and fall at the same places in each call, so part of "
                f"it is the same every time, as with a fixed random_state. {_REMEDY}"
            )
        self._trail.see(block)

    def look_harder(self) -> None:
        """Before a refutation. A chain can mislead in fewer draws than it takes to show itself."""
        size = _FEWEST_FOLLOWED
        while size <= _MOST_FOLLOWED and self._trail.is_doubtful:
            self._trail.see(self._spare(size))
            size *= 2

    def _is_no_coincidence(self, block: Array) -> bool:
        if not self.uses_rng:
            # Only a batch can be told from a constant, which is a statistic like any other.
            return self._one_at_a_time or not _constant(block)
        shares = np.unique(block, axis=0, return_counts=True)[1] / len(block)
        return bool(len(block) * np.log(shares @ shares) < np.log(_COINCIDENCE))

    @property
    def note(self) -> str:
        serial = "jobs= has no effect, since not all its randomness comes from rng"
        return "; ".join(filter(None, [self._about_rng(), serial * self.kept_to_one_core]))

    def _about_rng(self) -> str:
        if self.uses_rng:
            return ""
        if self._varies:
            return (
                "the statistic does not use the rng that it is given, so this run cannot be "
                "replayed"
            )
        return "every draw was the same, since the statistic does not use the rng that it is given"


class _Echo:
    """A sign test of whether each block of draws moves as the one before it did.

    Of four draws in a row, it takes the sign of (the second pair rises) − (the first pair rises).
    For independent draws of any law that is a fair coin or zero, so Hoeffding's bound holds.
    """

    def __init__(self) -> None:
        self._blocks, self._last = 0, np.empty((0, 1))
        self._agreement = self._compared = np.zeros(1)

    def is_heard_in(self, block: Array) -> bool:
        self._blocks += 1
        if self._blocks <= _BLOCKS_UNCOMPARED or len(block) < 4:
            return False
        entries = block[: min(len(block), _DRAWS_COMPARED) // 4 * 4].reshape(-1, 4, block[0].size)
        a, b, c, d = entries[..., :: 1 + block[0].size // _ENTRIES_COMPARED].swapaxes(0, 1)
        signs = np.sign(np.sign(d.astype(float) - c) - np.sign(b.astype(float) - a))
        products = signs[: len(self._last)] * self._last[: len(signs)]
        self._last = signs
        self._agreement = self._agreement + products.sum(axis=0)
        self._compared = self._compared + np.abs(products).sum(axis=0)
        return bool(np.any(self._agreement > np.sqrt(-2 * np.log(_COINCIDENCE) * self._compared)))


class _Trail:
    """A sign test of whether a draw is nearer to the next one than to one far off, or further.

    For independent draws of any law that is a fair coin or zero, so Hoeffding's bound holds.
    """

    def __init__(self) -> None:
        self._draws, self._nearer, self._compared = 0, np.zeros(1), np.zeros(1)

    def see(self, block: Array) -> None:
        third = min(len(block), _DRAWS_COMPARED) // 3
        if not third or self._draws > _ENOUGH_FOLLOWED:
            return
        entries = block.reshape(len(block), -1)[:, :: 1 + block[0].size // _ENTRIES_COMPARED]
        draw, after = (entries[k : 2 * third : 2].astype(float) for k in (0, 1))
        with np.errstate(over="ignore", invalid="ignore"):
            signs = np.nan_to_num(np.sign(abs(entries[-third:] - draw) - abs(after - draw)))
        self._draws += 3 * third * (third >= _LONG_RUN // 3)
        self._nearer, self._compared = (
            self._nearer + signs.sum(0),
            self._compared + abs(signs).sum(0),
        )
        if self._is_past(np.sqrt(-2 * np.log(_COINCIDENCE))):
            raise DeclarationError(
                "The statistic's draws are correlated with their neighbours, as the successive "
                "states of a Markov chain are, and no verdict holds for such draws. Make each draw "
                "the last state of a chain of its own, or keep only states that lie far apart."
            )

    @property
    def is_doubtful(self) -> bool:
        return self._draws < _FEWEST_FOLLOWED or self._is_past(2.5)

    def _is_past(self, errors: float) -> bool:
        least = np.maximum(errors * np.sqrt(self._compared), _PLAIN * self._compared)
        return bool(np.any(np.abs(self._nearer) > least))


def _constant(values: Array) -> bool:
    return bool(np.all(values == values[0]))
