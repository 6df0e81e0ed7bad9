"""Makes this checkout's theorems the ones that run, and gives their report a home."""

import importlib.util
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent
CATALOGUE = "theoremcheck.theorems"

spec = importlib.util.spec_from_file_location(CATALOGUE, ROOT / "theorems" / "__init__.py")
sys.modules[CATALOGUE] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[CATALOGUE])


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # A run of the framework's tests alone must not replace the theorems' report.
    here = config.invocation_params.dir
    only_tests = all((here / arg).is_relative_to(ROOT / "tests") for arg in config.args)
    if config.option.theorem_report is None and not only_tests:
        from theoremcheck.testing.coverage import narrowed_by

        # Nor must a run of a few theorems, such as a replay.
        page = "part.html" if narrowed_by(config) else "index.html"
        config.option.theorem_report = str(ROOT / "reports" / page)
