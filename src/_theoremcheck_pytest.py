"""The pytest plugin. It loads in every project, so it imports theoremcheck only on first use."""

import functools
import importlib
import importlib.util
import inspect
import os
import shlex
import sys
from collections.abc import Generator, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

_CATALOGUE = "theoremcheck.theorems"


@dataclass
class Running:
    """What a check needs to know of the test that runs it. It leaves its records in `entries`."""

    key: str = "simulation"
    title: str = ""
    replay: str = ""
    seed: int = 0
    max_draws: int | None = None
    figures: bool = False
    entries: list[str] = field(default_factory=list)


class CheckCall(functools.partial[Any]):
    """What `@verify` hands to a test. A test that forgets to call it must not pass."""

    def __repr__(self) -> str:
        return f"<check {self.args[0].name}>"


RUNNING: ContextVar[Running | None] = ContextVar("theoremcheck", default=None)
_RUNNING = pytest.StashKey[Running]()
_DECLARED = pytest.StashKey[dict[str, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("theoremcheck").addoption
    add("--theorem-seed", type=int, default=0, metavar="N", help="root seed (default 0)")
    add("--theorem-report", metavar="PATH", help="write PATH.html and its record, or PATH.json")
    add("--theorem-max-draws", type=int, metavar="N", help="most draws for one claim")


def pytest_configure(config: pytest.Config) -> None:
    seed, draws, report = (
        config.getoption(f"theorem_{n}") for n in ("seed", "max_draws", "report")
    )
    if seed < 0:
        raise pytest.UsageError(f"--theorem-seed is {seed}. Pass 0 or more.")
    if draws is not None and draws < 2:
        raise pytest.UsageError(f"--theorem-max-draws is {draws}. Pass 2 or more.")
    if report and Path(report).suffix not in (".html", ".json"):
        raise pytest.UsageError(f"--theorem-report is {report}. End it in .html or .json.")
    config.stash[_DECLARED] = {}
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Recorder(config))


def _is_catalogue(folder: Path) -> bool:
    marker = folder / "__init__.py"
    if folder.name != "theorems" or not marker.is_file():
        return False
    spec = importlib.util.find_spec(_CATALOGUE)
    return bool(spec and spec.origin and marker.samefile(spec.origin))


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As a package, pytest would import it a second time, under the name of its folder.
    return pytest.Dir.from_parent(parent, path=path) if _is_catalogue(path) else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    if file_path.suffix != ".py" or not _is_catalogue(file_path.parent):
        return collectors
    return [] if file_path.name[0] == "_" else [Chapter.from_parent(parent, path=file_path)]


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[Any] | None:
    declaring = sys.modules.get("theoremcheck.claims.theorem")
    found: Any = obj if type(obj) in (list, tuple) else [obj]
    if not (declaring and found and all(type(each) is declaring.Theorem for each in found)):
        return None
    module = collector.getparent(pytest.Module)
    own = [each for each in found if module and each.function.__module__ == module.obj.__name__]
    return [item for theorem in own for item in _items(collector, theorem)]


class Chapter(pytest.File):
    """A file of the catalogue, imported under its installed name."""

    def collect(self) -> Iterator[pytest.Item]:
        from theoremcheck.checks.theorems import theorems_of

        for theorem in theorems_of(importlib.import_module(f"{_CATALOGUE}.{self.path.stem}")):
            yield from _items(self, theorem)


def _items(parent: pytest.Collector, theorem: Any) -> Iterator[pytest.Item]:
    from theoremcheck.checks.theorems import checks_of

    first, collector = parent.config.stash[_DECLARED].get(theorem.id, (theorem, None))
    parent.config.stash[_DECLARED][theorem.id] = first, parent
    if first is theorem and collector is parent:
        return  # The file holds it under two names.
    if first is not theorem:
        raise parent.CollectError(
            f"The id {theorem.id} belongs to both {first.function.__name__} and "
            f"{theorem.function.__name__}. Give each theorem its own."
        )
    for check in checks_of(theorem):
        item = TheoremItem.from_parent(parent, name=check.name)
        item.check = check
        item.extra_keyword_matches.add(theorem.function.__name__)
        yield item


class TheoremItem(pytest.Item):
    """One theorem in one scenario."""

    check: Any

    def runtest(self) -> None:
        from theoremcheck.checks.in_pytest import run_as_test

        run_as_test(self.check)

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        from theoremcheck.checks.in_pytest import CheckFailed

        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        own = excinfo.traceback.cut(path=self.path)
        excinfo.traceback = own if own[0].path == self.path else excinfo.traceback[-1:]
        return excinfo.getrepr(style="short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.check.describe().order[1], self.name


def _running(item: pytest.Item) -> Running:
    config, option = item.config, item.config.option
    chain = item.listchain()
    names = [node.name for node in chain if not isinstance(node, pytest.File | pytest.Directory)][
        1:
    ]
    if isinstance(item.parent, Chapter):
        address = ["--pyargs", "::".join([f"{_CATALOGUE}.{item.path.stem}", *names])]
    else:
        address = ["::".join([os.path.relpath(item.path, config.invocation_params.dir), *names])]
    command = ["pytest", *address, "--theorem-seed", str(option.theorem_seed)]
    if option.theorem_max_draws:
        command += ["--theorem-max-draws", str(option.theorem_max_draws)]
    doc = inspect.getdoc(item.function) if isinstance(item, pytest.Function) else None
    return Running(
        key="::".join([_path_in_project(item.path), *names]),
        title=(doc or "").split("\n")[0],
        replay=shlex.join(command),
        seed=option.theorem_seed,
        max_draws=option.theorem_max_draws,
        figures=bool(option.theorem_report),
    )


def _path_in_project(path: Path) -> str:
    """Unlike a node id, this does not move with --rootdir or the working directory."""
    markers = ("pyproject.toml", "setup.py", ".git")
    roots = (folder for folder in path.parents if any((folder / m).exists() for m in markers))
    return path.relative_to(next(roots, path.parent)).as_posix()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, Any]:
    item.stash[_RUNNING] = _running(item)
    token = RUNNING.set(item.stash[_RUNNING])
    try:
        outcome = yield
    finally:
        RUNNING.reset(token)
    handed = getattr(item, "funcargs", {}).get("check")
    if isinstance(handed, CheckCall) and not item.stash[_RUNNING].entries:
        pytest.fail("The test never ran its check. Write check() in its body.", pytrace=False)
    return outcome


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
    report = yield
    test = item.stash.get(_RUNNING, None)
    if call.when == "call" and test and test.entries:
        # Strings on the report survive xdist and, unlike user_properties, stay out of JUnit XML.
        report.theoremcheck = [test.key, *test.entries]
        del item.stash[_RUNNING]
    return report


class _Recorder:
    """Gathers the results of a session, and writes them however it ends."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._tests: list[tuple[str, bool, str]] = []
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        key, *entries = getattr(report, "theoremcheck", [""])
        name = key.split("[")[0]
        self._tests += [(name, report.passed, entry) for entry in entries]

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        stopped = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail
        path = self._config.option.theorem_report
        if not (self._tests or (path and stopped)):
            return
        from theoremcheck.checks.in_pytest import session_record
        from theoremcheck.report.publish import publish
        from theoremcheck.report.terminal import session_notes

        record = session_record(self._tests, self._config.option.theorem_seed, not stopped)
        self._lines = session_notes(record)
        if path:
            try:
                publish(record, self._config.invocation_params.dir / path)
                self._lines.append(f"Report: {path}")
            except OSError as error:
                self._lines.append(
                    f"Could not write {path}: {error.strerror}. Choose another path."
                )
                session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("theoremcheck")
        for line in self._lines:
            terminalreporter.write_line(line)
