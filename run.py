"""Check the theorems or run the tests, with nothing installed but Python.

    python run.py theorems [pytest options]    writes reports/index.html
    python run.py tests [pytest options]

The first run installs what is needed into .venv.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install() -> None:
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT), HOME / "installed"
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        print(f"Installing into {HOME}. This takes a few minutes, once.", flush=True)
        # Some builds of Python cannot run from a copy.
        venv.create(HOME, with_pip=True, symlinks=sys.platform != "win32")
        if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT):
            sys.exit("pip could not install the dependencies. Its messages are above.")
        stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This is Python {sys.version.split()[0]}. Use 3.11 or later.")
    if sys.argv[1:2] not in (["theorems"], ["tests"]):
        sys.exit(__doc__)
    install()
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # Accelerate heeds nothing else.
    workers = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", "-q", *workers, *sys.argv[1:]], cwd=ROOT))
