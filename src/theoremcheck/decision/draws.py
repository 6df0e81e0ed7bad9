"""Seeded draws of a statistic, in blocks."""

import hashlib
import inspect
from collections.abc import Iterator

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.claims.kinds import Statistic

# A block should fit the cache, yet be long enough to hide Python's overhead, and never be huge.
_CACHED_NUMBERS, _MOST_NUMBERS = 2**16, 2**23
_SHORT_BLOCK, _LONG_BLOCK = 64, 16384
_PILOT_DRAWS = 2


class NotFinite(Exception):
    """A statistic was NaN or infinite. Dropping the draw would bias the rest."""


def generator(seed: int, key: str, block: int = 0) -> Rng:
    """A stream that depends on the root seed, the key and the block number, and nothing else."""
    digest = int.from_bytes(hashlib.sha256(key.encode()).digest()[:16])
    return Rng(np.random.SFC64(np.random.SeedSequence([seed, digest], spawn_key=(block,))))


def _words_used(rng: Rng) -> int:
    """SFC64 keeps a count of its outputs as the last word of its state."""
    return int(rng.bit_generator.state["state"]["state"][-1])


def batched(statistic: Statistic) -> Statistic:
    """A statistic of (rng, size), from one of that form or from one of rng alone."""
    try:
        parameters = inspect.signature(statistic).parameters
    except (TypeError, ValueError):
        parameters = None
    if not parameters:
        raise DeclarationError(
            f"The statistic is {statistic!r}. Pass a function of (rng, size) that returns `size` "
            "draws, or of rng alone that returns one."
        )
    required = [p for p in parameters.values() if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    if "size" in parameters and len(required) < 2:
        return lambda rng, size: statistic(rng, size=size)
    if len(required) > 1:
        return statistic

    def one_at_a_time(rng: Rng, size: int) -> Array | tuple[Array, ...]:
        draws = [statistic(rng) for _ in range(size)]
        array = np.array(draws)
        return tuple(np.swapaxes(array, 0, 1)) if isinstance(draws[0], tuple) else array

    return one_at_a_time


class Draws:
    """The draws of one claim. The same seed and key always give the same numbers."""

    def __init__(self, statistic: Statistic, seed: int, key: str) -> None:
        self._statistic, self._seed, self._key = batched(statistic), seed, key
        self._blocks = self.count = 0
        # Block 0 is a pilot. The random numbers that a draw consumes tell how large it is, and
        # unlike time or memory they are the same in every run.
        rng = generator(seed, key)
        before = _words_used(rng)
        self.pilot = self._draw(rng, _PILOT_DRAWS)
        numbers = max((_words_used(rng) - before) // _PILOT_DRAWS, self.pilot[0].size, 1)
        size = min(max(_CACHED_NUMBERS / numbers, _SHORT_BLOCK), _MOST_NUMBERS / numbers)
        self._block_size = 2 ** int(np.log2(np.clip(size, 1, _LONG_BLOCK)))
        self._chunk_size = max(self._block_size, 4 * _LONG_BLOCK // max(4, self.pilot[0].size))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one draw."""
        return self.pilot.shape[1:]

    def up_to(self, total: int) -> Iterator[Array]:
        """Further draws, a chunk at a time, until there have been `total`."""
        while self.count < total:
            chunk, end = [], min(total, self.count + self._chunk_size)
            while self.count < end:
                size = min(self._block_size, total - self.count)
                self._blocks += 1
                chunk.append(self._draw(generator(self._seed, self._key, self._blocks), size))
                self.count += size
            values = np.concatenate(chunk)
            if values.shape[1:] != self.shape:
                raise DeclarationError(
                    f"One draw had shape {self.shape} and another {values.shape[1:]}. "
                    "Return draws along the first axis, all of one shape."
                )
            yield values

    def _draw(self, rng: Rng, size: int) -> Array:
        returned = self._statistic(rng, size)
        values = np.stack(returned, axis=1) if isinstance(returned, tuple) else np.asarray(returned)
        if values.shape[:1] != (size,) or values.dtype.kind not in "biuf" or not values.size:
            raise DeclarationError(
                f"Asked for {size} draws, the statistic returned {values.dtype} of shape "
                f"{values.shape}. Return real numbers, with the draws along the first axis."
            )
        if np.ma.is_masked(returned) or not np.isfinite(values).all():
            raise NotFinite(
                f"the statistic was NaN, infinite or masked within its first {self.count + size:,} "
                "draws, and a draw is never dropped"
            )
        return values
