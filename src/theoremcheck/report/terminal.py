"""Results for a terminal. Users' text is printed as text, never as markup or control codes."""

import textwrap
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from theoremcheck.decision.evidence import CAPACITY, Verdict, worst
from theoremcheck.decision.wording import counted
from theoremcheck.record.comparison import Comparison, grouped
from theoremcheck.record.schema import Record, Result

from . import outline
from .escaping import printable

_COLOURS = {"PASS": "green", "FAIL": "red", "ERROR": "red", "REGRESSION": "red", "CHANGE": "cyan"}
_MOST_FINDINGS, _MOST_NAMES, _LONGEST_EXAMPLE = 8, 4, 1100
_MOST_REPLAYED = 1


def _show(tag: str, lines: list[str]) -> None:
    width = max(len(tag) + 2, 9) if tag else 0
    body = textwrap.indent(printable("\n".join(filter(None, lines))), " " * width).lstrip(" ")
    heading = Text(tag.ljust(width), f"bold {_COLOURS.get(tag, 'yellow')}")
    Console(soft_wrap=True, highlight=False).print(heading + Text(body, "not bold default"))


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_MOST_NAMES]) + (", …" if len(names) > _MOST_NAMES else "")


def _alike(results: list[Result]) -> str:
    names = _some([result.theorem for result in results])
    return f"{len(results)} more alike, in {names}." if results else ""


def _finding(group: list[Result]) -> Iterator[str]:
    first = group[0]
    if first.verdict == Verdict.FRAGILE:
        yield f"{first.subject}, {first.scenario}: {first.summary}"
    else:
        yield f"{first.name}: {first.summary}"
    yield from coefficient_lines(first)
    yield first.cause
    yield first.remedy and f"Remedy: {first.remedy}"
    yield _alike(group[1:])
    if len(first.example) > _LONGEST_EXAMPLE:
        yield "The smallest case found is long: --report FILE.html keeps it."
    elif first.example:
        yield "Smallest case found:\n" + textwrap.indent(first.example, "    ")
    yield f"Replay: {first.replay}"


def coefficient_lines(result: Result) -> list[str]:
    rows = [(each.name, f"{each.got:.6g}", f"{each.right:.6g}") for each in result.coefficients]
    width = max((len(name) for name, _, _ in rows), default=0)
    header = [("column", "got", "right")] if rows else []
    return [
        f"    {name:<{max(width, 6)}} {got:>13} {right:>13}" for name, got, right in header + rows
    ]


def figures_of(record: Record) -> list[str]:
    """Of each claim that did not fail, since a failure has shown its own."""
    return [
        printable(f"{result.name} {claim!r}")
        for result in record.results
        for claim in result.claims
        if not result.verdict.red
    ]


def show_verification(record: Record) -> None:
    """Each fault once, then a line of totals."""
    groups = [group for group in outline.troubles(record) if not group[0].known]
    for group in outline.troubles(record):
        if why := group[0].known:
            _show("KNOWN", [f"{next(_finding(group))} ({why})", _alike(group[1:])])
    for group in groups[:_MOST_FINDINGS]:
        _show(group[0].verdict.upper(), list(_finding(group)))
    for group in groups[_MOST_FINDINGS:]:
        _show(
            group[0].verdict.upper(),
            [next(_finding(group)), group[0].remedy and f"Remedy: {group[0].remedy}"],
        )
    for note in _notes(record):
        _show("NOTE", [note])
    for line in figures_of(record) if len(record.results) <= _MOST_REPLAYED else ():
        _show("", [line])
    for name, profile in record.profiles.items():
        unchecked = f" Not checked: {', '.join(profile.unchecked)}." if profile.unchecked else ""
        accuracy = outline.accuracy(record, name)
        _show("", [f"{name} was held to {profile.kind}, to within {accuracy}.{unchecked}"])

    totals = ", ".join(f"{count} {verdict}" for verdict, count in outline.counts(record).items())
    fits = sum(result.fits for result in record.results)
    batched = sum(result.batched_fits for result in record.results)
    compared = f"{counted(fits, 'fit')} compared" + (
        f", and {batched:,} more in batches" if batched else ""
    )
    if not fits and (draws := sum(c.draws for result in record.results for c in result.claims)):
        compared = f"{draws:,} draws or cases judged"
    lines = [f"{', '.join(outline.subjects(record))}: {totals}; {compared}."]
    # Fragile with no envelope means that an everyday fit was wrong, and warned.
    wrong = (
        r.verdict.red or (r.verdict == Verdict.FRAGILE and not r.envelope) for r in record.results
    )
    if fits > 100 and not any(wrong):
        lines.append(f"A fault on 1 such fit in {fits // 7:,} would almost surely have shown.")
    _show("", [*lines, record.extent])


def show_totals(record: Record) -> None:
    """A line for each of many subjects, and its first finding."""
    troubles = outline.troubles(record)
    for subject in outline.subjects(record):
        counts = outline.counts(record, subject)
        totals = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        finding = outline.main_finding(troubles, subject)
        _show(worst(counts).upper(), [f"{subject}: {totals}", finding])
    for note in record.notes:
        _show("NOTE", [note])
    _show("", [record.extent])


def _notes(record: Record) -> Iterator[str]:
    """All that a verdict which is not red should still mention."""
    for result in record.results:
        levels = result.envelope.levels if result.envelope else []
        eventful = any(level.signal or not level.right for level in levels)
        eventful |= bool(result.symptom)
        if (eventful or result.theorem == outline.OWN_DATA) and result.verdict in ("pass", "skip"):
            yield f"{result.subject}, {result.scenario}: {result.summary}"
    if not record.judged:
        for reason in dict.fromkeys(result.summary for result in record.results):
            yield f"Nothing was checked: {reason}."
    yield from record.notes
    stale = {(r.subject, r.known) for r in record.results if r.known}
    stale -= {(r.subject, r.known) for r in record.results if r.verdict not in ("pass", "skip")}
    for subject, why in sorted(stale):
        yield f"{subject}: the known failure “{why}” did not occur"
    claims = [(result, claim) for result in record.results for claim in result.claims]
    if left := [r.name for r, claim in claims if claim.put_off]:
        names = _some(left)
        yield f"{counted(len(left), 'claim')} not judged in a search, but elsewhere: {names}."
    if borrowed := [r.name for r, claim in claims if claim.of_reference]:
        names = _some(borrowed)
        yield f"{counted(len(borrowed), 'claim')} judged on the built-in estimator alone: {names}."
    if count := sum(claim.little_headroom for _, claim in claims):
        yield f"{count} claims passed with little headroom: another seed may need more draws."


def _changes(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    for tag, changes in {"REGRESSION": comparison.regressions, "CHANGE": comparison.others}.items():
        for first, *rest in grouped(changes):
            result, details = first.result, []
            if first.regression:
                details = [result.cause, result.replay and f"Replay: {result.replay}"]
            headline = f"{result.subject}, {result.name}: {first.text}"
            yield tag, [headline, _alike([change.result for change in rest]), *details]
    yield "", [*comparison.context, f"{comparison.headline}."]


def show_comparison(comparison: Comparison) -> None:
    for tag, lines in _changes(comparison):
        _show(tag, lines)


def comparison_lines(comparison: Comparison) -> list[str]:
    return [
        printable(f"{tag} {' '.join(filter(None, lines))}".strip())
        for tag, lines in _changes(comparison)
    ]


def session_notes(record: Record) -> list[str]:
    """What a green pytest run should still mention."""
    fragile = [result for result in record.results if result.verdict == Verdict.FRAGILE]
    notes = [
        f"FRAGILE {each.subject}, {each.scenario}: {each.summary}. {each.remedy}".strip()
        for each in fragile
    ]
    for name in record.profiles:
        if outline.fewest_digits(record, name) is not None:
            notes.append(f"{name} is right to within {outline.accuracy(record, name)}.")
    # Subjects share their draws, so a comparison counts once however many of them it serves.
    parts = {(r.name, c.label): c.parts for r in record.results for c in r.claims}
    if (total := sum(parts.values())) > CAPACITY:
        notes.append(
            f"{total:,} random comparisons: past {CAPACITY:,}, a false alarm may come more than "
            "once in 1,000 runs."
        )
    return [printable(note) for note in [*notes, *_notes(record), record.extent]]
