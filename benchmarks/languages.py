"""What it costs to verify a ridge of three lines in R and in C, beside its twin in Python.

python benchmarks/languages.py
"""

import subprocess
import tempfile
from pathlib import Path

from resources import measure
from tables import show

FILES = {
    "fit.py": "import numpy as np\ndef ridge(X, y, penalty):\n"
    "    return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)",
    "fit.R": "ridge <- function(X, y, lambda) {\n"
    "  solve(t(X) %*% X + lambda * diag(ncol(X)), t(X) %*% y)\n}",
}
TARGETS = {"Python": "fit.py:ridge", "R": "fit.R:ridge", "C": "--command ./ridge"}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        source = Path(__file__).parents[1] / "examples/any_language/ridge.c"
        subprocess.run(["cc", "-O2", "-o", Path(folder, "ridge"), source], check=True)
        seconds = {
            language: measure(f"-m theoremcheck verify {it} --as ridge --loss sum", folder).seconds
            for language, it in TARGETS.items()
        }
        rows = ([k, f"{it:.2g}", f"{it / seconds['Python']:.2f}"] for k, it in seconds.items())
        show("A ridge in each language", ["Language", "Seconds", "Over Python's"], rows)
