"""Confidence intervals for a mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call

from . import textbook
from .asking import INTERVAL, Asker, Inputs
from .counting import chances, explained, finding, share
from .coverage import ACCURACY, covering, covers, usual_draws
from .data import LARGE, Data
from .guarantee import Case, Guarantee
from .invariance import in_other_units, invariant, shifted
from .sizes import Misses, by_size, what_happens

_LEVELS = {
    Data("normal", (3,), offset=2): 0.95,
    Data("normal", (8,), unit=1e-4): 0.8,
    Data("normal", (30,), unit=500, offset=1e5): 0.9,
    Data("normal", (12,)): 0.99,
}


def _at(level: float, data: Data) -> Callable[[Rng, int], Inputs]:
    return lambda rng, count: {**data(rng, count), "level": level}


def invariance(interval: "MeanInterval", quick: bool) -> dict[str, Case]:
    """It follows the units and the origin of the data, and not the order of the rows."""
    data, changes = replace(interval.nulls[1], unit=1), in_other_units(True) | shifted(True)
    return {
        name: invariant(interval.asker, _at(0.95, data), each, data.facts)
        for name, each in changes.items()
    }


def coverage(interval: "MeanInterval", quick: bool) -> dict[str, Case]:
    """It holds the true mean as often as its level, less a quarter of 1 − level."""

    def case(place: int, data: Data, level: float) -> Case:
        def run(rng: Rng, most: int) -> Finding:
            def ends(count: int) -> Iterator[Array]:
                return (each for _, each in interval.asker.stream(_at(level, data), rng, count))

            found = covers(interval.name, ends, data.offset, level, str(data), most, not place)
            return interval.diagnosed(found, data, rng)

        return Case(run, usual_draws(level), facts=data.facts, quick=level < 0.99)

    cases = enumerate(zip(interval.nulls, _LEVELS.values(), strict=True))
    return {f"{share(level)}, {data}": case(place, data, level) for place, (data, level) in cases}


def width(interval: "MeanInterval", quick: bool) -> dict[str, Case]:
    """From n = 30 it is, as a rule, at most twice as wide as Student's interval."""

    def case(data: Data, level: float) -> Case:
        def run(rng: Rng, most: int) -> Finding:
            def narrow(count: int) -> Iterator[Array]:
                for inputs, ends in interval.asker.stream(_at(level, data), rng, count):
                    yield np.diff(ends) <= 2 * np.diff(textbook.intervals(inputs)[""])

            found = chances(narrow, "≥", 0.6, 0.1, most)
            assert found.point
            summary = (
                f"{interval.name}'s {share(level)} interval is over twice as wide as Student's "
                f"{share(1 - found.point.estimate)} of the time, on {data}"
            )
            return interval.diagnosed(
                finding(replace(found, label="narrow enough"), summary), data, rng
            )

        return Case(run, 64, 2**14, data.facts)

    sizes = {0.95: LARGE if interval.approximate else 30, 0.5: 2 * LARGE}
    return {
        f"{share(level)}, n = {n}": case(Data("normal", (n,)), level) for level, n in sizes.items()
    }


def sizes(interval: "MeanInterval", quick: bool) -> dict[str, Case]:
    """How often its 95% interval misses, as the sample grows. This has no verdict."""
    return by_size(interval, interval.misses, "95% intervals that miss")


def what_if(interval: "MeanInterval", quick: bool) -> dict[str, Case]:
    """What happens on data that are not normal. This has no verdict."""

    def case(data: Data) -> Case:
        return what_happens(
            data, lambda rng, count: interval.misses(data, rng)(count), "misses the mean at 95%"
        )

    return {str(data): case(data) for data in (Data("skewed", (15,)), Data("heavy-tailed", (15,)))}


@dataclass(frozen=True, eq=False)
class MeanInterval(Guarantee):
    """f(x, level) -> (low, high): a confidence interval for the mean of normal data.

    With `approximate`, the promise is for samples of 200 or more. With `batched`, it takes many
    data sets, one a row.
    """

    assumes: str = field(default="normal", kw_only=True)
    approximate: bool = field(default=False, kw_only=True)
    batched: bool = field(default=False, kw_only=True)

    title, takes = "a confidence interval for a mean", ("x", "level")
    topic, families = "interval", (invariance, coverage, width, sizes, what_if)
    choices = {"assumes": {"normal": "normal data"}}

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["draws_a_call"] = 512 if self.batched else 32

    @property
    def asker(self) -> Asker:
        return Asker(self.subject, INTERVAL, self.batched)

    @property
    def nulls(self) -> list[Data]:
        return [replace(data, sizes=(LARGE,)) if self.approximate else data for data in _LEVELS]

    def misses(self, data: Data, rng: Rng) -> Misses:
        draw = _at(0.95, data)
        return lambda count: (
            ~covering(ends, data.offset) for _, ends in self.asker.stream(draw, rng, count)
        )

    def diagnosed(self, found: Finding, data: Data, rng: Rng) -> Finding:
        """A cause must give its interval on fresh data, at two levels."""
        if found.verdict != Verdict.FAIL:
            return found
        causes = set()
        for level in (0.99, 0.8):
            fresh = {"x": rng.normal(size=(8, *data.sizes)).round(2), "level": level}
            known = textbook.intervals(fresh)
            causes.add(textbook.matching(self.asker.ask(fresh), known))
        if len(causes) > 1 or not (cause := causes.pop()):
            return explained(found, "")
        right = "{:.6g} {:.6g}".format(*known[""][0])
        return explained(found, cause, self.asker.example(fresh, 0, right=right))

    def profile(self, quick: bool) -> Profile:
        sizes = f", for samples of {LARGE} or more" if self.approximate else ""
        return Profile(
            kind=f"{self.title} of normal data{sizes}",
            takes=[],
            accuracy=ACCURACY,
            unchecked=["data that are not normal"],
        )

    def plainest(self) -> list[Call]:
        allowed = [data for data in self.nulls if self.allows(data.facts)][-1:]
        rng = np.random.default_rng(0)
        return [self.asker.call_for(_at(0.95, data)(rng, self.draws_a_call), 0) for data in allowed]
