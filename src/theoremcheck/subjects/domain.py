"""The inputs that a subject is meant for, in its author's words."""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from theoremcheck._base import DeclarationError
from theoremcheck.regression.problem import INTEGER_TYPES, SPARSE_LAYOUTS, Problem

_PHRASES: dict[str, Callable[[Problem], bool]] = {
    "dense only": lambda problem: problem.layout not in SPARSE_LAYOUTS,
    "arrays only": lambda problem: problem.layout != "DataFrame",
    "floats only": lambda problem: problem.layout not in ("integer", *INTEGER_TYPES),
    "full rank": lambda problem: problem.scale_free_rank == problem.d,
    "positive weights": lambda problem: problem.rows == problem.n,
}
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
_SIZES = ("n", "d", "rank")


@dataclass(frozen=True)
class Condition:
    """A phrase, a comparison such as "n > d", or with a `test`, any words."""

    text: str
    test: Callable[..., Any] | None = None

    def holds(self, problem: Problem, arguments: Mapping[str, Any]) -> bool:
        if self._plain in _PHRASES and not self.test:
            return _PHRASES[self._plain](problem)
        values = {"X": problem.X, "y": problem.y, "n": problem.n, "d": problem.d, **arguments}
        if "rank" in self._names:
            values["rank"] = problem.scale_free_rank
        if self.test:
            return bool(self.test(**{name: values[name] for name in self._names}))
        try:
            return bool(_value(self._comparison, values))
        except ZeroDivisionError:
            return False

    @property
    def pins(self) -> dict[str, float]:
        """What a condition such as "penalty == 0" leaves no choice about."""
        if not (self.test or self._plain in _PHRASES):
            match self._comparison:
                case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(int(v) | float(v))]):
                    return {} if name in _SIZES else {name: v}
        return {}

    def require_names(self, arguments: tuple[str, ...]) -> None:
        names = (*_SIZES, *arguments, *(("X", "y") if self.test else ()))
        try:
            if self.test or self._plain not in _PHRASES:
                [names.index(name) for name in self._names]
                self.test or _value(self._comparison, dict.fromkeys(names, float("nan")))
        except (SyntaxError, ValueError, ZeroDivisionError):
            raise DeclarationError(
                f"The domain {self.text!r} is not understood. Compare {', '.join(names)}, as in "
                f'"n > d", or write one of: {", ".join(_PHRASES)}.'
            ) from None

    @property
    def _plain(self) -> str:
        text = re.sub(r"^needs\s+", "", self.text.strip(), flags=re.IGNORECASE)
        return text.translate({ord("≥"): ">=", ord("≤"): "<=", ord("−"): "-"})

    @property
    def _comparison(self) -> ast.expr:
        tree = ast.parse(self._plain, mode="eval").body
        if not isinstance(tree, ast.Compare | ast.BoolOp):
            raise SyntaxError
        return tree

    @property
    def _names(self) -> list[str]:
        if self.test:
            return list(inspect.signature(self.test).parameters)
        return [node.id for node in ast.walk(self._comparison) if isinstance(node, ast.Name)]


def listed(domain: Any) -> list[Any]:
    return list(domain) if isinstance(domain, list | tuple) else [domain]


def conditions(domain: Any, arguments: tuple[str, ...]) -> tuple[Condition, ...]:
    """From one condition or several, each a string or an `Assumption`."""
    found = []
    for each in listed(domain):
        if not (isinstance(each, str) or hasattr(each, "test")):
            raise DeclarationError(
                f'The domain is {each!r}. Pass words such as "n > d", or an Assumption(text, test).'
            )
        found.append(Condition(each) if isinstance(each, str) else Condition(each.text, each.test))
        found[-1].require_names(arguments)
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
