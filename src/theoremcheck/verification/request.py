"""What a user asks of `verify`. Its options on the command line, and its replays, come from it."""

import argparse
import ast
import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from .quoting import command_line


def number(kind: type, wanted: str, allowed: Callable[[Any], bool]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if allowed(value := kind(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"got {text!r}; pass {wanted}")

    return parse


def _setting(text: str) -> str:
    if not text.partition("=")[0].replace(".", "_").isidentifier() or "=" not in text:
        raise argparse.ArgumentTypeError(f"got {text!r}; write NAME=VALUE")
    return text


def _option(default: Any, help: str, *, flag: str = "", replayed: bool = True, **how: Any) -> Any:
    """What changes no result, such as where the work runs, is not `replayed`."""
    if default is False:
        how["action"] = "store_true"
    elif default == ():
        how.setdefault("action", "append")
    about = {"flag": flag, "replayed": replayed, "how": {"help": help, **how}}
    return field(default=default, metadata=about)


_SWITCHES = ("intercept", "weights", "sparse", "float32", "offset", "randomised")
_SETTING: dict[str, Any] = {"type": _setting, "metavar": "NAME=VALUE"}
REPORT: dict[str, Any] = {
    "help": "write PATH.html and its record, or PATH.json",
    "type": Path,
    "metavar": "PATH",
}


def _count(least: int) -> dict[str, Any]:
    parse = number(int, f"a whole number, {least} or more", lambda value: value >= least)
    return {"type": parse, "metavar": "N"}


@dataclass(frozen=True)
class Request:
    """`subject` is file.py:name, file.R:name, module:name, r:package::name or folder/:name."""

    subject: str = ""
    _: KW_ONLY
    command: str | None = _option(
        None, "in place of TARGET, a program that answers lines of JSON", metavar="COMMAND"
    )
    kind: str | None = _option(
        None,
        "what your code computes (a well-known library routine needs none)",
        flag="--as",
        metavar="KIND",
    )
    loss: str | None = _option(
        None, "what a penalty is added to: sum, mean or half-mean of the rows' losses"
    )
    flavour: str | None = _option(None, "which covariance it computes, such as HC3")
    intercept: bool = _option(
        False, "it fits an intercept, outside the penalty; a function returns (w, b)"
    )
    weights: bool = _option(False, "it takes sample_weight=")
    sparse: bool = _option(False, "it also takes CSR input")
    float32: bool = _option(False, "it also takes float32 input")
    offset: bool = _option(False, "it takes offset=, one number a row")
    arrays: str | None = _option(
        None, "it takes the arrays of this library", choices=("torch", "jax")
    )
    randomised: bool = _option(False, "two calls may differ, though each must meet --rtol")
    rtol: float | None = _option(
        None,
        "the relative error that an iterative solver promises",
        type=number(float, "a fraction such as 1e-6", lambda value: 0 <= value < 1),
        metavar="R",
    )
    set: Sequence[str] = _option((), "pass your code a parameter", **_SETTING)
    option: Sequence[str] = _option(
        (), "an option of its kind that has no flag, such as many_responses=True", **_SETTING
    )
    domain: Sequence[str] = _option(
        (), 'the only inputs that it is meant for, such as "n > d" or "dense only"', metavar="TEXT"
    )
    theorems: Sequence[str] = _option(
        (), "run the theorems of this file or module on it too", metavar="FILE.py"
    )
    quick: bool = _option(False, "run only the few checks that catch most faults")
    max_fits: int | None = _option(
        None, "for slow code, the most calls to make in all", **_count(4)
    )
    known: Path | None = _option(
        None,
        "expected failures and their reasons, in TOML",
        replayed=False,
        type=Path,
        metavar="FILE",
    )
    design: Path | None = _option(
        None, "check it on your own data as well", type=Path, metavar="FILE.csv"
    )
    target: str | None = _option(
        None, "the column of --design that holds the labels", metavar="COLUMN"
    )
    columns: Sequence[str] = _option(
        (),
        "the columns of --design that make X (default: all that hold numbers)",
        nargs="+",
        action="extend",
        metavar="COLUMN",
    )
    drop_incomplete: bool = _option(False, "leave out rows of --design with a missing cell")
    marks: Path | None = _option(
        None,
        "write a row of totals for each subject",
        replayed=False,
        type=Path,
        metavar="FILE.csv",
    )
    strict: bool = _option(
        False, "exit 1 if it is wrong on hard data too (fragile), and not only on ordinary data"
    )
    timeout: float = _option(
        30.0,
        "longest wait for one fit (default 30)",
        type=number(float, "seconds above 0", lambda value: 0 < value < 1e8),
        metavar="S",
    )
    max_draws: int | None = _option(
        None, "the most random draws for one simulated check", **_count(2)
    )
    seed: int = _option(
        0, "the seed of the data that are tried (default 0)", replayed=False, **_count(0)
    )
    keyword: str | None = _option(
        None,
        "only checks whose names match; takes and, or, not",
        flag="-k",
        replayed=False,
        metavar="EXPR",
    )
    jobs: int = _option(
        1,
        "run on N cores",
        replayed=False,
        type=number(int, "1 or more, or -1 for every core", lambda n: n >= 1 or n == -1),
        metavar="N",
    )
    scheduler: str | None = _option(
        None, "run on a dask.distributed cluster", replayed=False, metavar="ADDRESS"
    )
    verbose: bool = _option(
        False, "show every finding in full, and how the run was set up", flag="-v", replayed=False
    )
    report: Path | None = _option(None, replayed=False, **REPORT)

    @classmethod
    def flags(cls) -> dict[str, Any]:
        """Each option's field, by its flag."""
        options = fields(cls)[1:]
        return {
            each.metadata["flag"] or f"--{each.name.replace('_', '-')}": each for each in options
        }

    @property
    def is_of_a_folder(self) -> bool:
        """Without the slash, a folder is a package to import."""
        return self.subject.rpartition(":")[0].endswith(("/", os.sep))

    def options(self) -> dict[str, Any]:
        """Of the subject's kind. Only those given, so that an adapter's own stand for the rest."""
        from theoremcheck._base import DeclarationError

        given = {
            name: getattr(self, name)
            for name in (*_SWITCHES, "loss", "flavour", "domain", "arrays")
        }
        given = {k: v for k, v in (given | {"parameters": _by_name(self.set)}).items() if v}
        given |= {} if self.rtol is None else {"rtol": self.rtol}
        for name, value in _by_name(self.option).items():
            if given.setdefault(name, value) != value:
                raise DeclarationError(f"--option {name} is also set by a flag. Give it once.")
        return given

    def replay(self, check: str) -> str:
        return command_line([*self._words(), "--seed", str(self.seed), "-k", check])

    @property
    def whole(self) -> str:
        """The command that runs every check."""
        return command_line(replace(self, quick=False, max_fits=None)._words())

    def _words(self) -> list[str]:
        words = ["theoremcheck", "verify", *([self.subject] if self.subject else [])]
        for flag, option in self.flags().items():
            if (value := getattr(self, option.name)) == option.default or not option.metadata[
                "replayed"
            ]:
                continue
            for each in value if option.default == () else [value]:
                joined = str(each).startswith("-")
                words += (
                    [flag] if each is True else [f"{flag}={each}"] if joined else [flag, str(each)]
                )
        return words


def _by_name(settings: Sequence[str]) -> dict[str, Any]:
    pairs = (setting.split("=", 1) for setting in settings)
    return {name: _literal(text) for name, text in pairs}


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text.lower(), text))
    except (ValueError, SyntaxError):
        return text
