"""The same results in one process, on several cores, and on a cluster that loses a worker."""

import json
import subprocess
import time

import psutil
import pytest
from distributed import LocalCluster

from theoremcheck import sweep
from theoremcheck._base import WorkerLost
from theoremcheck._parallel import spread

SUBJECT = """
import os, pathlib, time
import numpy as np

def fit(X, y):
    trigger = pathlib.Path(__file__).with_name("pause")
    if len(y) > 2000 and trigger.exists():
        trigger.write_text(str(os.getppid()))
        while trigger.exists():
            time.sleep(0.05)
    return np.linalg.solve(X.T @ X, X.T @ y) * (1.01 if X.shape[1] == 1 else 1)
"""
FORMULA = """
from theoremcheck import Mean

def largest(n):
    return Mean(lambda rng, size: rng.random((size, n)).max(axis=1), equals=n / (n + 1))
"""
VERIFY = "verify my.py:fit --as least-squares -k 'everyday.shapes or collinearity or mse.train'"


@pytest.fixture(autouse=True)
def _subject(write):
    write("my.py", SUBJECT)


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as started:
        yield started


def results(path):
    return [each | {"seconds": 0} for each in json.loads(path.read_bytes())["results"]]


def paused_run(folder, options):
    """A run that has reached its fit of many rows, and the process that is waiting for that fit."""
    (folder / "pause").touch()
    run = subprocess.Popen(f"exec theoremcheck {VERIFY} {options}", shell=True, process_group=0)
    while not (folder / "pause").read_text():
        assert run.poll() is None
        time.sleep(0.05)
    return run, psutil.Process(int((folder / "pause").read_text()))


def test_verify_on_two_cores(cli, folder):
    assert cli(f"{VERIFY} --report serial.json")[0] == 1
    assert cli(f"{VERIFY} --report jobs.json --jobs 2")[0] == 1
    assert results(folder / "jobs.json") == results(folder / "serial.json")


def test_verify_on_a_cluster_that_loses_a_worker(cli, folder, cluster):
    cli(f"{VERIFY} --report serial.json")
    run, worker = paused_run(folder, f"--report dask.json --scheduler {cluster.scheduler_address}")
    assert worker.pid in [nanny.pid for nanny in cluster.workers.values()]
    worker.kill()
    (folder / "pause").unlink()
    assert run.wait(300) == 1
    assert results(folder / "dask.json") == results(folder / "serial.json")


def test_a_sweep_from_a_users_module(write, folder, monkeypatch, cluster):
    write("formula.py", FORMULA)
    monkeypatch.syspath_prepend(folder)
    from formula import largest

    grid = {"n": range(1, 6)}
    serial = sweep(largest, grid)
    assert sweep(largest, grid, jobs=2).equals(serial)
    assert sweep(largest, grid, scheduler=cluster.scheduler_address).equals(serial)


def test_a_task_that_the_cluster_cancels_is_a_lost_worker(cluster, monkeypatch):
    def cancelling(futures, **options):
        futures[0].cancel()
        return futures

    monkeypatch.setattr("distributed.as_completed", cancelling)
    with pytest.raises(WorkerLost, match="cancelled"):
        list(spread(time.sleep, [0.5], scheduler=cluster.scheduler_address))
