"""Choosing checks by name, in the manner of pytest's -k."""

import ast
import re
from collections.abc import Collection

from theoremcheck._base import DeclarationError

_OPERATOR = r"[()]|(?<![^\s()])(?:and|or|not)(?![^\s(])"
# Whatever stands in square brackets is a scenario's name, and may hold any word.
_TOKEN = re.compile(rf"({_OPERATOR})|((?:\[[^\]]*\]|(?!{_OPERATOR}).)+)", re.DOTALL)


def select(names: Collection[str], expression: str | None) -> list[str]:
    """A whole name selects itself, whatever words it holds. Other terms match as substrings."""
    if not (expression and expression.strip()):
        return list(names)
    if expression in names:
        return [expression]
    logic, terms = _parse(expression)
    if any(name.endswith("[your design]") for name in names):
        # With a table of the user's, that is the design meant, and not stress.design_units.
        terms = ["your design" if term == "design" else term for term in terms]
    chosen = [name for name in names if _holds(logic, [t in name.lower() for t in terms])]
    if not chosen:
        ids = ", ".join(dict.fromkeys(name.partition("[")[0] for name in names))
        raise DeclarationError(f"-k {expression!r} matches no check. Their ids are {ids}.")
    return chosen


def _parse(expression: str) -> tuple[ast.expr, list[str]]:
    """The logic, with each term replaced by its number, and the terms."""
    words: list[str] = []
    terms: list[str] = []
    for operator, term in _TOKEN.findall(expression):
        if term.strip():
            terms.append(term.strip().lower())
        words.append(str(len(terms) - 1) if term.strip() else operator)
    try:
        logic = ast.parse(" ".join(words).strip(), mode="eval").body
        _holds(logic, [False] * len(terms))
    except (SyntaxError, RecursionError, MemoryError):
        raise DeclarationError(
            f"-k {expression!r} is not an expression. Join parts of names with and, or, not."
        ) from None
    return logic, terms


def _holds(logic: ast.expr, matches: list[bool]) -> bool:
    match logic:
        case ast.Constant(int(number)):
            return matches[number]
        case ast.UnaryOp(ast.Not(), operand):
            return not _holds(operand, matches)
        case ast.BoolOp(operator, parts):
            values = [_holds(part, matches) for part in parts]
            return all(values) if isinstance(operator, ast.And) else any(values)
    raise SyntaxError
