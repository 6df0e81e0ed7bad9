"""A class with `fit`, used as its users use it.

However a fit is reached, its weights must be right and its predictions must follow from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import counted, percent
from theoremcheck.record.schema import Finding

from .as_code import as_code
from .comparison import Comparison
from .findings import not_covered, of_comparison, setting
from .fitting import Outcome
from .inputs import Maker
from .kind import Family, Kind
from .problem import Layout, Problem
from .uses import Beside, Frames, Outputs, Pieces, Refit, Use, WithOffset

SHAPES = [(16, 2), (24, 3), (40, 4), (30, 2), (60, 5), (45, 3)]
# Predictions are one product away from the weights. This leaves room for float32.
_PREDICTION_ERROR = 1e-5
_RIGHT = "is right"


@dataclass(frozen=True)
class Uses:
    """How to reach a problem's fit, given new rows, and the `fault` that a miss then shows.

    If a `plainer` way goes wrong too, the fault lies there.
    """

    use: Callable[[Maker, Problem, Array], Use]
    fault: str
    layout: Layout = "plain"
    excuse: str = ""
    plainer: "Uses | None" = None


Scenarios = dict[str, Uses]


def predict(kind: Kind) -> Scenarios:
    """Its predictions follow from its weights, on new rows too."""

    def calling(method: str, layout: Layout = "plain") -> Uses:
        return Uses(
            lambda _, __, rows: Use(rows=rows, method=method, needs_method=True), "", layout
        )

    methods = ("predict", "predict_proba", "predict_log_proba", "decision_function")
    family = {
        each: calling(each) for each in methods if kind.judging.predictions(each, np.zeros(1))
    }
    if kind.offset and "predict" in family:
        shifted = Uses(lambda _, __, rows: WithOffset(rows=rows, needs_method=True), "")
        family["predict, with an offset"] = shifted
    others = ["integer", *(["sparse"] if kind.sparse else [])]
    return family | {f"predict, on {each} rows": calling("predict", each) for each in others}


def refit(kind: Kind) -> Scenarios:
    """A second fit equals that of a fresh object, and leaves other objects alone."""

    def after(more: int, warm: bool, make: Maker, problem: Problem, rows: Array) -> Use:
        weighted = kind.weights and problem.sample_weight is None
        build = partial(make.problem, weighted=weighted, offset=kind.offset)
        earlier = next(make.everyday(build, [(problem.n + more, problem.d + more)]), problem)
        return Refit(rows=rows, earlier=earlier, warm=warm)

    def beside(make: Maker, problem: Problem, rows: Array) -> Use:
        other = next(make.everyday(make.problem, [(problem.n, problem.d)]), problem)
        return Beside(rows=rows, other=other)

    def reset(fitted: bool, warm: bool, make: Maker, problem: Problem, rows: Array) -> Use:
        other = tuple(value / 3 or 0.1 for value in kind.fits.arguments(problem).values())
        earlier = problem if fitted else None
        return Refit(rows=rows, earlier=earlier, earlier_arguments=other, warm=warm)

    remembers, ignores = (
        "A second fit depends on the first: the object keeps something that it should reset.",
        "set_params does not take full effect.",
    )
    cold = "A warm start changes the answer, and not only the time."
    again = Uses(partial(after, 0, False), remembers)
    family = {
        "on other data": again,
        "on another shape": Uses(partial(after, 1, False), remembers),
        "beside another object": Uses(
            beside, "Two objects share their state, as through an attribute of the class."
        ),
        "with a warm start": Uses(partial(after, 0, True), cold, plainer=again),
    }
    with_arguments = {
        "after set_params": Uses(partial(reset, False, False), ignores),
        "after a fit and set_params": Uses(partial(reset, True, False), ""),
        "warm, after set_params": Uses(partial(reset, True, True), ""),
    }
    return family | (with_arguments if kind.takes else {})


def frames(kind: Kind) -> Scenarios:
    """A DataFrame gives what its array gives, and reordered columns are aligned or refused."""

    def framed(reordered: bool, make: Maker, problem: Problem, rows: Array) -> Use:
        return Frames(rows=rows, reordered=reordered, needs_method=reordered)

    fault = "It fits a DataFrame differently from its array."
    return {
        "in order": Uses(partial(framed, False), fault, "DataFrame"),
        "reordered": Uses(partial(framed, True), fault, "DataFrame"),
    }


def outputs(kind: Kind) -> Scenarios:
    """Each column of a fit to many outputs equals its single fit."""

    def use(make: Maker, problem: Problem, rows: Array) -> Use:
        others = [
            kind.labels(k * make.scores(problem.X), make.rng) for k in range(2, problem.d + 2)
        ]
        return Outputs(
            rows=rows, others=np.array(others), place=int(make.rng.integers(problem.d + 1))
        )

    return {"column by column": Uses(use, "Its outputs are not fitted apart from each other.")}


def partial_fit(kind: Kind) -> Scenarios:
    """`partial_fit` over pieces equals `fit`, unless it is declared as approximate."""

    def use(make: Maker, problem: Problem, rows: Array) -> Use:
        return Pieces(rows=rows, cuts=(problem.n // 2, problem.n * 4 // 5))

    excuse = "an approximate solver does not promise that one pass equals a fit"
    iterates = kind.rtol or kind.randomised or kind.iterative
    fault = "partial_fit over pieces is not the fit to all rows."
    return {"in pieces": Uses(use, fault, excuse=excuse if iterates else "")}


ALL: Sequence[Family] = (predict, refit, frames, outputs, partial_fit)


def examine(kind: Kind, uses: Uses, rng: Rng, fits: int) -> Finding:
    make, compared = Maker(kind, rng), Comparison(kind)
    answered: list[tuple[Problem, Outcome]] = []

    def build(n: int, d: int) -> Problem:
        weighted = kind.weights and n > 30
        return make.problem(n, d, weighted=weighted, layout=uses.layout)

    for fresh in make.everyday(build, SHAPES[:fits]):
        problem = fresh.but(use=uses.use(make, fresh, _new_rows(kind, fresh, rng)))
        compared.control = compared.control or problem
        outcome = kind.fits.ask(problem) if uses.excuse else compared.fit(problem)
        if outcome.trouble == "not offered":
            return Finding(verdict=Verdict.SKIP, summary=f"it {outcome.message}")
        if uses.excuse:
            return Finding(verdict=Verdict.SKIP, summary=uses.excuse)
        if compared.miss:
            # A subject that is wrong anyway has another fault, with a cause of its own.
            if uses.plainer and (found := examine(kind, uses.plainer, rng, fits)).verdict.red:
                return replace(found, fits=compared.fits)
            plain = Comparison(kind).through([fresh.but(layout="plain")])
            wrong_anyway = plain.miss or plain.admitted
            found = of_comparison(plain, rng) if wrong_anyway else _of_weights(compared, uses)
            return replace(found, fits=compared.fits)
        answered.append((problem, outcome))
    if wrong := _of_predictions(kind, answered):
        return replace(wrong, fits=compared.fits)
    predicted = sum(bool(outcome.answer["predictions"].size) for _, outcome in answered)
    if not compared.fits:
        return not_covered(make.outside)
    found = of_comparison(compared, rng, make.outside)
    return replace(found, summary=f"{found.summary}; {counted(predicted, 'prediction')} agreed")


def _new_rows(kind: Kind, problem: Problem, rng: Rng) -> Array:
    """One row; or old ones, some of another mean and spread, and some where Xw + b is all but 0."""
    new, right = rng.normal(1, 2.5, (8, problem.d)).round(2), kind.judging.reference(problem)
    if problem.layout == "integer":
        return new.round()
    if (w := right["w"]).any():
        eta = new[4:] @ w + right.get("b", 0.0)
        new[4:] += np.outer([-0.02, -0.002, 0.002, 0.02] - eta, w / max(w @ w, 0.01))
    return new[:1] if problem.n == SHAPES[1][0] else np.vstack([problem.X[:2], new])


def _of_weights(compared: Comparison, uses: Uses) -> Finding:
    miss = compared.miss
    assert miss
    kind, problem, outcome = compared.kind, miss.problem, miss.outcome
    what = outcome.message or f"is off by {percent(miss.error)}"
    return Finding(
        verdict=Verdict.ERROR if outcome.trouble else Verdict.FAIL,
        summary=f"{kind.name} {what} after {problem.use.story} {setting(kind, problem)}, "
        "though a plain fit is right",
        cause="" if outcome.trouble else uses.fault,
        diagnosed=bool(uses.fault) and not outcome.trouble,
        symptom=outcome.message,
        example=as_code(kind, problem, outcome, miss.right),
    )


def _of_predictions(kind: Kind, answered: list[tuple[Problem, Outcome]]) -> Finding | None:
    """A cause must account for the predictions of every fit."""
    predicting = [each for each in answered if each[1].answer["predictions"].size]
    readings = [_readings(kind, *each) for each in predicting]
    for (problem, outcome), fitting in zip(predicting, readings, strict=True):
        use, answer, right = problem.use, outcome.answer, {}
        if _RIGHT not in fitting:
            what = "does not follow from its weights"
            cause = next((text for text in fitting if all(text in each for each in readings)), "")
            eta = use.rows @ answer["w"] + answer.get("b", 0.0) + use.new_offset
            right = {"predictions": kind.judging.predictions(use.method, eta)[0]}
        elif answer["changed X_new"] and not kind.overwrites:
            what, cause = "changed the caller's rows", "works in place on its input"
        else:
            continue
        return Finding(
            verdict=Verdict.FAIL,
            summary=f"{kind.name}'s {use.method} {what}, after {use.story} "
            f"{setting(kind, problem)}",
            cause=cause and f"Its {use.method} {cause}.",
            diagnosed=bool(cause),
            example=as_code(kind, problem, outcome, right),
        )
    return None


def _readings(kind: Kind, problem: Problem, outcome: Outcome) -> list[str]:
    """Each way of predicting that gives what the subject gave."""
    rows, method, answer = problem.use.rows, problem.use.method, outcome.answer
    got, w, b = answer["predictions"].squeeze(), answer["w"], answer.get("b", 0.0)
    offset = problem.use.new_offset
    right = kind.judging.predictions(method, rows @ w + b + offset)
    ways = {
        _RIGHT: right,
        "leaves out the intercept": kind.judging.predictions(method, rows @ w + offset),
        "ignores the offset": kind.judging.predictions(method, rows @ w + b),
        "returns Xw + b, without the inverse of the link": [rows @ w + b + offset],
        "has the classes in the wrong order": (
            [np.flip(right[0], -1)] if right[0].ndim == 2 else []
        ),
        "takes the columns of a DataFrame by position, not by name": kind.judging.predictions(
            method, np.roll(rows, 1, axis=1) @ w + b
        ),
    }

    def gives(values: Array) -> bool:
        shaped = values.squeeze().shape == got.shape
        return shaped and np.allclose(got, values.squeeze(), _PREDICTION_ERROR, _PREDICTION_ERROR)

    return [text for text, options in ways.items() if any(map(gives, options))]
