"""However a run is stopped, it leaves no record or a valid partial one, and no process."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import time
import uuid

import psutil
import pytest

from theoremcheck.record.files import read

pytestmark = pytest.mark.slow

# Each fit leaves a mark, and the one that the test waits for never ends until it is let go.
# That one starts a child, and through a shell an orphan, which no walk of the process tree finds.
SUBJECT = """
import os, subprocess, time
import numpy as np

def fit(X, y):
    with open("fits", "a") as fits:
        fits.write(".")
    if os.path.getsize("fits") >= int(os.environ["MOMENT"]) and not os.path.exists("go"):
        subprocess.Popen(["sleep", "600"])
        os.system("sleep 600 &")
        with open("waiting", "w") as file:
            file.write(f"{os.getpid()} {os.getppid()} ")
        while not os.path.exists("go"):
            time.sleep(0.02)
    return np.linalg.lstsq(X, y)[0]
"""
# A number of fits, or a fraction of a second from the start.
MOMENTS = [0.02, 0.1, 0.3, 0.9, 1, 2, 3, 8, 21, 55, 144, 377]
EVERY_MOMENT = os.environ.get("THEOREMCHECK_EVERY_MOMENT")
WAYS = ["SIGINT", "SIGTERM", "worker", "subject", "SIGKILL", "SIGHUP"]
CASES = [
    (way, moment, 2 if way == "worker" else 1 + place // len(WAYS) % 2)
    for place, moment in enumerate(MOMENTS)
    for way in (WAYS if EVERY_MOMENT else [WAYS[place % len(WAYS)]])
]


@pytest.fixture(autouse=True)
def _the_terminal_is_heard():
    """A background job ignores SIGINT, and under nohup SIGHUP, and its children inherit that."""
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    hang_up = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGHUP, hang_up)


def family(mark):
    found = psutil.process_iter(["environ", "status"])
    alive = (each for each in found if each.info["status"] != "zombie")
    return [each for each in alive if (each.info["environ"] or {}).get("FAMILY") == mark]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return found


def waiting(folder):
    path = folder / "waiting"
    return path.exists() and [int(pid) for pid in path.read_text().split()]


@pytest.mark.parametrize(("way", "moment", "jobs"), CASES)
def test_verify(write, folder, capfd, way, moment, jobs):
    write("my.py", SUBJECT)
    mark = uuid.uuid4().hex
    command = f"-m theoremcheck verify my.py:fit --as min-norm --report r.json --jobs {jobs}"
    environment = os.environ | {"FAMILY": mark, "MOMENT": str(int(moment))}
    run = subprocess.Popen([sys.executable, *command.split()], env=environment, process_group=0)
    try:
        if moment < 1:
            time.sleep(moment)
        if moment >= 1 or way in ("worker", "subject"):
            subject, worker = wait_for(lambda: waiting(folder))
        if way in ("SIGINT", "SIGHUP"):  # A terminal sends these to the whole group.
            os.killpg(run.pid, getattr(signal, way))
        elif way in ("worker", "subject"):
            os.kill(worker if way == "worker" else subject, signal.SIGKILL)
            (folder / "go").touch()
        else:
            run.send_signal(getattr(signal, way))
        assert run.wait(120) not in (0, 1) or moment < 1
        assert wait_for(lambda: not family(mark), 20), [each.cmdline() for each in family(mark)]
    finally:
        for process in family(mark):
            with contextlib.suppress(psutil.Error):
                process.kill()
    assert not list(folder.glob(".*"))
    # SIGHUP also ends joblib's resource tracker, which complains to a terminal that has gone.
    assert moment < 1 or way == "SIGHUP" or "Traceback" not in capfd.readouterr().err
    if moment > 200 and way != "SIGKILL":
        assert read(folder / "r.json").results
    if (folder / "r.json").exists():
        record = read(folder / "r.json")
        assert not record.complete
        assert not [result for result in record.results if result.verdict.red]


def test_a_terminal_that_is_closed(write, folder):
    write("my.py", SUBJECT)
    command = "-m theoremcheck verify my.py:fit --as min-norm --report r.json"
    ours, theirs = pty.openpty()
    environment = os.environ | {"MOMENT": "233", "TERM": "xterm"}
    run = subprocess.Popen([sys.executable, *command.split()], env=environment, stderr=theirs)
    os.set_blocking(ours, False)

    def is_waiting():
        with contextlib.suppress(BlockingIOError):
            os.read(ours, 2**16)
        return waiting(folder)

    assert wait_for(is_waiting)
    os.close(ours)
    os.close(theirs)
    run.send_signal(signal.SIGHUP)
    run.wait(120)
    assert read(folder / "r.json").results


def test_a_worker_whose_parent_died_as_it_started(write, shell):
    write(
        "orphan.py",
        """
        import multiprocessing, os, time
        from theoremcheck._parallel import _die_with

        def work(parent):
            while os.getppid() == parent:
                time.sleep(0.02)
            _die_with(parent)
            time.sleep(20)
            print("still here")

        multiprocessing.get_context("fork").Process(target=work, args=[os.getpid()]).start()
        os._exit(0)
        """,
    )
    assert shell("python orphan.py") == (0, "")


@pytest.mark.parametrize("workers", ["", "-n 1"])
def test_pytest(shell, write, folder, workers):
    write(
        "test_it.py",
        f"""
        import os, signal, time
        from theoremcheck import Exact, theorem

        first = theorem("first")(lambda: Exact(1, equals=1))

        @theorem("second")
        def stopped():
            os.kill(os.getpid(), signal.{"SIGKILL" if workers else "SIGTERM"})
            time.sleep(60)
        """,
    )
    assert shell(f"pytest --theorem-report=r.json {workers}")[0] != 0
    record = json.loads((folder / "r.json").read_bytes())
    assert (record["complete"], len(record["results"])) == (False, 1)
