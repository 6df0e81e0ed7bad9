"""Choosing checks by name, in the manner of pytest's -k."""

import re
from collections.abc import Collection

from theoremcheck._base import DeclarationError

_OPERATOR = re.compile(r"([()]|(?<![^\s(])(?:and|or|not)(?![^\s(]))")


def select(names: Collection[str], expression: str | None) -> list[str]:
    """A whole name selects itself, whatever words it holds. Other terms match as substrings."""
    if expression and expression in names:
        return [expression]
    chosen = [name for name in names if not expression or _matches(name, expression)]
    if not chosen:
        ids = ", ".join(dict.fromkeys(name.partition("[")[0] for name in names))
        raise DeclarationError(f"-k {expression!r} matches no check. Their ids are {ids}.")
    return chosen


def _matches(name: str, expression: str) -> bool:
    pieces = filter(None, map(str.strip, _OPERATOR.split(expression)))
    logic = [p if _OPERATOR.fullmatch(p) else str(p.lower() in name.lower()) for p in pieces]
    try:
        # Only True, False, brackets and operators are left, so none of the user's text is run.
        return bool(eval(" ".join(logic)))
    except (SyntaxError, TypeError):
        raise DeclarationError(
            f"-k {expression!r} is not an expression. Join parts of names with and, or, not."
        ) from None
