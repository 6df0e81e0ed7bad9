"""Time and memory of whole commands, and how they grow with the job.

    python benchmarks/resources.py

Memory is the peak of the resident sizes of a command and all its children, summed.
"""

import contextlib
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from tables import show

from theoremcheck import assert_mean
from theoremcheck.estimators import solve_qr
from theoremcheck.models import LinearModel

HERE = shlex.quote(str(Path(__file__).resolve()))
SLOW = """
import time
import numpy as np

def fit(X, y, penalty):
    end = time.process_time() + 0.01
    while time.process_time() < end:
        U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    return (y @ U * sigma / (sigma**2 + penalty)) @ Vt
"""
TIMED_VERIFY = """
import os
from theoremcheck.cli import main

assert main(["verify", "sklearn.linear_model:Ridge"]) == 0
print(os.times().children_user + os.times().children_system)
"""
VERIFY_SLOW = "-m theoremcheck verify slow.py:fit --as ridge --loss sum"
CATALOGUE = "-m pytest --pyargs theoremcheck.theorems --theorem-report index.html"
COMMANDS = {
    "`theoremcheck --help`": "-m theoremcheck --help",
    "the catalogue with its report": CATALOGUE,
    "the same with `-n 2`": f"{CATALOGUE} -n 2",
    "verifying scikit-learn's `Ridge`": "-m theoremcheck verify sklearn.linear_model:Ridge",
    "verifying a ridge of 10 ms a fit": VERIFY_SLOW,
    "the same with `--jobs 2`": f"{VERIFY_SLOW} --jobs 2",
    "a mean on a 100,000 × 100 design": f"{HERE} 100000 100",
}


def resident(process):
    total = 0
    with contextlib.suppress(psutil.Error):
        total = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return total


class Cost(NamedTuple):
    seconds: float
    cpu: float
    mb: float


def cpu_of_children():
    """Of those that have ended and were waited for, with their own children."""
    times = os.times()
    return times.children_user + times.children_system


def measure(arguments, folder, python=sys.executable):
    start, cpu, peak = time.perf_counter(), cpu_of_children(), 0
    process = psutil.Popen([python, *shlex.split(arguments)], cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, resident(process))
        time.sleep(min(0.2, (time.perf_counter() - start) / 20))
    assert process.returncode == 0, arguments
    return Cost(time.perf_counter() - start, cpu_of_children() - cpu, peak / 1e6)


def clock_over_subject():
    """`verify`'s time by the clock, over the CPU time of its child, where the subject runs."""
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", TIMED_VERIFY], text=True)
    return (time.perf_counter() - start) / float(printed.split()[-1])


def training_error(n, d, draws=None):
    """A margin too narrow to decide makes a check spend exactly `draws`."""
    rng = np.random.default_rng(0)
    model = LinearModel(rng.normal(size=(n, d)), rng.normal(size=d))

    def statistic(rng, size):
        y = model.labels(rng, size)
        y -= solve_qr(model.X, y) @ model.X.T
        return np.vecdot(y, y) / n

    claim = {"equals": model.tau**2 * (1 - d / n), "within": 1e-9 if draws else 0.02}
    with contextlib.suppress(AssertionError) if draws else contextlib.nullcontext():
        assert_mean(statistic, **claim, max_draws=draws)


def cost(*job):
    """The least of three times, and the peak of what is allocated during the check."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        training_error(*job)
        times.append(time.perf_counter() - start)
    tracemalloc.start()
    training_error(*job)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([min(times), peak])


def growth():
    base = cost(100, 5, 2**18)
    jobs = {"16 × the draws": (100, 5, 2**22), "10 × the rows": (1000, 5, 2**18)}
    for name, job in (jobs | {"10 × the columns": (100, 50, 2**18)}).items():
        yield [name, *(f"{ratio:.2f}" for ratio in cost(*job) / base)]


if __name__ == "__main__" and sys.argv[1:]:
    training_error(*map(int, sys.argv[1:]))
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "slow.py").write_text(SLOW)
        measured = ((name, measure(each, folder)) for name, each in COMMANDS.items())
        rows = ([name, f"{seconds:.3g}", f"{peak:.0f}"] for name, (seconds, _, peak) in measured)
        show("Commands", ["Command", "Seconds", "MB"], rows)
    waiting = statistics.median(clock_over_subject() for _ in range(5))
    print(f"\nVerifying `Ridge` takes {waiting:.2f} times the CPU time of the subject's process.")
    show("Growth from 100 × 5 and 2¹⁸ draws", ["Job", "Time ratio", "Memory ratio"], growth())
