"""What the kinds share that a user completes with a function, in place of an exact solver."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.regression import everyday, invariants
from theoremcheck.regression.kind import Family, Kind, ratio
from theoremcheck.regression.problem import Answer, Problem, Shapes
from theoremcheck.regression.shared.glm import GLM
from theoremcheck.regression.shared.weights import EVERY_EXTRA
from theoremcheck.subjects.classes import is_estimator
from theoremcheck.subjects.spelling import spelling_of
from theoremcheck.subjects.subject import name_of

from .gamma import Gamma
from .logistic import Logistic
from .poisson import Poisson

_LABELS: dict[str, type[GLM] | None] = {
    "real": None,
    "binary": Logistic,
    "counts": Poisson,
    "positive": Gamma,
}


class Custom(Kind):
    """It is tried on tall designs of full rank.

    `labels` is "real", "binary", "counts" or "positive". Each of the `parameters` is passed by
    keyword, and a list holds several values to try.
    """

    understands: ClassVar[tuple[str, ...]] = EVERY_EXTRA
    class_parameters: ClassVar[Mapping[str, str]] = {}
    iterative = True
    everyday: ClassVar[Sequence[Family]] = everyday.USUAL
    invariants: ClassVar[Sequence[Family]] = (invariants.repeatable, invariants.inputs)
    stresses: ClassVar[Sequence[Family]] = ()

    values: dict[str, list[Any]]
    model: GLM | None

    def __init__(
        self,
        fit: Any,
        *,
        labels: str = "real",
        parameters: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        values = {k: v if isinstance(v, list) else [v] for k, v in (parameters or {}).items()}
        if labels not in _LABELS:
            raise DeclarationError(f"labels is {labels!r}. Choose from {', '.join(_LABELS)}.")
        for name in (name for name, each in values.items() if not each):
            raise DeclarationError(f"The parameter {name} has no values. Give it one or more.")
        family = _LABELS[labels]
        model = family and family(family.builtin, loss="sum")
        self._set(values=values, takes=tuple(values), model=model)
        options.setdefault("name", name_of(fit, {}))
        target, convention = self._by_keyword(fit)
        super().__init__(target, convention=convention, **options)
        # Nothing says what its predictions should be.
        self._set(is_object=False, labels_have_units=not model)
        if not convention:
            self.subject.spelling = spelling_of(fit, {}, by_keyword=True)

    def _by_keyword(self, fit: Any) -> tuple[Any, Callable[..., Mapping[str, Any]] | None]:
        """A target that takes the parameters after X and y, or a class and its convention."""
        names = self.takes

        def named(*values: Any) -> dict[str, Any]:
            return dict(zip(names, values, strict=True))

        if is_estimator(fit) or not (names and callable(fit)):
            return fit, named if is_estimator(fit) else None
        return lambda X, y, *values, **extras: fit(X, y, **named(*values), **extras), None

    @staticmethod
    def builtin(*arguments: Any, **keywords: Any) -> Any:
        raise DeclarationError("This kind has no built-in estimator, so no theorem is about it.")

    def labels(self, scores: Array, rng: Rng) -> Array:
        return self.model.labels(scores, rng) if self.model else scores

    def require_labels(self, y: Array) -> None:
        if self.model:
            self.model.require_labels(y)

    def covers(self, problem: Problem) -> bool:
        """Classes must overlap, and counts not all be zero, or there may be no answer."""
        plain = problem.given(penalty=0.0)
        tall = super().covers(problem) and problem.rows > problem.d + problem.intercept
        return tall and (not self.model or self.model.judging.is_well_conditioned(plain))

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        return {name: each[rng.integers(len(each))] for name, each in self.values.items()}


class Compared(Custom):
    """It may return any array or tuple of arrays, which is compared with another entry by entry."""

    def shapes(self, problem: Problem) -> Shapes:
        return {"w": None, "b": None} if problem.intercept else {"w": None}

    def error(self, problem: Problem, got: Answer, right: Answer) -> Array:
        ours, theirs = (
            np.concatenate([np.ravel(part) for part in each.values()]) for each in (got, right)
        )
        if any(np.squeeze(got[name]).shape != np.squeeze(right[name]).shape for name in right):
            return np.array(np.inf)
        # An answer may be zero but for rounding, so the data set a floor.
        floor = 1e-3 * np.abs(problem.y).max() / np.abs(problem.X).max()
        return ratio(np.linalg.norm(ours - theirs), max(np.linalg.norm(theirs), floor))
