"""The answer to "can I use this?", and what it rests on. The terminal and the page both give it."""

from collections.abc import Iterator
from dataclasses import dataclass

from theoremcheck.decision.evidence import Verdict, worst
from theoremcheck.decision.wording import counted, listed, percent, sentence
from theoremcheck.record.schema import Record, Result

from . import outline

# With no fault in N fits, one that affects this many in N would have shown 999 times in 1,000.
_UNSEEN = 6.9
_MOST_PLACES = 3


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    headline: str
    basis: list[str]


def answer(record: Record, subject: str) -> Answer:
    results = [each for each in record.results if each.subject == subject]
    open_ = [each for each in results if not each.known]
    verdict = worst(each.verdict for each in open_)
    if verdict in (Verdict.PASS, Verdict.FRAGILE) and not record.complete:
        verdict = Verdict.INCONCLUSIVE
    basis = [_held_to(record, subject), _fits(results), _unchecked(record, subject)]
    return Answer(verdict, _headline(subject, verdict, results), list(filter(None, basis)))


def _headline(name: str, verdict: Verdict, results: list[Result]) -> str:
    judged = [each for each in results if each.verdict != Verdict.SKIP]
    these = [each for each in judged if each.verdict == verdict and not each.known]
    red = [each for each in judged if each.verdict in ("fail", "error") and not each.known]
    own = next((each for each in these if each.theorem == outline.OWN_DATA), None)
    of_all = f"of {counted(len(judged), 'check')}"
    if verdict == Verdict.SKIP:
        return f"No verdict on {name}: no check applied to it, apart from any known failures."
    if verdict == Verdict.INCONCLUSIVE:
        why = f"{len(these):,} {of_all} could not decide" if these else "the run was stopped early"
        return (
            f"No verdict on {name}: {'the fit to your data could not be judged' if own else why}."
        )
    if own and verdict != Verdict.PASS:
        return f"Do not use this fit: {name} is wrong on your data."
    if red:
        how = (
            "is wrong"
            if any(each.verdict == Verdict.FAIL for each in red)
            else "gives no usable answer"
        )
        return f"Do not use {name} as it is: it {how} in {len(red):,} {of_all}."
    if verdict == Verdict.FRAGILE:
        return (
            f"Use {name} with care: no mistake was found in its formula, but it goes wrong on "
            f"{'ordinary' if any(map(outline.is_everyday, these)) else 'some'} data, in "
            f"{len(these):,} {of_all}."
        )
    known = sum(bool(each.known) and each.verdict != Verdict.PASS for each in judged)
    if known:
        return f"You can use {name}, but for its known failures: they are {known:,} {of_all}."
    return (
        f"You can use {name}: it passed "
        f"{'all ' if len(judged) > 1 else ''}{counted(len(judged), 'check')}."
    )


def _held_to(record: Record, subject: str) -> str:
    if subject not in record.profiles:
        return ""
    kind, accuracy = record.profiles[subject].kind, outline.accuracy(record, subject)
    return f"It was checked as {kind}, to within {accuracy}."


def _fits(results: list[Result]) -> str:
    fits = sum(each.fits for each in results)
    if fits < 10 * _UNSEEN or any(each.verdict not in ("pass", "skip") for each in results):
        return ""
    return (
        f"{fits:,} fits were compared with the right answer. A fault that affects under "
        f"{percent(_UNSEEN / fits)} of such inputs could have been missed."
    )


def _unchecked(record: Record, subject: str) -> str:
    things = list(record.profiles[subject].unchecked) if subject in record.profiles else []
    if misses_hard_data(record, subject):
        things.insert(0, "hard data, such as nearly collinear columns or extreme units")
    return f"Not checked: {'; '.join(things)}." if things else ""


def misses_hard_data(record: Record, subject: str) -> bool:
    left_out = record.coverage.left_out if record.coverage else []
    tried = any(each.envelope for each in record.results if each.subject == subject)
    return not tried and any(id.startswith("stress.") for id in left_out)


def told(result: Result) -> str:
    """What a check found, as sentences."""
    is_bare = result.verdict.red and result.claims and result.subject not in result.summary
    summary = f"in the check {result.name}: {result.summary}" if is_bare else result.summary
    return sentence(summary, [result.subject or "\0"])


def to_do(result: Result) -> str:
    if result.remedy and result.verdict == Verdict.FAIL and result.theorem != outline.OWN_DATA:
        return f"Find the mistake in the code. To work round it meanwhile: {result.remedy}"
    if result.remedy:
        return result.remedy
    if result.verdict == Verdict.FRAGILE and outline.is_everyday(result):
        return "Check its stopping rule and its steps, since a sound method solves such data."
    if result.verdict == Verdict.FRAGILE:
        return "Avoid such data, or use other code for them. No simple fix was found."
    if result.verdict not in (Verdict.FAIL, Verdict.ERROR) or not result.subject:
        return ""
    if result.symptom.startswith("the check "):
        return ""  # It is not the subject that failed.
    if result.theorem == outline.OWN_DATA:
        return "Fit these data with other code. No simple fix was found."
    if result.diagnosed:
        return (
            "Correct that in the code. If you meant the code to do that, change --as or its "
            "options to say so."
        )
    where = "The smallest case shows the fault." if result.example else ""
    if result.symptom.startswith("returned") and "NaN" not in result.symptom:
        return (f"Make the code return just what is asked for, in that shape. {where}").strip()
    if result.verdict == Verdict.ERROR:
        return (
            "Make the code answer such input, or rule such input out, as with --domain 'n > d'. "
            f"{where}"
        ).strip()
    return (
        f"Check that --as and its options say what the code computes, then debug it. {where}"
    ).strip()


def place_of(result: Result) -> str:
    """The data that a result is about, to follow a verb."""
    if envelope := result.envelope:
        wrong = [each for each in envelope.levels if envelope.is_fragile(each)]
        first, *_ = wrong or [each for each in envelope.levels if not each.right] or envelope.levels
        return f"when {envelope.when(first.value)}"
    is_data = result.theorem == outline.REAL_COLUMNS
    return f"on {result.scenario}" if is_data else f"in the check {result.name}"


def places(results: list[Result]) -> str:
    """A few, of as many sorts as there are."""
    ids = [each.theorem for each in results]
    order = sorted(range(len(ids)), key=lambda place: ids[:place].count(ids[place]))
    found = [place_of(results[place]) for place in order]
    more = len(found) - _MOST_PLACES
    return "; ".join([*found[:_MOST_PLACES], f"and in {more} more cases"] if more > 1 else found)


def alike(group: list[Result]) -> str:
    """Of the members of a group after its first."""
    first, *rest = group
    if not rest:
        return ""
    if first.verdict == Verdict.FRAGILE and first.remedy:
        return f"That also fixes its wrong answers {places(rest)}."
    if first.verdict == Verdict.FRAGILE:
        return f"It also goes wrong {places(rest)}."
    what = "has" if len(rest) == 1 else "have"
    return (
        f"{counted(len(rest), 'more check')} {what} "
        f"{'this cause' if first.diagnosed else 'the same sort of result'}."
    )


def spoken(results: list[Result]) -> list[Result]:
    """Those that passed though an answer was wrong, since it came with a warning or an error."""

    def spoke(result: Result) -> bool:
        if result.envelope:
            return any(each.signal and not each.right for each in result.envelope.levels)
        return result.theorem == outline.REAL_COLUMNS and bool(result.symptom)

    return [each for each in results if each.verdict in ("pass", "skip") and spoke(each)]


def _is_too_hard(result: Result) -> bool:
    return bool(result.envelope and any(each.silently_wrong for each in result.envelope.levels))


def caveats(record: Record) -> Iterator[str]:
    """What narrows a verdict that is not red."""
    green = [each for each in record.results if each.verdict in ("pass", "skip")]
    for result in green:
        is_about_data = result.envelope or result.theorem == outline.REAL_COLUMNS
        if result.theorem == outline.OWN_DATA or (result.symptom and not is_about_data):
            yield told(result)
    for subject in outline.subjects(record):
        own = spoken([each for each in green if each.subject == subject])
        if own := sorted(own, key=lambda each: bool(each.envelope)):
            yield (
                f"{subject} gives no right answer {places(own)}. It does warn, or raise an error, "
                "there."
            )
        if beyond := [each for each in green if each.subject == subject and _is_too_hard(each)]:
            yield (
                f"{subject} is wrong, with no warning, {places(beyond)}. That is not held against "
                "it, since a sound method loses most of its digits there too."
            )
    if not record.judged:
        yield from dict.fromkeys(f"Nothing was checked. {told(each)}" for each in record.results)
    yield from (note for note in record.notes if note not in record.asides)
    stale = {(r.subject, r.known) for r in record.results if r.known}
    stale -= {(r.subject, r.known) for r in record.results if r.verdict not in ("pass", "skip")}
    for subject, why in sorted(stale):
        yield f"The known failure “{why}” of {subject} did not occur. You can take it off the list."
    claims = [(result, claim) for result in record.results for claim in result.claims]
    if borrowed := [r.name for r, claim in claims if claim.of_reference]:
        yield (
            f"{counted(len(borrowed), 'claim')} judged on the built-in estimator alone, since your "
            f"code could not make those fits: {_some(borrowed)}."
        )


def asides(record: Record) -> Iterator[str]:
    """How the run was set up, and what changes no verdict."""
    yield from record.asides
    yield from map(told, spoken(record.results))
    claims = [(result, claim) for result in record.results for claim in result.claims]
    if left := [r.name for r, claim in claims if claim.put_off]:
        yield (
            f"{counted(len(left), 'simulated claim')} judged on fixed data only, and not in these "
            f"searches: {_some(left)}."
        )
    if count := sum(claim.little_headroom for _, claim in claims):
        yield (
            f"{counted(count, 'claim')} only just passed, and on another seed may need more draws."
        )


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return listed([*names[:_MOST_PLACES], "others"] if len(names) > _MOST_PLACES else names)
