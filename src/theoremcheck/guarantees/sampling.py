"""A sampler's draws at one value of its parameters, beside one law."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.decision.wording import duration
from theoremcheck.record.schema import Finding
from theoremcheck.subjects.caller import Call, Reply
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.values import NewGenerator, shown

from .asking import Unanswered
from .counting import decided, explained, finding, part_of, share
from .law_rule import Law, LawRule, NoReference
from .parameters import Point

_BLOCK, _AHEAD, _PATIENCE_SECONDS = 2**12, 16, 2.0
# At the far ends of its parameters, a draw may take this many seconds.
_SLOWEST = 5e-5


class TooSlow(Exception):
    """A method whose cost grows with a parameter would never finish at its far end."""


def within(quick: bool) -> float:
    return 0.06 if quick else 0.02


def accuracy(quick: bool) -> str:
    return f"{within(quick):.0%} in its variance, and {within(quick) / 2:g} in its cdf"


def usual_draws(quick: bool) -> int:
    return 2**15 if quick else 2**18


def most_draws(quick: bool) -> int:
    return 2**19 if quick else 2**22


def call_for(point: Point, size: int, seed: int) -> Call:
    return Call([NewGenerator(seed), size], point, seed=seed)


def spelled_point(point: Point) -> str:
    return ", ".join(f"{name} = {value:.7g}" for name, value in point.items())


class _Outside(Exception):
    """It drew a value that the law never takes."""


@dataclass(frozen=True)
class Trial:
    subject: Subject
    point: Point
    rng: Rng

    @property
    def _at(self) -> str:
        return f"at {spelled_point(self.point)}, " if self.point else ""

    def against(self, law: Law, within: float, most: int, patient: bool = True) -> Finding:
        name = self.subject.name
        try:
            for size in () if patient else (4, 256):
                start = time.perf_counter()
                next(self._blocks(law, size))
                if time.perf_counter() - start > 0.2 + _SLOWEST * size:
                    raise TooSlow("the sampler is too slow there")
            start = time.perf_counter()
            pilot, again = self._blocks(law, 2 * _BLOCK)
            if (seconds := time.perf_counter() - start) > _PATIENCE_SECONDS:
                self._say_how_long(seconds / (2 * _BLOCK) * usual_draws(within > 0.05))
            if np.array_equal(pilot, again) and len(np.unique(pilot)) > 1:
                summary = f"{self._at}{name} returns the same draws from two different generators"
                return explained(
                    Finding(verdict=Verdict.FAIL, summary=summary),
                    "seeds itself, and ignores rng",
                    self._script(),
                )
            if not patient and law.is_slow_at(np.sort(pilot)[[_BLOCK // 10, -_BLOCK // 10]] * 1.0):
                raise TooSlow("SciPy's cdf is too slow there")
            rule = LawRule(law, np.r_[pilot, again], within)
            found = decided(lambda _: rule, lambda count: self._blocks(law, count), 1, most)
        except Unanswered as trouble:
            return trouble.finding
        except NoReference as reason:
            return Finding(verdict=Verdict.SKIP, summary=str(reason))
        except _Outside as outside:
            summary = f"{self._at}{name} draws {outside}"
            return Finding(verdict=Verdict.FAIL, summary=summary, example=self._script())
        part = rule.names[part_of(found)]
        words = "follow the law" if found.verdict == Verdict.PASS else _in_words(found, rule, law)
        summary = f"{self._at}the numbers from {name} {words} ({found.draws:,} draws)"
        example = self._script(law) if found.verdict == Verdict.FAIL else ""
        return finding(
            replace(found, label=part, points=[]),
            summary,
            plots=[self._plot(rule, found)],
            example=example,
        )

    def _say_how_long(self, seconds: float) -> None:
        remedy = " --domain can leave out such values." if self.point else ""
        print(
            f"{self.subject.name} is slow: {self._at}it may take {duration(seconds)}.{remedy}",
            file=sys.stderr,
        )

    def _blocks(self, law: Law, count: int) -> Iterator[Array]:
        sizes = np.diff([*range(0, count, _BLOCK), count]).tolist()
        for first in range(0, len(sizes), _AHEAD):
            some = sizes[first : first + _AHEAD]
            calls = [call_for(self.point, size, int(self.rng.integers(2**32))) for size in some]
            for size, pending in zip(some, self.subject.caller.start(calls), strict=True):
                yield self._read(pending(), size, law)

    def _read(self, reply: Reply, size: int, law: Law) -> Array:
        values, message = (
            np.asarray(reply.value if isinstance(reply.value, list | np.ndarray) else None),
            reply.message,
        )
        values = np.atleast_1d(values.squeeze()) if reply.loosely_shaped else values
        if not reply.trouble and (values.shape != (size,) or values.dtype.kind not in "biuf"):
            message = f"returned {shown(reply.value)}, in place of {size} numbers"
        elif not reply.trouble and np.isnan(values.min()):
            message = "returned NaN"
        if message:
            raise Unanswered(
                self.subject.name,
                message,
                f"({spelled_point(self.point)})" if self.point else "",
                self._script(),
            )
        low, high = law.support
        slack = (
            0
            if law.is_discrete
            else 1e-12 * max([0, *(abs(end) for end in (low, high) if np.isfinite(end))])
        )
        for end in (values.min(), values.max()):
            overflows = np.isinf(end) and 1e-12 < law.cdf(np.sign([end]) * 1e150)[0] < 1 - 1e-12
            if not (low - slack <= end <= high + slack and (np.isfinite(end) or overflows)):
                raise _Outside(
                    f"{end:.17g}, but that distribution has values only from {low:g} to {high:g}"
                )
        return values.astype(int) if values.dtype == bool else values

    def _script(self, law: Law | None = None) -> str:
        right = "mean, variance {:.7g} {:.7g}".format(*law.moments) if law else ""
        return self.subject.spelling.sample(self.point, right)

    def _plot(self, rule: LawRule, found: Evidence) -> Plot:
        gap, band = (
            np.cumsum(rule.counts)[:-1] / found.draws - rule.below,
            np.sqrt(np.log(40) / (2 * found.draws)),
        )
        series = [
            Series.of("its draws", rule.below, gap),
            Series.of(
                "the law, with a 95% band",
                [0, 1],
                [0, 0],
                "dashed",
                low=[-band] * 2,
                high=[band] * 2,
            ),
        ]
        return Plot(
            f"The cdf of its draws less the law's. {spelled_point(self.point)}".strip(),
            series,
            x_label="the law's cdf",
            y_label="difference",
        )


def _in_words(found: Evidence, rule: LawRule, law: Law) -> str:
    """What was refuted, and the plain moments if they are off too."""
    part, parts = rule.names[part_of(found)], dict(zip(rule.names, found.points, strict=True))
    words = _of_a_part(part, found.point, rule)
    if all(p.low <= p.target <= p.high for p in (parts["location"], parts["spread"])):
        return words
    if not np.isfinite([*rule.moments, *law.moments]).all():
        return words
    moments = "have a mean of {:.4g} and a variance of {:.4g}, where {:.4g} and {:.4g} are right"
    moments = moments.format(*rule.moments, *law.moments)
    return moments if part in ("location", "spread") else f"{words}, and {moments}"


def _of_a_part(part: str, point: Any, rule: LawRule) -> str:
    seen, right = point.estimate, point.target
    if "neighbours" in part or part == "halves":
        other = "the draw half the array away" if part == "halves" else "the draw before"
        return (
            f"lie on the same side of the median as {other} {share(seen)} of the time, where "
            f"independent draws would {share(right)}"
        )
    if part == "even numbers":
        return f"are even {share(seen)} of the time, where {share(right)} is right"
    if "tail" in part:
        return f"fall in the {part} {share(seen)} of the time, where {share(right)} is right"
    if part == "spread":
        return f"are spread too {'widely' if seen > right else 'narrowly'}"
    if part == "location":
        return f"are too {'large' if seen > 0 else 'small'}"
    gaps = np.cumsum(rule.counts)[:-1] / rule.counts.sum() - rule.below
    at = int(np.abs(gaps).argmax())
    return (
        f"are at most {rule.cuts[at]:.6g} {share(rule.below[at] + gaps[at])} of the time, where "
        f"{share(rule.below[at])} is right"
    )
