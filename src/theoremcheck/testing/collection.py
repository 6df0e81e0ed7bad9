"""Finding theorems for pytest. Each one that is declared is run, whatever holds it or names it."""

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

from .as_test import run_as_test
from .theorem_item import TheoremItem, items_for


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
    deselected: bool = False


_COLLECTED = pytest.StashKey[Collected]()


def collected(config: pytest.Config) -> Collected:
    return config.stash.setdefault(_COLLECTED, Collected())


class Chapter(pytest.Module):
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
    """Each theorem goes to the innermost collectors that hold it, and takes their marks."""
    module = collector.getparent(pytest.Module)
    if not module or type(module).collect is not pytest.Module.collect:  # As for doctests.
        return []
    if vars(module).get("_obj") is None:  # --last-failed passes over a file without importing it.
        return []
    if isinstance(collector, pytest.Class):
        own = _held_by(collector.obj)
    elif collector is module:
        home = vars(module.obj)
        named = set(map(id, home.values()))
        imported = [each for each in DECLARED if id(each) in named and _is_shared(each, module)]
        own = [each for each in DECLARED if each.home is home or each in imported]
    else:
        return []
    classes = [child for child in children if isinstance(child, pytest.Class)]
    in_classes = {each for child in classes for each in _held_by(child.obj)}
    return [each for each in own if each not in in_classes]


def _held_by(holder: type) -> list[Theorem]:
    """Its own, those that it inherits, and those of the classes inside it."""
    members = {k: (v, base) for base in holder.__mro__[::-1] for k, v in vars(base).items()}
    held = [value for value, _ in members.values() if type(value) is Theorem]
    for name, (value, base) in members.items():
        if inspect.isclass(value) and value.__qualname__ == f"{base.__qualname__}.{name}":
            held += _held_by(value) if not issubclass(value, base) else []
    return list(dict.fromkeys(held))


def _is_shared(theorem: Theorem, module: pytest.Module) -> bool:
    """It comes from a helper module of the user's, and not from another test file."""
    return not (is_a_librarys(theorem) or is_a_test_file(path_of(theorem), module.config))


def is_a_test_file(path: Path, config: pytest.Config) -> bool:
    return any(path.match(pattern) for pattern in config.getini("python_files"))


def path_of(theorem: Theorem) -> Path:
    """A theorem that a hook declares has pytest's own script for its home."""
    home = theorem.home
    file = home.get("__name__") != "__main__" and home.get("__file__")
    return Path(file or inspect.getfile(theorem.function)).absolute()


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
        yield from items_for(theorem, parent)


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
