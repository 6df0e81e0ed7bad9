"""Principal component analysis."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.regression import hooks
from theoremcheck.regression.invariants import Examined
from theoremcheck.regression.toolkit import (
    Answer,
    Kind,
    Maker,
    Problem,
    Sample,
    Shapes,
    Suspect,
    everyday,
    invariants,
    precise,
    stress,
)

from . import spectra
from .readings import Formula, reading
from .steps import counts_from

# Variances this close tie, and any direction in their span is as good as another.
_TIE = 1e-13


def components(kind: Kind) -> everyday.Scenarios:
    """It is right for one component, for all, and where variances tie."""

    def tied(make: Maker, n: int, d: int) -> Problem:
        signs = 1.0 - 2 * (np.arange(n)[:, None] >> np.arange(d) & 1)
        return make.pose(
            signs * make.rng.permutation([3, 3, 1, 1][:d]) + make.rng.integers(3, size=d)
        )

    return {
        "one": everyday.of_strengths([1e-9] * 2),
        "all": everyday.of_strengths([1, 1]),
        "tied variances": everyday.of_shapes(tied, 3 * [(8, 3), (16, 4)]),
        **everyday.its_own(kind),
    }


def reports(kind: Kind) -> dict[str, Examined]:
    """An object's scores and variances follow from its components, and it can be fitted again."""

    def scores(problem: Problem, answer: Answer) -> Array:
        return (2 * problem.X + 1 - problem.X.mean(axis=0)) @ answer["components"].T

    def projected(problem: Problem, answer: Answer) -> Array:
        return _centred(problem) @ answer["components"].T @ answer["components"]

    def variances(problem: Problem, answer: Answer) -> Array:
        return _spectrum(problem)[0][: problem["k"]] / (problem.n - 1)

    def shares(problem: Problem, answer: Answer) -> Array:
        return variances(problem, answer) / problem.X.var(axis=0, ddof=1).sum()

    # By member: how it is read, what is right, and its usual faults.
    members: dict[str, tuple[str, Formula, dict[str, Formula]]] = {
        "transform": (
            "model.transform(2 * X + 1)",
            scores,
            {
                "does not centre the rows": lambda p, a: (2 * p.X + 1) @ a["components"].T,
                "centres new rows by their own mean": lambda p, a: (
                    2 * _centred(p) @ a["components"].T
                ),
            },
        ),
        "fit_transform": (
            "model.fit_transform(X) @ model.components_",
            projected,
            {"does not centre the rows": lambda p, a: p.X @ a["components"].T @ a["components"]},
        ),
        "inverse_transform": (
            "model.inverse_transform(X @ model.components_.T)",
            lambda p, a: p.X @ a["components"].T @ a["components"] + p.X.mean(axis=0),
            {"does not add the mean back": lambda p, a: p.X @ a["components"].T @ a["components"]},
        ),
        "second fit": (
            "(model.fit(X[:, ::-1]), abs(model.components_))[1]",
            lambda _, a: np.abs(a["components"][:, ::-1]),
            {"is ignored": lambda _, a: np.abs(a["components"])},
        ),
        "explained_variance_": (
            "model.explained_variance_",
            variances,
            {
                "divides by n, not n − 1": lambda p, a: variances(p, a) * (p.n - 1) / p.n,
                "is not divided by n − 1": lambda p, a: variances(p, a) * (p.n - 1),
            },
        ),
        "explained_variance_ratio_": (
            "model.explained_variance_ratio_",
            shares,
            {
                "is a share of the variance that is kept, and not of all": lambda p, a: (
                    shares(p, a) / shares(p, a).sum()
                )
            },
        ),
    }
    return {k: v for name, how in members.items() for k, v in reading(kind, name, *how).items()}


class PCA(Kind):
    """f(X, k) -> components: the first k principal directions of the centred X, as a (k, d) array.

    Each is right up to its sign, and where variances tie, any basis of their span is. A class has
    `n_components`, `fit` and `components_`.
    """

    title = "principal component analysis"
    data, takes, ranges = ("X",), ("k",), {"k": counts_from(1)}
    class_parameters, class_answer = {"k": "n_components"}, "model.components_"
    understands = ("float32", "randomised")
    builtin = estimators.pca
    any_rank = True
    dimensions = {"components": (0, 0), "k": (0, 0)}
    yardstick_name = "the SVD of the centred X"
    worst_condition = 1e3

    everyday = (everyday.shapes, components, everyday.columns, everyday.types)
    invariants = (reports, invariants.inputs)
    stresses = (
        stress.column_scales,
        stress.collinearity,
        stress.offset,
        stress.design_units,
        stress.integers,
    )

    def choose(self, problem: Problem, rng: Rng, strength: float | None) -> dict[str, Any]:
        """A strength is the share of the directions that are asked for."""
        share = strength or (1 if problem.stressed else rng.uniform(0.01, 1))
        most = min(problem.n - 1, len(np.flatnonzero(np.ptp(problem.X, axis=0))), 8)
        return {"k": max(int(np.ceil(share * most)), 1)}

    def covers(self, problem: Problem) -> bool:
        """One column has no direction to choose, and its covariance is no matrix to NumPy."""
        return problem.d > 1 and problem["k"] <= min(problem.n - 1, problem.d)

    def shapes(self, problem: Problem) -> Shapes:
        return {"components": (problem["k"], problem.d)}

    def condition(self, problem: Problem) -> float:
        """The largest variance, over the least gap that parts a direction from the next."""
        squares = np.append(_spectrum(problem)[0], 0)
        gaps = -np.diff(squares)
        kept = squares[problem["k"] - 1]
        ends = [
            gap
            for gap, s in zip(gaps, squares, strict=False)
            if gap > _TIE * s and s >= kept * (1 - _TIE)
        ]
        return float(squares[0] / min(ends)) if ends and kept > 0 else np.inf

    def amplification(self, problem: Problem) -> float:
        """A covariance may be formed before it is centred."""
        return self.condition(problem) * problem.sigma[0] ** 2 / (_spectrum(problem)[0][0] or 1)

    def exact(self, problem: Problem) -> Answer:
        with precise.digits():
            moments = precise.cross_products(problem)[:-1, :-1]
            scatter = moments[1:, 1:] - np.outer(moments[0, 1:], moments[0, 1:]) / problem.n
            squares, directions = spectra.eigen(scatter)
        return _nearest_basis(problem, squares.astype(float), directions.astype(float))

    def suspects(self, wrong: list[Sample]) -> Iterator[Suspect]:
        def finding(text: str, directions: Callable[[Problem], Array]) -> Suspect:
            def predict(sample: Sample) -> Answer:
                got, found = (
                    sample.got["components"],
                    directions(sample.problem)[: sample.problem["k"]],
                )
                return {"components": found * np.sign(np.vecdot(found, got))[:, None]}

            return Suspect(text, predict)

        def of(X: Array) -> Array:
            return np.linalg.svd(X, full_matrices=len(X) < X.shape[1]).Vh

        def unordered(sample: Sample) -> Answer:
            got, every = sample.got["components"], of(_centred(sample.problem))
            found = every[np.abs(got @ every.T).argmax(axis=1)]
            return {"components": found * np.sign(np.vecdot(found, got))[:, None]}

        def transposed(sample: Sample) -> Answer:
            got, every = sample.got["components"], of(_centred(sample.problem))
            signs = np.sign(np.vecdot(every.T[: len(got)].T, got.T))
            return {"components": every.T[: len(got)] * signs}

        yield finding("does not centre X", lambda p: of(p.X))
        yield finding("standardises the columns first", lambda p: of(_centred(p) / p.X.std(axis=0)))
        yield finding(
            "centres the rows, not the columns", lambda p: of(p.X - p.X.mean(axis=1)[:, None])
        )
        yield finding("subtracts one mean from all the columns", lambda p: of(p.X - p.X.mean()))
        yield finding("returns the weakest directions first", lambda p: of(_centred(p))[::-1])
        yield Suspect("takes the eigenvectors from rows, where they are columns", transposed)
        yield Suspect("returns principal directions, but not in order of their variance", unordered)

    class Judging(hooks.Judging):
        def as_answered(self, problem: Problem, answer: Answer) -> Problem:
            return problem.given(its_answer=answer["components"])

        def reference(self, problem: Problem) -> Answer:
            return _nearest_basis(problem, *_spectrum(problem))

        def right_answer(self, problem: Problem) -> Answer:
            quick = problem.d <= spectra.QUICK_COLUMNS
            return self.kind.exact(problem) if quick else self.reference(problem)

        def could_be_iterate(self, problem: Problem, answer: Answer) -> bool:
            return True


def _centred(problem: Problem) -> Array:
    return problem.X - problem.X.mean(axis=0)


def _spectrum(problem: Problem) -> tuple[Array, Array]:
    _, sigma, Vt = np.linalg.svd(_centred(problem), full_matrices=False)
    return sigma**2, Vt


def _nearest_basis(problem: Problem, squares: Array, directions: Array) -> Answer:
    """Of all the right answers, the one that is nearest to the subject's."""
    k, got = problem["k"], problem.arguments.get("its_answer", ())
    right = directions[:k].copy()
    for square in squares[:k] if np.shape(got) == right.shape else ():
        tied = np.abs(squares - square) <= _TIE * square
        U, _, Vt = np.linalg.svd(got[tied[:k]] @ directions[tied].T, full_matrices=False)
        right[tied[:k]] = U @ Vt @ directions[tied]
    return {"components": right}
