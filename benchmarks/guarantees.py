"""What it costs to verify a guarantee.

python benchmarks/guarantees.py
"""

import tempfile
from pathlib import Path

from resources import measure
from tables import show

SLOW = """
import time
from scipy.special import stdtr

def test(x, y):
    end, (n, m) = time.perf_counter() + 50e-6, (len(x), len(y))
    a, b = x.sum() / n, y.sum() / m
    pooled = ((x - a) @ (x - a) + (y - b) @ (y - b)) / (n + m - 2)
    p = 2 * stdtr(n + m - 2, -abs(a - b) / (pooled * (1 / n + 1 / m)) ** 0.5)
    while time.perf_counter() < end:
        pass
    return p
"""
TARGETS = {
    "a two-sample test of 50 µs a call": "slow.py:test --as two-sample-test",
    "the same with `--quick`": "slow.py:test --as two-sample-test --quick",
    "`scipy.stats.ttest_ind`, batched": "scipy.stats:ttest_ind",
    "NumPy's gamma sampler": "numpy.random:Generator.gamma",
    "NumPy's binomial sampler": "numpy.random:Generator.binomial",
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "slow.py").write_text(SLOW)
        costs = {k: measure(f"-m theoremcheck verify {it}", folder) for k, it in TARGETS.items()}
        rows = ([name, f"{cost.seconds:.2g}", f"{cost.mb:.0f}"] for name, cost in costs.items())
        show("Guarantees", ["Subject", "Seconds", "MB"], rows)
