"""The usual faults of a regression, each as a prediction of what it would then return."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np

from theoremcheck._base import Array
from theoremcheck.regression.fitting import loss_divisor
from theoremcheck.regression.kind import Kind, Sample, Suspect
from theoremcheck.regression.problem import Answer, Problem

Law = Callable[[Problem], float]
Change = Callable[[Problem], Problem]

_FACTORS: dict[str, Law] = {
    "": lambda p: 1.0,
    "n": lambda p: p.total_weight,
    "1/n": lambda p: 1 / p.total_weight,
    "d": lambda p: p.d,
    "1/d": lambda p: 1 / p.d,
    "(n − 1)/n": lambda p: 1 - 1 / p.total_weight,
    "(n + 1)/n": lambda p: 1 + 1 / p.total_weight,
    "n/(n − 1)": lambda p: p.total_weight / (p.total_weight - 1 or np.nan),
    "(n − d)/n": lambda p: 1 - p.d / p.total_weight,
    "d/n": lambda p: p.d / p.total_weight,
    "n/d": lambda p: p.total_weight / p.d,
    "√n": lambda p: p.total_weight**0.5,
    "1/√n": lambda p: p.total_weight**-0.5,
    "√d": lambda p: p.d**0.5,
    "the number of rows over the sum of the weights": lambda p: p.n / p.total_weight,
}


def solves(kind: Kind, text: str, change: Change) -> Suspect:
    """A subject that gives the right answer to another problem."""
    return Suspect(text, lambda sample: kind.judging.reference(change(sample.problem)))


def _reweighted(kind: Kind, text: str, weights: Callable[[Problem], Array]) -> Iterator[Suspect]:
    """Its penalty may be added to the new weights' loss, or to the old."""

    def change(problem: Problem) -> Problem:
        return problem.but(sample_weight=weights(problem))

    yield solves(kind, text, lambda p: kind.fits.called_with(change(p), kind.fits.arguments(p)))
    if kind.penalties:
        yield solves(kind, text, change)


def of_weights(kind: Kind, wrong: list[Sample]) -> Iterator[Suspect]:
    if wrong[0].problem.sample_weight is None:
        return
    changes: dict[str, Callable[[Problem], Array]] = {
        "ignores the weights": lambda p: np.ones(p.n),
        "squares the weights": lambda p: p.row_weights**2,
        "takes the square root of the weights": lambda p: p.row_weights**0.5,
        "rescales the weights to a mean of one": lambda p: p.row_weights * p.n / p.total_weight,
        "rescales the weights to a sum of one": lambda p: p.row_weights / p.total_weight,
    }
    for text, change in changes.items():
        yield from _reweighted(kind, text, change)

    def unweighted_centring(sample: Sample) -> Answer:
        p = sample.problem
        X_mean, y_mean = p.X.mean(axis=0), p.y.mean()
        w = kind.judging.reference(p.but(X=p.X - X_mean, y=p.y - y_mean, intercept=False))["w"]
        return {"w": w, "b": y_mean - X_mean @ w}

    if kind.intercept and kind.labels_have_units:
        yield Suspect("centres the data by their unweighted means", unweighted_centring)


def of_offset(kind: Kind, wrong: list[Sample]) -> Iterator[Suspect]:
    def changed(change: Callable[[Array], Array]) -> Change:
        return lambda p: p if p.offset is None else p.but(offset=change(p.offset))

    if wrong[0].problem.offset is not None:
        yield solves(kind, "ignores the offset", changed(np.zeros_like))
        yield solves(kind, "subtracts the offset, where it should add it", changed(np.negative))


def of_intercept(kind: Kind) -> Iterator[Suspect]:
    def without(problem: Problem, **changes: Array) -> Array:
        return kind.judging.reference(problem.but(intercept=False, **changes))["w"]

    def undeclared(sample: Sample) -> Answer:
        return {"w": kind.judging.reference(sample.problem.but(intercept=True))["w"]}

    def penalised(sample: Sample) -> Answer:
        w = without(sample.problem, X=np.insert(sample.problem.X, 0, 1.0, axis=1))
        return {"w": w[1:], "b": w[0]}

    def uncentred(sample: Sample) -> Answer:
        w, (X_mean, y_mean) = without(sample.problem), sample.problem.centre
        return {"w": w, "b": y_mean - X_mean @ w}

    def only_labels_centred(sample: Sample) -> Answer:
        mean = sample.problem.centre[1]
        return {"w": without(sample.problem, y=sample.problem.y - mean), "b": mean}

    if not kind.intercept:
        text = "fits an intercept, which was not declared (--intercept, or intercept=True)"
        yield Suspect(text, undeclared)
        return
    zero = np.zeros(())
    yield Suspect("fits no intercept", lambda s: {"w": without(s.problem), "b": zero})
    holds_back = "penalises" if kind.takes else "constrains"
    yield Suspect(f"{holds_back} the intercept, like one more weight", penalised)
    yield Suspect(
        "returns the right weights, but zero as the intercept", lambda s: s.right | {"b": zero}
    )
    if not kind.labels_have_units:
        return
    yield Suspect("fits the weights without centring, and the intercept afterwards", uncentred)
    yield Suspect("centres y and not X", only_labels_centred)
    yield Suspect(
        "returns the mean of y as the intercept", lambda s: s.right | {"b": s.problem.centre[1]}
    )


def of_data(kind: Kind) -> Iterator[Suspect]:
    def without(row: int) -> Callable[[Problem], Array]:
        return lambda p: p.row_weights * (np.arange(p.n) != row % p.n)

    def standardised(size: Callable[[Array], Array]) -> Suspect:
        def predict(sample: Sample) -> Answer:
            scales = size(sample.problem.X)
            scales = np.where(scales, scales, 1)
            answer = kind.judging.reference(sample.problem.but(X=sample.problem.X / scales))
            return answer | {"w": answer["w"] / scales}

        return Suspect("rescales the columns first, which changes the norm that counts", predict)

    yield from _reweighted(kind, "leaves out the first row", without(0))
    yield from _reweighted(kind, "leaves out the last row", without(-1))
    yield standardised(lambda X: X.std(axis=0))
    yield standardised(lambda X: np.linalg.norm(X, axis=0))


def of_penalty(
    kind: Any, name: str, probe: Problem, seen: float, solve: Callable[[Problem], Answer]
) -> Iterator[Suspect]:
    """`seen` is the value of the penalty `name` that best explains its answer to the `probe`."""
    exact = f"is exact {kind.title.removeprefix('the ')}"
    the = "the penalty" if name == "penalty" else name

    def with_penalty(text: str, law: Law) -> Suspect:
        return Suspect(text, lambda s: solve(s.problem.given(**{name: law(s.problem)})))

    def under(loss: str) -> Suspect:
        def predict(sample: Sample) -> Answer:
            p, given = sample.problem, kind.fits.arguments(sample.problem)
            return solve(p.given(**{k: given[k] * loss_divisor(loss, p) for k in kind.penalties}))

        return Suspect(
            f'{exact} under another loss convention: "{loss}", not "{kind.loss}"', predict
        )

    def raised_to(power: float) -> Law:
        return lambda p: kind.fits.arguments(p)[name] ** power * kind.fits.divisor(p)

    def multiplied(symbol: str, law: Law, constant: float) -> Suspect:
        number = f"{constant:.6g}"
        factor = symbol if symbol and number == "1" else "·".join(filter(None, [number, symbol]))
        text = f"{exact} with {the} multiplied by {factor}"
        return with_penalty(text, lambda p: constant * law(p) * p[name])

    yield from (under(loss) for loss in kind.choices["loss"] if loss != kind.loss)
    yield with_penalty(f"ignores {the}", lambda p: 0.0)
    yield with_penalty(f"{exact} with {the} squared", raised_to(2))
    yield with_penalty(f"{exact} with the square root of {the}", raised_to(0.5))
    for symbol, law in _FACTORS.items():
        for constant in (
            roundings(seen / probe[name] / law(probe)) if probe[name] and law(probe) else ()
        ):
            if symbol or constant != 1:
                yield multiplied(symbol, law, constant)


def roundings(measured: float) -> list[float]:
    """A constant that somebody typed is short, and the solver's own error blurs its measurement."""
    return list(dict.fromkeys([*(float(f"{measured:.{k}g}") for k in (3, 4)), float(measured)]))


def of_output(kind: Kind, probe: Sample) -> Iterator[Suspect]:
    def with_weights(change: Callable[[Array], Array]) -> Callable[[Sample], Answer]:
        return lambda sample: {"w": change(sample.right["w"])}

    def without_small(sample: Sample) -> Answer:
        w = sample.right["w"]
        return (
            {"w": w * (np.abs(w) > np.abs(w[sample.got["w"] == 0]).max(initial=0))}
            if sample.got["w"].any()
            else {"w": w}
        )

    def single_precision(sample: Sample) -> Answer:
        """Its error is of float32's size, and its output is float32 or ignores finer detail."""
        p, w = sample.problem, sample.got["w"]
        if kind.error(p, sample.got, sample.right) > kind.judging.rounding(p.but(layout="float32")):
            return sample.right
        X, y = (values.astype(np.float32).astype(float) for values in (p.X, p.y))
        blind = not np.array_equal(y, p.y) and np.array_equal(
            kind.fits.ask(p.but(X=X, y=y)).answer.get("w", []), w
        )
        return sample.got if blind or np.array_equal(w.astype(np.float32), w) else sample.right

    got, right = probe.got["w"], probe.right["w"]
    if kind.judging.distance(
        probe.problem, probe.right | {"w": got}, probe.right
    ) > kind.judging.rounding(probe.problem):
        for factor in roundings(got @ right / (right @ right)):
            if abs(factor - 1) > 1e-9:
                text = f"multiplies the right weights by {factor:.7g}"
                scaled = with_weights(partial(np.multiply, factor))
                # A slow descent from zero also ends a little short of the answer, in line with it.
                yield Suspect(text, scaled, excusable=not factor, early=0.9995 < factor < 1)
        for places in range(1, 11):
            rounded = with_weights(methodcaller("round", places))
            yield Suspect(f"rounds the weights to {places} decimal places", rounded)
        yield Suspect("sets small weights to zero, and is right in the others", without_small)
    yield Suspect("works in float32, though it is given float64", single_precision, excusable=True)
