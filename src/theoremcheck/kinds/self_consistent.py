"""Any estimator at all, held to its own answers."""

from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.regression import hooks
from theoremcheck.regression.inputs import part_of
from theoremcheck.regression.toolkit import (
    MIXED,
    Answer,
    Kind,
    Maker,
    NoAnswer,
    Problem,
    everyday,
    invariants,
)

from .custom import Compared

_SHAPES = [*MIXED, (40, 3), (100, 6)]


def row_order(kind: "Invariants") -> everyday.Scenarios:
    """The order of the rows moves nothing."""
    return {"shuffled": everyday.of_shapes(Maker.problem, 2 * _SHAPES)} if kind.row_order else {}


def repeated_rows(kind: Kind) -> everyday.Scenarios:
    """A whole weight acts as repeated rows, and a weight of zero as no row."""

    def counted(least: int) -> everyday.Inputs:
        def build(make: Maker, n: int, d: int) -> Problem:
            return make.pose(make.design(n, d), weights=least + make.rng.permutation(n) % 3.0)

        return everyday.of_shapes(build, 2 * _SHAPES)

    return {"whole weights": counted(1), "zero weights": counted(0)} if kind.weights else {}


def types(kind: Kind) -> everyday.Scenarios:
    """Sparse input gives what dense input gives, and float32 nearly what float64 gives."""
    return {k: v for k, v in everyday.types(kind).items() if k.endswith(("sparse", "float32"))}


class Invariants(Compared):
    """Invariants(fit, ...): `fit` gives the same answer to a problem however it is written down.

    Say which ways apply: `row_order`, which does by default, `weights`, `sparse` and `float32`. It
    must also leave its inputs alone, unless it `overwrites`. No answer is shown to be right.
    """

    title = "invariant"
    understands = ("intercept", "weights", "sparse", "float32", "randomised")
    everyday = ()
    invariants = (row_order, repeated_rows, types, invariants.repeatable, invariants.inputs)

    row_order: bool

    def __init__(self, fit: Any, *, row_order: bool = True, **options: Any) -> None:
        self._set(row_order=row_order)
        super().__init__(fit, **options)
        if (
            self.overwrites
            and self.randomised
            and not (row_order or self.weights or self.sparse or self.float32)
        ):
            raise DeclarationError(
                "No invariance is left to check. Declare one, such as row_order."
            )
        remark = (
            f"{self.name} is compared only with itself, so answers that are all wrong in the same "
            "way would pass."
        )
        self._set(remarks=(*self.remarks, remark))

    def exact(self, problem: Problem) -> Answer:
        """Its own answer to the same problem, written another way."""
        rows, columns = np.arange(problem.n), np.arange(problem.d)
        if problem.sample_weight is not None:
            rows = np.repeat(rows, np.round(problem.sample_weight).astype(int))
        elif problem.layout == "plain" and self.row_order:
            rows = np.roll(rows[::-1], problem.n // 3)
        other = part_of(self, problem, rows, columns).but(sample_weight=None, layout="plain")
        outcome = self.fits.ask(other)
        if outcome.trouble:
            raise NoAnswer(f"on the same problem, written another way, it {outcome.message}")
        return outcome.answer

    class Judging(hooks.Judging):
        def reference(self, problem: Problem) -> Answer:
            return self.kind.exact(problem)
