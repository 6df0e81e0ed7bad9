"""Where a subject is safe: a row for each sort of real or hard data that it was tried on."""

from collections.abc import Iterator
from dataclasses import dataclass

from theoremcheck.decision.evidence import Verdict
from theoremcheck.decision.wording import plainly, sentence
from theoremcheck.record.schema import Envelope, Record, Result

from . import outline


@dataclass(frozen=True)
class Range:
    """For the x in `data`: where it is `safe`, what happens `beyond`, and the user's table."""

    id: str
    data: str
    safe: str
    beyond: str
    yours: str
    verdict: Verdict
    is_right_throughout: bool


def ranges(record: Record, subject: str) -> list[Range]:
    """Those with trouble first."""
    own = [each for each in record.results if each.subject == subject]
    position = next((each.position for each in own if each.position), {})
    found = [*_of_real_columns(own)]
    found += [_of_an_axis(each, each.envelope, position) for each in own if each.envelope]
    return sorted(found, key=lambda each: (-each.verdict.severity, each.is_right_throughout))


def _of_real_columns(results: list[Result]) -> Iterator[Range]:
    for each in results:
        if each.theorem == outline.REAL_COLUMNS and each.verdict != Verdict.SKIP:
            is_right = each.verdict == Verdict.PASS and not each.symptom
            beyond = {
                "pass": "wrong, with a warning or an error",
                "fragile": "wrong, with no warning",
            }
            how = "" if is_right else beyond.get(each.verdict, "wrong on ordinary data too")
            data = f"A table with {each.scenario}"
            yield Range(
                each.theorem, data, "yes" if is_right else "no", how, "", each.verdict, is_right
            )


def _of_an_axis(result: Result, envelope: Envelope, position: dict[str, float]) -> Range:
    levels, last = envelope.levels, envelope.last_right
    rising = len(levels) < 2 or levels[0].value < levels[-1].value
    reach = f"for x {'up' if rising else 'down'} to {plainly(last.value)}" if last else "no"
    wrong, beyond = [each for each in levels if not each.right], []
    how = {
        "": "wrong, with no warning",
        "warned": "wrong, with a warning",
        "raised": "raises an error",
        "died": "hangs or crashes",
    }
    for signal in dict.fromkeys(each.signal for each in wrong):
        first = next(each for each in wrong if each.signal == signal)
        beyond.append(f"from {plainly(first.value)}: {how[signal]}")
    if wrong and not any(each.yardstick >= envelope.needed for each in wrong):
        beyond.append("a sound method loses most of its digits there too")
    yours = ""
    if (at := position.get(envelope.knob)) and "sparse" not in result.scenario:
        is_safe = last is not None and (at <= last.value if rising else at >= last.value)
        applies = at >= 1 if rising else at < 1
        yours = (
            f"x = {plainly(at)}: {'within' if is_safe else 'beyond'} that range" if applies else ""
        )
    data = sentence(envelope.when("x")).rstrip(".")
    return Range(result.theorem, data, reach, "; ".join(beyond), yours, result.verdict, not wrong)
