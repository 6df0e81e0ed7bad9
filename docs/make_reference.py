"""Print the reference of the public names.

python docs/make_reference.py > docs/reference.md
"""

import importlib
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from theoremcheck.guarantees.guarantee import Guarantee
from theoremcheck.kinds import Kind, Problem
from theoremcheck.models import Assumption, NoiseLaw

MODULES = ("", ".kinds", ".models", ".estimators", ".two_routes", ".typing")
HEAD = """\
# Reference

These are the public names, with their docstrings. [The glossary](glossary.md) explains the terms,
and `python docs/make_reference.py` writes this page.
"""
OF_KINDS = "[Adding a kind](adding-a-kind.md) gives the members that a new kind uses."
# An alias has no docstring of its own.
ALIASES = {
    "Answer": "An estimator's answer: a dict of arrays by name, such as `w` and `b`.",
    "Array": "A NumPy array.",
    "Claims": "What a theorem returns: one claim, or a dict of them by label.",
    "Fit": "An estimator, as a function.",
    "Rng": "A `numpy.random.Generator`.",
}


def prose(thing: Any) -> str:
    """Its docstring, in which a star or a bracket outside backticks is mathematics."""
    parts = re.split(r"(`[^`]*`)", inspect.getdoc(thing) or "")
    parts[::2] = [re.sub(r"([*<\[])", r"\\\1", part) for part in parts[::2]]
    return re.sub(r"\n(?=`[\w`, ]+`: )", "\n- ", "".join(parts))


def default(value: Any) -> str:
    if isinstance(value, NoiseLaw):
        return f"<{value.name}>"
    return "..." if repr(value) == "<factory>" else getattr(value, "__name__", repr(value))


def call(name: str, thing: Any, leaving_out: tuple[str, ...] = ("self",)) -> str:
    """Without annotations, whose spelling depends on the versions of Python and NumPy."""
    words: list[str] = []
    for each in inspect.signature(thing).parameters.values():
        if each.name in leaving_out:
            continue
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = "*" * (each.kind is each.VAR_POSITIONAL) + "**" * (each.kind is each.VAR_KEYWORD)
        value = "" if each.default is each.empty else f"={default(each.default)}"
        words.append(f"{stars}{each.name}{value}")
    return f"{name}({', '.join(words)})"


def members(owner: type) -> Iterator[str]:
    for name, member in vars(owner).items():
        is_value = isinstance(member, property | cached_property)
        is_method = inspect.isroutine(member) and not is_value
        if not name.startswith("_") and (is_value or is_method):
            shown = name if is_value else call(name, getattr(owner, name))
            meaning = " ".join(prose(getattr(owner, name)).split())
            yield f"- `{shown}`" + f": {meaning}" * bool(meaning)


def entry(name: str, thing: Any) -> list[str]:
    if name in ALIASES:
        return [ALIASES[name]]
    if isinstance(thing, Assumption):
        return [f"The hypothesis “{thing.text}”."]
    if isinstance(thing, NoiseLaw):
        return [f"The noise law “{thing.name}”."]
    if inspect.ismodule(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return [prose(thing)]
    if thing is Kind:
        return [f"`{call(name, thing)}`", prose(Kind), OF_KINDS]
    if thing is Problem:
        return [prose(thing), OF_KINDS]
    if inspect.isclass(thing) and issubclass(thing, Guarantee):
        return [f"`{call(name, thing)}`", prose(thing)]
    if inspect.isclass(thing) and issubclass(thing, Kind):
        shared = tuple(inspect.signature(Kind).parameters)[1:]
        own = call(name, thing, shared).removesuffix(")")
        own += ", ..." * ("**" not in own)
        return [f"`{own})`, with the options of [`Kind`](#kind).", prose(thing)]
    # The members of a claim are the decision rule's business.
    listed = inspect.isclass(thing) and ".claims.kinds" not in thing.__module__
    return [f"`{call(name, thing)}`", prose(thing), "\n".join(members(thing) if listed else [])]


def section(path: str) -> Iterator[str]:
    module = importlib.import_module(path)
    yield from (f"## `{path}`", prose(module))
    public = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    if path == "theoremcheck":
        kinds = [n for n, it in public.items() if inspect.isclass(it) and issubclass(it, Kind)]
        listed = ", ".join(f"`{name}`" for name in kinds)
        yield f"It also exports these of [the kinds](#theoremcheckkinds): {listed}."
        public = {n: it for n, it in public.items() if n not in kinds and not inspect.ismodule(it)}
    for name, thing in public.items():
        yield from filter(None, [f"### `{name}`", *entry(name, thing)])


def main() -> None:
    paths = [f"theoremcheck{each}" for each in MODULES]
    print(HEAD)
    print(*(f"- [`{path}`](#{path.replace('.', '')})" for path in paths), sep="\n")
    for path in paths:
        print("", "\n\n".join(section(path)), sep="\n")


if __name__ == "__main__":
    main()
