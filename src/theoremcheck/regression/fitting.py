"""From a problem to a call of the subject, and from its reply to an answer."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.arrays import OnArrays
from theoremcheck.subjects.caller import Call, Caller, Reply, Trouble, Warned
from theoremcheck.subjects.classes import is_estimator
from theoremcheck.subjects.domain import conditions
from theoremcheck.subjects.in_process import InProcess, seeded_parameters
from theoremcheck.subjects.options import require_choices
from theoremcheck.subjects.spelling import Spelling, spelling_of
from theoremcheck.subjects.subject import Subject, caller_of, name_of
from theoremcheck.subjects.tolerances import tightened
from theoremcheck.subjects.values import INTEGER_TYPES, InForm, numbers, shown

from .fresh_fit import fresh_fit
from .problem import SPARSE_LAYOUTS, Answer, Problem, Shapes

SWITCHES = ("intercept", "weights", "sparse", "float32", "offset", "randomised", "many_responses")
# What a declared domain may speak of, besides the arguments.
_SIZES: dict[str, Callable[[Problem], Any]] = {
    "n": lambda problem: problem.n,
    "d": lambda problem: problem.d,
    "rank": lambda problem: problem.scale_free_rank,
}
_FACTS: dict[str, Callable[[Problem], Any]] = {
    "X": lambda problem: problem.X,
    "y": lambda problem: problem.y,
    "dense only": lambda problem: problem.layout not in SPARSE_LAYOUTS,
    "arrays only": lambda problem: problem.layout != "DataFrame",
    "floats only": lambda problem: problem.layout not in ("integer", *INTEGER_TYPES),
    "full rank": lambda problem: problem.scale_free_rank == problem.d,
    "positive weights": lambda problem: problem.rows == problem.n,
}


@dataclass(frozen=True)
class Outcome:
    """An answer, or the `trouble` that prevented one and a `message` that completes "It ..."."""

    answer: Answer = field(default_factory=dict)
    trouble: Trouble = ""
    message: str = ""
    warnings: tuple[Warned, ...] = ()
    modified: str = ""


class Fitting:
    """A problem's penalty is on the sum of the losses. A call's is in the subject's convention."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def divisor(self, problem: Problem) -> float:
        """What the subject divides the sum of its losses by, before it adds a penalty."""
        return loss_divisor(getattr(self._kind, "loss", "sum"), problem)

    def arguments(self, problem: Problem) -> dict[str, Any]:
        divisor, kind = self.divisor(problem), self._kind
        penalties = {name: float(problem[name] / divisor) for name in kind.penalties}
        return {name: problem[name] for name in kind.takes} | penalties

    def called_with(self, problem: Problem, arguments: Mapping[str, Any]) -> Problem:
        """The problem that these data and arguments, in the subject's convention, stand for."""
        divisor, penalties = self.divisor(problem), self._kind.penalties
        return problem.given(
            **{k: divisor * v if k in penalties else v for k, v in arguments.items()}
        )

    def pinned(self, problem: Problem) -> Problem:
        """The problem with each argument that the subject's domain leaves no choice about."""
        pins = {k: v for each in self._kind.subject.conditions for k, v in each.pins.items()}
        pins = {name: value for name, value in pins.items() if name in self._kind.takes}
        return self.called_with(problem, pins) if pins else problem

    def in_domain(self, problem: Problem) -> bool:
        def fact(name: str) -> Any:
            if name in self._kind.takes:
                return self.arguments(problem)[name]
            return (_SIZES | _FACTS)[name](problem)

        return all(each.holds(fact) for each in self._kind.subject.conditions)

    def data(self, problem: Problem) -> dict[str, Any]:
        arrays = {"X": problem.X, "y": problem.y.T, **problem.arguments}
        return {name: arrays[name] for name in self._kind.data}

    def call_for(self, problem: Problem) -> Call:
        kind = self._kind
        data = [InForm(values, problem.layout) for values in self.data(problem).values()]
        seed = zlib.crc32(problem.X.tobytes() + problem.y.tobytes()) if kind.randomised else None
        seed = seed and problem.arguments.get("run", seed)
        settings = {**({} if problem.stressed else kind.careful), **problem.settings}
        arguments = [*data, *self.arguments(problem).values()]
        return Call(arguments, problem.extras, seed, settings, problem.use)

    def expect(self, problems: Sequence[Problem]) -> None:
        """Start on the problems that are likely to be asked next, in this order."""
        started = self._kind.subject.caller.start([self.call_for(each) for each in problems])
        for problem, pending in zip(problems, started, strict=True):
            vars(problem)["pending"] = pending

    def ask(self, problem: Problem) -> Outcome:
        if "pending" not in vars(problem):
            self.expect([problem])
        return self.outcome(problem, vars(problem).pop("pending")())

    def outcome(self, problem: Problem, reply: Reply) -> Outcome:
        if reply.trouble:
            return Outcome({}, reply.trouble, reply.message, reply.warnings)
        batch, shapes = problem.y.shape[:-1], self._kind.shapes(problem)
        shapes = {name: None if shape is None else batch + shape for name, shape in shapes.items()}
        try:
            shapes |= problem.use.shapes if problem.use else {}
            answer = _read(reply, shapes, "intercept" in self._kind.understands)
        except ValueError as error:
            return Outcome({}, "invalid", str(error), reply.warnings)
        names = dict[int | str, str](enumerate([*self._kind.data, *self._kind.takes]))
        modified = " and ".join(names.get(place, str(place)) for place in reply.modified)
        return Outcome(answer, warnings=reply.warnings, modified=modified)


def loss_divisor(loss: str, problem: Problem) -> float:
    return {"sum": 1.0, "mean": problem.total_weight, "half-mean": 2 * problem.total_weight}[loss]


def _read(reply: Reply, shapes: Shapes, may_have_intercept: bool) -> Answer:
    value = reply.value
    if isinstance(value, dict) and may_have_intercept and "b" in value.keys() - shapes.keys():
        raise ValueError("returned w and b. If b is an intercept, add --intercept")
    if isinstance(value, dict) and value.keys() >= shapes.keys():
        value = [value[name] for name in shapes]
    elif reply.loosely_shaped and isinstance(value, dict) and not value.keys() & shapes.keys():
        value = list(value.values()) if len(value) == len(shapes) else value
    elif len(shapes) == 1:
        if "w" in shapes and shapes["w"] and _is_weights_and_intercept(value):
            declare = "If that is (w, b), add --intercept, or in Python intercept=True"
            remedy = declare if may_have_intercept else "Return w alone"
            raise ValueError(f"returned {shown(value)} for w. {remedy}")
        value = (value,)
    elif isinstance(value, np.ndarray) and value.ndim == 2:
        value = list(value.T if reply.loosely_shaped else value)  # R sets them side by side.
    # One vector may hold several numbers, but with w and b run together it would fit by chance.
    of_numbers = isinstance(value, np.ndarray) and value.ndim and not any(shapes.values())
    several = isinstance(value, tuple | list) or of_numbers
    if not (several and len(value) == len(shapes)):
        wanted = f"{'the pair ' if len(shapes) == 2 else ''}({', '.join(shapes)})"
        raise ValueError(f"returned {shown(reply.value)} in place of {wanted}")
    parts = zip(shapes.items(), value, strict=True)
    return {name: numbers(part, name, shape, reply.loosely_shaped) for (name, shape), part in parts}


def _is_weights_and_intercept(value: Any) -> bool:
    return (
        isinstance(value, tuple)
        and len(value) == 2
        and isinstance(value[0], list | np.ndarray)
        and np.shape(value[0]) != np.shape(value[1])
    )


def declared(kind: Any) -> dict[str, Any]:
    """What follows from a kind's options, once they are found to make sense."""
    target = OnArrays(kind.target, kind.arrays) if kind.arrays else kind.target
    caller, spelling, found = calling(kind, target, kind.convention)
    _require_sense(kind, found.get("own_arguments", kind.own_arguments))
    name = kind.name or name_of(kind.target, kind.parameters)
    subject = Subject(name, caller, spelling, [*_SIZES, *kind.takes], [*_FACTS]).narrow(kind.domain)
    if kind.arrays:
        subject.narrow("floats only")
        found["remarks"] = (*kind.remarks, target.remark)
    cannot = {"sparse": kind.arrays or not spelling.in_python, "float32": not spelling.in_python}
    for option in (each for each in cannot if cannot[each] and getattr(kind, each)):
        raise DeclarationError(f"{name} can be given no {option} input. Leave that option out.")
    for option in SWITCHES:
        if found.get(option, getattr(kind, option)) and option not in kind.understands:
            remedy = "Give X a column of ones" if option == "intercept" else "Leave it out"
            raise DeclarationError(f"{option} does not apply to {kind.title}. {remedy}.")
    words = {option: getattr(kind, option) for option in kind.choices}
    chosen = " and ".join(f'{k}="{word}"' for k, word in words.items() if kind.choices[k][word])
    return found | {
        "name": name,
        "subject": subject,
        "description": f"{kind.title} with {chosen}"
        if chosen
        else " ".join([kind.title, *words.values()]),
        "tighter": kind.careful or tightened(kind.target, kind.parameters),
        "labels_have_units": any(of_y for _, of_y in kind.dimensions.values()),
    }


def _require_sense(kind: Any, own_arguments: Mapping[str, Any]) -> None:
    require_choices(kind)
    if stray := own_arguments.keys() - set(kind.takes):
        raise DeclarationError(
            f"own_arguments holds {min(stray)!r}, but {kind.title} takes "
            f"{' and '.join(kind.takes) or 'none'}. Correct it, or leave it out."
        )
    pins = [each.pins for each in conditions(kind.domain, [*_SIZES, *kind.takes], [*_FACTS])]
    for name, value in (each for given in [own_arguments, *pins] for each in given.items()):
        if name in kind.ranges and not kind.ranges[name].holds(value):
            raise DeclarationError(f"{name} is {value!r}. It must be {kind.ranges[name].in_words}.")
    for rtol in (kind.rtol, kind.sparse_rtol):
        if not 0 <= rtol < 1:
            raise DeclarationError(f"rtol is {rtol!r}. Pass a fraction, such as 1e-6.")
    if kind.sparse_rtol and not kind.sparse:
        raise DeclarationError("sparse_rtol applies to sparse input. Pass sparse=True as well.")


def calling(kind: Any, target: Any, convention: Any) -> tuple[Caller, Spelling, dict[str, Any]]:
    """How a target is called and written, and what that tells of the kind's options."""
    keywords = [k for k, it in {"sample_weight": kind.weights, "offset": kind.offset}.items() if it]
    if is_estimator(target) and kind.class_parameters is not None:
        convention = convention or kind.class_parameters
        fit = fresh_fit(kind, target, convention, dict.fromkeys(keywords))
        own = kind.own_arguments or fit.own_arguments
        return (
            InProcess(fit),
            spelling_of(target, fit.settings, convention=fit.convention),
            {"intercept": fit.intercept, "own_arguments": own, "is_object": True},
        )
    if convention:
        raise DeclarationError("convention applies to a class. In a function, convert there.")
    caller = caller_of(
        target, kind.parameters, [*kind.data, *kind.takes], keywords, kind.randomised
    )
    found = {"intercept": bool(kind.intercept), "is_object": False}
    seeded = [k for k in seeded_parameters(target) if kind.randomised and k not in kind.parameters]
    return caller, spelling_of(target, kind.parameters, seeded=seeded), found
