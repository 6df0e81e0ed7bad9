"""Draws beside a law: its distance, location, spread, tails, last digits and independence.

Each is a share or a bounded mean of the counts between fixed cuts, so its interval is exact. The
cuts come from an earlier sample, so only the law's cdf is needed, and never its quantiles.
"""

import time
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import ndtr, ndtri

from theoremcheck._base import Array
from theoremcheck.decision.counts import ExactRule, clopper_pearson
from theoremcheck.decision.sequential import Interval, Look

_CUT_AT = ndtr(np.linspace(-3.6, 3.6, 73))
_LARGEST_SCORE, _TAILS, _MOST_TERMS = 4.0, (0.01, 0.001), 10**5
# With a skewness and an excess kurtosis under this, a cdf is normal to about a tenth of it.
_AS_GOOD_AS_NORMAL = 1e-3
_SLOWEST_SECONDS = 0.003


class NoReference(Exception):
    """SciPy cannot say what is right. The message says why."""


@dataclass(frozen=True)
class Law:
    """A frozen law of scipy.stats, of draws less `shift`."""

    frozen: Any
    shift: int = 0

    @property
    def is_discrete(self) -> bool:
        if hasattr(self.frozen, "dist"):
            return isinstance(self.frozen.dist, stats.rv_discrete)
        return bool(hasattr(self.frozen, "pmf") and self.frozen.pmf(self.frozen.median()))

    @property
    def support(self) -> tuple[float, float]:
        low, high = self.frozen.support()
        return float(low) + self.shift, float(high) + self.shift

    @property
    def moments(self) -> tuple[float, float]:
        variance = getattr(self.frozen, "var", None) or self.frozen.variance
        with warnings.catch_warnings(action="ignore"):
            return float(self.frozen.mean()) + self.shift, float(variance())

    def cdf(self, x: Array) -> Array:
        x, law = x - self.shift, self.frozen
        with np.errstate(all="ignore"):
            return self._normal_limit(x) if self._is_all_but_normal else np.asarray(law.cdf(x))

    @property
    def sums_terms(self) -> bool:
        """Whether SciPy finds its cdf by adding up every term, which far out takes for ever."""
        dist = getattr(self.frozen, "dist", None)
        return getattr(type(dist), "_cdf", None) is stats.rv_discrete._cdf

    def is_slow_at(self, x: Array) -> bool:
        if self.sums_terms or self._is_all_but_normal:
            return False
        start = time.thread_time()
        self.cdf(x)
        return time.thread_time() - start > _SLOWEST_SECONDS

    @cached_property
    def _is_all_but_normal(self) -> bool:
        parameters = [*getattr(self.frozen, "args", ()), *getattr(self.frozen, "kwds", {}).values()]
        if max(map(abs, parameters), default=0) < 1e6:
            return False
        with warnings.catch_warnings(action="ignore"):
            _, variance, *shape = self.frozen.stats("mvsk")
        return bool(
            np.all(np.abs(shape) < _AS_GOOD_AS_NORMAL) and variance > 1e6 * self.is_discrete
        )

    def _normal_limit(self, x: Array) -> Array:
        return ndtr((x + 0.5 * self.is_discrete - self.frozen.mean()) / self.frozen.std())


class LawRule(ExactRule):
    """`within` is the margin of the spread. Those of the other parts follow from it."""

    kind, first_look, looks = "distribution", 4096, 11

    def __init__(self, law: Law, pilot: Array, within: float) -> None:
        self.cuts, self.below = _cuts(law, pilot)
        chances = np.diff(self.below, prepend=0, append=1)
        score = ndtri(np.cumsum(chances) - chances / 2).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        score = np.nan_to_num(score, nan=_LARGEST_SCORE)
        score -= chances @ score
        self._scores, variance = np.array([score, score**2]), float(chances @ score**2)
        self._middle = int(np.abs(self.below - 0.5).argmin())
        self._tails = [
            int(np.abs(np.log(side + 1e-300) - np.log(size)).argmin())
            for side in (self.below, 1 - self.below)
            for size in _TAILS
        ]
        tails = np.r_[self.below[self._tails[:2]], 1 - self.below[self._tails[2:]]]
        alike = self.below[self._middle] ** 2 + (1 - self.below[self._middle]) ** 2
        # Past 2⁵³ a floating-point number cannot be odd.
        can_be_odd = pilot.dtype.kind != "f" or np.abs(pilot).max() < 2**52
        self._even = _chance_of_even(law, self.cuts) if can_be_odd else None
        parts = {
            "distance": (0, within / 2),
            "location": (0, within * max(variance, 0.25) ** 0.5),
            "spread": (variance, within * max(variance, 0.25)),
            **{
                name: (chance, min(max(12.5 * within * chance, within / 40), within / 2))
                for name, chance in zip(
                    ("lower tail", "far lower tail", "upper tail", "far upper tail"),
                    tails,
                    strict=True,
                )
            },
            "neighbours": (alike, within / 2),
            "next neighbours": (alike, within / 2),
            "halves": (alike, within / 2),
        } | ({} if self._even is None else {"even numbers": (self._even, within / 2)})
        self.names = list(parts)
        self._target, self._margin = np.array(list(parts.values())).T
        self.counts, self._evens = np.zeros(len(chances)), 0
        self._pairs, self._alike = np.zeros((2, 3))
        self._origin, self._sums = float(np.median(pilot)), np.zeros(2)

    @property
    def moments(self) -> tuple[float, float]:
        """The plain mean and variance, which are shown and not judged."""
        mean, square = self._sums / self.counts.sum()
        return self._origin + mean, square - mean**2

    def add(self, values: Array) -> None:
        up_to = np.sort(values).searchsorted(self.cuts, "right")
        self.counts += np.diff(up_to, prepend=0, append=len(values))
        with np.errstate(all="ignore"):
            self._sums += np.array([np.sum(centred := values - self._origin), centred @ centred])
        low, half = values <= self.cuts[self._middle], len(values) // 2
        alike = low[1:] == low[:-1]
        # No draw is in two pairs of one sort, so the pairs are independent.
        for sort, pairs in enumerate([alike[::2], alike[1::2], low[:half] == low[half : 2 * half]]):
            self._pairs[sort] += len(pairs)
            self._alike[sort] += np.count_nonzero(pairs)
        if self._even is not None:
            self._evens += int(np.count_nonzero(values % 2 == 0))

    def look(self, draws: int) -> Look:
        up_to = np.cumsum(self.counts)[:-1]
        distance = np.abs(up_to / draws - self.below).max()
        means = self._scores @ self.counts / draws
        variances = (self._scores - means[:, None]) ** 2 @ self.counts / max(draws - 1, 1)
        events = np.r_[
            up_to[self._tails[:2]], draws - up_to[self._tails[2:]], self._alike, self._evens
        ]
        trials = np.maximum(np.r_[[draws] * 4, self._pairs, draws], 1)
        events, trials = events[: len(self.names) - 3], trials[: len(self.names) - 3]

        def interval(level: float) -> Interval:
            """By Dvoretzky–Kiefer–Wolfowitz, by Maurer–Pontil, and by Clopper–Pearson."""
            log = np.log(2 / level)
            band = np.sqrt(log / (2 * draws))
            radius = np.sqrt(2 * variances * log / draws) + 7 * log * np.ptp(
                self._scores, axis=1
            ) / (3 * max(draws - 1, 1))
            low, high = clopper_pearson(events, trials, level)
            return np.r_[max(distance - band, 0), means - radius, low], np.r_[
                distance + band, means + radius, high
            ]

        narrow, wide = map(interval, self.levels)
        estimate = np.r_[distance, means, events / trials]
        return Look("=", estimate, narrow, wide, self._target, self._margin, np.ones(len(estimate)))


def _cuts(law: Law, pilot: Array) -> tuple[Array, Array]:
    """Points, and the law's cdf at them. None lies where rounding would decide a draw's side."""
    cuts = np.unique(np.sort(pilot)[(_CUT_AT * len(pilot)).astype(int)]).astype(float)
    cuts = cuts[np.abs(cuts) < 1e300]
    if law.is_discrete:
        cuts = np.unique(np.r_[cuts, cuts[:1] - 1])
        cuts = cuts[cuts < _MOST_TERMS] if law.sums_terms else cuts
    else:
        # Draws that pile up on one value are seen only from beside it.
        nudge = 1e-9 * np.abs(cuts) if len(cuts) < len(_CUT_AT) / 2 else 0
        cuts = np.unique(np.r_[cuts - nudge, cuts + nudge])
        step = 64 * np.spacing(np.abs(cuts)) + 1e-290
        cuts = cuts[np.abs(law.cdf(cuts + step) - law.cdf(cuts - step)) < 1e-5]
    below = law.cdf(cuts)
    if not len(cuts):
        raise NoReference("the law is too narrow there for floating-point numbers")
    if not (np.isfinite(below).all() and np.all(np.diff(below) > -1e-9)):
        raise NoReference("SciPy's cdf loses its digits there")
    return cuts, np.maximum.accumulate(below).clip(0, 1)


def _chance_of_even(law: Law, cuts: Array) -> float | None:
    """Of whole numbers that spread over more values than there are cuts."""
    if not law.is_discrete or np.ptp(cuts) < len(_CUT_AT) / 2 or law.support[0] % 1 > 0:
        return None
    if np.ptp(cuts) > _MOST_TERMS / 10:
        # Only if no value is likely by itself, which a heavy tail does not ensure.
        return 0.5 if np.diff(cuts[1:]).min() > 100 and not law.sums_terms else None
    values = np.arange(cuts[0] - 2 * np.ptp(cuts), cuts[-1] + 2 * np.ptp(cuts))
    masses = (
        np.diff(law.cdf(values)) if not law.sums_terms else law.frozen.pmf(values[1:] - law.shift)
    )
    return float(masses[values[1:] % 2 == 0].sum()) if masses.sum() > 1 - 1e-4 else None
