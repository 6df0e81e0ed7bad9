"""Running pytest on files that a test writes."""

import importlib
import json
import pkgutil
import textwrap

import pytest
from declaring import FACTORY, HEADER

import theoremcheck


@pytest.fixture(scope="module")
def _imported_once(pytestconfig):
    """pytester forgets the modules that a run imports, and NumPy's cannot be imported twice."""
    for module in pkgutil.walk_packages(theoremcheck.__path__, "theoremcheck."):
        importlib.import_module(module.name)
    exec(HEADER, {})
    # A conftest is imported while the marks of this session still apply.
    for mark in ("slow", "big"):
        pytestconfig.addinivalue_line("markers", mark)


@pytest.fixture
def run(pytester, _imported_once):
    """Run pytest on these files, for its exit status, its output and the verdicts recorded."""

    def run(*options, apart=False, **files):
        headed = {name: HEADER + textwrap.dedent(text) for name, text in files.items()}
        pytester.makepyfile(factory=FACTORY, **headed)
        pytester.syspathinsert()
        runner = pytester.runpytest_subprocess if apart else pytester.runpytest_inprocess
        done = runner(
            "--theorem-report=r.json", "-W", "ignore::pytest.PytestUnknownMarkWarning", *options
        )
        path = pytester.path / "r.json"
        results = json.loads(path.read_bytes())["results"] if path.exists() else []
        return done.ret, str(done.stdout), results

    return run
