"""What `verify`, the catalogue and its page cost, beside an earlier release's, in one run.

    python benchmarks/beside_release.py COMMIT [ROUNDS]

Both are installed from git into environments of their own, which borrow this one's dependencies.
"""

import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from pathlib import Path

from playwright.sync_api import sync_playwright
from resources import CATALOGUE, measure
from tables import show

ROOT = Path(__file__).parents[1]
VERIFY = "-m theoremcheck verify sklearn.linear_model:Ridge"
JOBS = {
    "verifying scikit-learn's `Ridge`": (VERIFY, VERIFY),
    "the same with `--quick`": (f"{VERIFY} --quick", f"{VERIFY} --quick"),
    "the catalogue with its report": (CATALOGUE, CATALOGUE),
}


def install(commit, home):
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "-q", "--python", home / "bin/python", "install", "-I"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, *offline, f"git+{ROOT.as_uri()}@{commit}"], check=True)
    return home


def full_name(commit):
    return subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()


def seconds_until_found(browser, folder):
    """From opening the catalogue's page to seeing the first result of a search."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto((folder / "index.html").as_uri())
        page.get_by_role("searchbox").fill("first touch of ridge")
        page.locator("[id='ridge.slope0']").scroll_into_view_if_needed()
        page.screenshot()
        return time.perf_counter() - start


def row(name, pairs):
    old, new = (statistics.median(each) for each in zip(*pairs, strict=True))
    return [name, f"{old:.3g}", f"{new:.3g}", f"{statistics.median(b / a for a, b in pairs):.2f}"]


def rows(homes, rounds):
    for name, commands in JOBS.items():
        jobs = [
            (each, home, home / "bin/python") for each, home in zip(commands, homes, strict=True)
        ]
        runs = [[measure(*job) for job in jobs] for _ in range(rounds)]
        yield row(f"{name}: CPU seconds", [(old.cpu, new.cpu) for old, new in runs])
        yield row(f"{name}: MB", [(old.mb, new.mb) for old, new in runs])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [[seconds_until_found(browser, home) for home in homes] for _ in range(3 * rounds)]
        yield row("its page, ready for a search: seconds", runs)


if __name__ == "__main__":
    commit, rounds = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 3
    with tempfile.TemporaryDirectory() as folder:
        homes = [install(full_name(each), Path(folder, each)) for each in (commit, "HEAD")]
        show(f"Beside {commit}", ["", f"At {commit}", "Now", "Ratio"], rows(homes, rounds))
