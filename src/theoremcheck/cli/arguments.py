"""The commands and their options."""

import argparse
import math
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from theoremcheck.kinds import table

SWITCHES = {
    "intercept": "it fits an intercept, outside the penalty; a function returns (w, b)",
    "weights": "it takes sample_weight=",
    "sparse": "it also takes CSR input",
    "float32": "it also takes float32 input",
    "offset": "it takes offset=, one number a row",
    "randomised": "two calls may differ, though each must meet --rtol",
}
STUDY_COLUMNS = {
    "se": "the column of standard errors",
    "method": "the column that names the method",
    "rep": "the column that numbers the replicates, to pair the methods by",
    "low": "the column of the intervals' lower ends, if they are not estimate ± c·se",
    "high": "that of their upper ends",
    "df": "the column of degrees of freedom, for Student's intervals",
}
DEFAULT_TIMEOUT = 30.0

_EXITS = "Exit status: 0 nothing wrong, 1 fail or error, 2 a wrong call, 3 undecided."


def _number(kind: type, wanted: str, allowed: Callable[[Any], bool]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if allowed(value := kind(text)):
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"got {text!r}; pass {wanted}")

    return parse


def _setting(text: str) -> str:
    if not text.partition("=")[0].isidentifier() or "=" not in text:
        raise argparse.ArgumentTypeError(f"got {text!r}; write NAME=VALUE")
    return text


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="theoremcheck",
        description="The theory of linear estimators, as tests with honest verdicts.",
        epilog=_EXITS,
    )
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, function: str, summary: str) -> Callable[..., Any]:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(command=(module, function))
        return sub.add_argument

    report: dict[str, Any] = {
        "type": Path,
        "metavar": "PATH",
        "help": "write PATH.html and its record, or PATH.json",
    }

    add = command(
        "verify", "verify", "verify", "check an estimator against exact answers and the theorems"
    )
    add(
        "subject",
        metavar="TARGET",
        help="file.py:name, module:name, or folder/:name for each of its files",
    )
    add(
        "--as",
        dest="kind",
        choices=table.names(),
        metavar="KIND",
        help=f"what it computes, unless it has a ready adapter: {', '.join(table.names())}",
    )
    add("--loss", help="what a penalty is added to: sum, mean or half-mean of the rows' losses")
    add("--flavour", help="which covariance it is, such as HC3")
    for name, meaning in SWITCHES.items():
        add(f"--{name}", action="store_true", help=meaning)
    fraction = _number(float, "a fraction such as 1e-6", lambda value: 0 <= value < 1)
    add(
        "--rtol",
        type=fraction,
        metavar="R",
        help="the relative error that an iterative solver promises",
    )
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="pass it a parameter",
    )
    add(
        "--option",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option of its kind that has no flag, such as many_responses=True",
    )
    add(
        "--domain",
        action="append",
        default=[],
        metavar="TEXT",
        help='the only inputs that it is meant for, such as "n > d" or "dense only"',
    )
    add(
        "--theorems",
        action="append",
        default=[],
        metavar="FILE.py",
        help="run the theorems of this file or module on it too",
    )
    add("--quick", action="store_true", help="make only the few fits that catch most faults")
    add(
        "--max-fits",
        type=_number(int, "4 or more", lambda value: value > 3),
        metavar="N",
        help="most fits to make in all, but for those that explain a failure",
    )
    add("--known", type=Path, metavar="FILE", help="expected failures and their reasons, in TOML")
    add("--design", type=Path, metavar="FILE.csv", help="check it on your own data as well")
    add("--target", metavar="COLUMN", help="the column of --design that holds the labels")
    add(
        "--columns",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="the columns of --design that make X (default: all that hold numbers)",
    )
    add(
        "--drop-incomplete",
        action="store_true",
        help="leave out rows of --design with a missing cell",
    )
    add("--marks", type=Path, metavar="FILE.csv", help="write a row of totals for each subject")
    add("--strict", action="store_true", help="exit 1 if it is fragile")
    seconds = _number(
        float, "seconds above 0", lambda value: 0 < value < 1e8 and math.isfinite(value)
    )
    add(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="S",
        help="longest wait for one fit (default 30)",
    )
    add(
        "--max-draws",
        type=_number(int, "2 or more", lambda value: value > 1),
        metavar="N",
        help="most draws for one claim",
    )
    add(
        "--seed",
        type=_number(int, "a whole number, 0 or more", lambda value: value >= 0),
        default=0,
        metavar="N",
        help="root seed (default 0)",
    )
    add(
        "-k",
        dest="keyword",
        metavar="EXPR",
        help="only checks whose names match; takes and, or, not",
    )
    cores = _number(int, "1 or more, or -1 for every core", lambda value: value >= 1 or value == -1)
    add("--jobs", type=cores, default=1, metavar="N", help="run on N cores")
    add("--scheduler", metavar="ADDRESS", help="run on a dask.distributed cluster")
    add("--report", **report)

    add = command(
        "compare", "records", "compare_records", "exit 1 if the new record is a regression"
    )
    add("old", type=Path, metavar="OLD.json")
    add("new", type=Path, metavar="NEW.json")
    add("--report", **report)

    add = command(
        "report", "records", "rebuild_report", "build a page from saved records, side by side"
    )
    add("records", type=Path, nargs="+", metavar="RUN.json")
    add("--report", required=True, **report)

    add = command("study", "study", "summarise", "summarise a file of simulated estimates")
    add("estimates", type=Path, metavar="FILE.csv", help="a row for each replicate and method")
    add("--estimate", required=True, metavar="COLUMN", help="the column of estimates")
    add("--truth", metavar="VALUE", help="the true value, or its column")
    for name, meaning in STUDY_COLUMNS.items():
        add(f"--{name}", metavar="COLUMN", help=meaning)
    add(
        "--by",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="those that tell the scenarios apart",
    )
    add(
        "--reference",
        metavar="METHOD",
        help="the one to compare precision with (default: the first)",
    )
    level = _number(float, "a fraction such as 0.95", lambda value: 0 < value < 1)
    add("--level", type=level, default=0.95, metavar="P", help="of the intervals (default 0.95)")
    add(
        "--power-df",
        type=_number(float, "a positive number", lambda value: value > 0),
        metavar="DF",
        help="use Student's law for the power",
    )
    add(
        "--table",
        type=Path,
        metavar="PATH",
        help="write the summary: .csv unrounded, or .md or .tex for a paper",
    )
    add("--report", **report)

    command("list", "catalogue", "list_theorems", "show the catalogue of theorems")
    return main


def with_negative_values(words: Sequence[str]) -> list[str]:
    """argparse takes -1e-3 for an option, unless it is joined to the one whose value it is."""
    joined: list[str] = []
    for word in words:
        if (
            re.fullmatch(r"-\.?\d[\d.eE+-]*", word)
            and joined
            and re.fullmatch(r"--[\w-]+", joined[-1])
        ):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined


def report_among(words: Sequence[str]) -> Path | None:
    """Whatever else is wrong with them, unless its record is among them too."""
    lenient = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    lenient.add_argument("--report", type=Path, nargs="?")
    found, others = lenient.parse_known_args(words)
    is_new = found.report and not is_an_input(argparse.Namespace(**vars(found), records=others))
    return found.report if is_new else None


def is_an_input(arguments: argparse.Namespace) -> bool:
    """Whether the record of the report is one of those that the command reads."""
    given = vars(arguments)
    inputs = filter(None, [given.get("old"), given.get("new"), *given.get("records", [])])
    record = os.path.splitext(arguments.report)[0] + ".json"  # noqa: PTH122  It never raises.
    return os.path.realpath(record) in map(os.path.realpath, inputs)
