import os
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from theoremcheck.cli import main

SCRIPTS = Path(sys.executable).parent


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty project to work in, with this environment's commands on the PATH."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, text):
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    return write


@pytest.fixture
def cli(folder, capsys):
    """Run `theoremcheck` in this process, for its exit status and all that it printed."""

    def run(arguments):
        try:
            status = main(shlex.split(arguments))
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def shell(folder):
    def run(command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        done = subprocess.run(command, shell=True, timeout=600, check=False, **pipes)
        return done.returncode, done.stdout

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that starts a process is slow, as is any that says so."""
    for item in items:
        if {"cli", "shell", "browser", "cluster"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("slow")
