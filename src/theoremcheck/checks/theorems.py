"""Theorems as checks, and the catalogue of them."""

import contextlib
import functools
import importlib
import inspect
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType

from theoremcheck._base import DeclarationError
from theoremcheck.claims.plots import Plot
from theoremcheck.claims.theorem import CATALOGUE, Scenario, Theorem
from theoremcheck.decision.draws import generator
from theoremcheck.record.schema import BUILT_IN, Description, Finding

from .check import Check, Settings
from .scenarios import Trial, examine
from .wording import in_words

OWN_CHAPTER = 0


def _chapters() -> list[str]:
    return [f"{CATALOGUE}.{name}" for name in importlib.import_module(CATALOGUE).CHAPTERS]


def theorems_of(module: ModuleType) -> list[Theorem]:
    """Those that the module defines, and not those that it imports."""
    found = [value for value in vars(module).values() if isinstance(value, Theorem)]
    return [each for each in found if each.function.__module__ == module.__name__]


def catalogue() -> list[Theorem]:
    return [each for name in _chapters() for each in theorems_of(importlib.import_module(name))]


def checks_of(theorem: Theorem) -> list[Check]:
    """One for each scenario, on the theorem's own estimator."""
    theorem.taken = True
    return [check_of(theorem, scenario) for scenario in theorem.scenarios]


def check_of(theorem: Theorem, scenario: Scenario) -> Check:
    describe = functools.partial(describe_theorem, theorem)
    examine = functools.partial(_examine_with_figure, theorem, scenario)
    return Check(theorem.id, scenario.name, BUILT_IN, describe, examine)


def theorems_about(subject: object, own: Sequence[Theorem]) -> list[Theorem]:
    """The catalogue's theorems that apply to a subject, and then those of the user's own."""
    found: dict[str, Theorem] = {}
    for theorem in [*catalogue(), *own]:
        if theorem.applies_to(subject) and found.setdefault(theorem.id, theorem) is not theorem:
            raise DeclarationError(f"Two theorems have the id {theorem.id}. Give each its own.")
    return list(found.values())


def _examine_with_figure(theorem: Theorem, scenario: Scenario, settings: Settings) -> Finding:
    found = examine(Trial(theorem, scenario, theorem.builtin, settings))
    if not (settings.figures and theorem.figure and scenario is theorem.scenarios[0]):
        return found
    estimator = [] if theorem.builtin is None else [theorem.builtin]
    plots = theorem.figure(*estimator, generator(settings.seed, f"{theorem.id}//figure"))
    return replace(found, plots=[plots] if isinstance(plots, Plot) else list(plots))


@functools.lru_cache(maxsize=1)  # Each of its checks asks in turn.
def describe_theorem(theorem: Theorem) -> Description:
    function, chapters = theorem.function, _chapters()
    title, _, text = (inspect.getdoc(function) or theorem.id).partition("\n\n")
    chapter, number, notation, headline, symbols = "Your theorems", OWN_CHAPTER, "", "", {}
    meanings: dict[str, str] = {}
    questions = ""
    if function.__module__ in chapters:
        heading = inspect.getdoc(sys.modules[function.__module__]) or ""
        chapter, number = (
            heading.split("\n")[0].rstrip("."),
            1 + chapters.index(function.__module__),
        )
        notation = (sys.modules[CATALOGUE].__doc__ or "").partition("Notation: ")[2].strip()
        book, latex = sys.modules[CATALOGUE], " ".join(theorem.statement)
        meanings = book.SETTINGS | book.OWN_SETTINGS.get(function.__module__.rpartition(".")[2], {})
        headline, questions = book.HEADLINES.get(theorem.id, ""), book.QUESTIONS.get(theorem.id, "")
        symbols = {name: text for sign, name, text in book.SYMBOLS if re.search(sign, latex)}
    source, line = "", 0
    with contextlib.suppress(OSError, TypeError):  # Code typed at a prompt has no source.
        lines, line = inspect.getsourcelines(function)
        source = "".join(lines)
    return Description(
        title=" ".join(title.split()),
        chapter=chapter,
        order=(number, line),
        text=text,
        formulas=list(theorem.statement),
        hypotheses=[assumption.text for assumption in theorem.assuming],
        caveats=list(theorem.caveats),
        scenarios=[scenario.name for scenario in theorem.scenarios],
        headline=headline,
        symbols=symbols,
        settings={
            each.name: text
            for each in theorem.scenarios
            if (text := in_words(each.arguments, meanings))
        },
        names=list(theorem.names),
        questions=questions,
        citation=theorem.source,
        also_true_of=dict(theorem.also_true_of),
        notation=notation,
        source=source,
    )
