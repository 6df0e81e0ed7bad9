"""The package as users install it, away from this checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from test_docs import follow

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "-q"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in ("src", "theorems", "estimators"):
        junk = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(ROOT / name, copy / name, ignore=junk)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def environment(home, requirement):
    """It borrows this one's dependencies, but not its link to the checkout."""
    venv.create(home)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(*PIP, "--python", home / "bin/python", "install", "-I", *OFFLINE, requirement)
    (home / "bin/pytest").write_text(f'#!/bin/sh\nexec "{home}/bin/python" -P -m pytest "$@"')
    (home / "bin/pytest").chmod(0o755)
    return home / "bin"


@pytest.fixture(scope="module")
def from_wheel(source, tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", home, source)
    return environment(home, next(home.glob("*.whl")))


@pytest.fixture(scope="module")
def from_git(source, tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Start"]):
        run("git", *step, cwd=source)
    return environment(tmp_path_factory.mktemp("git"), f"git+{source.as_uri()}")


@pytest.mark.parametrize("installed", ["from_wheel", "from_git"])
def test_it_works_beside_a_users_own_modules(installed, request, shell, write, folder):
    scripts = request.getfixturevalue(installed)
    (folder / "reports").mkdir()
    write("theorems.py", "raise ImportError('not ours')")
    write("estimators.py", "import numpy as np\nfit = lambda X, y: np.linalg.lstsq(X, y)[0]")
    write(
        "test_fit.py",
        f"""
        import estimators, theoremcheck.estimators
        assert theoremcheck.estimators.__file__.startswith({str(scripts.parent)!r})

        @theoremcheck.verify(theoremcheck.MinNorm(estimators.fit))
        def test_fit(check):
            check()
        """,
    )
    tests = "--pyargs theoremcheck.theorems test_fit.py -k 'minnorm.risk and Longley'"
    status, output = shell(f"{scripts}/python -m pytest {tests} --theorem-report run.html")
    assert (status, "2 passed" in output) == (0, True), output
    assert not list((folder / "reports").iterdir())


def test_the_tutorial(from_wheel, write, shell, folder, monkeypatch):
    monkeypatch.setenv("PATH", f"{from_wheel}{os.pathsep}{os.environ['PATH']}")
    assert shutil.which("theoremcheck") == str(from_wheel / "theoremcheck")
    follow("tutorial.md", write, shell)
    assert {page.stem for page in folder.glob("*.html")} == {"slipped", "ridge", "theorem"}


@pytest.mark.parametrize("person", ["maintainer", "researcher", "teacher"])
def test_example(person, from_wheel, shell, folder, monkeypatch):
    shutil.copytree(ROOT / "examples" / person, folder, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{from_wheel}{os.pathsep}{os.environ['PATH']}")
    status, output = shell("sh run.sh")
    assert status == 0, output
    assert list(folder.glob("out/*.html"))
