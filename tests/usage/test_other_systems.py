"""What can be shown on Linux of the behaviour on other systems."""

import runpy
import sys
from pathlib import Path
from unittest import mock

import pytest

from theoremcheck import assert_mean


def test_a_replay_is_quoted_for_cmd_on_windows(request, monkeypatch):
    monkeypatch.setattr(request.node, "name", "a[b & 5%]")
    with monkeypatch.context() as patch, pytest.raises(AssertionError) as failure:  # noqa: PT012
        patch.setattr(sys, "platform", "win32")
        assert_mean(lambda rng, size: rng.random(size), equals=7)
    assert '::a[b & 5"^%"]" --theorem-seed' in str(failure.value)


def test_run_py_links_to_the_interpreter(tmp_path):
    script = tmp_path / "run.py"
    script.write_bytes((Path(__file__).parents[2] / "run.py").read_bytes())
    (tmp_path / "pyproject.toml").touch()
    with mock.patch("subprocess.call", return_value=0), mock.patch("venv.EnvBuilder._setup_pip"):
        runpy.run_path(str(script))["install"]()
    assert (tmp_path / ".venv/bin/python").is_symlink()
