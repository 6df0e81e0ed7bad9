"""The performance measures of a table of estimates, with their Monte Carlo errors.

They are those of Morris, White and Crowther (2019), as the R package rsimsum computes them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from theoremcheck._base import Array, DeclarationError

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
MEASURES = (*USUAL, "mean", "mean_se", "interval_width")
SHARES = ("coverage", "unbiased_coverage", "power")
COLUMNS = ("method", "measure", "estimate", "mcse", "usable", "failed", "warned")
Measure = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Estimates:
    """A row for each replicate and method. `truth` is a number, one for each row, or NaN.

    The `labels` of a row's cell stand apart, since a grid may well have its own p or df.
    A group is one method in one cell. Its measures use the rows that hold all that it reports.
    """

    frame: pd.DataFrame
    labels: pd.DataFrame
    truth: Any
    level: float = 0.95
    power_df: float | None = None

    def __post_init__(self) -> None:
        require_level(self.level)

    @property
    def by(self) -> list[str]:
        return list(self.labels.columns)

    @cached_property
    def cell(self) -> Array:
        if not self.by:
            return np.zeros(len(self.frame), int)
        return (
            self.labels.groupby(self.by, sort=False, dropna=False, observed=True)
            .ngroup()
            .to_numpy()
        )

    @cached_property
    def _methods(self) -> tuple[Array, list[str]]:
        codes, names = pd.factorize(self.frame["method"])
        return codes, list(names)

    @property
    def methods(self) -> list[str]:
        return self._methods[1]

    @cached_property
    def _first_rows(self) -> Array:
        first = np.empty(self.cell.max() + 1, int)
        first[self.cell[::-1]] = np.arange(len(self.cell))[::-1]
        return first

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.labels.iloc[self._first_rows].reset_index(drop=True)

    @cached_property
    def group(self) -> Array:
        return self.cell * len(self.methods) + self._methods[0]

    def total(self, values: Array | None = None) -> Array:
        return np.bincount(self.group, values, len(self.cells) * len(self.methods))

    @cached_property
    def usable(self) -> Array:
        usable = np.isfinite(self.frame["estimate"].to_numpy(float))
        for name in {"se", "low", "high", "p", "df"} & set(self.frame.columns):
            values = self.frame[name].to_numpy(float)
            given = np.isfinite(values) if name == "se" else ~np.isnan(values)
            usable &= given.all() or given | (self.total(given) == 0)[self.group]
        return usable & self.frame["error"].isna().to_numpy() if "error" in self.frame else usable

    @cached_property
    def n(self) -> Array:
        return self.total(self.usable)

    def column(self, name: str) -> Array:
        """With NaN where a row is not usable, or its method does not report this."""
        if name not in self.frame:
            return np.full(len(self.frame), np.nan)
        values = self.frame[name].to_numpy(float)
        return values if self.usable.all() else np.where(self.usable, values, np.nan)

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        """A method's own, or estimate ± c·se, where c is normal unless it gives its df."""
        tail, b = (1 + self.level) / 2, self.column("estimate")
        c = (
            _either(stdtrit(self.column("df"), tail), ndtri(tail))
            if "df" in self.frame
            else ndtri(tail)
        )
        half = c * self.column("se")
        if "low" not in self.frame:
            return b - half, b + half
        return _either(self.column("low"), b - half), _either(self.column("high"), b + half)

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
            rejects = _either((p <= round(1 - self.level, 12)) + 0 * p, rejects)
        return _either(wald, rejects) if self.power_df else rejects

    def scores(self, measure: str) -> Array | None:
        """For a measure that is a mean over the replicates, what each row adds to it."""
        b = self.column("estimate")
        scores: dict[str, Callable[[], Array]] = {
            "mean": lambda: b,
            "bias": lambda: b - self.truth,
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

    def moments(self, values: Array, rows: Array | None = None) -> Measure:
        """The mean and the variance of each group, over its usable rows or over these."""
        rows, n = (self.usable, self.n) if rows is None else (rows, self.total(rows))

        def over_rows(values: Array) -> Array:
            return self.total(values if rows.all() else np.where(rows, values, 0))

        mean = over_rows(values) / n
        return mean, over_rows((values - mean[self.group]) ** 2) / np.maximum(n - 1, 0)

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

    def measure(self, name: str, reference: str) -> Measure:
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

    def place_of(self, method: str) -> int:
        if method not in self.methods:
            raise DeclarationError(f"There is no method {method!r}. Choose from {self.methods}.")
        return self.methods.index(method)

    @cached_property
    def replicate(self) -> Array:
        """Rows that saw the same data share a number. Without `rep`, they pair off in order."""
        if "rep" in self.frame:
            within = pd.factorize(self.frame["rep"])[0]
        else:
            within = pd.Series(self.group).groupby(self.group).cumcount().to_numpy()
        number = self.cell * (within.max() + 1) + within
        number = number if number.max() < 4 * len(number) else pd.factorize(number)[0]
        slots = number * len(self.methods) + self._methods[0]
        if np.bincount(slots).max() > 1:
            row = self.frame[pd.Series(slots).duplicated().to_numpy()].iloc[0]
            raise DeclarationError(
                f"{row['method']} has two rows for replicate {row['rep']}. If they are of "
                "different scenarios, name the columns that tell those apart, with --by."
            )
        return number

    def beside(self, values: Array, method: str) -> Array:
        """For each row, the value that `method` has in the same replicate."""
        theirs, its_rows = (
            np.full(self.replicate.max() + 1, np.nan),
            self._methods[0] == self.place_of(method),
        )
        theirs[self.replicate[its_rows]] = values[its_rows]
        return theirs[self.replicate]

    def summary(self, measures: Sequence[str] | None, reference: str) -> pd.DataFrame:
        with np.errstate(all="ignore"):
            found = {
                name: self.measure(name, reference) for name in known_measures(measures or USUAL)
            }
        return self._table(found, self.n, asked=bool(measures))

    def differences(self, measures: Sequence[str] | None, reference: str) -> pd.DataFrame:
        """Each method's measure less the reference's, on the replicates in which both gave one."""
        found, both = {}, self.usable & (self.beside(self.usable, reference) == 1)
        for name in known_measures(measures or ["bias", "mse", "coverage", "power"]):
            if (scores := self.scores(name)) is None:
                raise DeclarationError(
                    f"{name} is no mean over the replicates. See precision_gain."
                )
            with np.errstate(all="ignore"):
                mean, variance = self.moments(scores - self.beside(scores, reference), both)
                found[name] = mean, np.sqrt(variance / self.total(both))
        table = self._table(found, self.total(both), asked=bool(measures))
        return table[table.method != reference].reset_index(drop=True)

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
        return (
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


def _either(first: Array, second: Any) -> Array:
    return np.where(np.isnan(first), second, first)


def known_measures(measures: Sequence[str]) -> Sequence[str]:
    measures = [measures] if isinstance(measures, str) else measures
    for name in (name for name in measures if name not in MEASURES):
        raise DeclarationError(f"There is no measure {name!r}. Choose from {', '.join(MEASURES)}.")
    return measures


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise DeclarationError(f"level is {level!r}. Pass a fraction, such as 0.95.")


def side_by_side(frame: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """A parameter of the grid keeps its name, and a column of the same name gives way."""
    renamed = frame.rename(columns={name: f"{name}_of_fit" for name in labels})
    return pd.concat([labels, renamed], axis=1)
