"""pytest only warns of a test that returns something. If it is a claim, nobody judged it."""

import functools
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pytest

from theoremcheck.claims.kinds import Claim


@contextmanager
def refusing_returned_claims(test: pytest.Function) -> Iterator[None]:
    function = test.obj

    @functools.wraps(function)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        if _holds_a_claim(returned := function(*arguments, **keywords)):
            remedy = "Put @theorem on it, or call an assertion such as assert_mean."
            pytest.fail(f"The test returned a claim, which nobody judges. {remedy}", pytrace=False)
        return returned

    waits = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    test.obj = function if waits else watched
    try:
        yield
    finally:
        test.obj = function


def _holds_a_claim(value: object) -> bool:
    if isinstance(value, Mapping):
        value = list(value.values())
    if inspect.isgenerator(value):
        value = next(value, None)
    if isinstance(value, list | tuple | set):
        return any(map(_holds_a_claim, value))
    return isinstance(value, Claim)
