"""The usual faults, each as a prediction of what a subject with that fault would return."""

from collections.abc import Callable, Iterator
from operator import methodcaller

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array
from theoremcheck.subjects.inference import Inference, RobustCovariance
from theoremcheck.subjects.problem import Answer, Problem
from theoremcheck.subjects.regression import LAD, Regression, weight_error
from theoremcheck.subjects.subject import Subject

from .spectral import Sample, Suspect, penalty_faults, solve, spectrum_faults


def suspects(subject: Subject, wrong: list[Sample]) -> Iterator[Suspect]:
    """The most specific come first. Constants are measured on the samples that were `wrong`."""
    problem, got, right = wrong[0].problem, wrong[0].got, wrong[0].right
    if problem.sample_weight is not None:
        yield from _weight_faults(subject)
    if isinstance(subject, RobustCovariance):
        yield from _other_flavours()
    if not isinstance(subject, Regression | Inference):
        return
    if "cov" in got and weight_error(problem, got, right) <= subject.tolerance(problem):
        yield from _covariance_faults(wrong[0])
        yield from _other_flavours()
        return
    yield from _intercept_faults(subject)
    yield from _data_faults(subject)
    if isinstance(subject, LAD):
        yield Suspect("minimises squared residuals, not absolute ones", lambda s: solve(s.problem))
    else:
        yield from penalty_faults(subject, wrong)
    yield from _output_faults(subject, wrong[0])
    if not isinstance(subject, LAD):
        yield from spectrum_faults(wrong)


def _solves(subject: Subject, text: str, change: Callable[[Problem], Problem]) -> Suspect:
    """A subject that gives the right answer to another problem."""
    return Suspect(text, lambda sample: subject.reference(change(sample.problem)))


def _reweighted(subject: Subject, problem: Problem, weights: Array) -> Problem:
    """The problem with other weights, and whatever penalty the same argument then stands for."""
    other = problem.but(sample_weight=weights)
    if not problem.penalty or problem.extra:
        return other
    return other.but(
        penalty=problem.penalty * subject.arguments(problem)[0] / subject.arguments(other)[0]
    )


def _weight_faults(subject: Subject) -> Iterator[Suspect]:
    changes: dict[str, Callable[[Array], Array]] = {
        "ignores the weights": np.ones_like,
        "squares the weights": np.square,
        "takes the square root of the weights": np.sqrt,
        "rescales the weights to a mean of one": lambda weights: weights / weights.mean(),
        "rescales the weights to a sum of one": lambda weights: weights / weights.sum(),
    }
    for text, change in changes.items():
        yield _solves(subject, text, lambda p, f=change: _reweighted(subject, p, f(p.row_weights)))  # type: ignore[misc]
        yield _solves(subject, text, lambda p, f=change: p.but(sample_weight=f(p.row_weights)))  # type: ignore[misc]

    def unweighted_centring(sample: Sample) -> Answer:
        p = sample.problem
        X_mean, y_mean = p.X.mean(axis=0), p.y.mean()
        w = solve(p.but(X=p.X - X_mean, y=p.y - y_mean, intercept=False))["w"]
        return {"w": w, "b": y_mean - X_mean @ w}

    if subject.intercept:
        yield Suspect("centres the data by their unweighted means", unweighted_centring)


def _intercept_faults(subject: Subject) -> Iterator[Suspect]:
    def penalised(sample: Sample) -> Answer:
        p = sample.problem
        w = solve(p.but(X=np.insert(p.X, 0, 1.0, axis=1), intercept=False))["w"]
        return {"w": w[1:], "b": w[0]}

    def missing(sample: Sample) -> Answer:
        return subject.reference(sample.problem.but(intercept=False)) | {"b": np.zeros(())}

    def undeclared(sample: Sample) -> Answer:
        return {"w": subject.reference(sample.problem.but(intercept=True))["w"]}

    def uncentred(sample: Sample) -> Answer:
        w, (X_mean, y_mean) = missing(sample)["w"], sample.problem.centre
        return {"w": w, "b": y_mean - X_mean @ w}

    if not subject.intercept:
        yield Suspect(
            "fits an intercept, which was not declared (--intercept, or intercept=True)", undeclared
        )
        return
    yield Suspect("fits no intercept", missing)
    yield Suspect("penalises the intercept, like one more weight", penalised)
    yield Suspect("fits the weights without centring, and the intercept afterwards", uncentred)
    yield Suspect(
        "returns the mean of y as the intercept", lambda s: s.right | {"b": s.problem.centre[1]}
    )
    yield Suspect(
        "returns the right weights, but zero as the intercept",
        lambda s: s.right | {"b": np.zeros(())},
    )


def _data_faults(subject: Subject) -> Iterator[Suspect]:
    def without(row: int, same_argument: bool) -> Callable[[Problem], Problem]:
        def change(p: Problem) -> Problem:
            weights = p.row_weights * (np.arange(p.n) != row % p.n)
            return (
                _reweighted(subject, p, weights) if same_argument else p.but(sample_weight=weights)
            )

        return change

    for name, row in {"first": 0, "last": -1}.items():
        for same_argument in (True, False):
            yield _solves(subject, f"leaves out the {name} row", without(row, same_argument))

    def standardised(size: Callable[[Array], Array]) -> Callable[[Sample], Answer]:
        def predict(sample: Sample) -> Answer:
            scales = size(sample.problem.X)
            scales = np.where(scales, scales, 1)
            answer = subject.reference(sample.problem.but(X=sample.problem.X / scales))
            return answer | {"w": answer["w"] / scales}

        return predict

    for size in (lambda X: X.std(axis=0), lambda X: np.linalg.norm(X, axis=0)):
        yield Suspect(
            "rescales the columns first, which changes the norm that counts", standardised(size)
        )


def _output_faults(subject: Subject, probe: Sample) -> Iterator[Suspect]:
    def with_weights(change: Callable[[Array], Array]) -> Callable[[Sample], Answer]:
        return lambda sample: {"w": change(sample.right["w"])}

    factor = probe.got["w"] @ probe.right["w"] / (probe.right["w"] @ probe.right["w"])
    if abs(factor - 1) > 1e-9 and _weights_differ(subject, probe):
        yield Suspect(
            f"multiplies the right weights by {factor:.7g}", with_weights(lambda w: factor * w)
        )
    for places in range(1, 11) if _weights_differ(subject, probe) else ():
        rounded = with_weights(methodcaller("round", places))
        yield Suspect(f"rounds the weights to {places} decimal places", rounded)

    def single_precision(sample: Sample) -> Answer:
        """Its error is of float32's size, and its output is float32 or ignores finer detail."""
        p, w = sample.problem, sample.got["w"]
        if subject.error(p, sample.got, sample.right) > subject.rounding(p.but(layout="float32")):
            return sample.right
        X, y = (values.astype(np.float32).astype(float) for values in (p.X, p.y))
        blind = not np.array_equal(y, p.y) and np.array_equal(
            subject.ask(p.but(X=X, y=y)).answer.get("w", []), w
        )
        return sample.got if blind or np.array_equal(w.astype(np.float32), w) else sample.right

    yield Suspect("works in float32, though it is given float64", single_precision)


def _weights_differ(subject: Subject, sample: Sample) -> bool:
    only_w = sample.right | {"w": sample.got["w"]}
    return bool(
        weight_error(sample.problem, only_w, sample.right) > subject.rounding(sample.problem)
    )


def _covariance_faults(probe: Sample) -> Iterator[Suspect]:
    def rows(p: Problem) -> int:
        return int(np.count_nonzero(p.row_weights))

    def dividing_by(divisor: Callable[[Problem], float]) -> Callable[[Sample], Answer]:
        return lambda s: {
            "cov": s.right["cov"] * (rows(s.problem) - s.problem.d) / divisor(s.problem)
        }

    yield Suspect("counts rows of weight zero as observations", dividing_by(lambda p: p.n - p.d))
    yield Suspect(
        "takes the weights as counts of rows", dividing_by(lambda p: p.total_weight - p.d)
    )
    divisors: dict[str, Callable[[Problem], float]] = {"n": rows, "n − 1": lambda p: rows(p) - 1}
    for extra, text in {-2: "− 2", -1: "− 1", 1: "+ 1"}.items():
        divisors[f"n − d {text}"] = lambda p, extra=extra: rows(p) - p.d + extra  # type: ignore[misc]
    for text, divisor in divisors.items():
        yield Suspect(
            f"divides the residual sum of squares by {text}, not n − d", dividing_by(divisor)
        )

    factor = np.trace(probe.got["cov"]) / np.trace(probe.right["cov"])
    text = f"multiplies the covariance by {factor:.6g}"
    if factor > 0:
        text += f", so the standard errors by {factor**0.5:.6g}"
    yield Suspect(text, lambda s: {"cov": factor * s.right["cov"]})
    yield Suspect(
        "leaves out the covariances between weights",
        lambda s: {"cov": np.diag(np.diag(s.right["cov"]))},
    )


def _other_flavours() -> Iterator[Suspect]:
    def flavoured(flavour: str) -> Callable[[Sample], Answer]:
        def predict(sample: Sample) -> Answer:
            p = sample.problem
            return {
                "cov": estimators.robust_covariance(
                    p.X, p.y, flavour, sample_weight=p.sample_weight
                )
            }

        return predict

    for flavour in ("HC0", "HC1", "HC2", "HC3"):
        yield Suspect(f"returns the robust covariance {flavour}", flavoured(flavour))
