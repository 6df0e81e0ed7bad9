"""A study's measures as claims, judged by the usual rule on as many replicates as that takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck.claims.kinds import Claim, Mean, Proportion
from theoremcheck.decision.draws import NotFinite
from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.decision.judge import rule_for
from theoremcheck.decision.sequential import Look, Rule, decide

from .measures import Estimates

MOST_REPS = 2**18
# A right table lies this many of its own standard errors from the truth once in 2 million.
_PUBLISHED_ERRORS = 5
# These are judged through their squares, which are means.
_ROOTS = ("empirical_se", "model_se", "rmse")
_SHARES = ("coverage", "power")
# These claims have no statistic of their own: their draws are the study's.
_REPLICATES: Any = None

# The rows of one cell, for some replicates and methods.
Fetch = Callable[[range, list[str]], Estimates]


@dataclass(frozen=True)
class Quantity:
    """A measure of one method in one cell, perhaps less that of a `rival` on the same data.

    There are `reps` replicates at hand, and there can be `most`.
    """

    fetch: Fetch
    measure: str
    method: str
    reps: int
    most: int
    rival: str = ""
    allow_failed: float = 0.0
    is_resampled: bool = False

    @property
    def reps_a_draw(self) -> int:
        """A variance is the mean of half the squared difference of two replicates."""
        return 2 if self.measure == "empirical_se" else 1

    def draws(self, start: int, stop: int) -> Array:
        """NaN where a fit failed."""
        reps = range(self.reps_a_draw * start, self.reps_a_draw * stop)
        estimates = self.fetch(reps, [self.method, *([self.rival] if self.rival else [])])
        own = self._scores(estimates, self.method, reps)
        return own - self._scores(estimates, self.rival, reps) if self.rival else own

    def _scores(self, estimates: Estimates, method: str, reps: range) -> Array:
        column = {"empirical_se": "estimate", "model_se": "se"}.get(self.measure)
        scores = estimates.column(column) if column else estimates.scores(self.measure)
        if self.measure == "rmse":
            scores = estimates.scores("mse")
        if self.is_resampled:
            scores = np.where(estimates.usable, 0, np.nan)
        if column == "estimate":
            scores = estimates.column(column) - np.nan_to_num(estimates.truth)
        if scores is None or self.measure == "unbiased_coverage":
            raise DeclarationError(
                f"{self.measure} is no mean over the replicates, so it has no verdict. Expect "
                "something of empirical_se, model_se, coverage or mse."
            )
        rows = (estimates.frame["method"] == method).to_numpy()
        if estimates.usable[rows].any() and np.isnan(scores[rows]).all():
            raise DeclarationError(f"{method} has no {self.measure}. It needs a truth, or an se.")
        values = np.full(len(reps), np.nan)
        values[estimates.frame["rep"].to_numpy()[rows] - reps.start] = scores[rows]
        if self.measure == "empirical_se":
            return (values[::2] - values[1::2]) ** 2 / 2
        return values**2 if column else values

    def resampled(self, count: int) -> tuple[float, float]:
        """On the first replicates: its value, and the bootstrap's error of that."""
        estimates = self.fetch(range(count), [self.method, *([self.rival] if self.rival else [])])
        found = estimates.resampled(self.measure)
        assert found
        value, error = found.value, found.error
        if self.rival:
            value, error = found.less(np.full(len(value), estimates.place_of(self.rival)))
        place = estimates.place_of(self.method)
        return float(value[place]), float(error[place])

    def at_hand(self) -> Array:
        if self.is_resampled:
            return np.array(self.resampled(self.reps)[:1])
        values = self.draws(0, self.reps // self.reps_a_draw)
        return values[~np.isnan(values)]


class _Replicates:
    """As a source of draws. A failed fit is left out only as far as the user allowed."""

    def __init__(self, quantity: Quantity) -> None:
        self.quantity, self._tried, self._waiting = quantity, 0, np.empty(0)
        self.pilot, self.count, self.ended, self.failed = np.zeros(2), 0, "", 0
        self.limit = quantity.most // quantity.reps_a_draw

    def up_to(self, total: int) -> Iterator[Array]:
        quantity = self.quantity
        while (short := total - self.count - len(self._waiting)) > 0 and self._tried < self.limit:
            at_hand = quantity.reps // quantity.reps_a_draw
            stop = min(max(self._tried + short, at_hand), self.limit)
            values, self._tried = quantity.draws(self._tried, stop), stop
            self.failed += int(np.isnan(values).sum())
            if self.failed > quantity.allow_failed * self._tried:
                raise NotFinite(
                    f"{self.failed:,} of {self._tried:,} replicates gave no answer: mend the "
                    "method, or say with allow_failed= what share may be left out"
                )
            self._waiting = np.append(self._waiting, values[~np.isnan(values)])
        values, self._waiting = np.split(self._waiting, [total - self.count])
        self.count += len(values)
        if self.count < 2:
            raise NotFinite("fewer than two replicates gave an answer")
        if len(values):
            yield values

    def time_for(self, count: float) -> str:
        return f"max_reps={int(count) * self.quantity.reps_a_draw:,}".replace(",", "_")


class _Bootstrap(Rule):
    """It takes a measure to be normal about its limit, with 1.2 times the bootstrap's error."""

    kind, first_look, looks, regime = "mean", 4096, 7, ""

    def __init__(self, claim: Any, source: _Replicates) -> None:
        self._claim, self._source = claim, source

    def add(self, values: Array) -> None:
        pass

    def budget(self, look: Look, draws: int) -> float:
        return np.inf

    def look(self, draws: int) -> Look:
        claim, source = self._claim, self._source
        value, error = np.reshape(source.quantity.resampled(draws + source.failed), (2, 1))
        if not np.isfinite(value + error).all():
            raise NotFinite("the measure is NaN or infinite")
        narrow, wide = ((value - 1.2 * z * error, value + 1.2 * z * error) for z in (4.5, 7))
        unit = np.ones(1) if claim.strict else np.ravel(claim.unit)
        margin = unit * claim.within * (not claim.strict)
        return Look(claim.relation, value, narrow, wide, np.ravel(claim.target), margin, unit)


def judged(quantity: Quantity, claim: Claim) -> Evidence:
    source = _Replicates(quantity)
    try:
        rule: Any = _Bootstrap if quantity.is_resampled else rule_for(claim)
        evidence = decide(rule(claim, source), source, max(source.limit, 2))
    except NotFinite as error:
        return Evidence(claim.kind, "=", Verdict.ERROR, label=quantity.measure, note=str(error))
    notes = {
        evidence.note: not evidence.little_headroom,
        f"{source.failed:,} replicates left out, as they gave no answer": source.failed,
        "by the bootstrap, whose error rates are approximate": quantity.is_resampled,
        "the figures are squares": quantity.measure in _ROOTS and quantity.rival,
    }
    note = "; ".join(text for text, applies in notes.items() if text and applies)
    evidence = replace(evidence, label=quantity.measure, note=note, little_headroom=False)
    if quantity.measure not in _ROOTS or quantity.rival or not (point := evidence.point):
        return evidence
    ends = {name: max(getattr(point, name), 0) ** 0.5 for name in ("estimate", "low", "high")}
    low, high = (max(point.target + side * point.margin, 0) ** 0.5 for side in (-1, 1))
    middle = (low + high) / 2
    return replace(evidence, point=Point(**ends, target=middle, margin=high - middle, scale=middle))


def expectation(
    quantity: Quantity, relation: str, target: float, within: float | None, scale: float | None
) -> Claim:
    """With a rival, the target is zero."""
    margin: dict[str, Any] = {} if within is None else {"within": within}
    if quantity.measure in _SHARES:
        if scale is not None:
            raise DeclarationError(
                f"The margin of {quantity.measure} is absolute. Leave out scale."
            )
        if quantity.rival:
            return _mean(relation, 0.0, scale=1, bounds=(-1, 1), **{"within": 0.01} | margin)
        margin[relation] = target
        return Proportion(_REPLICATES, **margin)
    if quantity.measure in _ROOTS:
        asked: Any = _mean("equals", target, scale=scale or abs(target) or 1, **margin)
        if quantity.rival:
            # A square has twice the relative error.
            margin, scale = {"within": 1 - (1 - asked.within) ** 2}, None
        elif not 0 < (half := asked.within * float(asked.unit)) < target:
            raise DeclarationError(
                f"The target is {target}. It must be above its margin, {half:g}."
            )
        elif relation in ("below", "above"):
            return _mean(relation, target**2)
        else:
            # The squares of target ± half lie evenly about this centre.
            centre = target**2 + half**2
            return _mean(relation, centre, within=2 * target * half / centre)
        if asked.scale != 1:
            raise DeclarationError(
                "Against another method the margin is relative. Leave out scale."
            )
    if scale is None and not target:
        # A bias is small or large beside the spread, and a difference beside the rival.
        theirs = replace(quantity, method=quantity.rival or quantity.method, rival="").at_hand()
        spread = quantity.measure in ("bias", "mean", "relative_bias")
        if quantity.measure == "median_bias":
            theirs, spread = (
                replace(quantity, measure="bias", rival="", is_resampled=False).at_hand(),
                True,
            )
        size = (theirs.std() if spread else abs(theirs.mean())) if len(theirs) else 0
        scale = float(size) or 1.0
    return _mean(relation, target, scale=scale, **margin)


def agreement(quantity: Quantity, printed: float, reps: int, decimals: int) -> Claim:
    """The truth lies as near a printed figure as its Monte Carlo error and its rounding allow."""
    rounding = 0.5 * 10.0**-decimals
    if quantity.measure in _SHARES:
        if not 0 <= printed <= 1:
            raise DeclarationError(f"The {quantity.measure} is {printed}. Give a share, as 0.94.")
        # With few events, one more of them counts for more than their standard error.
        error = (printed * (1 - printed) / reps) ** 0.5 + 1 / reps
        return Proportion(_REPLICATES, equals=printed, within=_PUBLISHED_ERRORS * error + rounding)
    values = quantity.at_hand()
    error = values.std() * (quantity.reps_a_draw / reps) ** 0.5 if len(values) else 0.0
    if quantity.is_resampled:
        error = quantity.resampled(quantity.reps)[1] * (quantity.reps / reps) ** 0.5
    if quantity.measure in _ROOTS:
        printed, rounding = printed**2, (2 * printed + rounding) * rounding
    margin = _PUBLISHED_ERRORS * error + rounding
    scale = abs(printed) if abs(printed) > margin else 2 * margin
    return _mean("equals", printed, scale=scale, within=margin / scale)


def _mean(relation: str, target: float, **options: Any) -> Claim:
    options[relation] = target
    return Mean(_REPLICATES, **options)
