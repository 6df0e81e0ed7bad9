"""The commands and their options."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from theoremcheck.kinds import table
from theoremcheck.verification.request import REPORT, Request, number

STUDY_COLUMNS = {
    "se": "the column of standard errors",
    "method": "the column that names the method",
    "estimand": "the column that names what is estimated, if there are several things",
    "p": "the column of p-values",
    "rep": "the column that numbers the replicates, to pair the methods by",
    "low": "the column of the intervals' lower ends, if they are not estimate ± c·se",
    "high": "that of their upper ends",
    "df": "the column of degrees of freedom, for Student's intervals",
}

_EXITS = "Exit status: 0 nothing wrong, 1 fail or error, 2 a wrong call, 3 undecided."


def _kind(name: str) -> str:
    from theoremcheck._base import DeclarationError

    try:
        table.require_known(name)
    except DeclarationError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="theoremcheck",
        description="A referee for statistical code: checks estimators, tests and samplers, runs "
        "simulation studies, and tests theorems.",
        epilog=_EXITS,
    )
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, function: str, summary: str) -> Callable[..., Any]:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(handler=(module, function))
        return sub.add_argument

    add = command(
        "verify",
        "verify",
        "verify",
        "check that an estimator, a test or a sampler does what it claims",
    )
    add(
        "subject",
        metavar="TARGET",
        nargs="?",
        default="",
        help="file.py:name, file.R:name, module:name, r:package::name, or folder/:name for each of "
        "its files",
    )
    for flag, option in Request.flags().items():
        how = dict(option.metadata["how"])
        if option.name == "kind":
            how |= {"type": _kind, "help": f"{how['help']}: {', '.join(table.names())}"}
        add(flag, dest=option.name, default=[] if option.default == () else option.default, **how)

    add = command(
        "compare", "records", "compare_records", "exit 1 if the new record is a regression"
    )
    add("old", type=Path, metavar="OLD.json")
    add("new", type=Path, metavar="NEW.json")
    add("--report", **REPORT)

    add = command(
        "report", "records", "rebuild_report", "build a page from saved records, side by side"
    )
    add("records", type=Path, nargs="+", metavar="RUN.json")
    add("--report", required=True, **REPORT)

    add = command("study", "study", "summarise", "summarise a file of simulated estimates")
    add(
        "estimates",
        type=Path,
        metavar="FILE.csv",
        help="a row for each replicate and method, as CSV, .xlsx, .dta, .rds or .parquet",
    )
    add("--estimate", metavar="COLUMN", help="the column of estimates; tests need only --p")
    add(
        "--truth",
        metavar="VALUE",
        help="the true value, its column, or one for each estimand, as b1=1,b2=0.5",
    )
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
    level = number(float, "a fraction such as 0.95", lambda value: 0 < value < 1)
    add("--level", type=level, default=0.95, metavar="P", help="of the intervals (default 0.95)")
    add(
        "--power-df",
        type=number(float, "a positive number", lambda value: value > 0),
        metavar="DF",
        help="use Student's law for the power",
    )
    add(
        "--table",
        type=Path,
        metavar="PATH",
        help="write the summary: .csv unrounded, or .md, .tex or .docx for a paper",
    )
    add("--report", **REPORT)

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
