"""From a claim to its evidence."""

import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck._progress import Progress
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
    Rate,
    SameLaw,
)
from theoremcheck.claims.unjudged import taken_up

from .bounded import BoundedMeanRule
from .counts import DistributionRule, ProportionRule, QuantileRule, SameLawRule
from .draws import Draws, NotFinite, PairedSampler, Sampler, SizesSampler
from .evidence import Evidence, Verdict
from .exact import judge_exact
from .means import CovarianceRule, LoewnerRule, MeanRule, RateRule
from .sequential import Rule, decide

_RULES: dict[type[Claim], Callable[..., Rule]] = {
    Mean: MeanRule,
    Rate: RateRule,
    Covariance: CovarianceRule,
    Loewner: LoewnerRule,
    Proportion: ProportionRule,
    Quantile: QuantileRule,
    Distribution: DistributionRule,
    SameLaw: SameLawRule,
}


def rule_for(claim: Claim) -> Any:
    bounded = isinstance(claim, Mean) and not (claim.bounds is None and claim.sd_at_most is None)
    return BoundedMeanRule if bounded else _RULES[type(claim)]


def fewest_draws(claim: Claim) -> int:
    """With fewer, no claim of this kind is likely to pass."""
    return max(rule_for(claim).first_look, 64 if isinstance(claim, Proportion) else 1024)


def samplers_of(claim: Any) -> list[Sampler]:
    if isinstance(claim, Rate):
        return [SizesSampler(claim.error, claim.sizes)]
    if isinstance(claim, SameLaw):
        return [Sampler(claim.statistic), Sampler(claim.other)]
    paired = isinstance(claim, Covariance) and claim.mean is None
    return [(PairedSampler if paired else Sampler)(claim.statistic)]


def judge(
    claim: Any,
    *,
    seed: int,
    key: str,
    max_draws: int | None = None,
    condition: float = 1.0,
    hasty: bool = False,
) -> Evidence:
    """Judge one claim on the draws that `seed` and `key` determine.

    Batches are cheap, so a pass waits until rare events have had their chance, unless it is `hasty`
    or the draws are limited.
    """
    taken_up(claim)
    if isinstance(claim, Exact):
        return judge_exact(claim, condition)
    sampler, *more = samplers_of(claim)
    try:
        with Progress("draws") as progress:
            draws = Draws(sampler, seed, key, progress, claim.jobs, claim.max_seconds)
            quiet = Progress("draws", shown=False)
            others = [Draws(each, seed, f"{key}//other", quiet, claim.jobs) for each in more]
            claim = claim.in_order(sampler.labels)
            rule = rule_for(claim)(claim, draws, *others)
            limited = claim.max_seconds or (max_draws or math.inf) < rule.first_fail
            patient = sampler.batched and not (hasty or limited)
            evidence = decide(rule, draws, max_draws, first_pass=rule.first_fail * patient)
            if evidence.verdict == Verdict.FAIL and not claim.max_seconds:
                for each in (draws, *others):
                    each.watch.look_harder()
    except NotFinite as error:
        return Evidence(claim.kind, "=", Verdict.ERROR, note=str(error))
    notes = [evidence.note, *dict.fromkeys(each.watch.note for each in (draws, *others))]
    if isinstance(claim, Distribution):
        part = evidence.points.index(evidence.point)  # type: ignore[arg-type]
        where = f": {rule.in_words(part)}" if evidence.verdict != Verdict.PASS else ""
        notes.insert(0, DistributionRule.parts[part] + where)
    if evidence.relation in "<>" and claim.within not in (None, DEFAULT_MARGIN):
        notes.append("within= has no effect, since a strict inequality has no margin")
    evidence = replace(evidence, note="; ".join(filter(None, notes)))
    if isinstance(claim, Mean) and claim.along:
        return _placed(evidence, claim.along[0], np.ravel(claim.along[1]).tolist())
    return evidence


def _placed(evidence: Evidence, name: str, positions: list[Any]) -> Evidence:
    if len(positions) != evidence.parts:
        raise DeclarationError(
            f"along= has {len(positions)} positions for {evidence.parts} entries. Give one each."
        )
    if not all(isinstance(position, Real) and math.isfinite(position) for position in positions):
        evidence = replace(evidence, categories=[str(position) for position in positions])
        positions = list(range(len(positions)))
    points = [replace(p, x=float(x)) for p, x in zip(evidence.points, positions, strict=False)]
    point = points[evidence.points.index(evidence.point)] if points else evidence.point  # type: ignore[arg-type]
    return replace(evidence, along=name, point=point, points=points)
