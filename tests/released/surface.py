"""What the installed theoremcheck offers to other people's programs.

`python tests/released/surface.py > tests/released/surface.json` pins it, at a release. What the
release wrote then goes in `stored/`, in a folder named after its commit.
"""

import dataclasses
import importlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import theoremcheck
from theoremcheck import kinds
from theoremcheck.cli.arguments import parser

ROOT = Path(__file__).parents[2]
MODULES = ["", ".kinds", ".models", ".estimators", ".two_routes", ".typing"]
# The docs give all the members of these, and some of the others'.
WITH_MEMBERS = (
    *("LinearModel", "RandomDesign", "NoiseLaw", "Assumption"),
    *("Series", "Plot", "Caveat", "Study"),
)
SOME_MEMBERS = {
    "Kind": "exact suspects takes choose shapes understands labels require_labels any_rank covers "
    "error objective condition amplification dimensions yardstick",
    "Problem": "n d sample_weight intercept __getitem__",
    "everyday": "USUAL shapes columns labels types",
    "invariants": "USUAL scale shift repeatable inputs",
    "stress": "USUAL collinearity units",
    "precise": "exactly precise solve",
}


def _anything(*arguments, **keywords):
    return None


_EVERYTHING = {"weights": True, "sparse": True, "float32": True}
_EVERY_EXTRA = {"intercept": True, "offset": True, **_EVERYTHING}
_PENALISED = {"loss": "sum", **_EVERY_EXTRA}
SUBJECTS = {
    "LeastSquares": {"intercept": True, **_EVERYTHING},
    "MinNorm": {"intercept": True, **_EVERYTHING},
    "Ridge": {"loss": "sum", "intercept": True, **_EVERYTHING},
    "LAD": _EVERYTHING,
    "Inference": _EVERYTHING,
    "GLS": {},
    "Intervals": {"weights": True},
    "PredictionIntervals": {"weights": True},
    "FTest": {"weights": True},
    "RobustCovariance": {"flavour": "HC1", "weights": True},
    "LeaveOneOut": {},
    "ClusterCovariance": {"flavour": "CR1"},
    "HACCovariance": {},
    **dict.fromkeys(["NonNegative", "Quantile", "Huber", "HuberWithScale"], _EVERY_EXTRA),
    **dict.fromkeys(["Lasso", "ElasticNet", "Logistic", "Poisson", "Gamma"], _PENALISED),
    "Minimises": {"objective": _anything, **_EVERY_EXTRA},
    "AgreesWith": {"reference": _anything, **_EVERY_EXTRA},
    "Invariants": _EVERYTHING,
}


def parameters(function):
    """Each as [name, how it is passed, its default]."""

    def default(value):
        if value is inspect.Parameter.empty:
            return "required"
        return repr(value) if isinstance(value, str | int | float | tuple | None) else "optional"

    found = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, default(each.default)] for each in found]


def names():
    found = {}
    for suffix in MODULES:
        module = importlib.import_module(f"theoremcheck{suffix}")
        for name in module.__all__:
            value, place = getattr(module, name), f"{module.__name__}.{name}"
            signed = inspect.isfunction(value) or (
                isinstance(value, type) and dataclasses.is_dataclass(value)
            )
            # Only `study` and `from_estimates` make a Study.
            signed |= name in WITH_MEMBERS and name != "Study"
            found[place] = parameters(value) if signed else []
            public = [each for each in dir(value) if name in WITH_MEMBERS and each[0] != "_"]
            for member in public or SOME_MEMBERS.get(name, "").split():
                held = getattr(value, member, None)
                # The docs list a family of checks, and never call one.
                signed = name not in ("everyday", "invariants", "stress")
                signed &= inspect.isfunction(held) or inspect.ismethod(held)
                if hasattr(value, member):
                    found[f"{place}.{member}"] = parameters(held) if signed else []
    return found


def commands():
    (subcommands,) = parser()._subparsers._group_actions
    return {
        name: {
            "/".join(action.option_strings) or action.metavar: {
                "takes": "nothing" if action.nargs == 0 else action.nargs or "one",
                "required": action.required,
            }
            for action in command._actions
        }
        for name, command in subcommands.choices.items()
    }


def kind_names():
    page = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `(\w[\w-]*)`", page, re.MULTILINE)


def adapters():
    """The routines of the table in docs/adapters.md, in which "…" stands for the module above."""
    found, module = [], ""
    page = (ROOT / "docs/adapters.md").read_text(encoding="utf-8")
    for place, name in re.findall(r"`([\w.]+|…):([\w.]+)`", page):
        module = module if place == "…" else place
        found.append(f"{module}:{name}")
    return found


def programs():
    """For each page of the docs, the files that it has its reader save, and its commands."""
    found = {}
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", path.read_text("utf-8"), re.DOTALL | re.M)
        files = {text.split()[1]: text for form, text in blocks if form in ("python", "toml")}
        lines = [line for form, text in blocks if form == "sh" for line in text.splitlines()]
        if lines:
            found[path.name] = {"files": files, "commands": lines}
    return found


def _pytest(*arguments, cwd):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    return subprocess.check_output(command, cwd=cwd, encoding="utf-8")


def pytest_options():
    with tempfile.TemporaryDirectory() as folder:
        return sorted(set(re.findall(r"--theorem-[\w-]+", _pytest("--help", cwd=folder))))


def checks():
    """The names that pytest collects, for the catalogue and for a subject of each kind."""
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import Ridge

    def collected(subject):
        rng = np.random.default_rng(0)
        frame = pd.DataFrame(rng.normal(size=(30, 3)), columns=list("aby"))
        frame["y"] = getattr(subject, "labels", lambda y, _: y)(frame["y"].to_numpy(), rng)
        return list(theoremcheck.verify(subject, design=frame, target="y").kwargs["ids"])

    with tempfile.TemporaryDirectory() as folder:
        listed = _pytest("--pyargs", "theoremcheck.theorems", "--collect-only", "-q", cwd=folder)
    found = {"catalogue": [line.split("::", 1)[1] for line in listed.splitlines() if "::" in line]}
    for kind, options in SUBJECTS.items():
        found[kind] = collected(getattr(kinds, kind)(_anything, **options))
    return found | {"an object": collected(Ridge)}


def released():
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


if __name__ == "__main__":
    parts = [names, commands, kind_names, adapters, pytest_options, checks, programs]
    text = json.dumps({part.__name__: part() for part in parts}, indent=1, ensure_ascii=False)
    # One parameter a line.
    print(re.sub(r'\[\n +(".*",)\n +(".*",)\n +(".*")\n +\]', r"[\1 \2 \3]", text))
