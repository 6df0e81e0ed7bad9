"""The verdict on a comparison that only rounding can blur."""

import numpy as np

from theoremcheck._base import Array, DeclarationError, precision_of
from theoremcheck.claims.kinds import Exact, Relation
from theoremcheck.claims.labels import labels_of
from theoremcheck.claims.values import as_whole_numbers

from .evidence import Evidence, Point, Verdict

_ROUNDING_GROWTH = 256
# A small entry may be what is left of large ones, and so carry this many of their roundings.
_CANCELLATION = 1024
_LOOSEST = 1e-2


def judge_exact(claim: Exact, condition: float) -> Evidence:
    """`condition` is how much the scenario amplifies rounding, unless the claim has its own."""
    claim = claim.in_order(labels_of(claim.value))
    relation, value = claim.relation, claim.numbers
    if not value.size:
        return Evidence("exact", relation, Verdict.SKIP, note="there is nothing to compare")
    whole = None if claim.scale is not None else _whole_numbers(claim)
    unit = np.ones(()) if whole and not claim.target.any() else claim.unit
    try:
        target, scale = (np.broadcast_to(a, value.shape).ravel() for a in (claim.target, unit))
    except ValueError:
        raise DeclarationError(
            f"The value has shape {value.shape}, the target {claim.target.shape} and the scale "
            f"{unit.shape}. Give one target, or one for each entry."
        ) from None
    value = value.ravel()
    if not np.isfinite(value).all():
        return Evidence("exact", relation, Verdict.ERROR, note="the value is NaN or infinite")

    epsilon, condition = precision_of(claim.value, claim.stated), claim.condition or condition
    tolerance = max(epsilon**0.5, _ROUNDING_GROWTH * epsilon * condition)
    if tolerance > _LOOSEST:
        remedy = (
            "more precise numbers" if epsilon**0.5 > _LOOSEST else "a better conditioned design"
        )
        note = f"rounding could explain an error of {tolerance:.0%}: use {remedy}"
        return Evidence("exact", relation, Verdict.INCONCLUSIVE, note=note)
    if whole:
        gap = np.subtract(*whole)
        return _compare(relation, value, target, np.ravel(gap).astype(float), 0 * scale, scale)

    gap = value - target
    evidence = _compare(relation, value, target, gap, tolerance * scale, scale)
    if claim.scale is not None:
        return evidence
    cancellation = min(min(_CANCELLATION * epsilon, epsilon**0.75) * condition, tolerance)
    own = _own_margins(target, tolerance, cancellation, epsilon)
    if relation in "≠<>":
        # A large entry's rounding does not hide the gap in a small one. Zero has no size.
        return _compare(
            relation, value, target, gap, np.where(target, own, tolerance * scale), scale
        )
    if evidence.verdict != Verdict.PASS:
        return evidence
    closer = _compare(relation, value, target, gap, own, scale)
    if closer.verdict == Verdict.PASS:
        return evidence
    note = (
        "this entry is wrong for its own size, and right only beside the largest: pass scale=, "
        "one for each entry or one for all"
    )
    return Evidence("exact", relation, Verdict.INCONCLUSIVE, closer.point, note=note)


def _whole_numbers(claim: Exact) -> tuple[Array, Array] | None:
    """The value and the target, if neither has anything to round."""
    target = as_whole_numbers(claim.stated)
    value = None if target is None else as_whole_numbers(claim.value)
    return None if value is None or target is None else (value, target)


def _own_margins(target: Array, tolerance: float, cancellation: float, epsilon: float) -> Array:
    """What rounding may do to each entry, if that does not depend on the units of the others."""
    sizes = np.abs(target)
    margins = np.maximum(tolerance * sizes, cancellation * sizes.max())
    for place in np.flatnonzero((sizes > 0) & (sizes < margins / _LOOSEST)):
        # A round number was meant. Any other this small may itself be what rounding left.
        if abs(float(f"{sizes[place]:.4g}") / sizes[place] - 1) <= epsilon / 2:
            margins[place] = _LOOSEST * sizes[place]
    return margins


def _compare(
    relation: Relation, value: Array, target: Array, gap: Array, margin: Array, scale: Array
) -> Evidence:
    excess = np.abs(gap) if relation in "=≠" else gap if relation in "≤<" else -gap
    beyond = excess + margin if relation in "<>" else excess - margin
    part = int((beyond / scale).argmax())
    holds = {"≠": beyond[part] > 0, "<": beyond[part] < 0, ">": beyond[part] < 0}.get(
        relation, beyond[part] <= 0
    )
    note, got, wanted = "", value[part], target[part]
    if np.iscomplexobj(gap):
        note, got, wanted = f"the distance of {got:.6g} from {wanted:.6g}", abs(gap[part]), 0.0
    got = float(got)
    point = Point(got, got, got, float(wanted), float(margin[part]), float(scale[part]))
    verdict = Verdict.PASS if holds else Verdict.FAIL
    return Evidence("exact", relation, verdict, point, entries=value.size, note=note)
