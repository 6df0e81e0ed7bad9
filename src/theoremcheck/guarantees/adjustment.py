"""Adjustments of p-values for many tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call

from . import levels
from .asking import Answers, Asker
from .counting import chances, explained, finding, share
from .guarantee import Case, Guarantee

_NAMES = {
    "bonferroni": "Bonferroni's",
    "holm": "Holm's",
    "bh": "Benjamini and Hochberg's",
    "by": "Benjamini and Yekutieli's",
}
_SIZES, _EACH = (1, 2, 3, 4, 6, 10, 50), 64


def adjusted(
    method: str, p: Array, running: bool = True, rank_from: int = 1, sort: bool = False
) -> Array:
    """Of each row. The options are its usual slips."""
    m, order = p.shape[1], np.argsort(p, axis=1, kind="stable")
    rank = np.arange(m) + float(rank_from)
    harmonic = np.sum(1 / np.arange(1, m + 1))
    factors = {"bonferroni": m, "holm": m + 1 - rank, "bh": m / rank, "by": m * harmonic / rank}
    values = factors[method] * np.take_along_axis(p, order, axis=1)
    if running and method == "holm":
        values = np.maximum.accumulate(values, axis=1)
    elif running:
        values = np.minimum.accumulate(values[:, ::-1], axis=1)[:, ::-1]
    return np.minimum(
        values if sort else np.take_along_axis(values, order.argsort(axis=1), axis=1), 1
    )


def _short(rng: Rng, m: int) -> Array:
    """Of two decimals, and so with ties, and some as small as real ones."""
    scale = rng.choice([0.06, 0.3, 1], (_EACH, 1))
    return np.vstack(
        [np.ceil(100 * scale * rng.random((_EACH, m))) / 100, rng.random((_EACH, m)) ** 8]
    )


def _exactly(
    adjust: "PAdjust", is_right: Callable[[Array, Array], Array], complaint: str, passed: str
) -> Case:
    def run(rng: Rng, most: int) -> Finding:
        for m in (m for m in _SIZES if adjust.allows({"n": m})):
            got = adjust.asker(m).ask({"p": (p := _short(rng, m))})
            if not (right := is_right(p, got)).all():
                row = int(right.argmin())
                given, answer = ([float(f"{v:.6g}") for v in each[row]] for each in (p, got))
                wanted = adjust.method and str(adjusted(adjust.method, p)[row].round(9).tolist())
                summary = f"for the p-values {given}, {adjust.name} returns {answer}, {complaint}"
                summary += f". The right answer is {wanted}" if wanted else ""
                example = adjust.asker(m).example({"p": p}, row, right=wanted or "")
                return explained(
                    Finding(verdict=Verdict.FAIL, summary=summary), adjust.cause(rng), example
                )
        return Finding(verdict=Verdict.PASS, summary=passed)

    return Case(run, 2 * _EACH * len(_SIZES), 2 * _EACH * len(_SIZES))


def order(adjust: "PAdjust", quick: bool) -> dict[str, Case]:
    """It keeps the order of the p-values, ties included, and never lowers one."""

    def keeps(p: Array, got: Array) -> Any:
        return ~((p[:, :, None] <= p[:, None]) & (got[:, :, None] > got[:, None] * (1 + 1e-9))).any(
            axis=(1, 2)
        )

    def never_lowers(p: Array, got: Array) -> Any:
        return (got >= p * (1 - 1e-9) - 1e-15).all(axis=1)

    return {
        "kept": _exactly(adjust, keeps, "which are not in the same order", "it keeps their order"),
        "never lower": _exactly(adjust, never_lowers, "and so lowers one", "it lowers none"),
    }


def formula(adjust: "PAdjust", quick: bool) -> dict[str, Case]:
    """It is the method that it names."""
    if not (method := adjust.method):
        return {}

    def agrees(p: Array, got: Array) -> Any:
        return np.isclose(got, adjusted(method, p), 1e-9, 1e-15).all(axis=1)

    words = f"{_NAMES[method]} adjustment"
    return {method: _exactly(adjust, agrees, f"which is not {words}", f"it is {words}")}


def errors(adjust: "PAdjust", quick: bool) -> dict[str, Case]:
    """It controls its error rate on independent tests, whether or not some nulls are false."""
    alphas, what = levels.alphas(quick), adjust.choices["controls"][adjust.controls]

    def run(m: int, false: int, rng: Rng, most: int) -> Finding:
        def draw(rng: Rng, count: int) -> dict[str, Array]:
            return {"p": ndtr(rng.normal(size=(count, m)) - 4 * (np.arange(m) < false))}

        def events(count: int) -> Iterator[Array]:
            for _, got in adjust.asker(m).stream(draw, rng, count):
                rejected = got[:, :, None] <= alphas
                wrongly = rejected[:, false:].sum(axis=1)
                # A coin with the chance of the false share has the false discovery rate as its
                # chance.
                coin = rng.random(wrongly.shape) * rejected.sum(axis=1) * (adjust.controls == "fdr")
                yield wrongly > coin

        found = chances(events, "≤", alphas, levels.MARGIN * alphas, most)
        assert found.point
        summary = (
            f"{adjust.name} has a {what} of {share(found.point.estimate)} at α = "
            f"{found.point.target:g}, on {m} tests with {false} false nulls"
        )
        result = finding(replace(found, label=what), summary)
        return explained(result, adjust.cause(rng)) if found.verdict == Verdict.FAIL else result

    cases = [(10, 0), (10, 5), (2, 0), (20, 18), (100, 0)]
    return {
        f"{m} tests, {false} false nulls": Case(
            partial(run, m, false), levels.usual_draws(quick), facts={"n": m}, quick=place < 3
        )
        for place, (m, false) in enumerate(cases)
    }


def power(adjust: "PAdjust", quick: bool) -> dict[str, Case]:
    """It rejects a p-value that is a hundredth of what Bonferroni's would."""

    def rejects(p: Array, got: Array) -> Any:
        return ((got <= 0.05) | (p > 0.0005 / p.shape[1])).all(axis=1)

    return {
        "a tiny p": _exactly(
            adjust, rejects, "and so rejects nothing at 0.05", "it rejects a tiny p"
        )
    }


@dataclass(frozen=True, eq=False)
class PAdjust(Guarantee):
    """f(p) -> adjusted: p-values that allow for their number.

    It `controls` the "fwer" or the "fdr". A `method` is compared exactly, and implies its promise:
    "bonferroni", "holm", "bh" or "by".
    """

    controls: str | None = field(default=None, kw_only=True)
    method: str | None = field(default=None, kw_only=True)

    title, takes = "an adjustment of p-values", ("p",)
    topic, families = "adjustment", (order, formula, power, errors)
    choices = {
        "controls": {"fwer": "familywise error rate", "fdr": "false discovery rate"},
        "method": {None: "", **_NAMES},
    }

    def __post_init__(self) -> None:
        implied = "fwer" if self.method in ("bonferroni", "holm") else "fdr"
        vars(self)["controls"] = self.controls or implied
        super().__post_init__()

    def asker(self, m: int) -> Asker:
        def is_sound(p: Array) -> Any:
            return ((p >= 0) & (p <= 1 + 1e-12)).all(axis=1)

        return Asker(
            self.subject, Answers("adjusted", (m,), is_sound, f"{m} p-values, each from 0 to 1")
        )

    def cause(self, rng: Rng) -> str:
        p = _short(rng, 6)[_EACH:]
        got, suspects = self.asker(6).ask({"p": p}), {"returns the p-values as they are": p}
        for method, name in _NAMES.items():
            extreme = "maximum" if method == "holm" else "minimum"
            suspects |= (
                {} if method == self.method else {f"is {name} adjustment": adjusted(method, p)}
            )
            suspects[f"is {name} adjustment without the running {extreme}"] = adjusted(
                method, p, running=False
            )
            suspects[f"is {name} adjustment with the ranks off by one"] = adjusted(
                method, p, rank_from=2
            )
            suspects[f"is {name} adjustment, returned in sorted order"] = adjusted(
                method, p, sort=True
            )
        if self.method and np.allclose(got, adjusted(self.method, p), 1e-9, 0):
            return ""
        return next(
            (text for text, values in suspects.items() if np.allclose(got, values, 1e-9, 0)), ""
        )

    def profile(self, quick: bool) -> Profile:
        kind = f"{_NAMES[self.method]} adjustment" if self.method else self.title
        promise = f"{kind}, which controls the {self.choices['controls'][self.controls]}"
        return Profile(
            kind=promise, takes=[], accuracy=levels.accuracy(quick), unchecked=["dependent tests"]
        )

    def plainest(self) -> list[Call]:
        return [
            self.asker(10).call_for(
                {"p": np.random.default_rng(0).random((self.draws_a_call, 10))}, 0
            )
        ]
