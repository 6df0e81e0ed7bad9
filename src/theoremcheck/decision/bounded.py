"""A mean with a bound on its draws or on their spread. Its intervals hold in finite samples."""

import numpy as np
from scipy.special import rel_entr

from theoremcheck._base import Array, precision_of
from theoremcheck.claims.kinds import Mean

from .counts import ExactRule
from .draws import NotFinite, Source
from .means import BUDGET_FACTOR
from .sequential import Interval, Look, draws_that_fit, per_part, rounding_of

# Squares are cut at this many variances, to test a standard deviation without its fourth moment.
_CUT = 16


class Between:
    """For draws in [low, high]: Maurer and Pontil's empirical Bernstein bound, and Hoeffding's."""

    def __init__(self, low: Array, high: Array, slack: Array) -> None:
        self._low, self._range, self._slack = low, high - low, slack
        self._count, self._mean, self._squares = 0, 0 * low, 0 * low

    def add(self, rows: Array) -> None:
        outside = np.maximum(self._low - rows, rows - self._low - self._range) > self._slack
        for row, part in np.argwhere(outside)[:1]:
            low, high = self._low[part], self._low[part] + self._range[part]
            raise NotFinite(
                f"a draw was {rows[row, part]:.6g}, outside the bounds ({low:g}, {high:g})"
            )
        shares = (rows - self._low) / self._range
        mean, share = shares.mean(axis=0), len(rows) / (self._count + len(rows))
        shift = mean - self._mean
        self._squares += ((shares - mean) ** 2).sum(axis=0) + shift**2 * self._count * share
        self._mean, self._count = self._mean + shift * share, self._count + len(rows)

    def interval(self, level: float) -> Interval:
        """The first bound is the tighter after many draws, and the second after few."""
        n, mean, log = self._count, self._mean.clip(0, 1), np.log(4 / level)
        radius = np.sqrt(2 * self._squares / (n - 1) * log / n) + 7 * log / (3 * (n - 1))
        low, high = (_by_divergence(mean, end, np.log(2 / level) / n) for end in (0, 1))
        low, high = np.maximum(low, mean - radius), np.minimum(high, mean + radius)
        return self._low + self._range * low, self._low + self._range * high

    def effort(self, gap: Array) -> Array:
        variance = self._squares / self._count * self._range**2
        return BUDGET_FACTOR * (variance / gap**2 + self._range / gap)


def _by_divergence(mean: Array, end: float, limit: float) -> Array:
    """Towards `end`, the last p whose Bernoulli law is within `limit` of the mean's."""
    near, far = mean, np.full_like(mean, end)
    for _ in range(40):
        p = (near + far) / 2
        within = rel_entr(mean, p) + rel_entr(1 - mean, 1 - p) <= limit
        near, far = np.where(within, p, near), np.where(within, far, p)
    return far


class Spread:
    """For a known bound on the standard deviation: Catoni's interval."""

    def __init__(self, sd: Array) -> None:
        self._sd, self._rows = sd, list[Array]()

    def add(self, rows: Array) -> None:
        self._rows.append(rows / self._sd)

    def interval(self, level: float) -> Interval:
        rows = np.concatenate(self._rows)
        self._require_bound(rows)
        ends = [[_catoni(x, side, np.log(1 / level)) for x in rows.T] for side in (1, -1)]
        return self._sd * ends[0], self._sd * ends[1]

    def _require_bound(self, rows: Array) -> None:
        """Half a squared difference has the mean σ². Hoeffding's bound errs once in 10¹⁰ looks."""
        pairs = len(rows) // 2
        halves = np.minimum((rows[:pairs] - rows[pairs : 2 * pairs]) ** 2 / 2, _CUT).mean(axis=0)
        for part in np.flatnonzero(halves > 1 + _CUT * np.sqrt(np.log(1e10) / (2 * pairs)))[:1]:
            sd = self._sd[part]
            raise NotFinite(
                f"the standard deviation is about {sd * rows[:, part].std():.3g}, above "
                f"sd_at_most={sd:g}"
            )

    def effort(self, gap: Array) -> Array:
        return BUDGET_FACTOR * (self._sd / gap) ** 2


def _catoni(x: Array, side: int, log: float) -> float:
    """The m at which Σψ(λ(x − m)) = side·(nλ²/2 + log), for draws of variance at most one."""
    from scipy.optimize import brentq

    rate, centre = np.sqrt(2 * log / len(x)), x[0]
    x = x - centre

    def excess(m: float) -> float:
        z = rate * (x - m)
        return float(np.copysign(np.log1p(np.abs(z) + z**2 / 2), z).sum() - 2 * side * log)

    # ψ(z) ≥ log|z|, so this far from every draw the sum has passed its goal.
    reach, slack = np.exp(2 * log / len(x)) / rate, 1e-4 * rate
    root = brentq(excess, x.min() - reach, x.max() + reach, xtol=slack)
    return float(centre + root - side * slack)


class BoundedMeanRule(ExactRule):
    kind = "mean"

    def __init__(self, claim: Mean, draws: Source) -> None:
        self._relation, self._rounding = claim.relation, rounding_of(claim, draws)
        self._target, self._scale = per_part(claim.target, draws), per_part(claim.unit, draws)
        self._margin = self._scale * (0.0 if claim.strict else claim.within)
        self._sum = np.zeros(len(self._target))
        self._bounds: list[Between | Spread] = []
        if claim.bounds is not None:
            low, high = (per_part(end, draws) for end in claim.bounds)
            slack = 4 * precision_of(draws.pilot) * np.maximum(np.abs(low), np.abs(high))
            self._bounds.append(Between(low, high, slack))
        if claim.sd_at_most is not None:
            self._bounds.append(Spread(per_part(claim.sd_at_most, draws)))
            room = draws_that_fit(draws, self.first_look) // self.first_look
            self.looks = min(self.looks, room.bit_length())

    def add(self, values: Array) -> None:
        rows = values.reshape(len(values), -1).astype(float)
        self._sum += rows.sum(axis=0)
        for bound in self._bounds:
            bound.add(rows)

    def look(self, draws: int) -> Look:
        def interval(level: float) -> Interval:
            each = [bound.interval(level / len(self._bounds)) for bound in self._bounds]
            return np.max([low for low, _ in each], axis=0), np.min(
                [high for _, high in each], axis=0
            )

        narrow, wide = map(interval, self.levels)
        sizes = self._target, self._margin, self._scale, self._rounding
        return Look(self._relation, self._sum / draws, narrow, wide, *sizes)

    def budget(self, look: Look, draws: int) -> float:
        gap = self._scale if self._relation in "<>" else self._margin
        return max(65536, min(float(bound.effort(gap).max()) for bound in self._bounds))
