"""From a claim to its evidence."""

import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.claims.kinds import (
    DEFAULT_MARGIN,
    Claim,
    Covariance,
    Distribution,
    Exact,
    Loewner,
    Mean,
    Proportion,
    Quantile,
)

from .counts import DistributionRule, ProportionRule, QuantileRule
from .draws import Draws, NotFinite, PairedSampler, Sampler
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
    paired = isinstance(claim, Covariance) and claim.mean is None
    sampler = (PairedSampler if paired else Sampler)(claim.statistic)
    try:
        draws = Draws(sampler, seed, key)
        claim = claim.in_order(sampler.labels)
        evidence = decide(_RULES[type(claim)](claim, draws), draws, max_draws)
    except NotFinite as error:
        return Evidence(claim.kind, "=", Verdict.ERROR, note=str(error))
    notes = [evidence.note, draws.watch.note]
    if isinstance(claim, Distribution):
        notes.insert(0, DistributionRule.parts[evidence.points.index(evidence.point)])  # type: ignore[arg-type]
    if evidence.relation in "<>" and claim.within not in (None, DEFAULT_MARGIN):
        notes.append("within= has no effect, since a strict inequality has no margin")
    evidence = replace(evidence, note="; ".join(filter(None, notes)))
    if isinstance(claim, Mean) and claim.along:
        return _placed(evidence, claim.along[0], np.ravel(claim.along[1]).tolist())
    return evidence


def fewest_draws(claim: Claim) -> int:
    """No verdict on such a claim can come sooner."""
    return _RULES[type(claim)].first_look  # type: ignore[attr-defined]


def _placed(evidence: Evidence, name: str, positions: list[Any]) -> Evidence:
    if len(positions) != evidence.parts:
        raise DeclarationError(
            f"along= has {len(positions)} positions for {evidence.parts} entries. Give one each."
        )
    if not all(isinstance(position, Real) and math.isfinite(position) for position in positions):
        evidence = replace(evidence, categories=[str(position) for position in positions])
        positions = list(range(len(positions)))
    points = [replace(p, x=float(x)) for p, x in zip(evidence.points, positions, strict=False)]
    return replace(evidence, along=name, points=points)
