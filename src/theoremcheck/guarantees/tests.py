"""Two-sided tests, of one sample, of two, and of pairs."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import ClassVar

import numpy as np

from theoremcheck._base import Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call

from . import levels, textbook
from .asking import P_VALUE, Asker, Inputs
from .counting import explained
from .data import LARGE, Data
from .guarantee import Case, Guarantee
from .invariance import Change, in_other_units, invariant, of_data, shifted
from .sizes import by_size, what_happens

# In standard errors. A t test then rejects 97% of the time, and even a sign test about 85%.
# In a small sample, a test by ranks needs more.
_EFFECT, _EFFECT_IF_SMALL = 4, 7


def invariance(test: "Test", quick: bool) -> dict[str, Case]:
    """Its p does not depend on the units, or on the order in which the data are written."""
    data = test.of_size(7)
    return {
        name: invariant(test.asker, data, change, data.facts)
        for name, change in test.changes.items()
    }


def ties(test: "Test", quick: bool) -> dict[str, Case]:
    """On tied values, it does not reject most of the ways to deal them into two groups.

    Those ways are equally likely under the null, so this needs no simulation.
    """

    def run(values: list[int], rng: Rng, most: int) -> Finding:
        places = np.array([[*x, *sorted({*range(6)} - {*x})] for x in combinations(range(6), 3)])
        dealt = dict(zip("xy", np.split(np.array(values, float)[places], 2, axis=1), strict=True))
        rejected = (p := test.asker.ask(dealt)) <= 0.05 + 1e-12
        summary = (
            f"{test.name} rejects {rejected.sum()} of the 20 ways to deal {values} into two "
            "groups, at α = 0.05"
        )
        if rejected.mean() <= 0.5:
            return Finding(verdict=Verdict.PASS, summary=summary)
        note = f"It gives {p[0]:.4g}. Every way to deal these is as extreme as this one."
        found = Finding(verdict=Verdict.FAIL, summary=f"{summary}, where it may reject one")
        return explained(found, _TIES_LEFT_OUT, test.asker.example(dealt, 0, note, "1"))

    cases = {
        "all but one are equal": Case(partial(run, [0, 0, 0, 0, 0, 5]), 20, 20, {"n": 3, "m": 3})
    }
    return cases if test.assumes == "same-law" and not test.approximate else {}


_TIES_LEFT_OUT = "leaves the splits that tie with the observed one out of the tail"


def level(test: "Test", quick: bool) -> dict[str, Case]:
    """It rejects a true null no more often than α, plus a quarter of α.

    A cautious test passes, and its real rate is stated.
    """

    def case(place: int, data: Data) -> Case:
        def run(rng: Rng, most: int) -> Finding:
            found = levels.holds_level(
                test.name, test.p_values(data, rng), str(data), quick, most, not place
            )
            return test.diagnosed(found, data, rng)

        return Case(run, levels.usual_draws(quick), facts=data.facts, quick=place < 3)

    return {str(data): case(place, data) for place, data in enumerate(test.nulls)}


def power(test: "Test", quick: bool) -> dict[str, Case]:
    """It finds a plain effect of either sign, as a textbook test does almost always."""
    data = test.of_size(30)
    effect = _EFFECT if data.sizes[0] >= 30 else _EFFECT_IF_SMALL

    def run(sign: int, words: str, rng: Rng, most: int) -> Finding:
        p_values = test.p_values(
            lambda rng, size: test.with_effect(data(rng, size), sign * effect), rng
        )
        words = f"{words} by {effect} standard errors, on {data}"
        return test.diagnosed(levels.has_power(test.name, p_values, words, 0.5, most), data, rng)

    sides = zip(("one side", "the other side"), (1, -1), test.effects, strict=True)
    return {
        name: Case(partial(run, sign, words), 128, 2**14, data.facts) for name, sign, words in sides
    }


def sizes(test: "Test", quick: bool) -> dict[str, Case]:
    """Its rejection rate at α = 0.05, as the samples grow. This has no verdict."""

    def misses(data: Data, rng: Rng) -> levels.PValues:
        return lambda count: (p <= 0.05 for p in test.p_values(data, rng)(count))

    return by_size(test, misses, "true nulls rejected at α = 0.05")


def what_if(test: "Test", quick: bool) -> dict[str, Case]:
    """What happens on data outside its assumptions. This has no verdict."""

    def case(data: Data) -> Case:
        return what_happens(
            data,
            lambda rng, count: (p <= 0.05 for p in test.p_values(data, rng)(count)),
            "rejects a true null at α = 0.05",
        )

    return {str(data): case(data) for data in test.outside if data not in test.nulls}


@dataclass(frozen=True, eq=False)
class Test(Guarantee):
    """`approximate`: the promise is for large samples. `batched`: it takes many data sets."""

    __test__ = False

    assumes: str = field(default="normal", kw_only=True)
    approximate: bool = field(default=False, kw_only=True)
    batched: bool = field(default=False, kw_only=True)

    topic, families = "test", (invariance, ties, level, power, sizes, what_if)
    takes: ClassVar[tuple[str, ...]] = ("x", "y")
    # By what it assumes: the data that decide its verdict.
    inside: ClassVar[dict[str, Sequence[Data]]]
    outside: ClassVar[Sequence[Data]]
    changes: ClassVar[dict[str, Change]]
    effects: ClassVar[tuple[str, str]]

    @abstractmethod
    def with_effect(self, inputs: Inputs, errors: float) -> Inputs:
        """Normal data, once the null is false by so many standard errors."""

    @abstractmethod
    def t_test(self, inputs: Inputs) -> textbook.Student: ...

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["draws_a_call"] = 512 if self.batched else 32

    @property
    def asker(self) -> Asker:
        return Asker(self.subject, P_VALUE, self.batched)

    @property
    def nulls(self) -> list[Data]:
        small = self.inside[self.assumes]
        grown = (
            replace(d, sizes=tuple(LARGE * min(n // min(d.sizes), 2) for n in d.sizes))
            for d in small
        )
        return list(dict.fromkeys(grown if self.approximate else small))

    def of_size(self, wanted: int) -> Data:
        """Normal data, of that size or of the nearest that its domain allows."""
        wanted = LARGE if self.approximate else wanted
        nearest = sorted(
            {wanted, 6, 8, 10, 20, 50, 100, LARGE}, key=lambda n: abs(np.log(n / wanted))
        )
        each = [Data("normal", (n,) * len(self.takes)) for n in nearest]
        return next((data for data in each if self.allows(data.facts)), each[0])

    def p_values(self, draw: Callable[[Rng, int], Inputs], rng: Rng) -> levels.PValues:
        return lambda count: (p for _, p in self.asker.stream(draw, rng, count))

    def diagnosed(self, found: Finding, data: Data, rng: Rng) -> Finding:
        """A cause must give its p on fresh data."""
        if found.verdict != Verdict.FAIL:
            return found
        fresh = replace(data, law="normal", unit=1, offset=0)(rng, 16)
        fresh = of_data(lambda x: x.round(2))(fresh)
        got, right = self.asker.ask(fresh), self.t_test(fresh)
        if cause := textbook.matching(got, right.suspects):
            place = int(np.abs(np.log((got + 1e-9) / right.p)).argmax())
            return explained(
                found,
                cause,
                self.asker.example(fresh, place, right=f"{right.p[place]:.6g}"),
            )
        if np.array_equal(got, self.asker.ask(data(rng, 16))):
            return explained(found, "gives the same p whatever the data")
        if np.allclose(got, right.p) and data.law != "normal":
            return explained(found, "is the t test, which assumes normal data")
        return explained(found, "")

    def profile(self, quick: bool) -> Profile:
        sizes = f", for samples of {LARGE} or more" if self.approximate else ""
        kind = f"{self.title} that assumes {self.choices['assumes'][self.assumes]}{sizes}"
        return Profile(
            kind=kind,
            takes=[],
            accuracy=levels.accuracy(quick),
            unchecked=["data outside its assumptions", "its power against small effects"],
        )

    def plainest(self) -> list[Call]:
        return [
            self.asker.call_for(self.of_size(10)(np.random.default_rng(0), self.draws_a_call), 0)
        ]


class OneSampleTest(Test):
    """f(x) -> p: a two-sided test that the centre is zero.

    It `assumes` data that are "normal", or only "symmetric". With `approximate`, the promise is for
    samples of 200 or more. With `batched`, it takes many data sets, one a row.
    """

    title, takes = "a one-sample test", ("x",)
    choices = {"assumes": {"normal": "normal data", "symmetric": "symmetric data"}}
    inside = {
        "normal": [
            Data("normal", (3,)),
            Data("normal", (8,), unit=1e-4),
            Data("normal", (40,), unit=500),
        ],
        "symmetric": [
            Data("heavy-tailed", (8,)),
            Data("symmetric whole-number", (15,)),
            Data("uniform", (6,), unit=1e-4),
            Data("normal", (40,), unit=500),
        ],
    }
    outside = [Data("skewed", (15,)), Data("heavy-tailed", (8,))]
    changes = in_other_units(False) | {
        "the sign": Change("the signs are reversed", of_data(np.negative))
    }
    effects = "the centre is above zero", "the centre is below zero"

    def with_effect(self, inputs: Inputs, errors: float) -> Inputs:
        return {"x": inputs["x"] + errors / inputs["x"].shape[1] ** 0.5}

    def t_test(self, inputs: Inputs) -> textbook.Student:
        return textbook.one_sample(inputs)


_SWAP = Change("x and y are swapped", lambda inputs: {"x": inputs["y"], "y": inputs["x"]})


@dataclass(frozen=True, eq=False)
class TwoSampleTest(Test):
    """f(x, y) -> p: a two-sided test that two groups have one centre.

    It `assumes` "same-normal" as Student's does, "normal" as Welch's does, or "same-law" as rank
    and permutation tests do. `approximate` and `batched` are as for one sample.
    """

    assumes: str = field(default="same-normal", kw_only=True)

    title, numbers = "a two-sample test", ("n", "m")
    choices = {
        "assumes": {
            "same-normal": "normal groups of one spread",
            "normal": "normal groups, whose variances may differ",
            "same-law": "groups of one law",
        }
    }
    inside = {
        "same-normal": [
            Data("normal", (2, 3)),
            Data("normal", (4, 12), unit=1e-4),
            Data("normal", (12, 4)),
            Data("normal", (30, 30), unit=500, offset=1e5),
        ],
        "normal": [
            Data("normal", (10, 30), (3, 1)),
            # With so much of the spread in one group, Welch's test is all but exact.
            Data("normal", (12, 4), (1, 30)),
            Data("normal", (10, 10), (1, 2), unit=1e-4),
            Data("normal", (10, 30), (1, 3)),
            Data("normal", (30, 30), unit=500, offset=1e5),
        ],
        "same-law": [
            Data("Poisson", (6, 7)),
            Data("skewed", (4, 9)),
            Data("heavy-tailed", (6, 6), unit=1e-4),
            Data("Poisson", (25, 15)),
            Data("normal", (20, 20), unit=500, offset=1e5),
        ],
    }
    outside = [
        Data("normal", (10, 30), (3, 1)),
        Data("skewed", (4, 9)),
        Data("heavy-tailed", (10, 10)),
    ]
    changes = in_other_units(False) | shifted(False) | {"the order of the groups": _SWAP}
    effects = "x is above y", "x is below y"

    def with_effect(self, inputs: Inputs, errors: float) -> Inputs:
        return {**inputs, "x": inputs["x"] + errors * (2 / inputs["x"].shape[1]) ** 0.5}

    def t_test(self, inputs: Inputs) -> textbook.Student:
        return textbook.two_samples(inputs, pooled=self.assumes != "normal")

    def diagnosed(self, found: Finding, data: Data, rng: Rng) -> Finding:
        found = super().diagnosed(found, data, rng)
        if textbook.IS_WELCHS not in found.cause or data.law != "normal":
            return found
        remedy = (
            "Use it with about 10 or more in each group. To check it as Welch's test, pass "
            "--option assumes=normal."
        )
        return replace(found, verdict=Verdict.FRAGILE, remedy=remedy, example="")


class IndependenceTest(Test):
    """f(x, y) -> p: a two-sided test that the two halves of a pair are independent.

    It `assumes` "normal" data, or "any". `approximate` and `batched` are as for one sample.
    """

    title = "a test of independence"
    choices = {"assumes": {"normal": "normal data", "any": "data of any law"}}
    inside = {
        "normal": [
            Data("normal", (4, 4)),
            Data("normal", (10, 10), (1000, 1), unit=1e-4),
            Data("normal", (40, 40), unit=500, offset=1e5),
        ],
        "any": [
            Data("skewed", (7, 7)),
            Data("Poisson", (20, 20)),
            Data("heavy-tailed", (12, 12), (1000, 1), unit=1e-4),
            Data("normal", (30, 30), unit=500, offset=1e5),
        ],
    }
    outside = [Data("skewed", (7, 7)), Data("heavy-tailed", (12, 12))]
    changes = (
        in_other_units(False)
        | shifted(False)
        | {
            "the units of x": Change(
                "x alone is multiplied by 1,024", of_data(lambda x: 1024 * x, "x")
            ),
            "the order of x and y": _SWAP,
        }
    )
    effects = "y rises with x", "y falls with x"

    def with_effect(self, inputs: Inputs, errors: float) -> Inputs:
        x = inputs["x"]
        return {"x": x, "y": inputs["y"] + np.sinh(errors / (x.shape[1] - 3) ** 0.5) * x}

    def t_test(self, inputs: Inputs) -> textbook.Student:
        return textbook.correlation(inputs)
