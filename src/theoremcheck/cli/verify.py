"""`theoremcheck verify`."""

import ast
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck._parallel import cores, spread
from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.known import read_known
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.assemble import versions
from theoremcheck.record.destination import old_report_notice
from theoremcheck.record.schema import Coverage, Record, Result
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import show_totals, show_verification
from theoremcheck.verification import folders as marking
from theoremcheck.verification.address import Address
from theoremcheck.verification.isolated_run import Agenda, IsolatedRun
from theoremcheck.verification.quoting import command_line
from theoremcheck.verification.signals import interrupted, undisturbed

from . import INTERRUPTED, UNDECIDED
from .arguments import DEFAULT_TIMEOUT, SWITCHES

if TYPE_CHECKING:
    from theoremcheck.regression.own_design import OwnDesign

_INTERRUPTED = "it was interrupted"
# Each hang takes the whole timeout, and a fault that many checks meet would take hours.
_SECONDS_FOR_HANGS = 300


def verify(arguments: Namespace) -> int:
    place, _, name = arguments.subject.rpartition(":")
    if arguments.marks:
        marking.require_ours(arguments.marks)
    # Without the slash, a folder is a package to import.
    if place.endswith(("/", os.sep)):
        each = partial(_verified, handed_in=True)
        record, stopped = marking.of_folder(Path(place), name, arguments, each)
        show: Callable[[Record], None] = show_totals
    else:
        (record, stopped), show = _verified(arguments), show_verification
    with undisturbed():
        # The results are saved first, since a closed pipe can end the printing.
        try:
            if arguments.report and record.results:
                publish(record, arguments.report)
            if arguments.marks and not stopped:
                marking.write_marks(record, arguments.marks, arguments.strict)
        finally:
            show(record)
    if arguments.marks and stopped:
        print(f"{arguments.marks} was not written, since the run is not whole.")
    if report := arguments.report:
        print(f"Report: {report}" if record.results else old_report_notice(report, report))
    return INTERRUPTED if stopped else _status(record, arguments.strict)


def _verified(arguments: Namespace, handed_in: bool = False) -> tuple[Record, bool]:
    """The record of one subject, and whether the run was interrupted."""
    address = Address.of(arguments.subject, arguments.kind, _options(arguments), arguments.theorems)
    address = address.as_handed_in() if handed_in else address
    settings = Settings(arguments.seed, arguments.max_draws)
    effort = Effort(arguments.quick, arguments.max_fits)
    known, jobs = read_known(arguments.known) if arguments.known else {}, cores(arguments.jobs)
    run = IsolatedRun(
        address, arguments.timeout, settings, effort, arguments.keyword, _design(arguments)
    )
    with closing(run):
        # Every worker draws up the agenda, so that all start at once and this process need not.
        agenda, *_ = spread(run.agenda, [known] * jobs, jobs=jobs)
        results, stopped = agenda.settled, ""
        if not results:
            results, stopped = _run(run, agenda, jobs, arguments)
        with undisturbed():
            run.close()
            return _record(agenda, results, stopped, arguments), stopped == _INTERRUPTED


def _status(record: Record, strict: bool) -> int:
    verdicts = {result.verdict for result in record.results if not result.known}
    if verdicts & {Verdict.FAIL, Verdict.ERROR} or (strict and Verdict.FRAGILE in verdicts):
        return 1
    decided = record.complete and record.judged and Verdict.INCONCLUSIVE not in verdicts
    return 0 if decided else UNDECIDED


def _run(
    run: IsolatedRun, agenda: Agenda, jobs: int, arguments: Namespace
) -> tuple[list[Result], str]:
    """The results, and why there are no more."""
    results: list[Result] = []
    finishing = spread(
        run.run, agenda.names, jobs=jobs, scheduler=arguments.scheduler, tidy=run.close
    )
    try:
        for result in _with_progress(finishing, len(agenda.names)):
            if interrupted():
                break
            results.append(result)
            hangs = [r.seconds for r in results if r.verdict == "error" and r.seconds > run.timeout]
            if len(hangs) > 1 and sum(hangs) > _SECONDS_FOR_HANGS:
                return results, f"the subject hung in {len(hangs)} checks"
    except WorkerLost as lost:
        return results, _INTERRUPTED if interrupted() else str(lost)
    except (KeyboardInterrupt, OSError) as error:
        # On a terminal that was closed, the progress bar fails as it is taken down.
        if isinstance(error, OSError) and not interrupted():
            raise
        return results, _INTERRUPTED
    finally:
        with undisturbed(), warnings.catch_warnings(action="ignore"):
            finishing.close()
    return results, _INTERRUPTED * interrupted()


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Checking", total, console=Console(stderr=True), transient=True)


def _record(agenda: Agenda, results: list[Result], stopped: str, arguments: Namespace) -> Record:
    selected = len(agenda.names)
    coverage = Coverage(
        declared=agenda.declared,
        selected=selected,
        ran=len(results),
        narrowed=agenda.narrowed,
        stopped=stopped if len(results) < selected else "",
    )
    results = [
        replace(each, replay=_replay(arguments, each), known=agenda.known.get(each.name, ""))
        for each in results
    ]
    return Record(
        seed=arguments.seed,
        complete=len(results) == selected,
        coverage=coverage,
        versions=versions(agenda.distributions),
        notes=agenda.notes,
        profiles=agenda.profiles,
        theorems=agenda.theorems,
        results=sorted(results, key=lambda result: result.key),
    )


def _options(arguments: Namespace) -> dict[str, Any]:
    """Only those that were given, so that an adapter's own stand for the rest."""
    options = {name: True for name in SWITCHES if getattr(arguments, name)}
    valued = {name: getattr(arguments, name) for name in ("loss", "flavour", "rtol")}
    options |= {name: value for name, value in valued.items() if value is not None}
    listed = {"domain": arguments.domain, "parameters": _by_name(arguments.set)}
    options |= {name: value for name, value in listed.items() if value}
    for name, value in _by_name(arguments.option).items():
        if options.setdefault(name, value) != value:
            raise DeclarationError(f"--option {name} is also set by a flag. Give it once.")
    return options


def _by_name(settings: list[str]) -> dict[str, Any]:
    pairs = (setting.split("=", 1) for setting in settings)
    return {name: _literal(text) for name, text in pairs}


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError):
        return text


def _design(arguments: Namespace) -> "OwnDesign | None":
    if (arguments.design is None) != (arguments.target is None):
        raise DeclarationError("--design FILE.csv and --target COLUMN go together. Give both.")
    if arguments.design is None:
        if arguments.columns or arguments.drop_incomplete:
            raise DeclarationError("--columns and --drop-incomplete apply to --design. Give it.")
        return None
    from theoremcheck.regression.own_design import OwnDesign
    from theoremcheck.tables.design import read_table

    frame, target, notes = read_table(
        arguments.design, arguments.target, arguments.columns, arguments.drop_incomplete
    )
    design = OwnDesign.from_frame(frame, target)
    return replace(design, notes=[*design.notes, *notes])


def _replay(arguments: Namespace, result: Result) -> str:
    """Where the work runs and where the report goes change no result, so they are left out."""
    values = {
        "--as": arguments.kind,
        "--loss": arguments.loss,
        "--flavour": arguments.flavour,
        "--max-fits": arguments.max_fits,
        "--rtol": arguments.rtol,
        "--design": arguments.design,
        "--target": arguments.target,
        "--timeout": arguments.timeout if arguments.timeout != DEFAULT_TIMEOUT else None,
        "--max-draws": arguments.max_draws,
    }
    words = ["theoremcheck", "verify", arguments.subject]
    for flag, value in values.items():
        if value is not None:
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    words += [f"--{name}" for name in (*SWITCHES, "quick", "strict") if getattr(arguments, name)]
    words += ["--drop-incomplete"] * arguments.drop_incomplete
    for name in ("set", "option", "domain", "theorems", "columns"):
        words += [word for value in getattr(arguments, name) for word in (f"--{name}", value)]
    return command_line([*words, "--seed", str(arguments.seed), "-k", result.name])
