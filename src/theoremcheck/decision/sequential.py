"""What every random claim shares: look, double the draws, look again.

At each look a rule gives a narrow interval, which must lie inside the margin for a pass, and a wide
one, which must lie outside it for a fail. Anything else means more draws, while the budget lasts.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError
from theoremcheck.claims.kinds import Relation

from .draws import Draws
from .evidence import Evidence, Point, Verdict
from .tails import HEAVIEST_SHAPE

Interval = tuple[Array, Array]


@dataclass(frozen=True)
class Look:
    """Estimates and intervals after some draws, as flat arrays with an entry for each part."""

    relation: Relation
    estimate: Array
    narrow: Interval
    wide: Interval
    target: Array
    margin: Array
    scale: Array

    def room(self, low: Array, high: Array) -> Array:
        """How far inside the margin an interval lies; negative if it sticks out."""
        under_top = self.target + self.margin - high if self.relation in "=≤<" else np.inf
        over_bottom = low - self.target + self.margin if self.relation in "=≥>" else np.inf
        return np.minimum(under_top, over_bottom)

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


def per_part(values: Any, draws: Draws) -> Array:
    """One value for each entry of a draw."""
    try:
        return np.broadcast_to(np.asarray(values, dtype=float), draws.shape).ravel()
    except ValueError:
        raise DeclarationError(
            f"One draw has shape {draws.shape}, but its target or scale has shape "
            f"{np.shape(values)}. Give one value, or one for each entry."
        ) from None


def decide(rule: Rule, draws: Draws, max_draws: int | None) -> Evidence:
    """Look until the claim is upheld or refuted, or the budget is spent."""
    limit = min(max_draws or rule.last_look, rule.last_look)
    n = min(rule.first_look, limit)
    while True:
        for values in draws.up_to(n):
            rule.add(values)
        look = rule.look(n)
        budget = rule.budget(look, n)
        verdict, part, khat = _verdict(rule, look, n)
        if verdict != Verdict.INCONCLUSIVE or 2 * n > limit or (n >= budget and not max_draws):
            break
        n *= 2

    parts = len(look.estimate)
    evidence = Evidence(
        rule.kind,
        look.relation,
        verdict,
        look.point(part),
        draws=n,
        parts=parts,
        khat=khat,
        points=[look.point(each) for each in range(parts)] if parts > 1 else [],
    )
    if verdict == Verdict.INCONCLUSIVE:
        return replace(evidence, note=_what_would_decide(rule, look, n, khat))
    if verdict == Verdict.PASS and max_draws and limit < budget / 4:
        note = f"little headroom: on another seed, {limit:,} draws may leave this undecided"
        return replace(evidence, note=note)
    return evidence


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


def _what_would_decide(rule: Rule, look: Look, n: int, khat: float | None) -> str:
    leans_to_pass, needed = look.draws_needed(n)
    lean = f"leans to {'pass' if leans_to_pass else 'fail'}"
    if khat is None:
        khat = _heaviest(rule.tail_shapes(n, np.arange(len(look.estimate))))
    if khat is not None:
        lean += f" (tail shape {khat:.2f})"
        if khat > HEAVIEST_SHAPE and n >= rule.first_look:
            return f"{lean}, but the variance looks infinite: claim a quantile instead"
    needed = max(needed, rule.first_look, 0 if leans_to_pass else rule.first_fail, 2 * n)
    if needed > rule.last_look:
        return f"{lean}, but no allowed number of draws ({rule.last_look:,}) is likely to decide"
    total = 2 ** int(np.ceil(np.log2(needed)))
    return f"{lean}; about {total - n:,} more draws would decide, so allow {total:,}"
