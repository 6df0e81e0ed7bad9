"""Seeded draws of a statistic, in blocks."""

import hashlib
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.claims.kinds import Statistic
from theoremcheck.claims.labels import Labels, in_order, labels_of

from .independence import Watch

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


class Sampler:
    """A statistic of (rng, size) or of rng alone, as a source of arrays with a draw in each row."""

    def __init__(self, statistic: Statistic) -> None:
        try:
            parameters = inspect.signature(statistic).parameters
        except (TypeError, ValueError):
            parameters = None
        if not parameters:
            raise DeclarationError(
                f"The statistic is {statistic!r}. Pass a function of (rng, size) that returns "
                "`size` draws, or of rng alone that returns one."
            )
        required = [
            p for p in parameters.values() if p.default is p.empty and p.kind != p.VAR_KEYWORD
        ]
        self._statistic, self._by_keyword = statistic, len(required) < 2
        self.batched = "size" in parameters or len(required) > 1
        # Those of the first draw. Every later one is put in the same order.
        self.labels: Labels = ()

    def __call__(self, rng: Rng, size: int) -> Array:
        if not self.batched:
            values = np.array([self._copied(self._statistic(rng), 0) for _ in range(size)])
        elif self._by_keyword:
            values = self._copied(self._statistic(rng, size=size), 1)
        else:
            values = self._copied(self._statistic(rng, size), 1)
        if values.shape[:1] != (size,) or values.dtype.kind not in "biuf" or not values.size:
            raise DeclarationError(
                f"Asked for {size} draws, the statistic returned {values.dtype} of shape "
                f"{values.shape}. Return real numbers, with the draws along the first axis."
            )
        return values

    def _copied(self, returned: Any, leading: int) -> Any:
        """A copy, since a statistic may write each result into the same array."""
        if np.isscalar(returned):
            return returned if not leading else np.asarray(returned)
        if isinstance(returned, tuple):
            return np.stack([self._copied(part, leading) for part in returned], axis=leading)
        if labels := labels_of(returned)[leading:]:
            self.labels = self.labels or labels
            returned = in_order(returned, self.labels)
        if np.ma.is_masked(returned):
            return np.where(returned.mask, np.nan, returned.data)
        return np.array(returned)


class PairedSampler(Sampler):
    """Differences of independent values over √2, which have their covariance and a mean of zero."""

    def __call__(self, rng: Rng, size: int) -> Array:
        first = super().__call__(rng, size).astype(float)
        return (first - super().__call__(rng, size)) / np.sqrt(2)


class Draws:
    """The draws of one claim. The same seed and key always give the same numbers."""

    def __init__(self, sampler: Sampler, seed: int, key: str) -> None:
        self._sampler, self._seed, self._key = sampler, seed, key
        self._blocks = self.count = 0
        # Block 0 is a pilot. The random numbers that a draw consumes tell how large it is, and
        # unlike time or memory they are the same in every run.
        rng = generator(seed, key)
        before = _words_used(rng)
        self.pilot = self._draw(rng, _PILOT_DRAWS)
        words = _words_used(rng) - before
        numbers = max(words // _PILOT_DRAWS, self.pilot[0].size, 1)
        size = min(max(_CACHED_NUMBERS / numbers, _SHORT_BLOCK), _MOST_NUMBERS / numbers)
        self._block_size = 2 ** int(np.log2(np.clip(size, 1, _LONG_BLOCK)))
        self._chunk_size = max(self._block_size, 4 * _LONG_BLOCK // max(4, self.pilot[0].size))
        self.watch = Watch(self.pilot, self._spare, one_at_a_time=not sampler.batched)
        self._note_use_of(rng, before)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one draw."""
        return self.pilot.shape[1:]

    def up_to(self, total: int) -> Iterator[Array]:
        """Further draws, a chunk at a time, until there have been `total`."""
        while self.count < total:
            chunk, end = [], min(total, self.count + self._chunk_size)
            while self.count < end:
                chunk.append(self._block(min(self._block_size, total - self.count)))
            yield chunk[0] if len(chunk) == 1 else np.concatenate(chunk)

    def _block(self, size: int) -> Array:
        self._blocks += 1
        rng = generator(self._seed, self._key, self._blocks)
        before = 0 if self.watch.uses_rng else _words_used(rng)
        values = self._draw(rng, size)
        if values.shape[1:] != self.shape:
            raise DeclarationError(
                f"One draw had shape {self.shape} and another {values.shape[1:]}. "
                "Return draws along the first axis, all of one shape."
            )
        if not self.watch.uses_rng:
            self._note_use_of(rng, before)
        self.watch.see(values)
        self.count += size
        return values

    def _note_use_of(self, rng: Rng, words_before: int) -> None:
        seeds: Any = rng.bit_generator.seed_seq
        self.watch.uses_rng = bool(_words_used(rng) - words_before or seeds.n_children_spawned)

    def _spare(self, size: int) -> Array:
        """Draws from another stream, which count for nothing."""
        return self._draw(generator(self._seed, f"{self._key}//spare", self._blocks), size)

    def _draw(self, rng: Rng, size: int) -> Array:
        values = self._sampler(rng, size)
        if not np.isfinite(values).all():
            raise NotFinite(
                f"the statistic was NaN, infinite or masked within its first {self.count + size:,} "
                "draws, and a draw is never dropped"
            )
        return values
