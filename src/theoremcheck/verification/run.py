"""From a request to its record."""

import sys
import warnings
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck._parallel import cores, spread
from theoremcheck._progress import Progress
from theoremcheck.checks.known import read_known
from theoremcheck.decision.wording import duration
from theoremcheck.record.assemble import versions
from theoremcheck.record.schema import Coverage, Record, Result

from .address import Address
from .folders import of_folder
from .isolated_run import Agenda, IsolatedRun
from .request import Request
from .signals import Interrupted, interrupted, undisturbed

_INTERRUPTED = "it was interrupted"
# Each hang takes the whole timeout, and a fault that many checks meet would take hours.
_SECONDS_FOR_HANGS, _LONG_SECONDS = 300, 30


def run(request: Request) -> Record:
    """It writes no file. If it is `Interrupted`, that holds the checks that were finished."""
    if request.is_of_a_folder:
        return of_folder(request, partial(_of_one, handed_in=True))
    return _of_one(request)


def _of_one(request: Request, handed_in: bool = False) -> Record:
    address = Address.of(request, handed_in)
    known, jobs = read_known(request.known) if request.known else {}, cores(request.jobs)
    with closing(IsolatedRun(request, address, _design(request))) as isolated:
        # Every worker draws up the agenda, so that all start at once and this process need not.
        agenda, *_ = spread(isolated.agenda, [known] * jobs, jobs=jobs)
        results, stopped = (agenda.settled, "") if agenda.settled else _results(isolated, agenda)
        with undisturbed():
            isolated.close()
            record = _record(request, agenda, results, stopped)
    if stopped == _INTERRUPTED:
        raise Interrupted(record)
    return record


def _results(isolated: IsolatedRun, agenda: Agenda) -> tuple[list[Result], str]:
    """And why there are no more."""
    request, results = isolated.request, list[Result]()
    finishing = spread(
        isolated.run,
        agenda.names,
        jobs=request.jobs,
        scheduler=request.scheduler,
        tidy=isolated.close,
    )
    if is_slow := agenda.seconds > _LONG_SECONDS:
        shorter = (
            "Add -k or --jobs to shorten it" if request.quick else "Add --quick for a first look"
        )
        print(f"This may take about {duration(agenda.seconds)}. {shorter}.", file=sys.stderr)
    shown = None if is_slow or sys.stderr.isatty() else False
    try:
        with Progress("checks", len(agenda.names), shown) as bar:
            for result in finishing:
                if interrupted():
                    break
                results.append(result)
                bar.advance(1)
                errors = (each.seconds for each in results if each.verdict == "error")
                hangs = [seconds for seconds in errors if seconds > request.timeout]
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
    return results, _INTERRUPTED if interrupted() else ""


def _record(request: Request, agenda: Agenda, results: list[Result], stopped: str) -> Record:
    selected = len(agenda.names)
    coverage = Coverage(
        declared=agenda.declared,
        selected=selected,
        ran=len(results),
        narrowed=agenda.narrowed,
        stopped=stopped if len(results) < selected else "",
        left_out=agenda.left_out,
        whole=request.whole if agenda.narrowed else "",
    )
    results = [
        replace(each, replay=request.replay(each.name), known=agenda.known.get(each.name, ""))
        for each in results
    ]
    return Record(
        seed=request.seed,
        complete=len(results) == selected,
        coverage=coverage,
        versions=versions(agenda.distributions),
        notes=agenda.notes,
        asides=agenda.asides,
        profiles=agenda.profiles,
        theorems=agenda.theorems,
        results=sorted(results, key=lambda result: result.key),
    )


def _design(request: Request) -> Any:
    if (request.design is None) != (request.target is None):
        raise DeclarationError("--design FILE.csv and --target COLUMN go together. Give both.")
    if request.design is None or request.target is None:
        if request.columns or request.drop_incomplete:
            raise DeclarationError("--columns and --drop-incomplete apply to --design. Give it.")
        return None
    from theoremcheck.regression.own_design import OwnDesign
    from theoremcheck.tables.design import read_table

    frame, target, notes = read_table(
        request.design, request.target, request.columns, request.drop_incomplete
    )
    design = OwnDesign.from_frame(frame, target)
    return replace(design, notes=[*design.notes, *notes])
