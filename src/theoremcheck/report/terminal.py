"""Results for a terminal. Users' text is printed as text, never as markup or control codes."""

import textwrap
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from theoremcheck.decision.evidence import CAPACITY, Verdict, worst
from theoremcheck.decision.wording import counted
from theoremcheck.record.comparison import Comparison, grouped
from theoremcheck.record.schema import Record, Result

from . import answer, outline
from .escaping import printable

_COLOURS = {"PASS": "green", "FAIL": "red", "ERROR": "red", "REGRESSION": "red", "CHANGE": "cyan"}
_MOST_FINDINGS, _MOST_SCRIPTS, _LONGEST_EXAMPLE, _WIDEST = 5, 2, 1100, 110
_UNBROKEN = ("    ", "Replay: ")


def _show(tag: str, lines: list[str], colour: str = "") -> None:
    """On a screen, prose is wrapped. A command or a script stays whole, to be copied."""
    console, margin = Console(soft_wrap=True, highlight=False), max(len(tag) + 2, 9) if tag else 0
    lines = printable("\n".join(filter(None, lines))).split("\n")
    if console.is_terminal:
        width = max(min(console.width, _WIDEST) - margin, 30)
        lines = [
            each
            if each.startswith(_UNBROKEN)
            else textwrap.fill(each, width, break_on_hyphens=False)
            for each in lines
        ]
    body = textwrap.indent("\n".join(lines), " " * margin).lstrip(" ")
    heading = Text(tag.ljust(margin), f"bold {_COLOURS.get(colour or tag, 'yellow')}")
    console.print(heading + Text(body, "not bold default"))


def explanation(result: Result) -> list[str]:
    """On what data, what came out, what is right, why, and what to do."""
    cause = f"Cause: {result.cause}" if result.diagnosed else result.cause
    to_do = answer.to_do(result)
    return [answer.told(result), *_coefficients(result), cause, to_do and f"What to do: {to_do}"]


def _finding(group: list[Result], with_script: bool) -> list[str]:
    first = group[0]
    lines = [*explanation(first), answer.alike(group)]
    if with_script and len(first.example) > _LONGEST_EXAMPLE:
        lines.append("The smallest case found is long. Add --report FILE.html to get it.")
    elif with_script and first.example:
        lines.append("Smallest case found:\n" + textwrap.indent(first.example, "    "))
    return [*lines, first.replay and f"Replay: {first.replay}"]


def _coefficients(result: Result) -> list[str]:
    rows = [(each.name, f"{each.got:.6g}", f"{each.right:.6g}") for each in result.coefficients]
    width = max((len(name) for name, _, _ in rows), default=0)
    header = [("column", "got", "right")] if rows else []
    return [
        f"    {name:<{max(width, 6)}} {got:>13} {right:>13}" for name, got, right in header + rows
    ]


def figures_of(record: Record) -> list[str]:
    """Of each claim that did not fail, since a failure has shown its own."""

    def spelled(result: Result) -> Iterator[str]:
        for claim in result.claims:
            is_meant = result.counterexample and claim.verdict == Verdict.FAIL
            yield f"fails, as it must: {claim.description}" if is_meant else repr(claim)

    green = (each for each in record.results if not each.verdict.red)
    return [printable(f"{result.name} {text}") for result in green for text in spelled(result)]


def show_verification(record: Record, verbose: bool = False) -> None:
    """Each fault once, and then the answer."""
    troubles = outline.troubles(record)
    groups = [group for group in troubles if not group[0].known]
    shown = groups if verbose else groups[:_MOST_FINDINGS]
    for place, group in enumerate(shown):
        is_red = group[0].verdict.red and place < _MOST_SCRIPTS
        _show(group[0].verdict.upper(), _finding(group, verbose or is_red or len(groups) == 1))
    if rest := [each for group in groups[len(shown) :] for each in group]:
        more = f"It also goes wrong {answer.places(rest)}. Add -v to see each of those."
        _show(worst(each.verdict for each in rest).upper(), [more])
    for first, *others in (group for group in troubles if group[0].known):
        count = f", and {len(others)} more" if others else ""
        _show("KNOWN", [f"{first.name}{count} ({first.known}): {answer.told(first)}"])
    for note in [*answer.caveats(record), *(answer.asides(record) if verbose else ())]:
        _show("NOTE", [note])
    if len(record.results) == 1 and record.results[0].verdict == Verdict.PASS:
        _show("", figures_of(record) or [answer.told(record.results[0])])
    for subject in outline.subjects(record) or record.profiles:
        said = answer.answer(record, subject)
        lines = [said.headline, *said.basis, _extent(record)]
        if said.verdict == Verdict.FRAGILE:
            lines.append("Only with --strict does a fragile result make the exit status 1.")
        _show("VERDICT", lines, said.verdict.upper())


def _extent(record: Record) -> str:
    counts = outline.counts(record)
    totals = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
    return f"{record.extent} In all: {totals}." if counts.keys() - {Verdict.PASS} else record.extent


def show_totals(record: Record, verbose: bool = False) -> None:
    """A line for each of many subjects, and its first finding."""
    troubles = outline.troubles(record)
    for subject in outline.subjects(record):
        counts = outline.counts(record, subject)
        totals = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        finding = outline.main_finding(troubles, subject)
        _show(worst(counts).upper(), [f"{subject}: {totals}", finding])
    for note in (each for each in record.notes if verbose or each not in record.asides):
        _show("NOTE", [note])
    _show("", [record.extent])


def _changes(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    for tag, changes in {"REGRESSION": comparison.regressions, "CHANGE": comparison.others}.items():
        for first, *rest in grouped(changes):
            result, details = first.result, []
            if first.regression:
                details = [result.cause, result.replay and f"Replay: {result.replay}"]
            more = f"{counted(len(rest), 'more check')} changed in the same way." if rest else ""
            yield tag, [f"{result.subject}, {result.name}: {first.text}", more, *details]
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
    fragile = (g for g in outline.troubles(record) if g[0].verdict == Verdict.FRAGILE)
    notes = [
        " ".join(filter(None, ["FRAGILE", answer.told(g[0]), g[0].remedy, answer.alike(g)]))
        for g in fragile
    ]
    for name in record.profiles:
        if outline.fewest_digits(record, name) is not None:
            notes.append(f"{name} is right to within {outline.accuracy(record, name)}.")
    # Subjects share their draws, so a comparison counts once however many of them it serves.
    parts = {(r.name, c.label): c.parts for r in record.results for c in r.claims}
    if (total := sum(parts.values())) > CAPACITY:
        notes.append(
            f"This run makes {total:,} random comparisons. With more than {CAPACITY:,}, a false "
            "alarm may come more than once in 1,000 runs."
        )
    told = [*notes, *answer.caveats(record), *answer.asides(record), record.extent]
    return [printable(note) for note in told]
