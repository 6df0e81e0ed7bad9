"""Theorems as pytest items. Each one that is declared is run, whatever holds it or names it."""

import importlib
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

import pytest

from _theoremcheck_running import CheckCall, running
from theoremcheck.checks.check import Check
from theoremcheck.checks.theorems import checks_of, theorems_of
from theoremcheck.claims.theorem import CATALOGUE, DECLARED, Theorem

from .as_test import CheckFailed, run_as_test

_MARKS_FOR_FUNCTIONS = ("parametrize", "usefixtures")


@dataclass
class Collected:
    """What a session has met: theorems by id, and the node ids of checks, selected or not."""

    theorems: dict[str, Theorem] = field(default_factory=dict)
    checks: set[str] = field(default_factory=set)
    # By the id of its checks, each `@verify` that no test has taken yet, and where it stands.
    unused: dict[int, tuple[Path, int, object]] = field(default_factory=dict)
    # What `@verify` itself left out, and why.
    left_out: dict[str, int] = field(default_factory=dict)
    narrowed: set[str] = field(default_factory=set)


_COLLECTED = pytest.StashKey[Collected]()


def collected(config: pytest.Config) -> Collected:
    return config.stash.setdefault(_COLLECTED, Collected())


class TheoremItem(pytest.Item):
    """One theorem in one scenario."""

    check: Check

    def runtest(self) -> None:
        run_as_test(self.check)

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        own = excinfo.traceback.cut(path=self.path)
        excinfo.traceback = own if own[0].path == self.path else excinfo.traceback[-1:]
        return excinfo.getrepr(style="short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.check.describe().order[1], self.name


class Chapter(pytest.File):
    """A file of the catalogue, imported under its installed name."""

    @property
    def module_name(self) -> str:
        return f"{CATALOGUE}.{self.path.stem}"

    def collect(self) -> Iterator[pytest.Item]:
        return items_of(self, theorems_of(importlib.import_module(self.module_name)))


def check_of(node: object) -> Check | None:
    if isinstance(node, TheoremItem):
        return node.check
    call = _call_of(node)
    return call.args[0] if call else None


def _call_of(node: object) -> CheckCall | None:
    handed = getattr(getattr(node, "callspec", None), "params", {}).get("check")
    return handed if isinstance(handed, CheckCall) else None


def with_theorems(collector: pytest.Collector, report: Any) -> Any:
    """The report on a collector, with the items of its theorems added."""
    if not report.passed:
        met = collected(collector.config)
        met.unused = {key: it for key, it in met.unused.items() if it[0] != collector.path}
        return report
    try:
        report.result[:0] = items_of(collector, _theorems_in(collector, report.result))
    except collector.CollectError as error:
        return pytest.CollectReport(report.nodeid, "failed", str(error), [])
    met = collected(collector.config)
    for node in filter(check_of, report.result):
        met.checks.add(node.nodeid)
        if (call := _call_of(node)) and call.narrowed:
            met.left_out[node.nodeid] = call.left_out
            met.narrowed.add(call.narrowed)
    return report


def _theorems_in(collector: pytest.Collector, children: list[Any]) -> list[Theorem]:
    module = collector.getparent(pytest.Module)
    if not (module and isinstance(collector, pytest.Module | pytest.Class)):
        return []
    own = [each for each in DECLARED if each.home is vars(module.obj)]
    if isinstance(collector, pytest.Class):
        return _held_by(collector, own) if collector.parent is module else []
    classes = [child for child in children if isinstance(child, pytest.Class)]
    in_classes = {each for child in classes for each in _held_by(child, own)}
    return [each for each in own if each not in in_classes]


def _held_by(collector: pytest.Class, theorems: list[Theorem]) -> list[Theorem]:
    held = {id(value) for value in vars(collector.obj).values()}
    return [each for each in theorems if id(each) in held]


def is_a_librarys(theorem: Theorem) -> bool:
    """Importing a library's theorem, as for a sweep, does not ask for it to be checked."""
    source = Path(getattr(inspect.getmodule(theorem.function), "__file__", None) or "")
    home = Path(theorem.home.get("__file__") or "")
    installed = all({"site-packages", "dist-packages"} & set(p.parts) for p in (source, home))
    return installed or theorem.in_catalogue


def items_of(parent: pytest.Collector, theorems: Iterable[Theorem]) -> Iterator[pytest.Item]:
    for theorem in theorems:
        name = theorem.function.__name__
        first = collected(parent.config).theorems.setdefault(theorem.id, theorem)
        if first is not theorem:
            raise parent.CollectError(
                f"The id {theorem.id} belongs to both {first.function.__name__} and {name}. "
                "Give each theorem its own."
            )
        marks = [*getattr(theorem.function, "pytestmark", []), *theorem.pytestmark]
        if useless := [mark.name for mark in marks if mark.name in _MARKS_FOR_FUNCTIONS]:
            raise parent.CollectError(
                f"{theorem.id} is marked {useless[0]}, but a theorem takes its arguments from "
                "scenarios=. Move them there."
            )
        for check in checks_of(theorem):
            item = TheoremItem.from_parent(parent, name=check.name)
            item.check = check
            item.extra_keyword_matches.add(name)
            item.own_markers += marks
            item.keywords.update({mark.name: mark for mark in marks})
            yield item


def run_theorems_declared_since(count: int) -> None:
    """Those that a test or its fixtures declared, too late for collection, and did not run."""
    __tracebackhide__ = True
    late, DECLARED[count:] = DECLARED[count:], []
    for theorem in late:
        if not (theorem.taken or is_a_librarys(theorem)):
            for check in checks_of(theorem):
                run_as_test(check)


def expect_use_of(calls: object, caller: FrameType) -> None:
    """A `@verify` in a test file must end up on a test."""
    test = running()
    if isinstance(test.node, pytest.Module) and test.node.path == Path(caller.f_code.co_filename):
        collected(test.node.config).unused[id(calls)] = test.node.path, caller.f_lineno, calls
