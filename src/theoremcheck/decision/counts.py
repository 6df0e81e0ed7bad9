"""Rules with exact intervals, which need no guard: proportions, quantiles and distributions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtrik, betaincinv

from theoremcheck._base import Array, DeclarationError, precision_of
from theoremcheck.claims.kinds import Distribution, Proportion, Quantile, SameLaw

from .draws import NotFinite, Source
from .evidence import FALSE_FAIL_RATE, FALSE_PASS_RATE
from .sequential import Interval, Look, Rule, draws_that_fit, per_part, rounding_of

_BUDGET = 2**19
_TAIL = 0.01
_FEWEST_ABOVE_ZERO = 8
_TINY = 1e-300


def clopper_pearson(successes: ArrayLike, trials: int, level: float) -> Interval:
    """The exact binomial interval, each end of which is wrong with probability at most `level`."""
    k = np.asarray(successes, dtype=float)
    low = np.where(k > 0, betaincinv(np.maximum(k, 1), trials - k + 1, level), 0.0)
    high = np.where(k < trials, 1 - betaincinv(np.maximum(trials - k, 1), k + 1, level), 1.0)
    return low, high


class ExactRule(Rule):
    """Its intervals hold at any number of draws, so it can look early."""

    first_look, looks = 32, 21

    @property
    def levels(self) -> tuple[float, float]:
        """The chance, at one look, that one end is wrong: of the narrow interval, and the wide."""
        return FALSE_PASS_RATE / self.looks, FALSE_FAIL_RATE / self.looks / 2

    def budget(self, look: Look, draws: int) -> float:
        return _BUDGET


class ProportionRule(ExactRule):
    kind = "proportion"

    def __init__(self, claim: Proportion, draws: Source) -> None:
        self._relation = claim.relation
        self._target, self._margin = per_part(claim.target, draws), per_part(claim.margin, draws)
        self._successes = np.zeros(len(self._target))
        spread = self._target * (1 - self._target)
        # The draws at which one standard error equals the margin. A rare event needs so many that
        # it takes more looks to reach them.
        self._effort = 0.0 if claim.strict else float(np.max(spread / self._margin**2))
        self.looks = max(17, 6 + int(np.log2(max(self._effort, 1))))

    def add(self, values: Array) -> None:
        if values.dtype != bool and (others := values[(values != 0) & (values != 1)]).size:
            raise DeclarationError(
                f"The statistic returned {others[0]}. A proportion counts true or false, 1 or 0."
            )
        self._successes += values.reshape(len(values), -1).sum(axis=0)

    def look(self, draws: int) -> Look:
        narrow, wide = (clopper_pearson(self._successes, draws, level) for level in self.levels)
        estimate, scale = self._successes / draws, np.ones_like(self._target)
        return Look(self._relation, estimate, narrow, wide, self._target, self._margin, scale)

    def budget(self, look: Look, draws: int) -> float:
        return max(_BUDGET, 200 * self._effort)


class QuantileRule(ExactRule):
    """Order statistics: the same test as two proportions, one at each end of the margin."""

    kind = "quantile"

    def __init__(self, claim: Quantile, draws: Source) -> None:
        self._relation, self._q = claim.relation, claim.q
        self._target, self._scale = per_part(claim.target, draws), per_part(claim.unit, draws)
        self._margin = self._scale * (0.0 if claim.strict else claim.within)
        self._rounding = rounding_of(claim, draws)
        self._values: list[Array] = []
        # Before this many draws, even the sample's extreme does not bound the quantile.
        fewest = np.log(self.levels[1]) / np.log(max(claim.q, 1 - claim.q))
        self.first_look = 2 ** int(np.ceil(np.log2(fewest + 2)))
        room = draws_that_fit(draws, self.first_look) // self.first_look
        self.looks = min(self.looks, room.bit_length())

    def add(self, values: Array) -> None:
        self._values.append(values.reshape(len(values), -1).astype(float))

    def look(self, draws: int) -> Look:
        ordered = np.sort(np.concatenate(self._values), axis=0)

        def interval(level: float) -> Interval:
            below, above = (int(bdtrik(level, draws, q)) for q in (self._q, 1 - self._q))
            return ordered[below], ordered[-1 - above]

        estimate = ordered[int(np.ceil(self._q * draws)) - 1]
        narrow, wide = map(interval, self.levels)
        sizes = self._target, self._margin, self._scale, self._rounding
        return Look(self._relation, estimate, narrow, wide, *sizes)

    def budget(self, look: Look, draws: int) -> float:
        if self._relation in "<>":
            return _BUDGET
        widths = (look.narrow[1] - look.narrow[0]) / look.margin
        return max(65536, 4 * draws * float(widths.max()) ** 2)


def _require_one_number(draws: Source) -> None:
    if shape := draws.pilot.shape[1:]:
        raise DeclarationError(
            f"One draw has shape {shape}. A distribution is claimed for one number: make a claim "
            "for each entry."
        )


class DistributionRule(ExactRule):
    """Three parts: the Kolmogorov distance, and the two tails that it cannot see."""

    kind = "distribution"
    parts = ("Kolmogorov distance", "lower tail probability", "upper tail probability")

    def __init__(self, claim: Distribution, draws: Source) -> None:
        _require_one_number(draws)
        self._law, self._within = claim.law, claim.within
        self._continuous = not hasattr(claim.law, "pmf")
        cuts = np.array([claim.quantiles(_TAIL), claim.quantiles(1 - _TAIL)], dtype=float)
        if cuts.ndim > 1:
            raise DeclarationError("The law has an array of parameters. Claim one law at a time.")
        if not np.isfinite(cuts).all():
            raise DeclarationError(
                "SciPy gives no finite 1% and 99% quantiles for this law. Either a parameter is "
                "invalid, or the law is too extreme for SciPy. For a sampler, use DrawsFrom, which "
                "needs no quantiles."
            )
        # Rounding may move a draw off an atom, but must not excuse much beside the law's spread.
        spread = float(claim.quantiles(0.75) - claim.quantiles(0.25)) or np.ptp(cuts) or np.inf
        self._nudge, self._largest_nudge = 4 * precision_of(draws.pilot), 1e-3 * spread
        self._cuts, up_to_cuts = self._nudged(cuts, 1), self._jumps(cuts)[1]
        self._tails = np.array([up_to_cuts[0], 1 - up_to_cuts[1]])
        self._in_tails, self._values = np.zeros(2), list[Array]()
        self._up_to: list[Array] = []
        self._below: list[Array] = []

    def add(self, values: Array) -> None:
        self._in_tails += np.sum(values <= self._cuts[0]), np.sum(values > self._cuts[1])
        below, up_to = self._jumps(values)
        if not np.isfinite(up_to).all():
            raise NotFinite(f"the law's cdf is NaN at {values[~np.isfinite(up_to)][0]}")
        self._values.append(values)
        self._up_to.append(up_to)
        self._below.append(below)

    def in_words(self, part: int) -> str:
        """Where the draws part from the law, and which way."""
        values = np.sort(np.concatenate(self._values))
        steps = np.arange(1, len(values) + 1) / len(values)
        gaps = np.abs(steps - np.sort(np.concatenate(self._up_to)))
        last_of_its_value = np.r_[values[1:] > values[:-1], True]
        at = [values[(gaps * last_of_its_value).argmax()], *self._cuts][part]
        seen, right, side = np.mean(values <= at), float(self._law.cdf(at)), "at most"
        if part == 2:
            seen, right, side = 1 - seen, 1 - right, "above"
        words = f"{seen:.2%} of the draws are {side} {at:.6g}, where the law has {right:.2%}"
        low, high = self._law.support() if hasattr(self._law, "support") else (-np.inf, np.inf)
        if outside := np.mean((self._nudged(values, 1) < low) | (self._nudged(values, -1) > high)):
            words += f", and {outside:.2%} lie outside its support, from {low:g} to {high:g}"
        return words

    def _jumps(self, values: Array) -> Interval:
        """The cdf just below each value, and at it. A continuous law may have atoms too."""
        below, up_to = (self._law.cdf(self._nudged(values, side)) for side in (-1, 1))
        if self._continuous:
            return below, up_to
        # Rounding can move a value off a shifted lattice, and then it has no mass.
        mass, at = self._law.pmf(values), self._law.cdf(values)
        return np.where(mass, at - mass, below), np.where(mass, at, up_to)

    def _nudged(self, values: Array, side: int) -> Array:
        nudge = np.minimum(self._nudge * np.abs(values, dtype=float), self._largest_nudge)
        return values + side * (nudge + _TINY)

    def look(self, draws: int) -> Look:
        up_to, below = (np.sort(np.concatenate(each)) for each in (self._up_to, self._below))
        steps = np.arange(draws + 1) / draws
        distance = max(np.max(steps[1:] - up_to), np.max(below - steps[:-1]))

        def interval(distance_level: float, tail_level: float) -> Interval:
            radius = np.sqrt(np.log(2 / distance_level) / (2 * draws))
            low, high = clopper_pearson(self._in_tails, draws, tail_level)
            return np.r_[max(distance - radius, 0), low], np.r_[distance + radius, high]

        to_pass, to_fail = self.levels
        narrow, wide = interval(to_pass, to_pass), interval(2 * to_fail, to_fail)
        estimate, target = np.r_[distance, self._in_tails / draws], np.r_[0, self._tails]
        # A discrete law's tail can be much more, or much less, than the 1% aimed at.
        tail_margins = self._within * np.clip(self._tails / (4 * _TAIL), 0.25, 1)
        return Look(
            "=", estimate, narrow, wide, target, np.r_[self._within, tail_margins], np.ones(3)
        )

    def budget(self, look: Look, draws: int) -> float:
        return _BUDGET * max(1.0, (0.01 / self._within) ** 2)


class SameLawRule(ExactRule):
    """Each sample's cdf lies in a Dvoretzky–Kiefer–Wolfowitz band about its own law."""

    kind = "same law"

    def __init__(self, claim: SameLaw, draws: Source, other: Source) -> None:
        _require_one_number(draws)
        _require_one_number(other)
        self._within, self._other = claim.within, other
        self._samples: tuple[list[Array], list[Array]] = [], []
        self._rounding = 4 * precision_of(draws.pilot, other.pilot)

    def add(self, values: Array) -> None:
        self._samples[0].append(values)

    def look(self, draws: int) -> Look:
        self._samples[1].extend(self._other.up_to(draws))
        first, second = (np.sort(np.concatenate(each).astype(float)) for each in self._samples)
        zero = _rounded_zero(np.r_[first, second], self._rounding)
        first, second = (np.where(np.abs(each) > zero, each, 0) for each in (first, second))
        # Two ways to compute one atom may round it differently, but by little beside the spread.
        most = 1e-4 * max(np.ptp(first), np.ptp(second)) or np.inf
        ahead = (
            np.arange(1, draws + 1)
            - b.searchsorted(a + np.minimum(self._rounding * np.abs(a), most), "right")
            for a, b in ((first, second), (second, first))
        )
        distance = np.array([max(0, *(each.max() for each in ahead)) / draws])
        radii = (2 * np.sqrt(np.log(4 / level) / (2 * draws)) for level in self.levels)
        narrow, wide = ((np.maximum(distance - r, 0), distance + r) for r in radii)
        return Look("=", distance, narrow, wide, np.zeros(1), np.full(1, self._within), np.ones(1))

    def budget(self, look: Look, draws: int) -> float:
        return 2 * _BUDGET * max(1.0, (0.01 / self._within) ** 2)


def _rounded_zero(values: Array, rounding: float) -> float:
    """The largest value that is zero but for rounding: tiny, and far below several others.

    Size alone would not do, since under a heavy tail most values are tiny beside the largest.
    """
    sizes = np.sort(np.abs(values))
    lower, upper = sizes[:-_FEWEST_ABOVE_ZERO], sizes[1 : 1 - _FEWEST_ABOVE_ZERO]
    return float(lower[(lower <= rounding * sizes[-1]) & (lower < 1e-6 * upper)].max(initial=0))
