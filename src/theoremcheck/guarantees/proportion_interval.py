"""Confidence intervals for a proportion. Their coverage is a finite sum."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.special import betainc, betaincinv, ndtri
from scipy.stats import binom

from theoremcheck._base import Array, Rng
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call

from .asking import INTERVAL, Asker, Inputs
from .counting import explained, share
from .coverage import ACCURACY
from .data import LARGE
from .guarantee import Case, Guarantee
from .levels import MARGIN

Method = Callable[[Array, int, float], Array]

_SIZES, _LEVELS = (1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 2 * LARGE), (0.95, 0.8, 0.9, 0.99)
_ON_AVERAGE, _CLOSE = 0.01, 1e-4


def _around(centre: Array, n: float, level: float) -> Array:
    half = ndtri((1 + level) / 2) * np.sqrt(centre * (1 - centre) / n)
    return np.column_stack([centre - half, centre + half])


def _wilson(k: Array, n: int, level: float) -> Array:
    z = ndtri((1 + level) / 2)
    half = z * np.sqrt(k * (n - k) / n + z**2 / 4)
    return np.column_stack([k + z**2 / 2 - half, k + z**2 / 2 + half]) / (n + z**2)


def _of_betas(more: float, k: Array, n: int, level: float) -> Array:
    """Clopper and Pearson's with `more` = 1, and Jeffreys' with ½."""
    low = betaincinv(k + 1 - more, n - k + more, (1 - level) / 2)
    high = betaincinv(k + more, n - k + 1 - more, (1 + level) / 2)
    return np.column_stack([np.nan_to_num(low), np.nan_to_num(high, nan=1)])


def _adding(added: float, k: Array, n: int, level: float) -> Array:
    return _around((k + added / 2) / (n + added), n + added, level)


METHODS: dict[str, Method] = {
    "clopper-pearson": partial(_of_betas, 1),
    "wilson": _wilson,
    "jeffreys": partial(_of_betas, 0.5),
    "agresti-coull": lambda k, n, level: _adding(ndtri((1 + level) / 2) ** 2, k, n, level),
}
_OTHERS: dict[str, Method] = {"plus-four": partial(_adding, 4), "Wald": partial(_adding, 0)}


def _at_level(method: Method, change: Callable[[float], float]) -> Method:
    return lambda k, n, level: method(k, n, change(level))


def _agrees(got: Array, right: Array) -> Array:
    """For each count of successes. An end may be cut off at 0 or 1, or put there at 0 or n."""
    close = np.isclose(got.clip(0, 1), right.clip(0, 1), 0, _CLOSE)
    close &= np.isclose(got, right, 0, _CLOSE) | ((got >= -1e-12) & (got <= 1 + 1e-12))
    close[0, 0] |= got[0, 0] == 0
    close[-1, 1] |= got[-1, 1] == 1
    return close.all(axis=1)


def formula(interval: "ProportionInterval", quick: bool) -> dict[str, Case]:
    """It is the method that it names, for every count of successes."""

    sizes = interval.sizes(10, *_SIZES)[: 8 if quick else None]

    def run(rng: Rng, most: int) -> Finding:
        for level, n in ((level, n) for level in _LEVELS for n in sizes):
            got, right = (
                interval.ends(n, level),
                METHODS[str(interval.method)](np.arange(n + 1), n, level),
            )
            if not (agrees := _agrees(got, right)).all():
                k = int(agrees.argmin())
                ours, theirs = (
                    "({:.4g}, {:.4g})".format(*each[k].round(12) + 0.0) for each in (got, right)
                )
                summary = (
                    f"for {k} of {n} at {share(level)}, {interval.name} gives {ours}, where the "
                    f"{interval.method} interval is {theirs}"
                )
                example = interval.asker.example(_every_count(n, level), k, right=theirs)
                return explained(
                    Finding(verdict=Verdict.FAIL, summary=summary), interval.cause(), example
                )
        return Finding(
            verdict=Verdict.PASS,
            summary=f"it is the {interval.method} interval, to within {_CLOSE}",
        )

    return {interval.method: Case(run, 2600, 2600)} if interval.method else {}


def coverage(interval: "ProportionInterval", quick: bool) -> dict[str, Case]:
    """Its coverage, summed exactly, is at least its level less the margin.

    To cover always is to do so at every p, to within a quarter of 1 − level. To cover on average is
    to do so for p uniform on (0, 1), to within 0.01, from n = 10.
    """
    always = interval.covers == "always"

    def run(level: float, rng: Rng, most: int) -> Finding:
        sizes = interval.sizes(*(n for n in _SIZES if always or n >= 10))
        sizes = [n for n in sizes if n <= 30] or sizes if quick else sizes
        if not sizes:
            return Finding(
                verdict=Verdict.SKIP, summary="no size lies in its domain", skipped_because="domain"
            )
        ends = {n: interval.ends(n, level).clip(0, 1) for n in sizes}
        worst, n, p = min(
            (cover, n, p) for n in sizes for cover, p in [(_least if always else _average)(ends[n])]
        )
        margin = MARGIN * (1 - level) if always else _ON_AVERAGE
        verdict = Verdict.PASS if worst >= level - margin - 1e-12 else Verdict.FAIL
        where = f"at p = {p:.4g}" if always else "on average over the true p"
        summary = (
            f"the {share(level)} interval of {interval.name} holds the truth {share(worst)} of the "
            f"time {where}, at n = {n}, the worst size tried"
        )
        claim = Evidence(
            "exact",
            "≥",
            verdict,
            Point(worst, worst, worst, level, margin, 1),
            "coverage",
            sum(sizes),
        )
        plots = (
            [_saw_tooth(ends[min(sizes, key=lambda n: abs(n - 30))], level)]
            if level == 0.95
            else []
        )
        found = Finding(
            verdict=verdict, summary=summary, claims=[claim], plots=plots, fixed_inputs=True
        )
        if verdict == Verdict.PASS:
            return found
        k = int(np.argmax(binom.pmf(np.arange(n + 1), n, p) * ~_holds(ends[n], p))) if always else 0
        chance = binom.pmf(k, n, p)
        note = f"It misses p = {p:.4g}, which gives {k} of {n} with a chance of {chance:.3g}."
        return explained(
            found,
            interval.cause(),
            interval.asker.example(_every_count(n, level), k, note if always else ""),
        )

    return {share(level): Case(partial(run, level), 650, 650) for level in _LEVELS}


def width(interval: "ProportionInterval", quick: bool) -> dict[str, Case]:
    """From n = 30 it is at most twice as wide as Wilson's interval."""

    def run(n: int, rng: Rng, most: int) -> Finding:
        ratios = np.ravel(
            np.diff(interval.ends(n, 0.95).clip(0, 1)) / np.diff(_wilson(np.arange(n + 1), n, 0.95))
        )
        k = int(ratios.argmax())
        summary = (
            f"{interval.name}'s 95% interval is up to {ratios[k]:.3g} times as wide as Wilson's, "
            f"for {k} of {n}"
        )
        if ratios[k] <= 2:
            return Finding(verdict=Verdict.PASS, summary=summary)
        return Finding(
            verdict=Verdict.FAIL,
            summary=summary,
            example=interval.asker.example(_every_count(n, 0.95), k),
        )

    sizes = interval.sizes(30, 2 * LARGE)[: 1 if quick else None]
    return {f"n = {n}": Case(partial(run, n), n, n + 1) for n in sizes}


@dataclass(frozen=True, eq=False)
class ProportionInterval(Guarantee):
    """f(successes, n, level) -> (low, high): a confidence interval for a proportion.

    It `covers` "always" or "on-average". A `method` is compared exactly, and implies its promise:
    "clopper-pearson", "wilson", "jeffreys" or "agresti-coull". With `approximate`, the promise is
    for n of 200 or more.
    """

    covers: str | None = field(default=None, kw_only=True)
    method: str | None = field(default=None, kw_only=True)
    approximate: bool = field(default=False, kw_only=True)

    title, takes = "a confidence interval for a proportion", ("successes", "n", "level")
    topic, families = "interval", (formula, coverage, width)
    choices = {
        "covers": {"always": "at every p", "on-average": "on average over p"},
        "method": dict.fromkeys([None, *METHODS], ""),
    }

    def __post_init__(self) -> None:
        implied = "always" if self.method == "clopper-pearson" else "on-average"
        vars(self)["covers"] = self.covers or implied
        super().__post_init__()

    @property
    def asker(self) -> Asker:
        return Asker(self.subject, INTERVAL)

    def sizes(self, *wanted: int) -> list[int]:
        large = (n for n in wanted if n >= LARGE or not self.approximate)
        return [n for n in dict.fromkeys(large) if self.allows({"n": n})]

    def ends(self, n: int, level: float) -> Array:
        return self.asker.ask(_every_count(n, level))

    def cause(self) -> str:
        """It must give every interval, at two sizes and two levels."""
        known = METHODS | _OTHERS
        suspects = {
            f"is the {name} interval": each for name, each in known.items() if name != self.method
        }
        wald = "is the Wald interval, which is too narrow in small samples. Wilson's is not"
        suspects[wald] = suspects.pop("is the Wald interval")
        for name, each in known.items():
            one_sided, fixed = (
                _at_level(each, change) for change in (lambda level: 2 * level - 1, lambda _: 0.95)
            )
            suspects[f"is the {name} interval, with the one-sided quantile"] = one_sided
            suspects[f"is the {name} interval at 95%, whatever the level"] = fixed
        seen = [
            (n, level, self.ends(n, level))
            for n in self.sizes(7, 24, 201, 230)[:2]
            for level in (0.85, 0.97)
        ]
        fitting = (
            text
            for text, f in suspects.items()
            if seen
            and all(_agrees(got, f(np.arange(n + 1), n, level)).all() for n, level, got in seen)
        )
        return next(fitting, "")

    def profile(self, quick: bool) -> Profile:
        kind = f"the {self.method} interval" if self.method else self.title
        accuracy = ACCURACY if self.covers == "always" else f"{_ON_AVERAGE} in its coverage"
        return Profile(
            kind=f"{kind}, which covers {self.choices['covers'][self.covers]}",
            takes=[],
            accuracy=accuracy,
            unchecked=[],
        )

    def plainest(self) -> list[Call]:
        return [self.asker.call_for(_every_count(n, 0.95), 0) for n in self.sizes(7)]


def _every_count(n: int, level: float) -> Inputs:
    return {"successes": np.arange(n + 1), "n": n, "level": level}


def _holds(ends: Array, p: Array | float) -> Array:
    return (ends[:, 0] <= p) & (p <= ends[:, 1])


def _at(ends: Array, p: Array) -> Array:
    n = len(ends) - 1
    return np.sum(binom.pmf(np.arange(n + 1), n, p[:, None]) * _holds(ends, p[:, None]), axis=1)


def _least(ends: Array) -> tuple[float, float]:
    """Coverage is least just outside an end."""
    p = np.r_[ends[:, 0] - 1e-9, ends[:, 1] + 1e-9, np.linspace(0, 1, 21)].clip(1e-9, 1 - 1e-9)
    cover = _at(ends, p)
    return float(cover.min()), float(p[cover.argmin()])


def _average(ends: Array) -> tuple[float, float]:
    """Under a uniform p, each count is as likely as another, and then p has a beta law."""
    k = np.arange(len(ends))[:, None]
    return float(np.diff(betainc(k + 1, len(ends) - k, ends)).mean()), np.nan


def _saw_tooth(ends: Array, level: float) -> Plot:
    p = np.linspace(0.001, 0.999, 600)
    series = [
        Series.of("coverage", p, _at(ends, p)),
        Series.of("its level", [0, 1], [level] * 2, "dashed"),
    ]
    return Plot(
        f"The exact coverage for n = {len(ends) - 1}.",
        series,
        x_label="the true p",
        y_label="coverage",
    )
