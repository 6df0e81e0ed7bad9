"""What every random claim shares: look, double the draws, look again.

At each look a rule gives a narrow interval, which must lie inside the margin for a pass, and a wide
one, which must lie outside it for a fail. Anything else means more draws, while the budget lasts.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError, precision_of
from theoremcheck.claims.kinds import Relation
from theoremcheck.claims.values import as_numbers

from .draws import NotFinite, Source
from .evidence import Evidence, Point, Regime, Verdict
from .tails import HEAVIEST_SHAPE

Interval = tuple[Array, Array]

_ROUNDINGS = 64
# A rare component looks like a heavy tail until enough of it has been drawn.
_PATIENCE_WITH_TAILS = 16
_MOST_BYTES = 2**30


@dataclass(frozen=True)
class Look:
    """Estimates and intervals after some draws, as flat arrays with an entry for each part.

    A strict inequality must hold by more than `rounding`.
    """

    relation: Relation
    estimate: Array
    narrow: Interval
    wide: Interval
    target: Array
    margin: Array
    scale: Array
    rounding: Array | float = 0.0

    def room(self, low: Array, high: Array) -> Array:
        """How far inside the margin an interval lies; negative if it sticks out."""
        under_top = self.target + self.margin - high if self.relation in "=≤<" else np.inf
        over_bottom = low - self.target + self.margin if self.relation in "=≥>" else np.inf
        return np.minimum(under_top, over_bottom) - self.rounding * (self.relation in "<>")

    @property
    def upheld(self) -> Array:
        return self.room(*self.narrow) > 0

    @property
    def refuted(self) -> Array:
        # With the ends swapped, this is how far the nearer end lies inside.
        nearest = self.room(*self.wide[::-1])
        return nearest <= 0 if self.relation in "<>" else nearest < 0

    def draws_needed(self, draws: int) -> tuple[bool, float]:
        """Whether the estimates lean to a pass, and the draws that would decide if they held."""
        room = self.room(self.estimate, self.estimate)
        leans_to_pass = bool(np.all(room > 0))
        low, high = self.narrow if leans_to_pass else self.wide
        # While an interval is wider than the margin, an estimate near the edge is there by chance.
        gap = np.maximum(np.abs(room), (high - low > 2 * self.margin) * self.margin / 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            needed = np.nan_to_num(draws * ((high - low) / (2 * gap)) ** 2, nan=np.inf)
        return leans_to_pass, float(needed.max() if leans_to_pass else needed[room <= 0].min())

    def point(self, part: int) -> Point:
        columns = (self.estimate, *self.narrow, self.target, self.margin, self.scale)
        return Point(*(float(column[part]) for column in columns))


class Rule(ABC):
    """How one kind of claim turns draws into looks."""

    kind: str
    first_look: int
    looks: int
    first_fail = 0
    regime: Regime = "proven"

    @property
    def last_look(self) -> int:
        return self.first_look * 2 ** (self.looks - 1)

    @abstractmethod
    def add(self, values: Array) -> None:
        """Take in more draws."""

    @abstractmethod
    def look(self, draws: int) -> Look:
        """The intervals after this many draws."""

    @abstractmethod
    def budget(self, look: Look, draws: int) -> float:
        """Draws enough that a true claim is all but never left undecided."""

    def tail_shapes(self, draws: int, parts: Array) -> list[float]:
        """The estimated tail shape of these parts, for rules that rest on a variance."""
        return [-np.inf] * len(parts)


def per_part(values: Any, draws: Source) -> Array:
    """One value for each entry of a draw."""
    try:
        return np.broadcast_to(as_numbers(values, "target"), draws.pilot.shape[1:]).ravel()
    except ValueError:
        raise DeclarationError(
            f"One draw has shape {draws.pilot.shape[1:]}, but its target or scale has shape "
            f"{np.shape(values)}. Give one value, or one for each entry."
        ) from None


def rounding_of(claim: Any, draws: Source) -> Array:
    """How far rounding alone can move each entry of a statistic from its target."""
    size = np.maximum(np.abs(per_part(claim.target, draws)), per_part(claim.unit, draws))
    return _ROUNDINGS * precision_of(draws.pilot, claim.stated) * size


def draws_that_fit(draws: Source, fewest: int) -> int:
    """For a rule that keeps its draws in memory, and needs `fewest` of them."""
    entries = draws.pilot[0].size
    if 8 * entries * fewest > _MOST_BYTES:
        raise DeclarationError(
            f"One draw has {entries:,} entries, and the limit is {_MOST_BYTES // (8 * fewest):,}. "
            "Claim fewer of them, or a summary such as their norm."
        )
    return _MOST_BYTES // (8 * entries)


def decide(rule: Rule, draws: Source, max_draws: int | None, first_pass: int = 0) -> Evidence:
    """Look until the claim is upheld or refuted, or the budget is spent."""
    limit = min(max_draws or rule.last_look, rule.last_look)
    n = min(rule.first_look, limit)
    while True:
        look, n = _look_after(rule, draws, n), draws.count
        budget = rule.budget(look, n)
        if n < first_pass and not draws.ended:
            n = min(first_pass, limit)
            continue
        verdict, part, khat = _verdict(rule, look, n)
        if draws.ended:
            # When the draws ended may depend on what they were, so this look decides nothing.
            verdict = Verdict.INCONCLUSIVE
            break
        patience = _PATIENCE_WITH_TAILS if look.upheld.all() else 1
        spent = n >= limit or (n >= patience * budget and not max_draws)
        if verdict != Verdict.INCONCLUSIVE or spent:
            break
        n = min(2 * n, limit)

    parts = len(look.estimate)
    evidence = Evidence(
        rule.kind,
        look.relation,
        verdict,
        look.point(part),
        draws=n,
        parts=parts,
        khat=khat,
        regime=rule.regime,
        points=[look.point(each) for each in range(parts)] if parts > 1 else [],
    )
    if verdict == Verdict.INCONCLUSIVE:
        lean = _what_would_decide(rule, look, draws, khat)
        return replace(evidence, note=f"{draws.ended}: {lean}" if draws.ended else lean)
    if verdict == Verdict.PASS and max_draws and limit < budget / 4:
        note = f"a close call: on another seed, {limit:,} draws may leave this undecided"
        return replace(evidence, note=note, little_headroom=True)
    return evidence


def _look_after(rule: Rule, draws: Source, n: int) -> Look:
    for values in draws.up_to(n):
        with _overflow_refused():
            rule.add(values)
    with _overflow_refused():
        return rule.look(draws.count)


@contextmanager
def _overflow_refused() -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError:
        raise NotFinite(
            "the statistic is so far from its target that its variance overflows"
        ) from None


def _verdict(rule: Rule, look: Look, n: int) -> tuple[Verdict, int, float | None]:
    """The verdict, the part that it turns on, and the heaviest tail that was examined."""
    by_room = np.argsort(look.room(*look.narrow) / look.scale, kind="stable")
    shapes: list[float] = []
    if n >= rule.first_look and look.upheld.all():
        shapes = rule.tail_shapes(n, by_room)
        if max(shapes) <= HEAVIEST_SHAPE:
            return Verdict.PASS, by_room[0], _heaviest(shapes)
    elif n >= max(rule.first_look, rule.first_fail) and look.refuted.any():
        refuted = by_room[look.refuted[by_room]]
        shapes = rule.tail_shapes(n, refuted)
        for part, shape in zip(refuted, shapes, strict=True):
            if shape <= HEAVIEST_SHAPE:
                return Verdict.FAIL, part, _heaviest([shape])
    return Verdict.INCONCLUSIVE, by_room[0], _heaviest(shapes)


def _heaviest(shapes: list[float]) -> float | None:
    return max(shapes) if shapes and max(shapes) > -np.inf else None


def _what_would_decide(rule: Rule, look: Look, draws: Source, khat: float | None) -> str:
    n = draws.count
    leans_to_pass, needed = look.draws_needed(n)
    lean = f"the draws lean to a {'pass' if leans_to_pass else 'fail'}"
    if khat is None:
        khat = _heaviest(rule.tail_shapes(n, np.arange(len(look.estimate))))
    if khat is not None:
        lean += f" (tail shape {khat:.2f})"
        if khat > HEAVIEST_SHAPE and n >= rule.first_look:
            return (
                f"{lean}, but the variance looks infinite: claim a quantile instead or, if a rare "
                "component explains it, allow more draws"
            )
    needed = max(needed, rule.first_look, 0 if leans_to_pass else rule.first_fail, 2 * n)
    if needed > rule.last_look:
        return (
            f"{lean}, but even {rule.last_look:,}, the most allowed, are unlikely to decide. "
            "Either "
            "the truth is near the edge of the margin, or the statistic is too noisy for it. "
            "Choose "
            "another margin with within=, or a statistic that varies less"
        )
    total = 2 ** int(np.ceil(np.log2(needed)))
    allow = draws.time_for(total) or f"{total:,}"
    return f"{lean}. About {total - n:,} more would decide, so allow {allow}"
