"""The ways in which people use an estimator object. Each runs in the subject's process."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.problems.problem import Problem

from .calling import NotOffered, Shapes, describe_exception, same
from .estimator_classes import FreshFit

Arguments = tuple[float, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Use:
    """Fit, and then call `method` on `rows`, if the object has it or `needs_method`."""

    rows: Array
    method: str = "predict"
    needs_method: bool = False

    @property
    def shapes(self) -> Shapes:
        return {"predictions": None, "changed X_new": ()}

    @property
    def story(self) -> str:
        return "model.fit(X, y)"

    def __call__(self, fit: FreshFit, X: Any, y: Any, *arguments: float, **keywords: Any) -> Any:
        model = self.fitted(fit, X, y, arguments, keywords)
        parts = [np.copy(part) for part in self.read(fit, model, y)]
        if self.needs_method:
            _require(model, self.method)
        rows = self.new_rows(X)
        predictions = self.predicted(model, rows) if hasattr(model, self.method) else []
        return *parts, predictions, float(not same(rows, self.rows))

    def new_rows(self, X: Any) -> Any:
        """In the form that X has."""
        return type(X)(self.rows) if hasattr(X, "toarray") else self.rows.astype(X.dtype)

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        model = fit.new(*arguments)
        model.fit(X, y, **keywords)
        return model

    def read(self, fit: FreshFit, model: Any, y: Any) -> list[Any]:
        return fit.read(model, y)

    def predicted(self, model: Any, rows: Any) -> Any:
        # Adding zero turns classes that are true or false into numbers.
        return np.asarray(getattr(model, self.method)(rows)) + 0


def _require(model: Any, method: str) -> None:
    if not hasattr(model, method):
        raise NotOffered(f"has no {method}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Refit(Use):
    """The object has fitted `earlier` data, and predicted on them, under `earlier_arguments`."""

    earlier: Problem | None
    earlier_arguments: Arguments | None = None
    warm: bool = False

    @property
    def story(self) -> str:
        steps = {
            "warm_start=True": self.warm,
            "a fit to other data": self.earlier,
            "set_params from other values": self.earlier_arguments,
        }
        return f"{', '.join(step for step, taken in steps.items() if taken)}, then model.fit(X, y)"

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        if self.warm and not fit.has("warm_start"):
            raise NotOffered("has no warm_start")
        warmth = {"warm_start": self.warm} if fit.has("warm_start") else {}
        model = fit.new(*self.earlier_arguments or arguments, **warmth)
        if earlier := self.earlier:
            model.fit(earlier.X.copy(), earlier.y.copy(), **earlier.extras)
            if hasattr(model, self.method):
                getattr(model, self.method)(earlier.X.copy())
        if self.earlier_arguments:
            _require(model, "set_params")
            model.set_params(**fit.convention(*arguments))
        model.fit(X, y, **keywords)
        return model


@dataclass(frozen=True, eq=False, kw_only=True)
class Frames(Use):
    """X is a DataFrame, and so are the new rows, with their columns perhaps `reordered`."""

    reordered: bool = False

    @property
    def story(self) -> str:
        return f"model.fit on a DataFrame{', and new rows with reordered columns' * self.reordered}"

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        try:
            return super().fitted(fit, X, y, arguments, keywords)
        except Exception as error:
            raise NotOffered(f"refuses a DataFrame: it {describe_exception(error)}") from None

    def new_rows(self, X: Any) -> Any:
        return type(X)(self.rows, columns=X.columns, copy=True)

    def predicted(self, model: Any, rows: Any) -> Any:
        if not self.reordered:
            return super().predicted(model, rows)
        try:
            return super().predicted(model, rows[np.roll(rows.columns, 1)])
        except Exception:
            return []  # To refuse them is right.


@dataclass(frozen=True, eq=False, kw_only=True)
class Outputs(Use):
    """y is column `place` of a fit to many outputs, beside the `others`. Their number is not d."""

    others: Array
    place: int

    @property
    def story(self) -> str:
        return f"model.fit with y as column {self.place} of {len(self.others) + 1} outputs"

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        Y = np.insert(self.others, self.place, y, axis=0).T.copy()
        try:
            model = super().fitted(fit, X, Y, arguments, keywords)
        except Exception as error:
            raise NotOffered(f"refuses many outputs: it {describe_exception(error)}") from None
        if sorted(np.shape(model.coef_)) != sorted([X.shape[1], Y.shape[1]]):
            raise NotOffered(f"gives weights of shape {np.shape(model.coef_)} for many outputs")
        return model

    def read(self, fit: FreshFit, model: Any, y: Any) -> list[Any]:
        w, *rest = fit.read(model, y)
        count = len(self.others) + 1
        w = np.asarray(w) if len(w) == count else np.transpose(w)
        return [w[self.place], *(np.broadcast_to(each, count)[self.place] for each in rest)]

    def predicted(self, model: Any, rows: Any) -> Any:
        return super().predicted(model, rows)[:, self.place]


@dataclass(frozen=True, eq=False, kw_only=True)
class Pieces(Use):
    """The rows arrive in pieces, which begin at 0 and at `cuts`."""

    cuts: tuple[int, ...]

    @property
    def story(self) -> str:
        return f"model.partial_fit on the rows, cut at {list(self.cuts)}"

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        model = fit.new(*arguments)
        _require(model, "partial_fit")
        classifies = "classes" in inspect.signature(model.partial_fit).parameters
        classes = {"classes": np.unique(y)} if classifies else {}
        for rows in np.split(np.arange(len(y)), self.cuts):
            model.partial_fit(
                X[rows], y[rows], **{k: v[rows] for k, v in keywords.items()}, **classes
            )
        return model
