"""The kinds that minimise a convex objective, as a rule by iteration."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar

import numpy as np

from theoremcheck._base import EPSILON, Array
from theoremcheck.regression import everyday, hooks, invariants, precise, stress
from theoremcheck.regression.inputs import MIXED, Maker
from theoremcheck.regression.kind import Family, Kind, Sample, Suspect, ratio
from theoremcheck.regression.problem import Answer, Problem, once_per_problem

from . import certificate, suspects
from .objective import Objective
from .weights import (
    EVERY_EXTRA,
    ServingWeights,
    column_error,
    length,
    weight_error,
    weight_size,
)

# A weight at zero counts as in play if it is this close to being set free.
_NEARLY = 0.02
_PRESENT = 1e-8
# A solver that does not centre its columns may meet this many times the everyday condition number.
_OFF_CENTRE = 30


@dataclass(frozen=True)
class Neighbourhood:
    """Near its minimiser, an objective is the least-squares problem `local`, plus its penalty.

    `condition` is that of the weights in play, and `amplification` the same with the intercept.
    They are `tied` if they can move without changing the objective.
    """

    local: Problem
    condition: float
    amplification: float
    tied: bool


def optimality(kind: "Minimiser") -> invariants.Scenarios:
    """Its answer meets the optimality conditions: no weight is pulled harder than it is held."""

    def trials(make: Maker, ask: invariants.Ask) -> invariants.Trials:
        for problem in make.everyday(make.problem, MIXED):
            got = ask(problem)
            posed, problem = problem, kind.judging.as_answered(problem, got)
            if not kind.judging.is_well_conditioned(problem):
                continue
            terms = kind.terms(problem)
            with np.errstate(all="ignore"):
                unmet = terms.pull(problem, got) - terms.l1 * np.sign(got["w"])
                unmet = np.where(got["w"], unmet, np.minimum(terms.slack(problem, got), 0))
            local, right = kind.judging.around(problem).local, kind.judging.reference(problem)
            size = 2 * (local.sigma[0] ** 2 + terms.l2) * weight_size(local, right, terms.l2)
            yield [posed], float(ratio(length(unmet), size))

    return {"no pull left": invariants.Invariant(trials, fits=len(MIXED))}


class Minimiser(Kind):
    """It is judged on its weights, or where minimisers tie, on its fitted values and its penalty.

    It is accused only if, in high precision, the right answer has a lower objective.
    """

    understands = EVERY_EXTRA
    iterative = symmetric = True
    builtin_loss = "mean"
    worst_condition, worst_rounding, most_rows = 1e3, 2e-2, 6000
    invariants: ClassVar[Sequence[Family]] = (optimality, *invariants.USUAL)
    class_parameters: ClassVar[Mapping[str, str]] = {}
    everyday = everyday.USUAL
    stresses = stress.USUAL
    Serving = ServingWeights

    @abstractmethod
    def terms(self, problem: Problem) -> Objective: ...

    def exact(self, problem: Problem) -> Answer:
        try:
            start = self.judging.reference(problem)
        except ValueError:
            start = {"w": np.zeros(problem.d), "b": np.zeros(())}
        return certificate.minimiser(self.terms(problem), problem, start)

    def objective(self, problem: Problem, answer: Answer) -> Decimal:
        """In the subject's own convention, so that its author can check it."""
        value = certificate.value_at(self.terms(problem), problem, answer)
        with precise.digits():
            return value / Decimal(self.fits.divisor(problem))

    def covers(self, problem: Problem) -> bool:
        try:
            return (self.any_rank or problem.rank == problem.d) and bool(
                self.judging.reference(problem)
            )
        except ValueError:
            return False  # There is no minimiser.

    def condition(self, problem: Problem) -> float:
        around = self.judging.around(problem)
        return max(around.condition, around.amplification / _OFF_CENTRE)

    def amplification(self, problem: Problem) -> float:
        return self.judging.around(problem).amplification

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        terms, around = self.terms(problem), self.judging.around(problem)
        local = around.local
        if not around.tied:
            return weight_error(local, got, right, terms.l2)
        # Keep of the difference only what the fitted values show.
        (_, sigma, Vt), gap = local.svd, got["w"] - right["w"]
        seen = (Vt @ gap * sigma / sigma[0]) @ Vt
        shown = {"w": right["w"] + seen, "b": got.get("b", 0) + local.centre[0] @ (gap - seen)}
        dearer = bool(terms.l1) * abs(np.abs(got["w"]).sum() - np.abs(right["w"]).sum())
        negative = terms.non_negative * length(np.minimum(got["w"], 0) - np.minimum(right["w"], 0))
        unseen = ratio(dearer / problem.d**0.5 + negative, weight_size(local, right))
        return np.maximum(weight_error(local, shown, right), unseen)

    class Judging(hooks.Judging):
        def _fit_builtin(self, problem: Problem) -> Answer:
            # A constant of the loss that the subject chooses is the built-in's argument.
            arguments = (
                hooks.builtin_arguments(self.kind, problem)
                or self.kind.terms(problem).loss.constants
            )
            with np.errstate(all="ignore"):
                found = type(self.kind).builtin(
                    problem.X, problem.y, *arguments, intercept=problem.intercept, **problem.extras
                )
            return {"w": found[0], "b": found[1]} if problem.intercept else {"w": found}

        @once_per_problem
        def reference(self, problem: Problem) -> Answer:
            return self._fit_builtin(problem)

        def local_problem(self, problem: Problem) -> Problem:
            """The weighted least squares that has the loss's curvature at the minimiser."""
            return problem

        @once_per_problem
        def around(self, problem: Problem) -> Neighbourhood:
            terms, local = self.kind.terms(problem), self.local_problem(problem)
            top = max(local.sigma[0] ** 2, terms.loss.bend / 2 * problem.sigma[0] ** 2)
            X = local.plain[0][:, self._in_play(problem)]
            sigma = local.sigma if X.shape[1] == local.d else np.linalg.svd(X, compute_uv=False)
            present = sigma[sigma > _PRESENT * top**0.5] ** 2
            flat = len(present) < X.shape[1]
            least = terms.l2 if flat and terms.l2 else present.min(initial=top) + terms.l2
            condition = amplification = (top + terms.l2) / least
            if problem.intercept:
                lever, total = 1 + local.centre[0] @ local.centre[0], local.total_weight
                amplification = (top + terms.l2 + total * lever) * (lever / least + 1 / total)
            if flat and terms.sticks_at_zero and (w := self.reference(problem)["w"]).any():
                # A constraint can rule out the short answers, and leave a long way to the others.
                condition = max(condition, top * (w @ w) / length(local.plain[0] @ w) ** 2)
                # And that way may run along a face whose columns are all but dependent.
                face = np.linalg.svd(local.plain[0][:, w != 0], compute_uv=False) ** 2
                condition = max(condition, top / face[face > _PRESENT**2 * top].min(initial=top))
            return Neighbourhood(local, condition, amplification, flat and not terms.l2)

        def _in_play(self, problem: Problem) -> Array:
            terms, right = self.kind.terms(problem), self.reference(problem)
            if not terms.sticks_at_zero:
                return np.ones(problem.d, bool)
            (X, y), top = problem.plain, 2 * problem.sigma[0]
            near = _NEARLY * (
                terms.l1 or top * length(y - X @ right["w"])
            ) + _PRESENT * top * length(y)
            return terms.slack(problem, right) <= near

        def rounding(self, problem: Problem) -> float:
            """A solver that compares objectives can place a minimum to only half the digits."""
            unit = 16 * np.finfo(np.float32).eps if problem.layout == "float32" else 256 * EPSILON
            return float(np.sqrt(unit * self.kind.amplification(problem)))

        def error_under_stress(self, problem: Problem, got: Answer, right: Answer) -> float:
            """Weights that explain next to nothing of the labels need not keep their own digits."""
            floor = 1e-3 * length(problem.plain[1]) * self.kind.terms(problem).sticks_at_zero
            return column_error(problem, got["w"], right["w"], float(floor))


def among_the_usual(own: Callable[[Any, list[Sample]], Iterator[Suspect]]) -> Any:
    """A minimiser's own suspects, in their place among those that every regression has."""

    def every(kind: Kind, wrong: list[Sample]) -> Iterator[Suspect]:
        yield from suspects.of_weights(kind, wrong)
        yield from suspects.of_offset(kind, wrong)
        yield from suspects.of_intercept(kind)
        yield from suspects.of_data(kind)
        yield from own(kind, wrong)
        yield from suspects.of_output(kind, wrong[0])

    return every


def penalty_suspects(
    kind: Minimiser, name: str, power: int, wrong: list[Sample]
) -> Iterator[Suspect]:
    """Faults in the argument `name`, which multiplies Σ|wⱼ| to this power."""

    def seen(sample: Sample) -> float:
        """The value at which its answer has no pull left along w."""
        p, w = sample.problem, sample.got["w"]
        terms = kind.terms(p)
        unmet = terms.pull(p, sample.got) @ w - terms.l1 * np.abs(w).sum()
        return p[name] + unmet / (power * np.sum(np.abs(w) ** power))

    # A penalty is measured best where it is largest beside the data.
    told = [each for each in wrong if np.isfinite(seen(each))] or wrong
    probe = max(told, key=lambda s: s.problem[name] / s.problem.sigma[0] ** power)
    return suspects.of_penalty(kind, name, probe.problem, seen(probe), kind.judging.reference)
