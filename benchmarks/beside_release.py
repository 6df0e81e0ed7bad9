"""The CPU time and memory of `verify`, beside an earlier release's, in one run.

    python benchmarks/beside_release.py COMMIT [ROUNDS]

Both are installed from git into environments of their own, which borrow this one's dependencies.
"""

import statistics
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from resources import measure
from tables import show

ROOT = Path(__file__).parents[1]
VERIFY = "-m theoremcheck verify sklearn.linear_model:Ridge"


def install(commit, home):
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "-q", "--python", home / "bin/python", "install", "-I"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, *offline, f"git+{ROOT.as_uri()}@{commit}"], check=True)
    return home / "bin/python"


def full_name(commit):
    return subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()


if __name__ == "__main__":
    commit, rounds = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 3
    with tempfile.TemporaryDirectory() as folder:
        old, new = (install(full_name(c), Path(folder, c)) for c in (commit, "HEAD"))
        commands = {
            f"at {commit}": (VERIFY, folder, old),
            "now": (VERIFY, folder, new),
            "now, with --quick": (f"{VERIFY} --quick", folder, new),
        }
        runs = [{name: measure(*each) for name, each in commands.items()} for _ in range(rounds)]
    rows = []
    for name in commands:
        ratio = statistics.median(run[name].cpu / run[f"at {commit}"].cpu for run in runs)
        cpu = statistics.median(run[name].cpu for run in runs)
        rows.append([name, f"{cpu:.1f}", f"{ratio:.3f}", round(max(run[name].mb for run in runs))])
    show("Verifying scikit-learn's Ridge", ["", "CPU seconds", "Ratio", "MB"], rows)
