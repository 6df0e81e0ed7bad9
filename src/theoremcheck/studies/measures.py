"""The performance measures of a table of estimates, with their Monte Carlo errors.

They are those of Morris, White and Crowther (2019), as the R package rsimsum computes them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from theoremcheck._base import Array, DeclarationError

from .bootstrap import Resampled, resampled
from .table import Table, either

USUAL = (
    "bias",
    "empirical_se",
    "mse",
    "model_se",
    "model_se_error",
    "precision_gain",
    "coverage",
    "unbiased_coverage",
    "power",
)
MEASURES = (*USUAL, "mean", "mean_se", "interval_width", "rmse", "relative_bias", "median_bias")
SHARES = ("coverage", "unbiased_coverage", "power")
COLUMNS = ("method", "measure", "estimate", "mcse", "usable", "failed", "warned")
Measure = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Estimates(Table):
    """With its measures. Those of the user's `own` are functions of a group's rows."""

    own: Mapping[str, Callable[[pd.DataFrame], float]] = field(default_factory=dict)

    def _covers(self, value: Any) -> Array:
        low, high = self.interval
        return np.where(np.isnan(low + value), np.nan, (low <= value) & (value <= high))

    def _rejects(self) -> Array:
        tail, b, se = (1 + self.level) / 2, self.column("estimate"), self.column("se")
        critical = stdtrit(self.power_df, tail) if self.power_df else ndtri(tail)
        rejects = wald = (np.abs(b) >= critical * se) + 0 * se
        if "low" in self.frame:
            rejects = np.where(np.isnan(self.column("low")), rejects, 1 - self._covers(0))
        if "p" in self.frame:
            p = self.column("p")
            rejects = either((p <= round(1 - self.level, 12)) + 0 * p, rejects)
        return either(wald, rejects) if self.power_df else rejects

    def scores(self, measure: str) -> Array | None:
        """For a measure that is a mean over the replicates, what each row adds to it."""
        b = self.column("estimate")
        scores: dict[str, Callable[[], Array]] = {
            "mean": lambda: b,
            "bias": lambda: b - self.truth,
            "relative_bias": lambda: (b - self.truth) / np.where(self.truth, self.truth, np.nan),
            "mse": lambda: (b - self.truth) ** 2,
            "mean_se": lambda: self.column("se"),
            "interval_width": lambda: self.interval[1] - self.interval[0],
            "coverage": lambda: self._covers(self.truth),
            "unbiased_coverage": lambda: self._covers(
                self._of_estimates[0][self.group] + self._drift
            ),
            "power": self._rejects,
        }
        return scores[measure]() if measure in scores else None

    @cached_property
    def _drift(self) -> Any:
        """How far each row's truth is from that of its cell's first row."""
        if not np.ndim(self.truth):
            return 0.0
        return np.nan_to_num(self.truth - self.truth[self._first_rows][self.cell])

    @property
    def steadied(self) -> Array:
        """The estimates as if the truth stood still, so that their spread is that of the errors."""
        return self.column("estimate") - self._drift

    @cached_property
    def _of_estimates(self) -> Measure:
        return self.moments(self.steadied)

    @cached_property
    def _of_variances(self) -> Measure:
        return self.moments(self.column("se") ** 2)

    @cached_property
    def _resampled(self) -> dict[str, Resampled]:
        return {}

    def resampled(self, measure: str) -> Resampled | None:
        """For a measure whose error has no formula."""
        function = {"median_bias": _median_bias, **self.own}.get(measure)
        if function and measure not in self._resampled:
            self._resampled[measure] = resampled(self, measure, function)
        return self._resampled.get(measure)

    def known(self, measures: Sequence[str]) -> Sequence[str]:
        measures, names = (
            [measures] if isinstance(measures, str) else measures,
            [*MEASURES, *self.own],
        )
        for name in (name for name in measures if name not in names):
            raise DeclarationError(f"There is no measure {name!r}. Choose from {', '.join(names)}.")
        return measures

    def measure(self, name: str, reference: str) -> Measure:
        if found := self.resampled(name):
            return found.value, found.error
        if name == "rmse":
            mse, error = self.measure("mse", reference)
            return np.sqrt(mse), error / (2 * np.sqrt(mse))
        n, E = self.n, np.sqrt(self._of_estimates[1])
        if (scores := self.scores(name)) is not None:
            if name in SHARES:
                p = self.total(np.where(self.usable, scores, 0)) / n
                return p, np.sqrt(p * (1 - p) / n)
            mean, variance = self.moments(scores)
            return mean, np.sqrt(variance / n)
        if name == "empirical_se":
            return E, E / np.sqrt(2 * (n - 1))
        if name == "precision_gain":
            return self._precision_gain(reference)
        M, V = np.sqrt(self._of_variances[0]), self._of_variances[1]
        if name == "model_se":
            return M, np.sqrt(V / (4 * n * M**2))
        return 100 * (M / E - 1), 100 * M / E * np.sqrt(V / (4 * n * M**4) + 1 / (2 * (n - 1)))

    def _precision_gain(self, reference: str) -> Measure:
        """On the replicates in which both gave an estimate."""
        own = self.steadied
        theirs = self.beside(own, reference)
        both = self.usable & ~np.isnan(theirs)
        (a, var_a), (b, var_b) = self.moments(own, both), self.moments(theirs, both)
        products = np.where(both, (own - a[self.group]) * (theirs - b[self.group]), 0)
        n, R = self.total(both), (np.sqrt(var_b) / np.sqrt(var_a)) ** 2
        rho = self.total(products) / (n - 1) / np.sqrt(var_a * var_b)
        itself = np.arange(len(R)) % len(self.methods) == self.place_of(reference)
        return 100 * (R - 1), 200 * R * np.sqrt(np.maximum(1 - rho**2, 0) * ~itself / (n - 1))

    def summary(self, measures: Sequence[str] | None, reference: str) -> pd.DataFrame:
        with np.errstate(all="ignore"):
            found = {
                name: self.measure(name, reference)
                for name in self.known(measures or [*USUAL, *self.own])
            }
        return self._table(found, self.n, asked=bool(measures))

    def differences(self, measures: Sequence[str] | None, reference: str) -> pd.DataFrame:
        """Each method's measure less the reference's, on the replicates in which both gave one."""
        found, both = {}, self.usable & (self.beside(self.usable, reference) == 1)
        for name in self.known(measures or ["bias", "mse", "coverage", "power", *self.own]):
            with np.errstate(all="ignore"):
                found[name] = self._difference(name, reference, both)
        table = self._table(found, self.total(both), asked=bool(measures))
        return table[table.method != reference].reset_index(drop=True)

    def _difference(self, name: str, reference: str, both: Array) -> Measure:
        if found := self.resampled(name):
            cells = np.arange(len(self.n)) // len(self.methods)
            return found.less(cells * len(self.methods) + self.place_of(reference))
        if (scores := self.scores(name)) is None:
            raise DeclarationError(
                f"{name} is no mean over the replicates, so it has no paired difference. Compare "
                "mse, or ask summary for precision_gain."
            )
        mean, variance = self.moments(scores - self.beside(scores, reference), both)
        return mean, np.sqrt(variance / self.total(both))

    def _table(self, found: dict[str, Measure], n: Array, asked: bool) -> pd.DataFrame:
        """A measure that no method has the columns for is left out, unless it was asked for."""
        rows, warned = (
            self.total(),
            self.frame["warning"].notna().to_numpy() if "warning" in self.frame else None,
        )
        kept = {
            k: v for k, v in found.items() if asked or not n.any() or not np.isnan(v[0]).all()
        } or found
        groups = np.repeat(np.flatnonzero(rows), len(kept))
        estimate, mcse = (
            np.column_stack([pair[side] for pair in kept.values()])[rows > 0].ravel()
            for side in (0, 1)
        )
        table = (
            self.cells.take(groups // len(self.methods))
            .reset_index(drop=True)
            .assign(
                method=np.array(self.methods, object)[groups % len(self.methods)],
                measure=np.tile(list(kept), np.count_nonzero(rows)),
                estimate=estimate,
                mcse=mcse,
                usable=n[groups].astype(int),
                failed=(rows - n)[groups].astype(int),
                warned=0 if warned is None else self.total(warned)[groups].astype(int),
            )
        )
        if asked or "p" not in self.frame:
            return table
        is_a_test = (self.total(np.isfinite(self.column("estimate"))) == 0) & (n > 0)
        return table[~(is_a_test[groups] & np.isnan(estimate))].reset_index(drop=True)


def _median_bias(rows: pd.DataFrame) -> float:
    return np.median(rows["estimate"].to_numpy() - rows["truth"].to_numpy())


def own_measures(given: Any) -> dict[str, Callable[[pd.DataFrame], float]]:
    if given is None:
        return {}
    if not (isinstance(given, Mapping) and all(map(callable, given.values()))):
        raise DeclarationError(
            f'measures is {given!r}. Pass functions by name, as in {{"mae": f}}. To choose among '
            "the ready measures, name them in summary, save_table or save_report."
        )
    for name in (each for each in given if each in MEASURES or not isinstance(each, str)):
        raise DeclarationError(f"The measure {name!r} needs a name of its own. Rename it.")
    return dict(given)
