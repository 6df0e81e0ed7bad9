"""Figures that carry no verdict: a promise against the sample size, and outside its assumptions."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.record.schema import Finding

from .asking import Unanswered
from .counting import chances, share
from .data import LARGE, Data
from .guarantee import Case
from .levels import MARGIN

_SIZES, _FEW_DRAWS = (5, 10, 20, 50, 100, LARGE), 2048
# Whether each of so many data sets led it astray, which it promises for 5% of them.
Misses = Callable[[int], Iterable[Array]]


def by_size(promise: Any, misses: Callable[[Data, Rng], Misses], what: str) -> dict[str, Case]:
    """An approximate promise is tried on the first of its data, until each size is decided."""
    first, draws = promise.nulls[0], 2**14 if promise.approximate else _FEW_DRAWS
    grown = [
        replace(first, sizes=tuple(n * min(k // min(first.sizes), 2) for k in first.sizes))
        for n in _SIZES
    ]
    tried = [
        data for data in grown[: None if promise.approximate else 4] if promise.allows(data.facts)
    ]

    def run(rng: Rng, most: int) -> Finding:
        found: dict[int, Evidence | None] = {min(data.sizes): None for data in tried}
        for data in tried:
            try:
                found[min(data.sizes)] = _rate(misses(data, rng), min(draws, most // len(tried)))
            except Unanswered as trouble:
                if trouble.message.startswith(("hung", "crashed")):
                    break
        return _by_size(found, what, first.law, promise.approximate)

    case = Case(run, draws * len(tried) // 2, draws * len(tried), quick=False)
    return {f"{first.law} data": case} if tried else {}


def _rate(misses: Misses, most: int) -> Evidence:
    return chances(lambda n: (each[:, None] for each in misses(n)), "≤", 0.05, MARGIN * 0.05, most)


def _by_size(found: dict[int, Evidence | None], what: str, law: str, approximate: bool) -> Finding:
    points = {n: each.point for n, each in found.items() if each and each.point}
    rates = (
        f"{share(points[n].estimate) if n in points else 'no answer'} at n = {n}" for n in found
    )
    summary = f"{what}: {', '.join(rates)}"
    unproven = [n for n, each in found.items() if not each or each.verdict != Verdict.PASS]
    if approximate and (holding := [n for n in found if n > max(unproven, default=0)]):
        summary = f"its promise is seen to hold from n = {holding[0]}; {summary}"
    seen, low, high = (
        [getattr(p, k) for p in points.values()] for k in ("estimate", "low", "high")
    )
    series = [
        Series.of("seen", [*points], seen, "points", low=low, high=high),
        Series.of("promised", [*points], [0.05] * len(points), "dashed"),
    ]
    caption = f"On {law} data, against the size of the smaller sample."
    plots = [Plot(caption, series, x_label="n", y_label=what, log_x=True)] if points else []
    symptom = "is approximate" if approximate else ""
    return Finding(verdict=Verdict.SKIP, summary=summary, symptom=symptom, plots=plots)


def what_happens(data: Data, misses: Callable[[Rng, int], Iterable[Array]], what: str) -> Case:
    def run(rng: Rng, most: int) -> Finding:
        try:
            rate = np.concatenate(list(misses(rng, most))).mean()
            outcome = f"{what} {rate:.1%} of the time, in {most:,} data sets"
        except Unanswered as trouble:
            outcome, rate = trouble.message, 1
        symptom = "breaks its promise outside its assumptions" if rate > 0.07 else ""
        return Finding(
            verdict=Verdict.SKIP,
            summary=f"on {data}, which is outside its assumptions, it {outcome}",
            symptom=symptom,
        )

    return Case(run, 2 * _FEW_DRAWS, 2 * _FEW_DRAWS, data.facts, quick=False)
