"""The pytest plugin. It loads in every project, so it imports theoremcheck only on first use."""

import contextlib
import importlib.util
import re
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from _theoremcheck_running import CheckCall, Heard, Running, inside, ours, running

Hook = Generator[None, Any, Any]

# The records of checks that no test report has carried away yet.
_ENTRIES = pytest.StashKey[list[str]]()
_DECLARED_BEFORE = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("theoremcheck").addoption
    add("--theorem-seed", type=int, default=0, metavar="N", help="root seed (default 0)")
    add("--theorem-report", metavar="PATH", help="write PATH.html and its record, or PATH.json")
    add("--theorem-max-draws", type=int, metavar="N", help="most draws for one claim")
    add("--theorem-baseline", metavar="RECORD", help="fail on a regression from this record")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    pytest_unconfigure()
    # From here on a run can fail, and its last report must not pass for its own.
    given = early_config.known_args_namespace
    if given.theorem_report and not (given.collectonly or given.help):
        from theoremcheck.record.destination import RecordError, supersede

        with contextlib.suppress(RecordError):  # It is told when the session starts.
            supersede(_report_path(early_config, given))


def _report_path(config: pytest.Config, given: Any) -> Path:
    from theoremcheck.record.destination import require_apart

    here = config.invocation_params.dir
    if given.theorem_baseline:
        require_apart(here / given.theorem_report, here / given.theorem_baseline)
    return Path(here / given.theorem_report)


def pytest_configure(config: pytest.Config) -> None:
    seed, draws = config.option.theorem_seed, config.option.theorem_max_draws
    if seed < 0:
        raise pytest.UsageError(f"--theorem-seed is {seed}. Pass 0 or more.")
    if draws is not None and draws < 2:
        raise pytest.UsageError(f"--theorem-max-draws is {draws}. Pass 2 or more.")
    config.stash[_ENTRIES] = []
    if not (hasattr(config, "workerinput") or config.option.collectonly):
        config.pluginmanager.register(_Listener(config))


def pytest_unconfigure() -> None:
    # Where one session runs inside another, neither answers for what the other declared.
    for theorem in _collection().DECLARED if _in_use() else ():
        theorem.taken = True


def _in_use() -> bool:
    return "theoremcheck.claims.kinds" in sys.modules


def _collection() -> Any:
    return importlib.import_module("theoremcheck.testing.collection")


def _declared() -> int:
    return len(_collection().DECLARED) if _in_use() else 0


def _is_catalogue(folder: Path) -> bool:
    marker = folder / "__init__.py"
    if folder.name != "theorems" or not marker.is_file():
        return False
    spec = importlib.util.find_spec("theoremcheck.theorems")
    return bool(spec and spec.origin and marker.samefile(spec.origin))


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As a package, pytest would import it a second time, under the name of its folder.
    return pytest.Dir.from_parent(parent, path=path) if _is_catalogue(path) else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Hook:
    collectors = yield
    if file_path.suffix != ".py" or not _is_catalogue(file_path.parent):
        return collectors
    helper = file_path.name[0] == "_"
    return [] if helper else [_collection().Chapter.from_parent(parent, path=file_path)]


def pytest_pycollect_makeitem(obj: object) -> list[Any] | None:
    """A theorem is no test function, whatever its name. It is collected with its file."""
    return [] if _in_use() and type(obj) is _collection().Theorem else None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Hook:
    before = _declared()
    with _as_running(collector, "on import"):
        report = yield
    return _collection().with_theorems(collector, report, before) if _in_use() else report


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    for mark in metafunc.definition.iter_markers("parametrize") if _in_use() else ():
        for values in mark.args:
            _collection().collected(metafunc.config).unused.pop(id(values), None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config) -> None:
    for complaint in _collection().complaints(config) if _in_use() else ():
        config.hook.pytest_collectreport(report=pytest.CollectReport("", "failed", complaint, []))


def pytest_deselected(items: list[pytest.Item]) -> None:
    if items and "theoremcheck" in sys.modules:
        config = items[0].config
        if ours([item.nodeid for item in items], config):
            _collection().collected(config).deselected = True


def _as_running(node: Any, part: str = "") -> contextlib.AbstractContextManager[None]:
    return inside(Running(node, part, entries=node.config.stash[_ENTRIES]))


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Hook:
    # A shared fixture draws the same numbers, whichever test asks for it first.
    which = f" {request.param_index}" if fixturedef.params else ""
    with _as_running(request.node, f"fixture {fixturedef.argname}{which}"):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Hook:
    item.stash[_DECLARED_BEFORE] = _declared()
    with _as_running(item, "setup"):
        return (yield)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Hook:
    __tracebackhide__ = True
    handed = getattr(item, "funcargs", {}).get("check")
    if isinstance(handed, CheckCall):
        handed.called = False
    with _as_running(item), contextlib.ExitStack() as stack:
        if "theoremcheck" in sys.modules and isinstance(item, pytest.Function):
            from theoremcheck.testing.returned import refusing_returned_claims

            stack.enter_context(refusing_returned_claims(item))
        outcome = yield
        if _in_use() and (lost := _collection().not_collected(item.stash[_DECLARED_BEFORE])):
            pytest.fail(lost, pytrace=False)
        for claim, place in running().unjudged.values():
            name = type(claim).__name__
            assertion = re.sub("(?=[A-Z])", "_", name).lower()
            pytest.fail(
                f"{name}(...), on {place}, only describes a claim, and nobody judged it. Call "
                f"assert{assertion}(...) in its place, or return it from a @theorem.",
                pytrace=False,
            )
    if isinstance(handed, CheckCall) and not handed.called:
        pytest.fail("The test never ran its check. Write check() in its body.", pytrace=False)
    return outcome


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Hook:
    with _as_running(item, "teardown"):
        return (yield)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Hook:
    report = yield
    if _in_use():
        from theoremcheck.testing.session import attach

        attach(item, report, item.config.stash[_ENTRIES])
    return report


class _Listener:
    """Keeps what a session's reports say, and has it written however the session ends."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._heard = Heard()
        self._lines: list[str] = []
        self._baseline: Any = None

    def pytest_sessionstart(self) -> None:
        if name := self._config.option.theorem_baseline:
            from theoremcheck.record.destination import RecordError
            from theoremcheck.record.files import read

            try:
                self._baseline = read(self._config.invocation_params.dir / name)
            except RecordError as error:
                raise pytest.UsageError(f"--theorem-baseline: {error}") from None
        if self._config.option.theorem_report:
            from theoremcheck.record.destination import RecordError, reserve
            from theoremcheck.verification.signals import interruptible

            try:
                reserve(_report_path(self._config, self._config.option))
            except RecordError as error:
                raise pytest.UsageError(f"--theorem-report: {error}") from None
            stack = contextlib.ExitStack()
            self._config.add_cleanup(stack.close)
            stack.enter_context(interruptible())

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._heard.not_collected.append(report.nodeid)
        if report.skipped:
            self._heard.skipped.append(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        heard = self._heard
        if parcel := getattr(report, "theoremcheck", ""):
            heard.parcels.append((report.passed, parcel))
        elif report.skipped and not hasattr(report, "wasxfail"):
            heard.skipped.append(report.nodeid)
        heard.passed += report.passed and report.when == "call"
        heard.failed_without_a_check += report.failed and not parcel
        heard.finished += report.when == "teardown"

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        heard = self._heard
        asked = self._config.option.theorem_report or self._baseline
        if heard.parcels or asked or (not heard.passed and ours(heard.skipped, self._config)):
            from theoremcheck.testing.session import finish

            self._lines = finish(session, heard, self._baseline)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("theoremcheck")
        for line in self._lines:
            terminalreporter.write_line(line)
