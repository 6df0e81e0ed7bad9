"""Rules that rest on a standard error: means, rates, covariances and the Loewner order."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import Array, DeclarationError
from theoremcheck.claims.kinds import Covariance, Loewner, Mean, Rate, Relation
from theoremcheck.claims.values import as_numbers

from .draws import NotFinite, Source
from .sequential import Look, Rule, draws_that_fit, per_part, rounding_of
from .tails import Tail

# In standard errors. They allow for repeated looks and for skewness: they are calibrated, not
# derived from a nominal level.
Z_PASS, Z_FAIL = 4.5, 7.0
# A true claim takes about 40 (sd/margin)² draws. This much outlasts an outlier of squared t(5).
BUDGET_FACTOR = 512
_LARGEST_MATRIX = 40


class _MomentRule(Rule):
    """Keeps running sums and the largest values, so that memory does not grow with the draws."""

    first_look, looks = 4096, 14
    # A late fail costs a green suite nothing, and gives the guard enough tail to see.
    first_fail = 65536
    regime = "calibrated"

    def __init__(self, guard_margins: Array) -> None:
        self._guard_margins = guard_margins
        self._tails = [Tail(self.last_look) for _ in guard_margins]
        self._early: list[Array] = []
        self._median: Array | None = None

    def _guard(self, rows: Array) -> None:
        """Track the tail of each row, about the median of the first look."""
        if self._median is None:
            self._early.append(rows)
            return
        for tail, distances in zip(self._tails, np.abs(rows - self._median), strict=True):
            tail.add(distances)

    def look(self, draws: int) -> Look:
        if self._median is None:
            early = np.concatenate(self._early, axis=1)
            self._median, self._early = np.median(early, axis=1, keepdims=True), []
            self._guard(early)
        return self._intervals(draws)

    @abstractmethod
    def _intervals(self, draws: int) -> Look: ...

    def tail_shapes(self, draws: int, parts: Array) -> list[float]:
        shapes = [self._tails[part].shape(draws, self._guard_margins[part]) for part in parts]
        return [-np.inf if shape is None else shape for shape in shapes]

    def budget(self, look: Look, draws: int) -> float:
        spread = (look.narrow[1] - look.estimate) * np.sqrt(draws) / Z_PASS
        gap = look.scale if look.relation in "<>" else look.margin
        return max(self.first_fail, BUDGET_FACTOR * min(float(np.max(spread / gap)), 1e100) ** 2)


class MeanRule(_MomentRule):
    kind = "mean"

    def __init__(self, claim: Mean, draws: Source) -> None:
        if draws.pilot.dtype == bool and self.kind == "mean":
            raise DeclarationError(
                "The statistic is true or false. Claim a proportion, whose intervals are exact."
            )
        draws_that_fit(draws, self.first_look)
        self._relation, self._rounding = claim.relation, rounding_of(claim, draws)
        self._target, self._scale = per_part(claim.target, draws), per_part(claim.unit, draws)
        self._margin = 0.0 if claim.strict else claim.within
        super().__init__(np.full(len(self._target), self._margin))
        self._count, self._mean, self._squares = 0, *np.zeros((2, len(self._target)))

    def add(self, values: Array) -> None:
        rows = np.ascontiguousarray(values.reshape(len(values), -1).T)
        rows = (rows - self._target[:, None]) / self._scale[:, None]
        self._guard(rows)
        # Chan's update: sums of squares about each chunk's own mean do not cancel.
        size, mean = len(values), rows.mean(axis=1)
        centred, shift = rows - mean[:, None], mean - self._mean
        share = size / (self._count + size)
        self._squares = self._squares + np.vecdot(centred, centred) + shift**2 * self._count * share
        self._mean = self._mean + shift * share
        self._count += size

    def _intervals(self, draws: int) -> Look:
        estimate = self._target + self._scale * self._mean
        error = self._scale * np.sqrt(self._squares / max(draws - 1, 1) / draws)
        narrow, wide = ((estimate - z * error, estimate + z * error) for z in (Z_PASS, Z_FAIL))
        sizes = self._target, self._margin * self._scale, self._scale, self._rounding
        return Look(self._relation, estimate, narrow, wide, *sizes)


class RateRule(MeanRule):
    """The slope of the logarithms of the means, with its standard error by the delta method."""

    kind = "rate"

    def __init__(self, claim: Rate, draws: Source) -> None:
        if draws.pilot.ndim != 2:
            raise DeclarationError("The error is an array. Return one number, such as its norm.")
        unit = np.abs(draws.pilot, dtype=float).mean() or 1.0
        super().__init__(Mean(claim.error, above=0, scale=unit), draws)
        self._claim, logs = claim, np.log(np.asarray(claim.sizes, dtype=float))
        starts = [0, (len(logs) - 1) // 2] if len(logs) > 3 else [0]
        used = np.arange(len(logs)) >= np.array(starts)[:, None]
        centred = used * (logs - np.mean(logs * np.ones(used.shape), 1, where=used, keepdims=True))
        self._slopes = -centred / np.vecdot(centred, centred)[:, None]

    def add(self, values: Array) -> None:
        if values.min() < 0:
            raise NotFinite(f"the error was {values.min():.3g}: return its size, or its square")
        super().add(values)

    def _intervals(self, draws: int) -> Look:
        if not self._mean.all():
            raise NotFinite("the error was zero in every draw at one size, so it has no rate")
        estimate = self._slopes @ np.log(self._mean)
        error = np.sqrt(
            self._slopes**2 @ (self._squares / self._mean**2) / max(draws - 1, 1) / draws
        )
        narrow, wide = ((estimate - z * error, estimate + z * error) for z in (Z_PASS, Z_FAIL))
        claim, one = self._claim, np.ones(len(estimate))
        return Look(
            claim.relation, estimate, narrow, wide, claim.target * one, claim.within * one, one
        )

    def tail_shapes(self, draws: int, parts: Array) -> list[float]:
        return [max(super().tail_shapes(draws, np.arange(len(self._mean))))] * len(parts)


class _MatrixRule(_MomentRule):
    """Bounds every eigenvalue of a mean of symmetric matrices at once.

    The radius √tr C + z√λmax(C), with C the covariance of the mean, covers all directions, so none
    is chosen on the draws that test it.
    """

    def __init__(self, relation: Relation, scale: ArrayLike, within: float, size: int) -> None:
        super().__init__(np.array([within]))
        self._relation, self._within = relation, within
        self._whiten = _whitener(np.atleast_2d(as_numbers(scale, "matrix")), size)
        self._rows, self._columns = np.triu_indices(size)
        # Off-diagonal entries occur twice in the matrix.
        self._lengths = np.where(self._rows == self._columns, 1.0, np.sqrt(2))
        self._sum = np.zeros(len(self._rows))
        self._products = np.zeros((len(self._rows), len(self._rows)))

    def _outer(self, vectors: Array) -> tuple[Array, Array]:
        """The upper triangle of each whitened uuᵀ, as a column, and each ‖u‖²."""
        u = self._whiten @ vectors.T
        return u[self._rows] * u[self._columns], np.einsum("ij,ij->j", u, u)

    def _accumulate(self, entries: Array, squared_norms: Array) -> None:
        self._guard(squared_norms[None])
        self._sum += entries.sum(axis=1)
        self._products += entries @ entries.T

    def _matrix(self, draws: int) -> Array:
        matrix = np.zeros_like(self._whiten)
        matrix[self._rows, self._columns] = matrix[self._columns, self._rows] = self._sum / draws
        return matrix

    def _eigenvalue_look(self, draws: int, target: float) -> Look:
        mean = self._sum / draws
        C = (self._products / draws - np.outer(mean, mean)) * np.outer(self._lengths, self._lengths)
        spectrum = np.linalg.eigvalsh(C / draws).clip(0)
        lowest, highest = np.linalg.eigvalsh(self._matrix(draws), UPLO="U")[[0, -1]]
        farthest = max(lowest, highest, key=lambda value: abs(value - target))
        estimate = np.array([{"=": farthest, "≤": highest, "≥": lowest}[self._relation]])
        radii = (np.sqrt(spectrum.sum()) + z * np.sqrt(spectrum[-1]) for z in (Z_PASS, Z_FAIL))
        narrow, wide = ((estimate - radius, estimate + radius) for radius in radii)
        one = np.ones(1)
        return Look(self._relation, estimate, narrow, wide, target * one, self._within * one, one)


class CovarianceRule(_MatrixRule):
    """Its estimate is the variance over the theory's, in the least favourable direction."""

    kind = "covariance"

    def __init__(self, claim: Covariance, draws: Source) -> None:
        super().__init__(claim.relation, claim.target, claim.within, draws.pilot[0].size)
        self._mean = per_part(0.0 if claim.mean is None else claim.mean, draws)
        self._mean_is_stated = claim.mean is not None
        self._drift = np.zeros(len(self._mean))

    def add(self, values: Array) -> None:
        centred = values.reshape(len(values), -1) - self._mean
        self._accumulate(*self._outer(centred))
        if self._mean_is_stated:
            self._drift += np.ones(len(centred)) @ centred

    def _intervals(self, draws: int) -> Look:
        look = self._eigenvalue_look(draws, target=1.0)
        if self._relation != "≤" and look.estimate[0] >= 1 - self._within and self._is_off(draws):
            off = max(self._drift / draws, key=abs)
            raise NotFinite(
                f"the draws are {off:+.3g} from the stated mean: correct it, or omit it"
            )
        return look

    def _is_off(self, draws: int) -> bool:
        """The square of an error in the stated mean would make up for variance that is not there.

        `share` is the most that it makes up in any direction.
        """
        error = self._whiten @ self._drift / draws
        share = error @ np.linalg.lstsq(self._matrix(draws), error)[0]
        return bool(share > max((Z_FAIL + np.sqrt(len(error))) ** 2 / draws, self._within / 4))


class LoewnerRule(_MatrixRule):
    """Its estimate is the largest eigenvalue of E aaᵀ − E bbᵀ, in units of the scale."""

    kind = "loewner"

    def __init__(self, claim: Loewner, draws: Source) -> None:
        if len(draws.pilot.shape[1:]) != 2 or draws.pilot.shape[1:][0] != 2:
            raise DeclarationError(
                f"One draw has shape {draws.pilot.shape[1:]}. Return a pair (a, b) of vectors."
            )
        super().__init__("≤", claim.scale, claim.within, draws.pilot.shape[1:][1])

    def add(self, values: Array) -> None:
        (a, a_norms), (b, b_norms) = self._outer(values[:, 0]), self._outer(values[:, 1])
        self._accumulate(a - b, a_norms + b_norms)

    def _intervals(self, draws: int) -> Look:
        return self._eigenvalue_look(draws, target=0.0)


def _whitener(matrix: Array, size: int) -> Array:
    if matrix.shape != (size, size) or size > _LARGEST_MATRIX:
        raise DeclarationError(
            f"One draw has {size} entries and the matrix has shape {matrix.shape}. They must "
            f"match, with at most {_LARGEST_MATRIX} entries: project onto fewer directions."
        )
    try:
        root = np.linalg.cholesky(matrix)
        whiten = np.linalg.inv(root)
    except np.linalg.LinAlgError:
        whiten = np.zeros_like(matrix)
    if not np.allclose(whiten @ matrix @ whiten.T, np.eye(size), atol=1e-4):
        raise DeclarationError(
            f"The matrix {matrix.tolist()} is not symmetric positive definite. If it is singular, "
            "project the statistic onto the directions in which it varies."
        )
    return whiten
