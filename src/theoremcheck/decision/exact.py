"""The verdict on a comparison that only rounding can blur."""

import numpy as np

from theoremcheck._base import EPSILON, DeclarationError
from theoremcheck.claims.kinds import Exact

from .evidence import Evidence, Point, Verdict

_ROUNDING_GROWTH = 256
_LOOSEST = 1e-2


def judge_exact(claim: Exact, condition: float) -> Evidence:
    """`condition` is how much the scenario amplifies rounding, unless the claim has its own."""
    value = np.asarray(claim.value, dtype=float)
    if not value.size:
        return Evidence("exact", claim.relation, Verdict.SKIP, note="there is nothing to compare")
    try:
        target, scale = (
            np.broadcast_to(a, value.shape).ravel() for a in (claim.target, claim.unit)
        )
    except ValueError:
        raise DeclarationError(
            f"The value has shape {value.shape}, the target {claim.target.shape} and the scale "
            f"{claim.unit.shape}. Give one target, or one for each entry."
        ) from None
    value = value.ravel()
    if not np.isfinite(value).all():
        return Evidence("exact", claim.relation, Verdict.ERROR, note="the value is NaN or infinite")

    tolerance = max(EPSILON**0.5, _ROUNDING_GROWTH * EPSILON * (claim.condition or condition))
    if tolerance > _LOOSEST:
        note = (
            f"rounding could explain an error of {tolerance:.0%}: use a better conditioned design"
        )
        return Evidence("exact", claim.relation, Verdict.INCONCLUSIVE, note=note)

    gap = (value - target) / scale
    excess = {"=": np.abs(gap), "≠": np.abs(gap), "≤": gap, "<": gap, "≥": -gap, ">": -gap}
    part = int(excess[claim.relation].argmax())
    worst = excess[claim.relation][part]
    holds = {"≠": worst > tolerance, "<": worst < -tolerance, ">": worst < -tolerance}.get(
        claim.relation, worst <= tolerance
    )
    got, unit = float(value[part]), float(scale[part])
    point = Point(got, got, got, float(target[part]), float(tolerance * unit), unit)
    verdict = Verdict.PASS if holds else Verdict.FAIL
    return Evidence("exact", claim.relation, verdict, point, entries=value.size)
