"""From the reports of a pytest session to its record, its summary and its exit status."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import pytest

from _theoremcheck_running import Heard, Running, ours
from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import counted
from theoremcheck.record.assemble import merge, versions
from theoremcheck.record.destination import RecordError, old_report_notice
from theoremcheck.record.files import decode
from theoremcheck.record.schema import Coverage, Finding, Record
from theoremcheck.report.publish import publish
from theoremcheck.report.terminal import figures_of, session_notes
from theoremcheck.verification.signals import undisturbed

from .as_test import entry, key_of, replay_of, settings_of
from .baseline import against_baseline
from .collection import check_of, collected
from .coverage import narrowed_by, reasons_to_be_partial

_SELECTED = pytest.StashKey[int]()
_REPORTED = pytest.StashKey[bool]()


@dataclass(frozen=True)
class _Parcel:
    """What a test report carries. Under xdist, only a worker knows how many checks there are."""

    file: str
    test: str
    check_node: str
    entries: list[str]
    declared: int
    selected: int
    narrowed: list[str]
    deselected: bool


def attach(item: pytest.Item, report: Any, entries: list[str]) -> None:
    """Move the entries to the report. As text they survive xdist, and stay out of JUnit XML."""
    check = check_of(item)
    if check and report.skipped and not (entries or _REPORTED in item.stash):
        reason = getattr(report, "wasxfail", None) or str(report.longrepr[-1])
        skipped = Finding(verdict=Verdict.SKIP, summary=f"pytest did not run it ({reason})")
        result = replace(check.result(settings_of(item), skipped), replay=replay_of(item))
        entries.append(entry(check, result))
    if not entries:
        return
    stash = item.session.stash
    if _SELECTED not in stash:
        stash[_SELECTED] = len({each.nodeid for each in item.session.items if check_of(each)})
    met = collected(item.config)
    counts = len(met.checks) + sum(met.left_out.values()), stash[_SELECTED], sorted(met.narrowed)
    test = key_of(Running(item)).split("[")[0]
    parcel = _Parcel(
        str(item.path), test, item.nodeid if check else "", entries, *counts, met.deselected
    )
    report.theoremcheck = msgspec.json.encode(parcel).decode()
    item.stash[_REPORTED] = True
    entries.clear()


def finish(session: pytest.Session, heard: Heard, baseline: Record | None) -> list[str]:
    """Write the report, if one was asked for, and return the lines of the summary."""
    name = session.config.option.theorem_report
    path = session.config.invocation_params.dir / (name or "")
    if not heard.parcels:
        if (baseline or not heard.passed) and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        return [f"No check ran. {old_report_notice(path, name) if name else ''}"]
    with undisturbed():
        record = _record(session, heard)
        # A replay names its check, and should show the numbers that were on the page.
        replayed = any("::" in argument for argument in session.config.args)
        lines = [*(figures_of(record) if replayed else []), *session_notes(record)]
        if not (session.exitstatus or heard.passed or record.judged):
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        if baseline:
            changes, as_good = against_baseline(baseline, record)
            lines += changes
            if not (as_good or session.exitstatus):
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        try:
            if name:
                publish(record, path)
                lines.append(f"Report: {name}")
        except RecordError as error:
            lines.append(str(error))
            session.exitstatus = pytest.ExitCode.USAGE_ERROR
    return lines


def _record(session: pytest.Session, heard: Heard) -> Record:
    parcels = [(ok, msgspec.json.decode(text, type=_Parcel)) for ok, text in heard.parcels]
    origins = _origins([parcel for _, parcel in parcels])
    parts, caught, assertions = [], 0, set()
    for passed, parcel in parcels:
        for record in map(decode, parcel.entries):
            origin = origins[parcel.file, parcel.test]
            # A test that passes in spite of a red check has caught it on purpose.
            if passed and record.results[0].verdict.red:
                caught += 1
                continue
            parts.append((origin, record))
            if not parcel.check_node:
                assertions.add((origin, record.results[0].key))
    config, last = session.config, parcels[-1][1]
    skipped = ours(heard.skipped, config)
    ran = len({parcel.check_node for _, parcel in parcels} - {""})
    coverage = Coverage(
        declared=max(last.declared, last.selected) + len(assertions),
        selected=last.selected + len(assertions),
        ran=ran + len(assertions),
        narrowed=" and ".join([*narrowed_by(config), *last.narrowed])
        or ("pytest" if last.selected < last.declared or last.deselected else ""),
        stopped=next(reasons_to_be_partial(session, heard, last.selected - ran), ""),
    )
    remarks = {
        f"{counted(caught, 'red check')} left out, as caught by a test that passed.": caught,
        f"{counted(heard.failed_without_a_check, 'test')} failed before reaching any check, or "
        "for another reason.": heard.failed_without_a_check,
        f"Any checks in what pytest skipped are not counted: {_first_of(skipped)}.": skipped,
    }
    merged = merge(parts)
    return replace(
        merged,
        seed=config.option.theorem_seed,
        complete=not coverage.stopped,
        coverage=coverage,
        versions=versions(),
        notes=merged.notes + [remark for remark, count in remarks.items() if count],
    )


def _first_of(names: list[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _origins(parcels: list[_Parcel]) -> dict[tuple[str, str], str]:
    """A name for each test. Where files in two folders share one, the folder joins it."""
    files = defaultdict(set)
    for parcel in parcels:
        files[parcel.test].add(parcel.file)
    return {
        (file, test): test
        if len(paths) == 1
        else f"{Path(file).parent.relative_to(os.path.commonpath(list(paths))).as_posix()}/{test}"
        for test, paths in files.items()
        for file in paths
    }
