"""The `@theorem` decorator: a statement, its hypotheses, and the scenarios that test it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from hypothesis.strategies import SearchStrategy

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.models import Assumption

from .caveat import Caveat
from .kinds import Claims
from .plots import Plot

CATALOGUE = "theoremcheck.theorems"

Figure = Callable[..., Plot | Sequence[Plot]]


@dataclass(frozen=True, eq=False)
class Scenario:
    name: str
    arguments: dict[str, Any]
    counterexample: bool

    @property
    def searched(self) -> bool:
        return any(isinstance(value, SearchStrategy) for value in self.arguments.values())


@dataclass(eq=False)
class Theorem:
    """`home` is the namespace of the module whose import declared it. It is `taken` once it has
    been turned into checks.
    """

    id: str
    statement: tuple[str, ...]
    function: Callable[..., Claims]
    about: type | Fit | None
    assuming: tuple[Assumption, ...]
    scenarios: tuple[Scenario, ...]
    caveats: tuple[Caveat, ...]
    figure: Figure | None
    names: tuple[str, ...] = ()
    source: str = ""
    also_true_of: Mapping[str, str] = field(default_factory=dict)
    home: dict[str, Any] = field(default_factory=dict, init=False)
    taken: bool = field(default=False, init=False)
    pytestmark: list[Any] = field(default_factory=list, init=False)

    # A pytest mark attaches itself only to what can be called, and has a name.
    __name__ = "theorem"

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise DeclarationError(
            f"{self.id} is a theorem, which pytest collects and sweep runs. To get its claims, "
            "call its .function. If pytest called it, load the plugin: -p theoremcheck."
        )

    # Without its plugin, pytest then takes a theorem for a test, which fails and says why.
    __wrapped__ = staticmethod(lambda: None)

    @property
    def __test__(self) -> bool:
        return not self.in_catalogue

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"home": {}, "pytestmark": []}

    def __repr__(self) -> str:
        return f"<theorem {self.id}: {', '.join(scenario.name for scenario in self.scenarios)}>"

    @property
    def kind(self) -> Any:
        """The kind of subject that the theorem can judge, if it is about one."""
        return self.about if hasattr(self.about, "Serving") else None

    def applies_to(self, subject: Any) -> bool:
        return bool(self.kind and hasattr(subject, "Serving") and subject.serving.serves(self.kind))

    @property
    def in_catalogue(self) -> bool:
        return str(self.function.__module__).startswith(f"{CATALOGUE}.")

    @property
    def builtin(self) -> Fit | None:
        return self.kind.builtin if self.kind else self.about

    @property
    def takes_rng(self) -> bool:
        return "rng" in inspect.signature(self.function).parameters

    def broken_by(self, arguments: Mapping[str, Any]) -> list[str]:
        return [assumption.text for assumption in self.assuming if not assumption.holds(arguments)]

    def require_hypotheses(self, scenario: str, arguments: Mapping[str, Any]) -> None:
        if broken := self.broken_by(arguments):
            raise DeclarationError(
                f"{self.id}: scenario “{scenario}” breaks the hypothesis “{broken[0]}”. "
                "Change the scenario, or move it to fails_when."
            )


# Every theorem so far, so that pytest finds those that no name leads to.
DECLARED: list[Theorem] = []


def _module_being_imported() -> dict[str, Any]:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals if frame else {}


def theorem(
    id: str,
    statement: str | Sequence[str] = (),
    *,
    about: type | Fit | None = None,
    assuming: Sequence[Assumption] = (),
    scenarios: Mapping[str, Any] | None = None,
    fails_when: Mapping[str, Any] | None = None,
    caveats: Sequence[Caveat] = (),
    figure: Figure | None = None,
    names: str | Sequence[str] = (),
    source: str = "",
    also_true_of: Mapping[str, str] | None = None,
) -> Callable[[Callable[..., Claims]], Theorem]:
    """Turn a function that returns claims into a theorem, which pytest collects.

    `statement` is LaTeX, a string a line. With `about`, a kind of subject or any function, the
    estimator under test is the first argument. A parameter named `rng` gets a seeded generator.

    A scenario is a dict of the other arguments, or just the first of them. One that holds a
    Hypothesis strategy is searched for an input that breaks an exact claim. Each scenario must meet
    the hypotheses; each of `fails_when` must break one, and be seen to refute a claim.

    `figure` takes the estimator, if there is one, and `rng`, and returns plots for the report.
    `names` are those that it is commonly known by, and `source` is where it comes from.
    `also_true_of` says, for a useless estimator in words, why that too satisfies it.
    """
    if not isinstance(id, str) or not id or any(character in id for character in "[]: "):
        raise DeclarationError(
            f'The id is {id!r}. Write @theorem("topic.name", ...), without spaces, colons or '
            "brackets."
        )

    def declare(function: Callable[..., Claims]) -> Theorem:
        lines = (statement,) if isinstance(statement, str) else tuple(statement)
        known_as = (names,) if isinstance(names, str) else tuple(names)
        declared = Theorem(id, lines, function, about, tuple(assuming), (), tuple(caveats), figure)
        declared = replace(declared, names=known_as, source=source, also_true_of=also_true_of or {})
        cases = [
            bind_scenario(declared, name, case, counterexample)
            for counterexample, group in [(False, scenarios or {"default": {}}), (True, fails_when)]
            for name, case in (group or {}).items()
        ]
        declared = replace(declared, scenarios=tuple(cases))
        _validate(declared)
        declared.home = _module_being_imported()
        DECLARED.append(declared)
        return declared

    return declare


def bind_scenario(of: Theorem, name: str, case: Any, counterexample: bool = False) -> Scenario:
    """A scenario that holds every argument by name, defaults included."""
    parameters = list(inspect.signature(of.function).parameters.values())[of.about is not None :]
    parameters = [parameter for parameter in parameters if parameter.name != "rng"]
    signature = inspect.Signature(parameters)
    try:
        bound = signature.bind(**case) if isinstance(case, Mapping) else signature.bind(case)
    except TypeError as error:
        names = [parameter.name for parameter in parameters]
        raise DeclarationError(
            f"{of.id}: scenario “{name}”: {error}. Give a dict of {names}."
        ) from None
    bound.apply_defaults()
    arguments: dict[str, Any] = {}
    for each in parameters:
        if each.kind == each.VAR_KEYWORD:
            arguments |= bound.arguments[each.name]
        elif each.kind != each.VAR_POSITIONAL or bound.arguments[each.name]:
            arguments[each.name] = bound.arguments[each.name]
    return Scenario(name, arguments, counterexample)


def _validate(declared: Theorem) -> None:
    names = [scenario.name for scenario in declared.scenarios]
    if len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise DeclarationError(f"{declared.id}: scenarios need distinct text names, not {names}.")
    for caveat in declared.caveats:
        if caveat.shown_by not in names:
            raise DeclarationError(
                f"{declared.id}: a caveat is shown by “{caveat.shown_by}”. Choose from {names}."
            )
    for scenario in declared.scenarios:
        if scenario.searched:
            continue
        if not scenario.counterexample:
            declared.require_hypotheses(scenario.name, scenario.arguments)
        elif not declared.broken_by(scenario.arguments):
            raise DeclarationError(
                f"{declared.id}: counterexample “{scenario.name}” meets every hypothesis. "
                "Add the one that it breaks to assuming=."
            )
