"""What is declared under pytest, and would not be run if nobody looked for it."""

import functools
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import pytest

from _theoremcheck_running import running
from theoremcheck.claims.kinds import Claim
from theoremcheck.claims.theorem import DECLARED, Theorem

from .collection import collected, is_a_librarys, is_a_test_file, items_of, path_of


class Strays(pytest.Module):
    """The theorems of a file that pytest does not collect, or the lines of a lost `@verify`."""

    theorems: list[Theorem]
    lines: list[int]

    def collect(self) -> Iterator[pytest.Item]:
        if self.lines:
            raise self.CollectError(
                f"The @verify on line {self.lines[0]} of {self.path.name} is on no test that "
                "pytest collects. Give its function a name of its own that begins with test_."
            )
        self.obj = ModuleType(self.path.stem)
        return items_of(self, self.theorems)


def stray_items(session: pytest.Session, folders: list[pytest.Directory]) -> Iterator[pytest.Item]:
    """For when all files are collected. Whoever names single tests has asked for no more."""
    config, met = session.config, collected(session.config)
    named = ["::" in argument for argument in config.args]
    if named and all(named):
        return
    theorems, lines = defaultdict(list), defaultdict(list)
    firsts = dict(met.theorems)
    for theorem in (each for each in _in_reach(session) if not is_a_librarys(each)):
        again = _is_loaded_again(theorem, firsts.setdefault(theorem.id, theorem))
        if met.theorems.get(theorem.id) is not theorem and not again:
            theorems[path_of(theorem)].append(theorem)
    if not (any(named) or getattr(config.option, "lf", False)):
        for path, line, _ in met.unused.values():
            lines[path].append(line)
    for path in {**theorems, **lines}:
        # In the nearest folder that was collected, so that the fixtures of its conftest apply.
        around = [folder for folder in folders if path.is_relative_to(folder.path)]
        nearest = max(around, key=lambda folder: len(folder.path.parts), default=session)
        strays = Strays.from_parent(nearest, path=path)
        strays.theorems, strays.lines = theorems[path], lines[path]
        yield from session.genitems(strays)


def _is_loaded_again(theorem: Theorem, first: Theorem) -> bool:
    """A script that two test files run declares its theorems twice."""
    return first.home is not theorem.home and path_of(first) == path_of(theorem)


def _was_abandoned(theorem: Theorem) -> bool:
    """Of a module that is not loaded: `import` began it, so it failed or was skipped."""
    return hasattr(theorem.home.get("__spec__"), "_initializing")


def _in_reach(session: pytest.Session) -> list[Theorem]:
    """All but those of an enclosing session, and of files whose import did not finish."""
    config = session.config
    loaded = [*list(sys.modules.values()), *config.pluginmanager.get_plugins()]
    alive = {id(vars(m)) for m in loaded if type(m) is type(sys) and m.__name__ != "__main__"}

    def is_in_reach(number: int, theorem: Theorem) -> bool:
        if is_a_test_file(path := path_of(theorem), config):
            return id(theorem.home) in alive and path.is_relative_to(config.rootpath)
        is_new = number >= collected(config).inherited
        return id(theorem.home) in alive or (is_new and not _was_abandoned(theorem))

    return [each for number, each in enumerate(DECLARED) if is_in_reach(number, each)]


def theorems_in_reach_of(home: dict[str, Any]) -> list[Theorem]:
    """The user's theorems that apply to a file's subjects: all but those of other test files."""
    node, held = running().node, {id(value) for value in home.values()}
    own = [each for each in DECLARED if not each.in_catalogue]
    loaded = _in_reach(node.session) if node and own else []
    shared = [each for each in loaded if not is_a_test_file(path_of(each), node.config)]
    return [each for each in own if each.home is home or id(each) in held or each in shared]


@contextmanager
def refusing_returned_claims(test: pytest.Function) -> Iterator[None]:
    """pytest only warns of a test that returns something. If it is a claim, nobody judged it."""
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
