"""`theoremcheck verify`."""

import ast
import warnings
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from joblib import cpu_count
from rich.console import Console
from rich.progress import track

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck.checks.check import Settings
from theoremcheck.checks.own_design import OwnDesign
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.assemble import versions
from theoremcheck.record.destination import old_report_notice
from theoremcheck.record.schema import Coverage, Record, Result
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import show_verification
from theoremcheck.runners.job import Job, Plan
from theoremcheck.runners.parallel import spread
from theoremcheck.runners.quoting import command_line
from theoremcheck.runners.signals import interrupted, undisturbed
from theoremcheck.subjects.targets import Recipe

from . import INTERRUPTED, UNDECIDED
from .arguments import DEFAULT_TIMEOUT, SWITCHES

_INTERRUPTED = "it was interrupted"
# Each hang takes the whole timeout, and a fault that many checks meet would take hours.
_SECONDS_FOR_HANGS = 300


def verify(arguments: Namespace) -> int:
    recipe = Recipe.of(arguments.subject, arguments.kind, _options(arguments))
    settings = Settings(arguments.seed, arguments.max_draws)
    jobs = cpu_count() if arguments.jobs == -1 else arguments.jobs
    with closing(Job(recipe, arguments.timeout, settings, _design(arguments))) as job:
        # Every worker draws up the plan, so that they all start at once and this process need not.
        plan, *_ = spread(job.plan, [arguments.keyword] * jobs, jobs=jobs)
        results, stopped = (plan.settled, "") if plan.settled else _run(job, plan, jobs, arguments)
        with undisturbed():
            job.close()
            record = _record(plan, results, stopped, arguments)
            # The results are saved first, since a closed pipe can end the printing.
            try:
                if arguments.report and results:
                    publish(record, arguments.report)
            finally:
                show_verification(record)
    if report := arguments.report:
        print(f"Report: {report}" if results else old_report_notice(report, report))
    return INTERRUPTED if stopped == _INTERRUPTED else _status(record, arguments.strict)


def _status(record: Record, strict: bool) -> int:
    verdicts = {result.verdict for result in record.results}
    if verdicts & {Verdict.FAIL, Verdict.ERROR} or (strict and Verdict.FRAGILE in verdicts):
        return 1
    decided = record.complete and record.judged and Verdict.INCONCLUSIVE not in verdicts
    return 0 if decided else UNDECIDED


def _run(job: Job, plan: Plan, jobs: int, arguments: Namespace) -> tuple[list[Result], str]:
    """The results, and why there are no more."""
    results: list[Result] = []
    terminal = Console(stderr=True)
    bar = partial(track, console=terminal, transient=True, disable=not terminal.is_terminal)
    finishing = spread(
        job.run, plan.names, jobs=jobs, scheduler=arguments.scheduler, tidy=job.close
    )
    try:
        for result in bar(finishing, "Checking", len(plan.names)):
            if interrupted():
                break
            results.append(result)
            hangs = [r.seconds for r in results if r.verdict == "error" and r.seconds > job.timeout]
            if len(hangs) > 1 and sum(hangs) > _SECONDS_FOR_HANGS:
                return results, f"the subject hung in {len(hangs)} checks"
    except WorkerLost as lost:
        return results, _INTERRUPTED if interrupted() else str(lost)
    except KeyboardInterrupt:
        return results, _INTERRUPTED
    finally:
        with undisturbed(), warnings.catch_warnings(action="ignore"):
            finishing.close()
    return results, _INTERRUPTED * interrupted()


def _record(plan: Plan, results: list[Result], stopped: str, arguments: Namespace) -> Record:
    selected = len(plan.names)
    coverage = Coverage(
        declared=plan.declared,
        selected=selected,
        ran=len(results),
        narrowed=f"-k {arguments.keyword}" if selected < plan.declared else "",
        stopped=stopped if len(results) < selected else "",
    )
    results = [replace(result, replay=_replay(arguments, result)) for result in results]
    return Record(
        seed=arguments.seed,
        complete=len(results) == selected,
        coverage=coverage,
        versions=versions(plan.distributions),
        notes=plan.notes,
        theorems=plan.theorems,
        results=sorted(results, key=lambda result: result.key),
    )


def _options(arguments: Namespace) -> dict[str, Any]:
    """Only those that were given, so that an adapter's own stand for the rest."""
    options = {name: True for name in SWITCHES if getattr(arguments, name)}
    options |= {
        name: value for name in ("loss", "rtol") if (value := getattr(arguments, name)) is not None
    }
    pairs = (setting.split("=", 1) for setting in arguments.set)
    parameters = {name: _literal(text) for name, text in pairs}
    return options | {"parameters": parameters} if parameters else options


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError):
        return text


def _design(arguments: Namespace) -> OwnDesign | None:
    if (arguments.design is None) != (arguments.target is None):
        raise DeclarationError("--design FILE.csv and --target COLUMN go together. Give both.")
    if arguments.design is None:
        return None
    from .csv_file import read_table

    frame, target, notes = read_table(arguments.design, arguments.target)
    design = OwnDesign.from_frame(frame, target)
    return replace(design, notes=[*design.notes, *notes])


def _replay(arguments: Namespace, result: Result) -> str:
    """Where the work runs and where the report goes change no result, so they are left out."""
    values = {
        "--as": arguments.kind,
        "--loss": arguments.loss,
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
    words += [f"--{name}" for name in (*SWITCHES, "strict") if getattr(arguments, name)]
    words += [word for setting in arguments.set for word in ("--set", setting)]
    return command_line([*words, "--seed", str(arguments.seed), "-k", result.name])
