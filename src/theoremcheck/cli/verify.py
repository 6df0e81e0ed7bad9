"""`theoremcheck verify`."""

import ast
import os
import shlex
import tempfile
from argparse import Namespace
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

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
from .selection import select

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
    bench = job.bench()
    names = select(bench.checks, arguments.keyword)
    results, terminal = [], Console(stderr=True)
    with suppress(KeyboardInterrupt), closing(_results(job, names, arguments)) as finishing:
        hidden = not terminal.is_terminal
        for result in track(
            finishing, "Checking", len(names), console=terminal, transient=True, disable=hidden
        ):
            results.append(replace(result, replay=_replay(arguments, result)))
    return Record(
        seed=arguments.seed,
        complete=len(results) == len(names),
        versions=versions(bench.process.distributions),
        notes=job.design.notes if job.design else [],
        theorems={
            id: bench.checks[name].describe()
            for id, name in sorted({r.theorem: r.name for r in results}.items())
        },
        results=sorted(results, key=lambda result: result.key),
    )


def _results(job: Job, names: list[str], arguments: Namespace) -> Generator[Result, None, None]:
    bench = job.bench()
    if trouble := bench.fatal_trouble():
        first, *rest = (bench.checks[name] for name in names)
        yield first.result(
            job.settings, verdict=Verdict.ERROR, summary=f"{first.subject} {trouble}"
        )
        for check in rest:
            yield check.result(
                job.settings, verdict=Verdict.SKIP, summary="even a plain fit gives no answer"
            )
    else:
        yield from spread(
            job.run, names, jobs=arguments.jobs, scheduler=arguments.scheduler, tidy=job.close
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
