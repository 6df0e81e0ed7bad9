"""From a claim to its evidence."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.claims.kinds import (
    Claim,
    Covariance,
    Distribution,
    Exact,
    Loewner,
    Mean,
    Proportion,
    Quantile,
    Statistic,
)

from .counts import DistributionRule, ProportionRule, QuantileRule
from .draws import Draws, NotFinite, batched
from .evidence import Evidence, Verdict
from .exact import judge_exact
from .means import CovarianceRule, LoewnerRule, MeanRule
from .sequential import Rule, decide

_RULES: dict[type[Claim], Callable[[Any, Draws], Rule]] = {
    Mean: MeanRule,
    Covariance: CovarianceRule,
    Loewner: LoewnerRule,
    Proportion: ProportionRule,
    Quantile: QuantileRule,
    Distribution: DistributionRule,
}


def judge(
    claim: Any, *, seed: int, key: str, max_draws: int | None = None, condition: float = 1.0
) -> Evidence:
    """Judge one claim on the draws that `seed` and `key` determine."""
    if isinstance(claim, Exact):
        return judge_exact(claim, condition)
    statistic = claim.statistic
    if isinstance(claim, Covariance) and claim.mean is None:
        statistic = _centred_by_pairs(statistic)
    try:
        draws = Draws(statistic, seed, key)
        evidence = decide(_RULES[type(claim)](claim, draws), draws, max_draws)
    except NotFinite as error:
        return Evidence(type(claim).__name__.lower(), "=", Verdict.ERROR, note=str(error))
    if isinstance(claim, Distribution):
        part = DistributionRule.parts[evidence.points.index(evidence.point)]  # type: ignore[arg-type]
        return replace(evidence, note="; ".join(filter(None, [part, evidence.note])))
    point = evidence.point
    if (
        evidence.kind == "mean"
        and evidence.verdict == Verdict.FAIL
        and point
        and point.low == point.high
    ):
        evidence = replace(
            evidence, note="every draw was the same: does it use the rng it is given?"
        )
    if isinstance(claim, Mean) and claim.along:
        return _placed(evidence, claim.along[0], np.ravel(claim.along[1]))
    return evidence


def _centred_by_pairs(statistic: Statistic) -> Statistic:
    draw = batched(statistic)

    def difference(rng: Rng, size: int) -> Array:
        first, second = (np.asarray(draw(rng, size), dtype=float) for _ in range(2))
        return (first - second) / np.sqrt(2)

    return difference


def _placed(evidence: Evidence, name: str, positions: Array) -> Evidence:
    if len(positions) != evidence.parts:
        raise DeclarationError(
            f"along= has {len(positions)} positions for {evidence.parts} entries. Give one each."
        )
    points = [replace(p, x=float(x)) for p, x in zip(evidence.points, positions, strict=False)]
    return replace(evidence, along=name, points=points)
