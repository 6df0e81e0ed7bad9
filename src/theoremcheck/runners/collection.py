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
    # How many theorems had been declared when the session began.
    inherited: int = 0


_COLLECTED = pytest.StashKey[Collected]()


def collected(config: pytest.Config) -> Collected:
    return config.stash.setdefault(_COLLECTED, Collected())


class TheoremItem(pytest.Function):
    """One theorem in one scenario. As a function, it gets the fixtures that a test would."""

    check: Check

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        own = excinfo.traceback.cut(path=self.path)
        excinfo.traceback = own if own[0].path == self.path else excinfo.traceback[-1:]
        return excinfo.getrepr(style="short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.check.describe().order[1], self.name


class TheoremFile(pytest.Module):
    """A file of which only the theorems are collected."""


class Chapter(TheoremFile):
    """A file of the catalogue, imported under its installed name."""

    @property
    def module_name(self) -> str:
        return f"{CATALOGUE}.{self.path.stem}"

    def collect(self) -> Iterator[pytest.Item]:
        self.obj = importlib.import_module(self.module_name)
        return items_of(self, theorems_of(self.obj))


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
    """Each theorem goes to the innermost collector that holds it, and takes its marks."""
    module = collector.getparent(pytest.Module)
    if not module or isinstance(module, TheoremFile):
        return []
    own = [each for each in DECLARED if each.home is vars(module.obj)]
    if isinstance(collector, pytest.Class):
        own = _held_by(collector.obj, own)
    elif collector is not module:
        return []
    classes = [child for child in children if isinstance(child, pytest.Class)]
    in_classes = {each for child in classes for each in _held_by(child.obj, own)}
    return [each for each in own if each not in in_classes]


def _held_by(holder: type, theorems: list[Theorem]) -> list[Theorem]:
    held = set()
    for name, value in vars(holder).items():
        nested = isinstance(value, type) and value.__qualname__ == f"{holder.__qualname__}.{name}"
        held |= set(map(id, _held_by(value, theorems) if nested else [value]))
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
        for check in checks_of(theorem):
            try:
                items = _as_functions(check, marks, parent)
            except (Exception, pytest.fail.Exception) as error:
                raise parent.CollectError(
                    f"pytest cannot set up {theorem.id}: {error}\nA theorem takes its arguments "
                    "from scenarios=, and not from parametrize."
                ) from None
            for item in items:
                item.check = check
                item.extra_keyword_matches.add(name)
                yield item


def _as_functions(check: Check, marks: list[pytest.Mark], parent: Any) -> list[TheoremItem]:
    """One item, or one for each parameter of the fixtures that apply. pytest works them out."""

    def test(*_: object) -> None:
        __tracebackhide__ = True
        run_as_test(check)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parent.obj, check.name, test, raising=False)
        patch.setattr(test, "__test__", True, raising=False)
        patch.setattr(test, "pytestmark", marks, raising=False)
        made = parent.ihook.pytest_pycollect_makeitem(collector=parent, name=check.name, obj=test)
        return [
            TheoremItem.from_parent(
                parent, name=each.name, callobj=each.obj, callspec=getattr(each, "callspec", None)
            )
            for each in made
        ]


def run_theorems_declared_since(count: int) -> None:
    """Those that a test or its fixtures declared, too late for collection, and did not run."""
    __tracebackhide__ = True
    late, DECLARED[count:] = DECLARED[count:], []
    untaken = [each for each in late if not (each.taken or is_a_librarys(each))]
    checks = [check for theorem in untaken for check in checks_of(theorem)]
    failures, skips = [], []
    for check in checks:
        try:
            run_as_test(check)
        except pytest.skip.Exception as skip:
            skips.append(skip)
        except Exception as failure:
            failures.append(failure)
    if failures or 0 < len(skips) == len(checks):
        raise [*failures, *skips][0]


def expect_use_of(calls: object, caller: FrameType) -> None:
    """A `@verify` in a test file must end up on a test."""
    test = running()
    if isinstance(test.node, pytest.Module) and test.node.path == Path(caller.f_code.co_filename):
        collected(test.node.config).unused[id(calls)] = test.node.path, caller.f_lineno, calls
