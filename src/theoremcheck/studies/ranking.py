"""Which methods are best in each cell, by paired differences on the data that they share."""

import numpy as np
from scipy.special import ndtri

from theoremcheck._base import Array
from theoremcheck.record.study import goal_of

from .measures import Estimates


def unbeaten(estimates: Estimates, measure: str) -> Array | None:
    """By group, whether the leader of its cell is no better than it, at 5% over all the pairs."""
    count, goal = len(estimates.methods), goal_of(measure, estimates.level)
    if goal is None or count < 2:
        return None
    goals = np.full(len(estimates.n), goal)
    if measure == "power":
        # Where there is no effect, a test should reject as often as α, and no more.
        effects = estimates.total(np.broadcast_to(estimates.truth, len(estimates.group)) != 0)
        goals[np.repeat(effects.reshape(-1, count).sum(axis=1) == 0, count)] = 1 - estimates.level
    with np.errstate(all="ignore"):
        value, is_a_point = estimates.measure(measure, estimates.methods[0])[0], np.isfinite(goals)
        loss = np.where(is_a_point, np.abs(value - goals), -np.sign(goals) * value)
        places = np.nan_to_num(loss, nan=np.inf).reshape(-1, count).argmin(axis=1)
        leader = np.repeat(np.arange(len(places)) * count + places, count)
        critical = ndtri(1 - 0.05 / (count * (count - 1)))
        gap, error = _combined(estimates, measure, leader, 1)
        # Nor may the two lie equally far from the goal, on opposite sides of it.
        apart = np.abs(value + value[leader] - 2 * goals)
        opposed = is_a_point & ~(apart > critical * _combined(estimates, measure, leader, -1)[1])
        beaten = (np.abs(gap) > critical * error) & ~opposed
    return ~beaten & ~np.isnan(value)


def _combined(estimates: Estimates, measure: str, leader: Array, sign: int) -> tuple[Array, Array]:
    """Each group's measure less `sign` times its leader's, and the error of that."""
    if found := estimates.resampled(measure):
        return found.less(leader, sign)
    scores, leads = _scores(estimates, measure), estimates.group == leader[estimates.group]
    theirs = np.full(estimates.replicate.max() + 1, np.nan)
    theirs[estimates.replicate[leads]] = scores[leads]
    gaps = scores - sign * theirs[estimates.replicate]
    mean, variance = estimates.moments(gaps, both := ~np.isnan(gaps))
    return mean, np.sqrt(variance / estimates.total(both))


def _scores(estimates: Estimates, measure: str) -> Array:
    """Their mean is the measure, or rises with it, to first order."""
    if (scores := estimates.scores("mse" if measure == "rmse" else measure)) is not None:
        return scores
    group, (mean, E2) = estimates.group, estimates.moments(estimates.steadied)
    squares = (estimates.steadied - mean[group]) ** 2
    if measure != "model_se_error":
        return squares
    variances = estimates.column("se") ** 2
    M2, E2 = estimates.moments(variances)[0][group], E2[group]
    return 100 * (np.sqrt(M2 / E2) * (1 + (variances / M2 - squares / E2) / 2) - 1)
