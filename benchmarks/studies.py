"""What a study costs beside a bare loop, and a summary beside reading its file, in one run.

python benchmarks/studies.py
"""

import contextlib
import io
import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from tables import show

from theoremcheck import Study, study
from theoremcheck.cli import main

REPS, ROUNDS = 2000, 3


def sample(rng):
    return rng.normal(size=100)


def method(x):
    end = time.process_time() + 0.001
    while time.process_time() < end:
        pass
    return x.mean(), x.std()


def five(x):
    return dict.fromkeys("vwxyz", method(x))


METHODS = {"a": method, "b": method}
OF_FIVE = {"methods": {"a": five, "b": five}, "truth": dict.fromkeys("vwxyz", 0)}


def bare_loop():
    rng = np.random.default_rng(0)
    return [[each(x) for each in METHODS.values()] for x in (sample(rng) for _ in range(REPS))]


def seconds(work, clock):
    start = clock()
    work()
    return clock() - start


def ratio(work, other, rounds=ROUNDS, clock=time.perf_counter):
    ratios = (seconds(work, clock) / seconds(other, clock) for _ in range(rounds))
    return f"{statistics.median(ratios):.2f}"


def ours(jobs, methods=METHODS, truth=0):
    options = {"truth": truth, "reps": REPS, "jobs": jobs, "progress": False}
    return lambda: study(sample, methods, **options).summary()


def peak(work):
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def write(path, rows):
    rng, index = np.random.default_rng(0), np.arange(rows)
    columns = {
        "rep": index // 20,
        "n": 10 + index // 4 % 5,
        "method": np.array(list("abcd"))[index % 4],
    }
    pd.DataFrame(columns | {"b": rng.normal(size=rows), "se": rng.uniform(1, 2, rows)}).to_csv(
        path, index=False
    )


def summarise(path):
    words = f"study {path} --estimate b --se se --truth 0 --method method --rep rep --by n"
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(words.split()) == 0


def bootstrap_over_spread():
    errors = np.random.default_rng(0).normal(size=500 * 200)
    frame = pd.DataFrame({"method": "m", "estimate": errors, "study": np.repeat(range(500), 200)})
    measures = {"mae": lambda rows: np.median(np.abs(rows.estimate.to_numpy()))}
    table = Study.from_estimates(frame, truth=0, by="study", measures=measures).summary(["mae"])
    return f"{table.mcse.mean() / table.estimate.std():.2f}"


def rows(folder):
    yield ["a study of 1 ms methods, over a bare loop", ratio(ours(1), bare_loop)]
    yield ["the same with five estimands", ratio(ours(1, **OF_FIVE), bare_loop)]
    yield ["one core over two, as the workers start", ratio(ours(1), ours(2), 1)]
    yield ["one core over two, once they are started", ratio(ours(1), ours(2))]
    small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
    write(small, 10**5)
    write(large, 10**6)
    summarise(small)
    read = ratio(lambda: summarise(large), lambda: pd.read_csv(large))
    yield ["reading and summarising 10⁶ rows, over pandas' reading them", read]
    read = ratio(lambda: summarise(large), lambda: pd.read_csv(large), clock=time.process_time)
    yield ["the same in CPU time, since pandas may read on several cores", read]
    frame = pd.read_csv(large).rename(columns={"b": "estimate"})
    alone = ratio(
        lambda: Study.from_estimates(frame, truth=0, by="n").summary(), lambda: pd.read_csv(large)
    )
    yield ["summarising them alone, over the same", alone]
    yield ["10⁶ rows over 10⁵", ratio(lambda: summarise(large), lambda: summarise(small))]
    memory = peak(lambda: summarise(large)) / peak(lambda: summarise(small))
    yield ["the same, in peak memory", f"{memory:.2f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        show("Studies", ["Time of", "Ratio"], rows(folder))
    print(
        f"\nOver 500 studies, a median's bootstrap error is {bootstrap_over_spread()} of its "
        "spread."
    )
