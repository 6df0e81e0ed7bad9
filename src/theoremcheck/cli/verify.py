"""`theoremcheck verify`."""

import ast
import os
import shlex
import tempfile
from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from joblib import cpu_count
from rich.console import Console
from rich.progress import track

from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Settings
from theoremcheck.checks.job import Job
from theoremcheck.checks.own_design import OwnDesign
from theoremcheck.checks.parallel import spread
from theoremcheck.decision.evidence import Verdict, worst
from theoremcheck.record.assemble import versions
from theoremcheck.record.schema import Record, Result
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import show_verification
from theoremcheck.subjects.targets import Recipe

from . import INTERRUPTED
from .arguments import DEFAULT_TIMEOUT, SWITCHES

_EXITS = {Verdict.ERROR: 1, Verdict.FAIL: 1, Verdict.INCONCLUSIVE: 3}


def verify(arguments: Namespace) -> int:
    recipe = Recipe.of(arguments.subject, arguments.kind, _options(arguments))
    settings = Settings(arguments.seed, arguments.max_draws)
    job = Job(recipe, arguments.timeout, settings, _design(arguments))
    # Hypothesis keeps a cache, which does not belong in the user's folder.
    with tempfile.TemporaryDirectory() as cache, closing(job):
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = cache
        record = _run(job, arguments)
    show_verification(record)
    if arguments.report:
        publish(record, arguments.report)
        print(f"Report: {arguments.report}")

    verdicts = {result.verdict for result in record.results}
    if not record.complete:
        return INTERRUPTED
    return 1 if arguments.strict and Verdict.FRAGILE in verdicts else _EXITS.get(worst(verdicts), 0)


def _run(job: Job, arguments: Namespace) -> Record:
    jobs = cpu_count() if arguments.jobs == -1 else arguments.jobs
    # Every worker draws up the plan, so that they all start at once and this process need not.
    plan, *_ = spread(job.plan, [arguments.keyword] * jobs, jobs=jobs)
    names, results = [] if plan.settled else plan.names, list(plan.settled)
    finishing = spread(job.run, names, jobs=jobs, scheduler=arguments.scheduler, tidy=job.close)
    terminal = Console(stderr=True)
    bar = partial(track, console=terminal, transient=True, disable=not terminal.is_terminal)
    with suppress(KeyboardInterrupt), closing(finishing):
        results.extend(bar(finishing, "Checking", len(names)))
    results.sort(key=lambda result: result.key)
    return Record(
        seed=arguments.seed,
        complete=len(results) == len(plan.names),
        versions=versions(plan.distributions),
        notes=job.design.notes if job.design else [],
        theorems=plan.theorems,
        results=[replace(result, replay=_replay(arguments, result)) for result in results],
    )


def _options(arguments: Namespace) -> dict[str, Any]:
    """Only those that were given, so that an adapter's own stand for the rest."""
    options = {name: True for name in SWITCHES if getattr(arguments, name)}
    options |= {
        name: value for name in ("loss", "rtol") if (value := getattr(arguments, name)) is not None
    }
    pairs = (setting.split("=", 1) for setting in arguments.set)
    return {**options, "parameters": {name: _literal(text) for name, text in pairs}}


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
    return shlex.join([*words, "--seed", str(arguments.seed), "-k", result.name])
