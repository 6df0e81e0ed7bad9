"""What the installed theoremcheck offers to other people's programs.

`python tests/released/surface.py > tests/released/surface.json` pins it, at a release.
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
from theoremcheck.cli.arguments import parser

MODULES = ["", ".models", ".estimators", ".two_routes", ".typing"]
# The members of these are documented. Those of a kind are its own business.
WITH_MEMBERS = ("LinearModel", "RandomDesign", "NoiseLaw", "Assumption", "Series", "Plot", "Caveat")

_EVERYTHING = {"weights": True, "sparse": True, "float32": True}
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
            found[place] = parameters(value) if signed or name in WITH_MEMBERS else []
            for member, held in inspect.getmembers(value) if name in WITH_MEMBERS else ():
                if not member.startswith("_"):
                    signed = inspect.isfunction(held) or inspect.ismethod(held)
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

    def collected(subject):
        frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("aby"))
        return list(theoremcheck.verify(subject, design=frame, target="y").kwargs["ids"])

    with tempfile.TemporaryDirectory() as folder:
        listed = _pytest("--pyargs", "theoremcheck.theorems", "--collect-only", "-q", cwd=folder)
    found = {"catalogue": [line.split("::", 1)[1] for line in listed.splitlines() if "::" in line]}
    for kind, options in SUBJECTS.items():
        found[kind] = collected(getattr(theoremcheck, kind)(lambda *a, **k: None, **options))
    return found


def released():
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


if __name__ == "__main__":
    parts = [names, commands, pytest_options, checks]
    text = json.dumps({part.__name__: part() for part in parts}, indent=1, ensure_ascii=False)
    # One parameter a line.
    print(re.sub(r'\[\n +(".*",)\n +(".*",)\n +(".*")\n +\]', r"[\1 \2 \3]", text))
