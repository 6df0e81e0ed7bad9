"""A test or an interval of the user's, on data from the user's own model."""

import inspect
import math
import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from numbers import Real
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call, describe_exception
from theoremcheck.subjects.foreign.function import handed_to, made_by
from theoremcheck.subjects.in_process import InProcess, seeded_parameters
from theoremcheck.subjects.subject import caller_of

from . import coverage, levels
from .asking import INTERVAL, P_VALUE, Answers, Asker, Inputs, Unanswered
from .counting import explained
from .guarantee import Case, Guarantee

_WIDEST = 10


@dataclass(frozen=True)
class Simulated:
    """The subject's function, on the data that a seed and one of the `sources` give."""

    function: Callable[..., Any]
    sources: Sequence[tuple[Callable[..., Any], Mapping[str, Any]]]
    seeded: list[str]

    def __call__(self, data_seed: int, source: int, rng: Rng, shown: bool = False) -> Any:
        model, cell = self.sources[source]
        try:
            data = made_by(model, np.random.default_rng(data_seed), cell)
        except Exception as error:
            raise RuntimeError(
                f"the model, and not the subject, {describe_exception(error)}"
            ) from None
        if shown:
            with np.printoptions(threshold=200, precision=17):
                return repr(handed_to(None, data))
        given = {name: rng if name == "rng" else int(rng.integers(2**32)) for name in self.seeded}
        return self.function(handed_to(self.function, data), **given)


@dataclass(frozen=True, eq=False)
class OnOwnModel(Guarantee):
    grid: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    cells: list[dict[str, Any]] = field(init=False, repr=False)

    takes = ("data",)

    def __post_init__(self) -> None:
        for name, values in self.grid.items():
            if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
                raise DeclarationError(
                    f"The grid gives {name} as {values!r}. Give a list of values."
                )
        cells = [dict(zip(self.grid, each, strict=True)) for each in product(*self.grid.values())]
        vars(self).update(cells=cells, numbers=tuple(self.grid) or ("n",))
        if self.domain and not self.grid:
            raise DeclarationError(
                "A domain chooses among the cells of a grid. Give a grid, or no domain."
            )
        super().__post_init__()

    @abstractmethod
    def _models(self) -> list[Callable[..., Any]]: ...

    def _caller(self) -> Any:
        own = super()._caller()
        for model in self._models():
            caller_of(model, {}, ["rng"], list(self.grid))
        sources = [(model, cell) for model in self._models() for cell in self.cells]
        return InProcess(Simulated(own.function, sources, seeded_parameters(own.function)))

    def answers(
        self, of: Answers, sources: list[int], rng: Rng
    ) -> Callable[[int], Iterator[Array]]:
        """Each on data from one of these sources, drawn by lot."""
        asker = Replayed(self.subject, of)

        def draw(rng: Rng, count: int) -> Inputs:
            return {
                "data_seed": rng.integers(2**63, size=count),
                "source": rng.choice(sources, count),
            }

        if len({asker.data(seed, sources[0]) for seed in range(32)}) == 1:
            raise Unanswered(
                "The model",
                "gives the same data from every generator. Take all its randomness from rng",
            )
        return lambda count: (answer for _, answer in asker.stream(draw, rng, count))

    def plainest(self) -> list[Call]:
        inputs = {"data_seed": np.arange(self.draws_a_call), "source": 0}
        return [Asker(self.subject, P_VALUE).call_for(inputs, 0)]


class Replayed(Asker):
    """An answer that makes no sense is shown with its data."""

    def data(self, seed: int, source: int) -> str:
        return str(self.subject.caller.call(Call([seed, source], {"shown": True}, seed=0)).value)

    def _where(self, inputs: Inputs, place: int) -> str:
        return "on the data below"

    def example(self, inputs: Inputs, place: int, note: str = "", right: str = "") -> str:
        seed, source = int(inputs["data_seed"][place]), int(inputs["source"][place])
        made = f"# The model gave these from rng = np.random.default_rng({seed}):"
        return "\n".join(
            [made, "from numpy import array", f"data = {self.data(seed, source)}", f"# {note}"]
        )


def _named(cell: Mapping[str, Any]) -> str:
    return (
        ", ".join(f"{name} = {reprlib.repr(value)}" for name, value in cell.items()) or "your model"
    )


def data(declared: "HoldsLevel | Covers", quick: bool) -> dict[str, Case]:
    """Its answer depends on the data."""

    def run(rng: Rng, most: int) -> Finding:
        asker, sources = (
            Replayed(declared.subject, declared.returns),
            np.arange(most) % len(declared.cells),
        )
        one, other = (
            asker.ask({"data_seed": rng.integers(2**63, size=most), "source": sources})
            for _ in range(2)
        )
        if not np.array_equal(one, other):
            return Finding(verdict=Verdict.PASS, summary="its answer changes with the data")
        found = Finding(
            verdict=Verdict.FAIL,
            summary=f"{declared.name} gives the same answers on {2 * most} different data sets",
        )
        return explained(found, "ignores the data")

    def soon(rng: Rng, most: int) -> Finding:
        """Discrete data may give one answer most of the time."""
        found = run(rng, min(most, 16))
        return found if found.verdict == Verdict.PASS else run(rng, most)

    return {"your model": Case(soon, 32, 1024)}


def level(test: "HoldsLevel", quick: bool) -> dict[str, Case]:
    """It rejects a true null no more often than α, plus a quarter of α."""

    def run(place: int, rng: Rng, most: int) -> Finding:
        p_values, cell = test.answers(P_VALUE, [place], rng), _named(test.cells[place])
        return levels.holds_level(
            test.name,
            p_values,
            f"your null, with {cell}" if test.grid else "your null",
            quick,
            most,
            not place,
        )

    return {
        _named(cell): Case(partial(run, place), levels.usual_draws(quick), facts=cell)
        for place, cell in enumerate(test.cells)
    }


def power(test: "HoldsLevel", quick: bool) -> dict[str, Case]:
    """It rejects more often under the alternative than any null may be rejected."""
    sources = [
        len(test.cells) + place for place, cell in enumerate(test.cells) if test.allows(cell)
    ]

    def run(rng: Rng, most: int) -> Finding:
        p_values = test.answers(P_VALUE, sources, rng)
        return levels.has_power(
            test.name, p_values, "your alternative holds", 0.05 * (1 + levels.MARGIN), most
        )

    return {"your alternative": Case(run, 256, 2**16)} if test.alternative and sources else {}


@dataclass(frozen=True, eq=False)
class HoldsLevel(OnOwnModel):
    """HoldsLevel(test, null): `test(data)` gives a p-value that is valid on `null(rng, **cell)`.

    `grid` gives a list of values for each of the null's parameters. With an `alternative`, which is
    called as the null is, the test must have power too.
    """

    null: Any
    alternative: Any = field(default=None, kw_only=True)

    title, returns = "a test", P_VALUE
    topic, families = "test", (data, level, power)

    def _models(self) -> list[Callable[..., Any]]:
        return [self.null, *([self.alternative] if self.alternative else [])]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"null": None, "alternative": bool(self.alternative)}

    def profile(self, quick: bool) -> Profile:
        unchecked = [] if self.alternative else ["its power, for want of alternative="]
        return Profile(
            kind="a test of your null",
            takes=[],
            accuracy=levels.accuracy(quick),
            unchecked=unchecked,
        )


def covers(interval: "Covers", quick: bool) -> dict[str, Case]:
    """It holds the truth as often as its level, less a quarter of 1 − level."""

    def run(place: int, rng: Rng, most: int) -> Finding:
        ends, truth = interval.answers(INTERVAL, [place], rng), interval.truths[place]
        return coverage.covers(
            interval.name,
            ends,
            truth,
            interval.level,
            _named(interval.cells[place]),
            most,
            not place,
        )

    usual = coverage.usual_draws(interval.level)
    return {
        _named(cell): Case(partial(run, place), usual, facts=cell)
        for place, cell in enumerate(interval.cells)
    }


def width(interval: "Covers", quick: bool) -> dict[str, Case]:
    """It is not ten times as wide as its own errors call for, unless it is one-sided."""

    def run(place: int, rng: Rng, most: int) -> Finding:
        ends = np.vstack(list(interval.answers(INTERVAL, [place], rng)(most)))
        if np.median(np.isinf(ends).sum(axis=1)) == 1:
            return Finding(verdict=Verdict.SKIP, summary="it is one-sided")
        with np.errstate(invalid="ignore"):
            errors = np.nan_to_num(
                np.abs(ends.mean(axis=1) - interval.truths[place]), nan=0, posinf=0
            )
        half, needed = (
            np.median(np.ptp(ends, axis=1)) / 2,
            np.quantile(errors, max(interval.level, 0.95)),
        )
        summary = (
            f"{interval.name}'s interval reaches {half:.3g} to each side, and its centre is "
            f"usually within {needed:.3g} of the truth"
        )
        return Finding(
            verdict=Verdict.PASS if half <= _WIDEST * needed else Verdict.FAIL, summary=summary
        )

    return {
        _named(cell): Case(partial(run, place), 1024, 1024, cell)
        for place, cell in enumerate(interval.cells)
    }


@dataclass(frozen=True, eq=False)
class Covers(OnOwnModel):
    """Covers(interval, generate, truth): `interval(data)` gives (low, high), around the truth.

    It does so with the chance `level`, on `generate(rng, **cell)`. `grid` gives a list of values
    for each parameter. `truth` is a number, or a function of any of those parameters by name.
    """

    generate: Any
    truth: Any
    level: float = field(default=0.95, kw_only=True)
    truths: list[float] = field(init=False, repr=False)

    title, returns = "a confidence interval", INTERVAL
    topic, families = "interval", (data, covers, width)

    def __post_init__(self) -> None:
        if not (isinstance(self.level, float) and 0 < self.level < 1):
            raise DeclarationError(f"level is {self.level!r}. Pass a fraction, such as 0.95.")
        super().__post_init__()
        truths = [self._truth_in(cell) for cell in self.cells]
        for truth in (
            each for each in truths if not (isinstance(each, Real) and math.isfinite(each))
        ):
            raise DeclarationError(
                f"truth is {truth!r}. Pass one number, or a function that gives one."
            )
        vars(self)["truths"] = truths

    def _truth_in(self, cell: Mapping[str, Any]) -> Any:
        if not callable(self.truth):
            return self.truth
        named = inspect.signature(self.truth).parameters
        takes_all = any(each.kind == each.VAR_KEYWORD for each in named.values())
        return self.truth(
            **{name: value for name, value in cell.items() if takes_all or name in named}
        )

    def _models(self) -> list[Callable[..., Any]]:
        return [self.generate]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"generate": None, "truth": None}

    def profile(self, quick: bool) -> Profile:
        return Profile(
            kind=f"an interval of level {self.level:g}",
            takes=[],
            accuracy=coverage.ACCURACY,
            unchecked=[],
        )
