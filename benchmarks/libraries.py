"""Write the page of what `theoremcheck verify` finds in the installed libraries.

    python benchmarks/libraries.py [FOLDER] > docs/libraries.md

The records are kept in FOLDER, if one is given, and those already there are not made again. It
exits 1 if a red result has no confirmation in findings.py.
"""

import inspect
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, util
from pathlib import Path

import numpy as np
from findings import FINDINGS
from tables import show

from theoremcheck.record.files import read
from theoremcheck.report import outline
from theoremcheck.subjects.adapters import of_r
from theoremcheck.subjects.adapters.of_guarantees import OF_SCIPY
from theoremcheck.subjects.adapters.of_samplers import OF_NUMPY, OF_PYTHON

SOLVERS = ("newton-cholesky", "newton-cg", "liblinear", "sag", "saga")
FAMILIES = ("logistic", "poisson", "gamma")
INTERVALS = ("beta", "wilson", "jeffreys", "agresti_coull")
ADJUSTMENTS = ("bonferroni", "holm", "fdr_bh", "fdr_by")
ROUTINES = {
    "numpy.linalg": ["lstsq"],
    "scipy.linalg": ["lstsq"],
    "scipy.sparse.linalg": ["lsqr"],
    "scipy.optimize": ["nnls"],
    "sklearn.linear_model": [
        "LinearRegression",
        "Ridge",
        "Ridge --set solver=svd",
        "Ridge --set solver=sag --set random_state=0",
        "Lasso",
        "LassoLars",
        "ElasticNet",
        *(f"{name} --set positive=True" for name in ("LinearRegression", "Ridge", "Lasso")),
        "LogisticRegression",
        *(f"LogisticRegression --set solver={solver}" for solver in SOLVERS),
        "PoissonRegressor",
        "PoissonRegressor --set solver=newton-cholesky",
        "GammaRegressor",
        "QuantileRegressor --as quantile",
        "HuberRegressor",
        "SGDRegressor",
    ],
    "sklearn.preprocessing": ["StandardScaler", "MinMaxScaler", "RobustScaler"],
    "sklearn.decomposition": ["PCA", "PCA --set svd_solver=covariance_eigh"],
    "statsmodels.api": [
        "OLS",
        *(f"OLS --set cov_type={name}" for name in ("HC3", "cluster", "HAC")),
        "WLS",
        "OLS.fit_regularized",
        "QuantReg --as quantile",
        "GLM",
        *(f"{name} --as {kind}" for name in ("GLM", "GLM.fit_regularized") for kind in FAMILIES),
        "Logit",
        "Poisson",
        "PCA",
    ],
}
PROMISES = {
    "scipy.stats": [
        *(name for name in OF_SCIPY if name != "bootstrap"),
        "ttest_ind --set equal_var=False",
        "binomtest --set method=wilson",
        "bootstrap --quick",
    ],
    "statsmodels.stats.api": [
        "proportion_confint",
        *(f"proportion_confint --set method={name}" for name in INTERVALS),
        "proportion_confint --set method=binom_test --quick",
        "multipletests",
        *(f"multipletests --set method={name}" for name in ADJUSTMENTS),
    ],
    "numpy.random": list(OF_NUMPY),
    "random": [name for each in OF_PYTHON if hasattr(random, name := each.partition(".")[2])],
}
OTHERS = {
    "glum": [*FAMILIES, "elastic_net"],
    "skglm": ["lasso", "elastic_net"],
    "celer": ["lasso"],
    "pingouin": [],
    "torch": [],
    "jax": [],
}
INSTALLED = [library for library in OTHERS if util.find_spec(library)]
TARGETS = [f"{module}:{name}" for module, names in ROUTINES.items() for name in names]
TARGETS += [f"other_libraries.py:{each}_{name}" for each in INSTALLED for name in OTHERS[each]]
GUARANTEES = [f"{module}:{name}" for module, names in PROMISES.items() for name in names]
GUARANTEES += [
    f"other_libraries.py:pingouin_{name}"
    for name in ("ttest --quick", "mwu --quick", "wilcoxon --quick", "corr --quick", "holm", "bh")
    if "pingouin" in INSTALLED
]
R_PACKAGES = ("MASS", "glmnet", "quantreg", "sandwich")
IN_R = [
    "stats::lm",
    *(f"stats::glm --as {kind}" for kind in FAMILIES),
    "MASS::lm.ridge",
    "glmnet::glmnet",
    "glmnet::glmnet --as lasso",
    "quantreg::rq",
    "sandwich::vcovHC",
    "stats::prcomp",
]
PROMISES_IN_R = [
    "stats::t.test",
    *(f"stats::t.test {more}" for more in ("--set var.equal=TRUE", "--as mean-interval")),
    *(f"stats::p.adjust --set method={name}" for name in ("holm", "hommel", "BH", "BY")),
    *(name for name in of_r.ADAPTERS if name.startswith("stats::r")),
]
SHOW_IN_R = "for (each in list(got, right)) cat(sapply(each, format, digits = 4), fill = 200)"
HAS_R = bool(shutil.which("Rscript"))
if HAS_R:
    TARGETS += [f"r:{name}" for name in IN_R]
    GUARANTEES += [f"r:{name}" for name in PROMISES_IN_R]
ON_ARRAYS = {"torch": "torch.linalg:lstsq", "jax": "jax.numpy.linalg:lstsq --max-fits 1500"}
TARGETS += [target for library, target in ON_ARRAYS.items() if library in INSTALLED]
OBVIOUS = r"^(other_libraries.py|sklearn.[\w.]+|statsmodels.[\w.]+|scipy.stats|numpy.random):"
AXES = {"Column scales": "column_scales", "Collinearity": "collinearity", "Offset": "offset"}

HEAD = """\
# Findings in libraries

This is what [`theoremcheck verify`](verify.md) finds in
{versions}.
One command writes this page:

```console
python benchmarks/libraries.py > docs/libraries.md
```

Each finding is confirmed by a few lines that do not use theoremcheck, and "got" and "right" are
what those lines gave. The Python ones assume `random`, `numpy as np`, `pandas as pd`,
`scipy.linalg`, `statsmodels.api as sm`, `sklearn.linear_model as sk`, and SciPy's `minimize` and
`csr_matrix`. The tables at the end have [every estimator](#every-estimator) and
[every test, interval and sampler](#every-test-interval-and-sampler) that was tried."""
LEGEND = """
A routine *fails* if it is wrong on a well-conditioned input at a tight tolerance, and has an
*error* if it raises there. It is *fragile* where, at its defaults, it keeps under two digits
without a warning while a stable method keeps six. That is often a trade for speed, and no bug.
The columns give the first level at which it happens: the ratio of two columns' scales, a
column's size over its difference from another, and a column's mean over its spread. Only the
fragile results that are shown above have been confirmed apart.
`OLS` is never given dependent columns."""


def verify(target, folder):
    path = Path(folder, re.sub(r"\W+", "_", target) + ".json").resolve()
    if not path.exists():
        command = [
            sys.executable,
            "-m",
            "theoremcheck",
            "verify",
            *target.split(),
            "--report",
            path,
        ]
        subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.DEVNULL, check=False)
    return read(path)


def explained(target, result):
    return any(
        re.search(targets, target) and (checks == result.verdict or result.name.startswith(checks))
        for _, targets, checks, *_ in FINDINGS
    )


def spelled(numbers):
    return " ".join(f"{x:.4g}" for x in np.ravel(numbers))


def run(function):
    with warnings.catch_warnings(action="ignore"):
        try:
            return [*map(spelled, function())]
        except ValueError as error:
            right = error.__traceback__.tb_next.tb_frame.f_locals["right"]
            return [f"ValueError: {error}", spelled(right)]


def in_r(code):
    return subprocess.check_output(["Rscript", "-e", code], text=True).splitlines()


def section(title, function, needs):
    finding, allowed, remedy = (" ".join(p.split()) for p in inspect.getdoc(function).split("\n\n"))
    if needs == "R":
        language, code = "r", textwrap.dedent(function()).lstrip()
        got, right = in_r(code + SHOW_IN_R)
    else:
        body = inspect.getsource(function).rpartition('"""\n')[2].rpartition("    return")[0]
        language, code, (got, right) = "py", textwrap.dedent(body), run(function)
    print(f"\n## {title}\n\n{finding}\n")
    print(f"```{language}\n{code}# got   {got}\n# right {right}\n```\n")
    print(f"**The library's docs.** {allowed}\n\n**Remedy.** {remedy}")


def row(target, record):
    def first_fragile(axis):
        envelopes = [
            r.envelope for r in record.results if r.theorem == f"stress.{axis}" and r.envelope
        ]
        levels = [
            level.value for each in envelopes for level in each.levels if each.is_fragile(level)
        ]
        return f"{min(levels):.0e}".replace("e+0", "e").replace("e+", "e") if levels else ""

    counts = outline.counts(record)
    fragile = [r for r in record.results if r.verdict == "fragile"]
    others = (
        r.theorem.removeprefix("stress.") if r.theorem.startswith("stress.") else "everyday fits"
        for r in fragile
    )
    return [
        f"`{re.sub(OBVIOUS, '', target)}`",
        ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if verdict.red)
        or "none",
        *map(first_fragile, AXES.values()),
        "; ".join(
            each.replace("_", " ") for each in dict.fromkeys(others) if each not in AXES.values()
        ),
        f"{sum(result.fits for result in record.results):,}",
    ]


def row_of_a_guarantee(target, record):
    def checks(*verdicts):
        return "; ".join(dict.fromkeys(r.scenario for r in record.results if r.verdict in verdicts))

    (profile,) = record.profiles.values()
    name = f"`{re.sub(OBVIOUS, '', target)}`"
    return [
        name,
        profile.kind,
        checks("fail", "error", "inconclusive") or "none",
        checks("fragile"),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        folder, targets = sys.argv[1] if sys.argv[1:] else scratch, [*GUARANTEES, *TARGETS]
        records = dict(
            zip(targets, pool.map(verify, targets, [folder] * len(targets)), strict=True)
        )
    libraries = ["numpy", "scipy", "scikit-learn", "statsmodels", *INSTALLED]
    versions = [f"Python {platform.python_version()}"]
    versions += [f"{name} {metadata.version(name)}" for name in libraries]
    for name in ("base", *R_PACKAGES) if HAS_R else ():
        (version,) = in_r(f'cat(format(packageVersion("{name}")))')
        versions.append(f"{'R' if name == 'base' else name} {version}")
    print(HEAD.format(versions=", ".join(versions)))
    for title, _, _, needs, function in FINDINGS:
        if needs in (None, *INSTALLED) or (needs == "R" and HAS_R):
            section(title, function, needs)
    header = ["Routine", "Red checks", *AXES, "Also fragile in", "Fits compared"]
    show("Every estimator", header, [row(each, records[each]) for each in TARGETS])
    print(LEGEND)
    rows = [row_of_a_guarantee(each, records[each]) for each in GUARANTEES]
    show(
        "Every test, interval and sampler", ["Routine", "Checked as", "Red on", "Fragile on"], rows
    )
    red = [
        (target, r)
        for target, record in records.items()
        for r in record.results
        if r.verdict.red or (r.verdict == "fragile" and target in GUARANTEES)
    ]
    sys.exit(
        "\n".join(f"{target}: {r.name}" for target, r in red if not explained(target, r)) or None
    )
