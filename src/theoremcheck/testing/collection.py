"""Finding theorems for pytest. One that is declared and not collected is an error."""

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
from theoremcheck.checks.theorems import theorems_of
from theoremcheck.claims.theorem import CATALOGUE, DECLARED, Theorem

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


def with_theorems(collector: pytest.Collector, report: Any, since: int) -> Any:
    """The report on a collector, with its theorems added. `since` were declared before it."""
    if not report.passed:
        met = collected(collector.config)
        for theorem in DECLARED[since:]:
            theorem.taken = True  # Its file has failed, or was skipped, aloud.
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
        own = theorems_of_file(vars(module.obj))
        own = [t for t in own if t.home is vars(module.obj) or not _is_of_a_test_file(t, module)]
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


def theorems_of_file(home: dict[str, Any]) -> list[Theorem]:
    """Those that a file declares, and those of the user's own that it imports by name."""
    named = set(map(id, home.values()))
    return [t for t in DECLARED if t.home is home or (id(t) in named and not is_a_librarys(t))]


def _is_of_a_test_file(theorem: Theorem, module: pytest.Module) -> bool:
    path = Path(theorem.home.get("__file__") or "")
    return any(path.match(pattern) for pattern in module.config.getini("python_files"))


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


def not_collected(since: int = 0) -> str:
    """A complaint of the theorems declared since then that nothing has run. Each is told once."""
    lost = [each for each in DECLARED[since:] if not (each.taken or is_a_librarys(each))]
    for theorem in lost:
        theorem.taken = True
    if not lost:
        return ""
    return (
        f"The theorem {lost[0].id}, of {Path(inspect.getfile(lost[0].function)).name}, was "
        "declared and not collected, so it would never be checked. Declare it at the top of a "
        "test file, or import it into one by name."
    )


def complaints(config: pytest.Config) -> Iterator[str]:
    """Once all is collected. Whoever names single tests has asked for no more."""
    lost = not_collected()
    if any("::" in each for each in config.args) or getattr(config.option, "lf", False):
        return
    if lost:
        yield lost
    for path, line, _ in collected(config).unused.values():
        yield (
            f"The @verify on line {line} of {path.name} is on no test that pytest collects. Give "
            "its function a name of its own that begins with test_."
        )


def expect_use_of(calls: object, caller: FrameType) -> None:
    """A `@verify` in a test file must end up on a test."""
    test = running()
    if isinstance(test.node, pytest.Module) and test.node.path == Path(caller.f_code.co_filename):
        collected(test.node.config).unused[id(calls)] = test.node.path, caller.f_lineno, calls
