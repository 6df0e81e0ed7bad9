"""The ways in which people use an estimator object. Each runs in the subject's process."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.caller import NotOffered, describe_exception
from theoremcheck.subjects.spelling import Spelling
from theoremcheck.subjects.spelling import keywords as spelled_keywords
from theoremcheck.subjects.values import same

from .fresh_fit import FreshFit
from .problem import Problem, Shapes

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

    @property
    def prediction(self) -> str:
        return f"model.{self.method}(X_new)"

    @property
    def new_offset(self) -> Array:
        return np.zeros(len(self.rows))

    @property
    def data(self) -> dict[str, Any]:
        """The variables of its script, besides those of the problem."""
        return {"X_new": self.rows}

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        """Lines that leave a fitted `model`."""
        return [f"model = {spelling.new(arguments, more)}", f"model.fit(X, y{extras})"]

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
class WithOffset(Use):
    """The new rows have an offset, if `method` takes one."""

    @property
    def prediction(self) -> str:
        return f"model.{self.method}(X_new, offset=offset_new)"

    @property
    def new_offset(self) -> Array:
        return np.linspace(1, -0.5, len(self.rows))

    @property
    def data(self) -> dict[str, Any]:
        return super().data | {"offset_new": self.new_offset}

    def predicted(self, model: Any, rows: Any) -> Any:
        method = getattr(model, self.method)
        if "offset" not in inspect.signature(method).parameters:
            raise NotOffered(f"takes no offset in {self.method}")
        return np.asarray(method(rows, offset=self.new_offset)) + 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Beside(Use):
    """After the fit, a second object is made and fits `other` data."""

    other: Problem

    @property
    def story(self) -> str:
        return "model.fit(X, y), then another object's fit"

    @property
    def data(self) -> dict[str, Any]:
        return super().data | {"X_other": self.other.X, "y_other": self.other.y}

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        second = f"{spelling.new(arguments, more)}.fit(X_other, y_other)"
        return [*super().script(spelling, arguments, more, extras), second]

    def fitted(self, fit: FreshFit, X: Any, y: Any, arguments: Arguments, keywords: Any) -> Any:
        model = super().fitted(fit, X, y, arguments, keywords)
        fit.new(*arguments).fit(self.other.X.copy(), self.other.y.copy())
        return model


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

    @property
    def data(self) -> dict[str, Any]:
        earlier = self.earlier
        old = {"X": earlier.X, "y": earlier.y, **earlier.extras} if earlier else {}
        return super().data | {f"{name}_old": values for name, values in old.items()}

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        more = {**more, "warm_start": True} if self.warm else more
        first, last = super().script(spelling, self.earlier_arguments or arguments, more, extras)
        steps = []
        if self.earlier:
            old = "".join(f", {name}={name}_old" for name in self.earlier.extras)
            steps += [
                f"model.fit(X_old, y_old{old})",
                f"getattr(model, {self.method!r}, len)(X_old)",
            ]
        if self.earlier_arguments and spelling.convention:
            steps.append(
                f"model.set_params({', '.join(spelled_keywords(spelling.convention(*arguments)))})"
            )
        return [first, *steps, last]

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

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        order = "[np.roll(X.columns, 1)]" if self.reordered else ""
        frame = f"X_new = pd.DataFrame(X_new, columns=X.columns){order}"
        return [frame, *super().script(spelling, arguments, more, extras)]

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

    @property
    def data(self) -> dict[str, Any]:
        return super().data | {"others": self.others}

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        wide = f"y = np.insert(others, {self.place}, y, axis=0).T  # Look at output {self.place}."
        return [wide, *super().script(spelling, arguments, more, extras)]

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

    def script(
        self, spelling: Spelling, arguments: Arguments, more: Mapping[str, Any], extras: str
    ) -> list[str]:
        of_rows = re.sub(r"=(\w+)", r"=\1[rows]", extras)
        return [
            f"model = {spelling.new(arguments, more)}",
            f"for rows in np.split(np.arange(len(y)), {list(self.cuts)}):",
            f"    model.partial_fit(X[rows], y[rows]{of_rows})",
        ]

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
