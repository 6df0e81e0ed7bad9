"""Checks on a user's own design matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.claims.theorem import Scenario, Theorem
from theoremcheck.conformance import envelope, findings
from theoremcheck.conformance.exact import has_exact_answer
from theoremcheck.conformance.examinations import Examination, describe
from theoremcheck.conformance.yardstick import NEEDED_DIGITS, yardstick_name
from theoremcheck.decision.evidence import Verdict
from theoremcheck.models import LinearModel
from theoremcheck.record.schema import Envelope
from theoremcheck.subjects.problem import Problem
from theoremcheck.subjects.regression import LAD, Ridge
from theoremcheck.subjects.subject import Subject

from .check import Findings

MOST_ROWS, MOST_COLUMNS = 20_000, 50
SCENARIO = "your design"
_SIMULATED_ROWS = 250
# These hold for a design of any size, and are cheap on one.
_THEOREMS = ("minnorm.formula", "minnorm.risk", "ridge.formula", "ridge.risk")
_RESIDUAL_THEOREMS = ("mse.train", "s2.law")


def require_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise DeclarationError(
            f"The design has {rows:,} rows and {columns} columns of numbers, and the limit is "
            f"{MOST_ROWS:,} by {MOST_COLUMNS}. Pass a sample of it."
        )


@dataclass(frozen=True, eq=False)
class OwnDesign:
    """The data as given, a model fitted to them, and the choices that were made on the way."""

    X: Array
    y: Array
    model: LinearModel
    notes: list[str]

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
        features = ", ".join(str(name) for name in names if name != target)
        notes = [f"Your design has {len(y):,} rows. The target is {target}; X is {features}."]
        if skipped := [str(name) for name in frame.columns if name not in names]:
            notes.append(f"Skipped, as they hold no numbers: {', '.join(skipped)}.")
        model, choices = _fitted_model(X, y)
        return cls(X, y, model, [*notes, choices])

    def scenarios(self, theorems: list[Theorem]) -> Iterator[tuple[Theorem, Scenario]]:
        ids = _THEOREMS + _RESIDUAL_THEOREMS * (self.model.n > self.model.d)
        for theorem in theorems:
            arguments = theorem.scenarios[0].arguments | {"model": self.model}
            if theorem.id in ids and not theorem.broken_by(arguments):
                yield theorem, Scenario(SCENARIO, arguments, counterexample=False)

    def examinations(self, subject: Subject) -> Iterator[Examination]:
        about = describe((-4, "Your design"), 0, self._as_given.__doc__, [SCENARIO])
        yield Examination("design.exact", SCENARIO, about, partial(self._as_given, subject))

    def _as_given(self, subject: Subject, rng: Rng) -> Findings:
        """It is right on your data, exactly as they are."""
        problem = Problem(self.X, self.y, intercept=bool(subject.intercept))
        if not has_exact_answer(subject):
            # The built-in estimator can judge only a well-conditioned problem.
            norms = np.linalg.norm(self.X, axis=0)
            problem = problem.but(X=self.X / np.where(norms, norms, 1))
        problem = subject.completed(problem, rng)
        if isinstance(subject, Ridge) and problem.rank:
            problem = problem.but(penalty=float(f"{problem.sigma[problem.rank - 1] ** 2:.1g}"))
        if subject.is_well_conditioned(problem):
            return findings.of_tally(findings.compare(subject, [problem], exactly=1), rng)
        if not has_exact_answer(subject):
            return findings.NOT_COVERED
        # In its own units, a column that is merely small would pass for a dependent one.
        sizes = np.abs(self.X).max(axis=0)
        if not subject.covers(problem.but(X=self.X / np.where(sizes, sizes, 1))):
            reason = "it needs more rows than columns, and full rank"
            return {"verdict": Verdict.SKIP, "summary": reason}
        return _as_stress(subject, problem)


def _as_stress(subject: Subject, problem: Problem) -> Findings:
    reading, name = envelope.read(subject, problem, 1.0), yardstick_name(subject)
    level, outcome = reading.level, reading.outcome
    if outcome.trouble in ("died", "invalid"):
        return {"verdict": Verdict.ERROR, "summary": f"{subject.name} {outcome.message}", "fits": 1}
    if isinstance(subject, LAD) and outcome.answer:
        # Real data tie, and then only the objective can be judged.
        excess = float(subject.error(problem, outcome.answer, reading.right))
        digits = abs(round(np.log10(np.clip(excess, 1e-16, 1)), 1))
        level = replace(level, digits=digits, yardstick=NEEDED_DIGITS)
        summary = f"keeps {digits:g} digits of the objective"
    else:
        summary = f"keeps {level.digits:g} digits, where {name} keeps {level.yardstick:g}"
    if level.signal:
        summary += "; it " + (outcome.message or f"warned “{outcome.warnings[0]}”")
    if Envelope("", name, NEEDED_DIGITS, []).is_fragile(level):
        return {"verdict": Verdict.FRAGILE, "summary": summary, "fits": 1}
    return {"verdict": Verdict.PASS if level.right else Verdict.SKIP, "summary": summary, "fits": 1}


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
