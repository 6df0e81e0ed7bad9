"""What to do about a wrong fit. A remedy is named only if the subject, run that way, is right."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice

import numpy as np

from theoremcheck._base import Array
from theoremcheck.subjects.spelling import keywords
from theoremcheck.subjects.values import INTEGER_TYPES

from .kind import Kind
from .problem import SPARSE_LAYOUTS, Problem

Change = Callable[[Problem], Problem]
Test = Callable[[Problem], bool]

_FRESH_FITS = 2


@dataclass(frozen=True)
class Remedy:
    """One that `rescales` the data poses another problem, whose penalty must be chosen anew."""

    text: str
    apply: Change
    rescales: bool = False


def unchanged(problem: Problem) -> Problem:
    return problem


def remedy_for(
    kind: Kind,
    wrong: Problem,
    fresh: Iterable[Problem] | None,
    is_right: Test,
    posed: Change = unchanged,
) -> str:
    """The first that mends this fit, and those `fresh` ones that are wrong too.

    A user's own table has no fresh ones. `posed` chooses the arguments for rescaled data.
    """

    def mends(remedy: Remedy, problem: Problem) -> bool:
        mended = remedy.apply(problem)
        mended = posed(mended) if remedy.rescales else mended
        return kind.fits.in_domain(mended) and is_right(mended)

    others: list[Problem] | None = None
    for remedy in (each for each in _remedies(kind, wrong) if mends(each, wrong)):
        if fresh is None:
            return f"{remedy.text}. Run that way, it was right on your data."
        if others is None:
            others = list(islice(filterfalse(is_right, fresh), _FRESH_FITS))
        if others and all(mends(remedy, each) for each in others):
            return f"{remedy.text}. Run that way, it was right, on new data too."
    return ""


def _remedies(kind: Kind, problem: Problem) -> Iterator[Remedy]:
    """Those that leave the model as it is come first."""
    if problem.layout != "plain":
        how = "X.toarray()" if problem.layout in SPARSE_LAYOUTS else "np.array(X, dtype=float)"
        yield Remedy(f"Pass {how} in place of X", lambda p: p.but(layout="plain"))
    if _can_centre(problem) and not kind.takes_raw_columns:
        yield Remedy("Centre the columns, by subtracting each one's mean", centred, rescales=True)
    if not kind.takes_raw_columns:
        yield Remedy("Standardise the columns", standardised, rescales=True)
    if kind.labels_have_units:
        yield Remedy("Divide y by its standard deviation", _with_unit_labels, rescales=True)
        yield Remedy(
            "Standardise the columns, and divide y by its standard deviation",
            lambda p: _with_unit_labels(standardised(p)),
            rescales=True,
        )
    if problem.sample_weight is not None:
        yield Remedy("Divide the weights by their mean", _with_unit_weights, rescales=True)
    for settings in filter(None, [kind.tighter, *kind.alternatives]):
        verb = "Tighten the tolerance, with" if settings is kind.tighter else "Pass"
        yield Remedy(f"{verb} {', '.join(keywords(settings))}", _with(settings))


def _with(settings: object) -> Change:
    return lambda problem: problem.but(settings=settings)


def _varying(problem: Problem) -> Array:
    return np.ptp(problem.X, axis=0) > 0


def _can_centre(problem: Problem) -> bool:
    """Only an intercept, or a constant column, can take up the means."""
    return problem.intercept or bool(problem.X[0, ~_varying(problem)].any())


def _in_doubles(problem: Problem, X: Array) -> Problem:
    narrow = problem.layout in ("integer", "float32", *INTEGER_TYPES)
    return problem.but(X=X, layout="plain" if narrow else problem.layout)


def centred(problem: Problem) -> Problem:
    return _in_doubles(problem, problem.X - problem.X.mean(axis=0) * _varying(problem))


def standardised(problem: Problem, columns: Array | bool = True) -> Problem:
    chosen = _varying(problem) & columns
    X = problem.X - problem.X.mean(axis=0) * (chosen & _can_centre(problem))
    return _in_doubles(problem, X / np.where(chosen, np.sqrt(np.mean(X**2, axis=0)), 1))


def _with_unit_labels(problem: Problem) -> Problem:
    return _in_doubles(problem, problem.X).but(y=problem.y / (problem.y.std() or 1))


def _with_unit_weights(problem: Problem) -> Problem:
    return problem.but(sample_weight=problem.row_weights / problem.row_weights.mean())
