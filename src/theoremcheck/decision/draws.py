"""Seeded draws of a statistic, in blocks."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from numbers import Real
from typing import Any, Protocol

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck._parallel import cores, spread
from theoremcheck._progress import Progress
from theoremcheck._threads import one_thread
from theoremcheck.claims.kinds import Statistic
from theoremcheck.claims.labels import Labels, in_order, labels_of
from theoremcheck.claims.values import unmasked

from .independence import Watch
from .wording import duration

# A block should fit the cache, yet be long enough to hide Python's overhead, and never be huge.
_CACHED_NUMBERS, _MOST_NUMBERS = 2**16, 2**23
_SHORT_BLOCK, _LONG_BLOCK = 64, 16384
_PILOT_DRAWS, _REPLAYED_DRAWS = 2, 16
# The draws for one look come in at least this many blocks, for cores to share.
_BLOCKS_A_LOOK, _BLOCKS_OF_SINGLE_DRAWS, _TINY_BLOCK = 4, 32, 4


class NotFinite(Exception):
    """A draw was NaN, infinite or out of bounds. Dropping it would bias the rest."""


def generator(seed: int, key: str, block: int = 0) -> Rng:
    """A stream that depends on the root seed, the key and the block number, and nothing else."""
    digest = int.from_bytes(hashlib.sha256(key.encode()).digest()[:16])
    return Rng(np.random.SFC64(np.random.SeedSequence([seed, digest], spawn_key=(block,))))


def _outputs(rng: Rng) -> int:
    """SFC64 keeps a count of its outputs as the last word of its state."""
    return int(rng.bit_generator.state["state"]["state"][-1])


_OUTPUTS_WHEN_FRESH = _outputs(generator(0, ""))


def was_used(rng: Rng) -> bool:
    seeds: Any = rng.bit_generator.seed_seq
    return bool(_outputs(rng) > _OUTPUTS_WHEN_FRESH or seeds.n_children_spawned)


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
        self.home = getattr(statistic, "__module__", None) or ""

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
        return np.array(unmasked(returned))


class PairedSampler(Sampler):
    """Differences of independent values over √2, which have their covariance and a mean of zero."""

    def __call__(self, rng: Rng, size: int) -> Array:
        first = super().__call__(rng, size).astype(float)
        return (first - super().__call__(rng, size)) / np.sqrt(2)


class SizesSampler(Sampler):
    """A statistic of n, drawn apart at each of the sizes."""

    def __init__(self, error: Statistic, sizes: Sequence[float]) -> None:
        super().__init__(error)
        if "n" not in inspect.signature(error).parameters:
            raise DeclarationError(
                "The error has no parameter n. Pass f(rng, n) or f(rng, n, size)."
            )
        self.batched = "size" in inspect.signature(error).parameters
        self._each = [
            Sampler(partial(_at_size, error, n) if self.batched else partial(error, n=n))
            for n in sizes
        ]

    def __call__(self, rng: Rng, size: int) -> Array:
        return np.stack([sampler(rng, size) for sampler in self._each], axis=1)


def _at_size(error: Statistic, n: float, rng: Rng, size: int) -> Any:
    return error(rng, n=n, size=size)


class Source(Protocol):
    """Where a rule's draws come from. `up_to` may stop short, and `ended` then says why."""

    pilot: Array
    count: int
    ended: str

    def up_to(self, total: int) -> Iterator[Array]: ...

    def time_for(self, count: float) -> str: ...


class Draws:
    """The draws of one claim. The same seed and key give the same numbers, on any `jobs`."""

    def __init__(
        self,
        sampler: Sampler,
        seed: int,
        key: str,
        progress: Progress,
        jobs: int = 1,
        seconds: float | None = None,
    ) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            raise DeclarationError(f"max_seconds is {seconds!r}. Pass a positive number.")
        self._sampler, self._seed, self._key = sampler, seed, key
        self._progress, self._jobs, self._seconds, self.ended = progress, cores(jobs), seconds, ""
        self._blocks = self.count = 0
        # Block 0 is a pilot. The random numbers that a draw consumes tell how large it is, and
        # unlike time or memory they are the same in every run.
        rng = generator(seed, key)
        self.pilot = self._draw(rng, _PILOT_DRAWS)
        words = _outputs(rng) - _OUTPUTS_WHEN_FRESH
        numbers = max(words // _PILOT_DRAWS, self.pilot[0].size, 1)
        size = min(max(_CACHED_NUMBERS / numbers, _SHORT_BLOCK), _MOST_NUMBERS / numbers)
        self._block_size = 2 ** int(np.log2(np.clip(size, 1, _LONG_BLOCK)))
        self._chunk_size = max(self._block_size, 4 * _LONG_BLOCK // max(4, self.pilot[0].size))
        self.watch = Watch(self.pilot, self._spare, one_at_a_time=not sampler.batched)
        self.watch.uses_rng = was_used(rng)
        # Each worker would get a copy of a generator that the statistic keeps, and repeat the rest.
        if self._jobs > 1 and not (self.watch.uses_rng and self._is_replayable()):
            self._jobs, self.watch.kept_to_one_core = 1, True

    def _is_replayable(self) -> bool:
        size = min(self._block_size, _REPLAYED_DRAWS)
        return np.allclose(self._spare(size), self._spare(size), rtol=1e-9, atol=0)

    def up_to(self, total: int) -> Iterator[Array]:
        """Further draws, a chunk at a time, until there have been `total` or the time is up."""
        sizes, chunk = self._sizes(total), []
        while wave := list(islice(sizes, 1 if self._jobs == 1 else 2 * self._jobs)):
            for values in self._blocks_of(wave):
                chunk.append(self._checked(values))
                self._progress.advance(len(values), total)
            if self._seconds and self.count < total and self._progress.seconds > self._seconds:
                self.ended = f"the {self._seconds:g} s ran out"
            # Sums depend on where the chunks are cut, so that must not depend on the waves.
            while cut := _first_chunk(
                chunk, self._chunk_size, self.count == total or bool(self.ended)
            ):
                yield chunk[0] if cut == 1 else np.concatenate(chunk[:cut])
                del chunk[:cut]
            if self.ended:
                return

    def time_for(self, count: float) -> str:
        """Only under a budget of time, since a result is otherwise the same in every run."""
        seconds = count * self._progress.seconds / max(self.count, 1)
        return duration(seconds) if self._seconds else ""

    def _sizes(self, total: int) -> Iterator[int]:
        count = self.count
        parts = _BLOCKS_A_LOOK if self._sampler.batched else _BLOCKS_OF_SINGLE_DRAWS
        usual = min(self._block_size, max((total - count) // parts, _TINY_BLOCK))
        while count < total:
            # Under a budget of time, no block may take long beside those before it.
            most = max(count // 8, _TINY_BLOCK) if self._seconds else usual
            size = min(usual, most, total - count)
            yield size
            count += size

    def _blocks_of(self, sizes: list[int]) -> Iterator[Array]:
        tasks = list(enumerate(sizes, self._blocks + 1))
        work = partial(_block, self._sampler, self._seed, self._key)
        if self._jobs == 1:
            done = list(map(work, tasks))
        else:
            done = sorted(
                spread(
                    partial(_on_one_thread, work), tasks, jobs=self._jobs, home=self._sampler.home
                )
            )
        for self._blocks, used, values in done:
            self.watch.uses_rng |= used
            yield values

    def _checked(self, values: Array) -> Array:
        if values.shape[1:] != self.pilot.shape[1:]:
            raise DeclarationError(
                f"One draw had shape {self.pilot.shape[1:]} and another {values.shape[1:]}. "
                "Return draws along the first axis, all of one shape."
            )
        self.watch.see(self._finite(values))
        self.count += len(values)
        return values

    def _spare(self, size: int) -> Array:
        """Draws from another stream, which count for nothing."""
        return self._draw(generator(self._seed, f"{self._key}//spare", self._blocks), size)

    def _draw(self, rng: Rng, size: int) -> Array:
        return self._finite(self._sampler(rng, size))

    def _finite(self, values: Array) -> Array:
        if not np.isfinite(values).all():
            raise NotFinite(
                "the statistic was NaN, infinite or masked within its first "
                f"{self.count + len(values):,} draws. No draw may be dropped, so make the "
                "statistic return a number every time"
            )
        return values


def _block(sampler: Sampler, seed: int, key: str, task: tuple[int, int]) -> tuple[int, bool, Array]:
    number, size = task
    rng = generator(seed, key, number)
    values = sampler(rng, size)
    return number, was_used(rng), values


def _on_one_thread(work: Callable[[Any], Any], task: Any) -> Any:
    with one_thread():
        return work(task)


def _first_chunk(blocks: list[Array], size: int, last: bool) -> int:
    """How many of the blocks make up a chunk, or none if it is not full yet."""
    for count, total in enumerate(accumulate(map(len, blocks)), start=1):
        if total >= size:
            return count
    return len(blocks) * last
