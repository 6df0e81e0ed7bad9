"""Least squares with a penalty or a constraint that holds some weights at exactly zero."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from theoremcheck import estimators
from theoremcheck.decision.evidence import Verdict
from theoremcheck.regression import everyday, invariants, stress
from theoremcheck.regression.fitting import loss_divisor
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind, Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem

from .minimiser import Minimiser
from .weights import SQUARED_LOSSES, ServingWeights, length, with_its_intercept

_MOST_SWEEPS, _ROUNDING = 200, 1e-14


def zeros(kind: Minimiser) -> dict[str, invariants.Demand]:
    """A weight that belongs at zero is exactly zero, since that is how users tell what was dropped.

    A stray weight is a fault if the others are far more exact than it. Otherwise it is the solver's
    own inaccuracy, and the subject is fragile.
    """

    def problems(make: Maker) -> Iterator[Problem]:
        return make.everyday(partial(make.problem, strength=0.5), 2 * [(20, 5), (30, 6), (50, 10)])

    def complaint(sample: Sample) -> tuple[Verdict, str] | None:
        got, right, terms = sample.got["w"], sample.right["w"], kind.terms(sample.problem)
        pulls = np.abs(terms.pull(sample.problem, sample.right))
        held = (right == 0) & (terms.slack(sample.problem, sample.right) > 0.1 * pulls.max())
        stray = max(got[held], key=abs, default=0.0)
        if not right.any() or abs(stray) <= _ROUNDING * length(right):
            return None
        inexact = np.abs(got - right)[right != 0].max() > abs(stray) / 100
        barred = ", and no weight may be negative" if terms.non_negative and stray < 0 else ""
        text = f"returns {stray:.2g} for a weight that must be exactly 0{barred}"
        return Verdict.FRAGILE if inexact else Verdict.FAIL, text

    return {"exactly zero": invariants.Demand(problems, complaint, fits=6)}


INVARIANTS = (*Minimiser.invariants, zeros)


class JudgingZeros(Minimiser.Judging):
    def _fit_builtin(self, problem: Problem) -> Answer:
        terms, weights = self.kind.terms(problem), problem.sample_weight
        fit = partial(estimators.elastic_net, positive=terms.non_negative)
        l1, l2 = np.array([terms.l1, terms.l2]) / loss_divisor("half-mean", problem)
        if not problem.intercept:
            return {"w": fit(problem.X, problem.net_y, l1, l2, sample_weight=weights)}
        w, b = estimators.centred(fit, problem.X, problem.net_y, l1, l2, sample_weight=weights)
        return {"w": w, "b": b}


def early_stop(kind: Minimiser) -> Suspect:
    text = (
        "stops coordinate descent early: its stopping rule, tolerance or number of sweeps is at "
        "fault"
    )
    return Suspect(text, partial(_nearest_sweep, kind), excusable=True, early=True)


def _nearest_sweep(kind: Minimiser, sample: Sample) -> Answer:
    """Of cyclic coordinate descent from zero."""
    p, terms = sample.problem, kind.terms(sample.problem)
    (X, y), w, sweeps = p.plain, np.zeros(p.d), []
    gram, cross, half = X.T @ X, X.T @ y, terms.l1 / 2
    for _ in range(_MOST_SWEEPS):
        for j in np.flatnonzero(np.diag(gram) > 1e-20):
            pull = cross[j] - gram[j] @ w + gram[j, j] * w[j]
            kept = max(pull - half, 0) + min(pull + half, 0) * (not terms.non_negative)
            w[j] = kept / (gram[j, j] + terms.l2)
        sweeps.append(w.copy())
    return with_its_intercept(p, min(sweeps, key=lambda w: length(w - sample.got["w"])))


@dataclass(frozen=True, eq=False)
class Sparse(Minimiser):
    """With a penalty on ‖w‖₁, and if `positive`, over w ≥ 0."""

    loss: str | None = field(default=None, kw_only=True)
    positive: bool = field(default=False, kw_only=True)

    choices, builtin_loss = SQUARED_LOSSES, "half-mean"
    any_rank, yardstick_name = True, "an active-set method"
    invariants = INVARIANTS
    Judging = JudgingZeros

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.positive:
            self._set(symmetric=False, description=f"{self.description} over w ≥ 0")

    class Serving(ServingWeights):
        def serves(self, kind: type) -> bool:
            return super().serves(kind) and not self.kind.positive


def least_l1_for_zero(problem: Problem) -> float:
    """2‖Xᵀy‖∞, or a penalty of a sensible size if the labels pull at nothing."""
    X, y = problem.plain
    floor = 1e-3 * problem.sigma[0] * np.sqrt(problem.y**2 @ problem.row_weights)
    return float(2 * max(np.abs(y @ X).max(), floor)) or 1.0


def l1_under_stress(problem: Problem, strength: float | None) -> float:
    """Large enough to matter, and too small to hide the smallest column."""
    if strength is not None:
        return strength * least_l1_for_zero(problem)
    sizes = problem.column_sizes
    return float(f"{0.1 * sizes[sizes > 0].min(initial=np.inf) * length(problem.plain[1]):.1g}")


def penalties(kind: Kind) -> everyday.Scenarios:
    """It is right from above the least penalty that gives w = 0, down to 10⁻⁴ of it."""
    return {
        "small": everyday.of_strengths([1e-4, 1e-3, 1e-2]),
        "large": everyday.of_strengths([0.5, 0.9, 0.99]),
        "past the last weight": everyday.of_strengths([1.01, 1.5, 100]),
        **everyday.its_own(kind),
    }


def penalty(kind: Kind) -> stress.Scenarios:
    """Penalties that all but vanish, that are zero, and that all but empty the model."""
    knob = "penalty over the least that gives w = 0"
    axis = stress.Axis(knob, stress.SMALL[1:7], lambda mild, *_: mild(), of_penalty=True)
    axis = axis.when("the penalty is {} times the least that sets every weight to zero")
    top = [1 - 10.0**-power for power in range(1, 7)]
    small = stress.design_units(kind)["small units of X"]
    return {
        "tiny penalties": axis,
        "nearly no weights": replace(axis, levels=top),
        "no penalty, small units of X": replace(small, strength=0.0).when(
            f"there is no penalty, and {small.situation}"
        ),
    }
