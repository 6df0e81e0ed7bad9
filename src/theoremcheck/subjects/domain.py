"""The inputs that a subject is meant for, in its author's words."""

import ast
import inspect
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theoremcheck._base import DeclarationError

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


@dataclass(frozen=True)
class Condition:
    """A phrase, a comparison such as "n > d", or with a `test`, any words."""

    text: str
    test: Callable[..., Any] | None = None

    def holds(self, fact: Callable[[str], Any]) -> bool:
        """`fact` gives the value of a name, or the truth of a phrase."""
        values = {name: fact(name) for name in self.names}
        if self.test:
            return bool(self.test(**values))
        try:
            return bool(_value(self._comparison, values))
        except ZeroDivisionError:
            return False

    @property
    def pins(self) -> dict[str, float]:
        """What a condition such as "penalty == 0" leaves no choice about."""
        match None if self.test else self._comparison:
            case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(int(v) | float(v))]):
                return {name: v}
        return {}

    @cached_property
    def names(self) -> list[str]:
        if self.test:
            return list(inspect.signature(self.test).parameters)
        return [node.id for node in ast.walk(self._comparison) if isinstance(node, ast.Name)]

    @cached_property
    def _comparison(self) -> ast.expr:
        """Words that compare nothing are one name."""
        text = re.sub(r"^needs\s+", "", self.text.strip(), flags=re.IGNORECASE)
        text = text.translate({ord("≥"): ">=", ord("≤"): "<=", ord("−"): "-"})
        with suppress(SyntaxError, ValueError, ZeroDivisionError):
            if isinstance(tree := ast.parse(text, mode="eval").body, ast.Compare | ast.BoolOp):
                _value(tree, defaultdict(lambda: math.nan))
                return tree
        return ast.Name(text)

    def is_understood(self, numbers: Sequence[str], others: Sequence[str]) -> bool:
        compares = not (self.test or isinstance(self._comparison, ast.Name))
        known = [*numbers, *others] if self.test else numbers if compares else _phrases(others)
        return set(self.names) <= set(known)


def listed(domain: Any) -> list[Any]:
    return list(domain) if isinstance(domain, list | tuple) else [domain]


def _phrases(names: Sequence[str]) -> list[str]:
    return [name for name in names if " " in name]


def conditions(
    domain: Any, numbers: Sequence[str], others: Sequence[str] = ()
) -> tuple[Condition, ...]:
    """From one or several, each a string or an `Assumption`, that compare these `numbers`.

    The `others` are phrases, and arrays that only a test can take.
    """
    found = []
    for each in listed(domain):
        if not (isinstance(each, str) or hasattr(each, "test")):
            raise DeclarationError(
                f'The domain is {each!r}. Pass words such as "n > 5", or an Assumption(text, test).'
            )
        found.append(Condition(each) if isinstance(each, str) else Condition(each.text, each.test))
        if not found[-1].is_understood(numbers, others):
            phrases = f", or write one of: {', '.join(_phrases(others))}" if others else ""
            raise DeclarationError(
                f"The domain {found[-1].text!r} is not understood. Compare {', '.join(numbers)}, "
                f'as in "{numbers[0]} > 5"{phrases}.'
            )
    return tuple(found)


def _value(node: ast.expr, values: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.Name(name):
            return values[name]
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, values), _value(right, values))
        case ast.BoolOp(word, parts):
            truths = [_value(part, values) for part in parts]
            return all(truths) if isinstance(word, ast.And) else any(truths)
        case ast.Compare(first, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
            sides = [_value(side, values) for side in (first, *rest)]
            pairs = zip(signs, sides, sides[1:], strict=False)
            return all(_OPERATORS[type(sign)](left, right) for sign, left, right in pairs)
    raise SyntaxError
