"""Checks on a user's own design matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.checks.verifiable import Offer, describe, seeded_offer
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.models import LinearModel
from theoremcheck.record.schema import Finding
from theoremcheck.tables.design import require_size

from . import own_data
from .kind import Kind

SCENARIO = "your design"
_SIMULATED_ROWS = 250
# These hold for a design of any size, and are cheap on one.
_THEOREMS = ("minnorm.formula", "minnorm.risk", "ridge.formula", "ridge.risk")
_RESIDUAL_THEOREMS = ("mse.train", "s2.law")


@dataclass(frozen=True, eq=False)
class OwnDesign:
    """The data as given, a model fitted to them, and the choices that were made on the way."""

    X: Array
    y: Array
    names: list[str]
    model: LinearModel
    notes: list[str]
    how_simulated: str

    @classmethod
    def from_frame(cls, frame: Any, target: str) -> Self:
        if not hasattr(frame, "select_dtypes"):
            raise DeclarationError(f"design is a {type(frame).__name__}. Pass a pandas DataFrame.")
        numbers = frame.select_dtypes(["number", "bool"], exclude=["timedelta", "complex"])
        names = list(numbers.columns)
        if names.count(target) != 1 or len(names) < 2:
            raise DeclarationError(
                f"The target {target!r} must be exactly one of the columns of numbers, with at "
                f"least one other beside it. They are {names}."
            )
        require_size(len(numbers), len(names) - 1)
        values = numbers.to_numpy(dtype=float, na_value=np.nan)
        for row, column in np.argwhere(~np.isfinite(values))[:1]:
            raise DeclarationError(
                f"Column {names[column]!r} has no finite value in row {frame.index[row]}. Fill it "
                "in, or drop the row."
            )
        X, y = np.delete(values, names.index(target), axis=1), values[:, names.index(target)]
        if len(y) < 3 or not np.ptp(y) or not X.any():
            raise DeclarationError(
                f"There is nothing to fit in {len(y)} rows: give 3 or more, in which {target!r} "
                "varies and the other columns are not all zero."
            )
        features = [str(name) for name in names if name != target]
        notes = [
            f"Your table has {len(y):,} rows. The target is {target}; X is {', '.join(features)}."
        ]
        if skipped := [str(name) for name in frame.columns if name not in names]:
            notes.append(f"Skipped, as they hold no numbers: {', '.join(skipped)}.")
        model, choices = _fitted_model(X, y)
        return cls(X, y, features, model, notes, choices)

    def scenarios(self, theorems: list[Theorem]) -> Iterator[tuple[Theorem, Scenario]]:
        ids = _THEOREMS + _RESIDUAL_THEOREMS * (self.model.n > self.model.d)
        for theorem in theorems:
            arguments = theorem.scenarios[0].arguments | {"model": self.model}
            if theorem.id in ids and not theorem.broken_by(arguments):
                yield theorem, Scenario(SCENARIO, arguments, counterexample=False)

    def probes(self, kind: Kind) -> Iterator[Offer]:
        kind.require_labels(self.y)
        about = describe((-5, "Your design"), 0, own_data.as_given.__doc__, [SCENARIO])

        def run(rng: Rng, fits: int) -> Finding:
            return own_data.as_given(kind, self.X, self.y, self.names, rng)

        yield seeded_offer("design.exact", SCENARIO, about, Appetite(3, 3, least=3), run)


def _fitted_model(X: Array, y: Array) -> tuple[LinearModel, str]:
    rows = np.linspace(0, len(y) - 1, min(len(y), _SIMULATED_ROWS)).round().astype(int)
    X, y, varies = X[rows], (y[rows] - y.mean()) / y.std(), np.ptp(X[rows], axis=0) > 0
    X = np.where(varies, (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 1), 1.0)
    weights, _, rank, _ = np.linalg.lstsq(X, y)
    tau = float(np.linalg.norm(y - X @ weights) / max(len(y) - rank, 1) ** 0.5)
    noise = f"Gaussian with the residuals' standard deviation, {tau:.3g}"
    if tau < 1e-3:
        tau, noise = 0.5, "Gaussian with standard deviation 0.5, since the fit leaves no residual"
    sample = f"{len(rows)} evenly spaced rows" if len(rows) == _SIMULATED_ROWS else "all rows"
    return LinearModel(X, weights, tau=tau), (
        f"The data are fitted once as given. The theorems are simulated on {sample}, with X and "
        "the target standardised: the true weights are the least-squares fit, and the noise is "
        f"{noise}."
    )
