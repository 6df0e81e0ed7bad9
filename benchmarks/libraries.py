"""What `theoremcheck verify` finds in the installed libraries.

python benchmarks/libraries.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tables import show

from theoremcheck.record.files import read
from theoremcheck.report import outline

TARGETS = [
    "numpy.linalg:lstsq",
    "scipy.linalg:lstsq",
    "scipy.sparse.linalg:lsqr",
    "sklearn.linear_model:LinearRegression",
    "sklearn.linear_model:Ridge",
    "sklearn.linear_model:Ridge --set solver=svd",
    "sklearn.linear_model:Ridge --set solver=sag --set random_state=0",
    "sklearn.linear_model:QuantileRegressor",
    "statsmodels.api:OLS",
    "statsmodels.api:WLS",
    "statsmodels.api:OLS.fit_regularized",
    "statsmodels.api:QuantReg",
]


def verify(target):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "theoremcheck", "verify", *target.split()]
        subprocess.run([*command, "--report", "run.json"], cwd=folder, stdout=subprocess.DEVNULL)
        return read(Path(folder, "run.json"))


def findings(target, record):
    for first, *rest in outline.troubles(record):
        text = f"{first.scenario}: {first.summary}"
        if first.verdict.red:
            text = f"`{first.name}` and {len(rest)} more. {first.cause}"
        yield [f"`{target}`", first.verdict, text]
    if not outline.troubles(record):
        yield [f"`{target}`", "pass", "clean on every axis"]


if __name__ == "__main__":
    records = {target: verify(target) for target in TARGETS}
    rows = [row for target, record in records.items() for row in findings(target, record)]
    versions = records[TARGETS[0]].versions
    title = ", ".join(
        f"{n} {versions[n]}" for n in ("numpy", "scipy", "scikit-learn", "statsmodels")
    )
    show(title, ["Target", "Verdict", "Finding"], rows)
