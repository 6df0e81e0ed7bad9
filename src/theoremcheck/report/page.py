"""The HTML pages: each is one file that works offline, built from records alone."""

from urllib.parse import quote

import jinja2

from theoremcheck.claims.plots import Plot
from theoremcheck.decision import wording
from theoremcheck.decision.evidence import FALSE_FAIL_RATE, FALSE_PASS_RATE, Verdict, worst
from theoremcheck.record.comparison import Comparison, grouped
from theoremcheck.record.destination import OLD_PAGE
from theoremcheck.record.schema import BUILT_IN, Record
from theoremcheck.record.study import StudySummary

from . import answer, images, outline, safety, study_page, study_tables
from .plots import plots_of
from .vocabulary import VOCABULARY

_SIGNS = {
    Verdict.PASS: "✓",
    Verdict.SKIP: "–",
    Verdict.FRAGILE: "△",
    Verdict.INCONCLUSIVE: "?",
    Verdict.FAIL: "✗",
    Verdict.ERROR: "!",
}


def _anchor(id: str) -> str:
    return quote(id, safe="")


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"anchor": _anchor, "counted": wording.counted, "thousands": "{:,}".format}
_TEMPLATES.globals |= {
    "BUILT_IN": BUILT_IN,
    "OLD_PAGE": OLD_PAGE,
    "OWN_DATA": outline.OWN_DATA,
    "SIGNS": _SIGNS,
    "accuracy": outline.accuracy,
    "answer": answer,
    "main_finding": outline.main_finding,
    "ranges": safety.ranges,
    "title_of": outline.title_of,
    "grouped": grouped,
    "study_page": study_page,
    "study_tables": study_tables,
    "leading_claim": outline.leading_claim,
    "typeset": images.typeset,
}


def report_page(record: Record) -> str:
    ids = {study.id for study in record.studies}
    if ids and all(result.theorem in ids for result in record.results):
        return _TEMPLATES.get_template("studies.html").render(
            record=record, counts=outline.counts(record)
        )
    chapters = outline.chapters(record)
    entries = [entry for chapter in chapters for entry in chapter.entries]
    claims = [claim for result in record.results for claim in result.claims]
    return _TEMPLATES.get_template("report.html").render(
        record=record,
        chapters=chapters,
        entries=entries,
        figures={entry.id: _figures(entry) for entry in entries},
        subjects=outline.subjects(record),
        counts=outline.counts(record),
        totals={name: outline.counts(record, name) for name in outline.subjects(record)},
        troubles=outline.troubles(record),
        verdict=worst(result.verdict for result in record.results),
        draws=sum(claim.draws for claim in claims if claim.parts and not claim.of_reference),
        fits=sum(result.fits for result in record.results),
        counterexamples=sum(r.counterexample and not r.verdict.red for r in record.results),
        false_alarm=sum(claim.parts for claim in claims) * FALSE_FAIL_RATE,
        false_pass=FALSE_PASS_RATE,
        vocabulary=VOCABULARY,
    )


def _figures(entry: outline.Entry) -> list[tuple[str, Plot, str | None]]:
    # The catalogue's figures are made by hand, or not at all.
    plots = plots_of(entry.results, automatic=not entry.description.notation)
    return [(subject, plot, images.picture(plot)) for subject, plot in plots]


def comparison_page(comparison: Comparison) -> str:
    return _TEMPLATES.get_template("comparison.html").render(comparison=comparison)


def study_table(study: StudySummary) -> str:
    return _TEMPLATES.get_template("study_table.html").render(study=study)
