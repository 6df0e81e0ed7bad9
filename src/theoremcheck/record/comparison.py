"""What changed between two records, and which changes are regressions."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.decision.wording import counted, percent

from .schema import EDITION, Profile, Record, Result

# Another BLAS moves digit counts a little, so a level at the edge must lose this many to count.
_DIGITS_LOST = 1.0
# The error of a wrong fit has no interval. Growth by this factor is beyond rounding.
_ERROR_GROWTH = 1.5
# On other inputs the same fault gives errors of other sizes, though seldom this much larger.
_ERROR_GROWTH_ACROSS_SEEDS = 30
_NO_CHANCE = 0.02


@dataclass(frozen=True)
class Change:
    """Changes of one `sort` are told together."""

    result: Result
    text: str
    regression: bool = True
    sort: str = ""


@dataclass(frozen=True)
class Comparison:
    """`doubt` says why finding no regression would prove nothing."""

    context: list[str]
    regressions: list[Change]
    others: list[Change]
    unchanged: int
    doubt: str = ""

    @property
    def headline(self) -> str:
        if count := len(self.regressions):
            findings = len(grouped(self.regressions))
            return counted(count, "regression") + (
                f", in {counted(findings, 'finding')}" if findings < count else ""
            )
        if self.doubt:
            return f"Inconclusive: {self.doubt}"
        red = sum(change.result.verdict.red for change in self.others)
        return "No regression" + (f", though {counted(red, 'change')} ended red" if red else "")


def grouped(changes: list[Change]) -> list[list[Change]]:
    """One fault is told once, by the change with the shortest example."""
    groups: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        result = change.result
        groups.setdefault((result.subject, result.cause or change.sort or result.name), []).append(
            change
        )
    return [
        sorted(g, key=lambda c: (not c.result.example, len(c.result.example)))
        for g in groups.values()
    ]


def compare(old: Record, new: Record) -> Comparison:
    context = list(dict.fromkeys(_context(old, new)))
    old_names, new_names = ({result.subject for result in each.results} for each in (old, new))
    earlier = old.results
    if len(old_names) == len(new_names) == 1 and old_names != new_names:
        context.append(f"Subject: {min(old_names)} → {min(new_names)}")
        earlier = [replace(result, subject=min(new_names)) for result in earlier]

    earlier = _still_to_be_met(earlier, new)
    before, after = ({result.key: result for result in each} for each in (earlier, new.results))
    other_accuracy = any(was.accuracy != now.accuracy for was, now in _profiles(old, new))
    spread = {name for name in new_names if _has_spread(name, before, new.results)}
    baseline = _Baseline(earlier, old.is_whole and bool(old.judged), other_accuracy, spread)
    changes = [
        _change(before.get(key), after.get(key), baseline) for key in sorted(before.keys() | after)
    ]
    found = [change for change in changes if change]
    unchanged = len(changes) - len(found)
    context.append(f"Unchanged: {unchanged:,} of {len(changes):,} checks")
    regressions = [change for change in found if change.regression]
    others = [change for change in found if not change.regression]
    return Comparison(context, regressions, others, unchanged, next(_doubts(old, new), ""))


def _has_spread(subject: str, before: Mapping[Any, Result], results: list[Result]) -> bool:
    """A fault that comes and goes leaves as many checks as it reaches, but for chance."""
    pairs = [(before[r.key], r) for r in results if r.subject == subject and r.key in before]
    passed = [new for old, new in pairs if old.verdict == Verdict.PASS]
    worse = sum(new.verdict.red for new in passed)
    better = sum(old.verdict.red and not new.verdict.red for old, new in pairs)
    chance = sum(math.comb(worse + better, k) for k in range(better + 1)) / 2 ** (worse + better)
    return chance < _NO_CHANCE or 1 < worse == len(passed)


def _still_to_be_met(earlier: list[Result], new: Record) -> list[Result]:
    """The old results, less those that say nothing about the new ones."""
    now = {result.key: result.verdict for result in new.results}
    broken = {result.subject for result in earlier if result.verdict in ("fail", "error")}
    working = {result.subject for result in earlier if result.verdict == Verdict.PASS}
    loaded = {result.subject for result in new.results if result.theorem != "load"}

    def is_moot(old: Result) -> bool:
        if old.key not in now:
            return not new.complete or (old.theorem == "load" and old.subject in loaded)
        # A wrong subject skips its stress checks, and one that gives no answer skips them all.
        for_the_fault = old.theorem.startswith("stress.") or old.subject not in working
        revived = old.verdict == Verdict.SKIP != now[old.key] and old.subject in broken
        return revived and (for_the_fault or not now[old.key].red)

    return [old for old in earlier if not is_moot(old)]


def _doubts(old: Record, new: Record) -> Iterator[str]:
    if new.superseded:
        yield "the new record is old, since a later run began and wrote none"
    for name, record in {"new": new, "old": old}.items():
        if not record.complete:
            yield f"the {name} run is partial"
        if not record.judged:
            yield f"nothing was judged in the {name} run"


@dataclass(frozen=True)
class _Baseline:
    """The old results. Only a whole run `vouches` that a check which it lacks did not exist.

    In the subjects named, a fault has `spread` to more checks than chance explains.
    """

    results: list[Result]
    vouches: bool
    other_accuracy: bool
    spread: set[str]

    def shows_fault_of(self, new: Result) -> bool:
        red = [old for old in self.results if old.subject == new.subject and old.verdict.red]
        if new.diagnosed or new.symptom:
            return any((old.cause, old.symptom) == (new.cause, new.symptom) for old in red)
        # Between editions the inputs differ, and a fault with no name shows in other checks.
        return new.verdict.red and any(not o.diagnosed and o.edition != new.edition for o in red)

    def fewest_digits(self, subject: str) -> float:
        """That a stopping rule left it with."""
        kept = (old.digits for old in self.results if old.subject == subject)
        return min((each for each in kept if each is not None), default=math.inf)

    def largest_error(self, subject: str) -> float:
        return max(_error(old) for old in self.results if old.subject == subject)


def _error(result: Result) -> float:
    """The relative error of a failing fit. Past 100%, one is as wrong as another."""
    failed = (c.point for c in result.claims if c.kind == "agreement" and c.verdict.red)
    return min(max((point.estimate for point in failed if point), default=0.0), 1.0)


def _profiles(old: Record, new: Record) -> list[tuple[Profile, Profile]]:
    if len(old.profiles) == len(new.profiles) == 1:
        return list(zip(old.profiles.values(), new.profiles.values(), strict=True))
    return [(was, new.profiles[name]) for name, was in old.profiles.items() if name in new.profiles]


def _context(old: Record, new: Record) -> Iterator[str]:
    for library in dict.fromkeys([*old.versions, *new.versions]):
        was, now = (record.versions.get(library, "absent") for record in (old, new))
        if was != now:
            yield f"Version change: {library} {was} → {now}"
    for before, after in _profiles(old, new):
        if before.kind != after.kind:
            yield f"Verified as: {before.kind} → {after.kind}"
        if before.accuracy != after.accuracy:
            yield f"Accuracy: {before.accuracy} → {after.accuracy}"
    if old.seed != new.seed:
        yield f"Seed: {old.seed} → {new.seed}"
    for name, record in {"old": old, "new": new}.items():
        if not record.is_whole:
            yield f"In the {name} run, {record.extent}"


def _change(old: Result | None, new: Result | None, baseline: _Baseline) -> Change | None:
    if old is None:
        assert new
        excused = baseline.vouches or baseline.shows_fault_of(new)
        return Change(
            new,
            f"new check, {new.verdict}: {new.summary}",
            new.verdict.red and not excused,
            f"new {new.verdict}",
        )
    if new and not new.saw_inputs_of(old) and _by_luck_of_the_draw(old, new, baseline):
        return None
    if old.verdict == Verdict.SKIP:
        if new is None or new.verdict == Verdict.SKIP:
            return None
        return Change(new, f"skip → {new.verdict}: {new.summary}", new.verdict != Verdict.PASS)
    if new is None or new.verdict == Verdict.SKIP:
        now = f"skipped ({new.summary})" if new else "missing"
        # Each edition of the catalogue chooses its counterexamples afresh.
        dropped = new is None and old.counterexample and old.edition < EDITION
        gone = replace(old, cause="", replay=new.replay if new else "")
        return Change(
            gone,
            f"this check vanished: it was {old.verdict}, and is now {now}",
            not dropped,
            "vanished",
        )

    shift = f"{old.verdict} → {new.verdict}: {new.summary}"
    if new.verdict.severity > old.verdict.severity:
        # A fault that comes and goes shows in different checks on different seeds.
        comes_and_goes = not (new.saw_inputs_of(old) or new.subject in baseline.spread)
        if comes_and_goes and baseline.shows_fault_of(new):
            return Change(new, f"{shift} (the old run shows the same fault elsewhere)", False)
        return Change(new, shift, sort=new.symptom)
    if _envelope_shrank(old, new):
        return Change(
            new, f"it now goes wrong on milder data. Before, {old.summary}. Now, {new.summary}"
        )
    if new.verdict != old.verdict:
        return Change(new, shift, False)
    if new.digits is not None and (lost := _digits_lost(old, new, baseline)):
        return Change(new, lost, sort="digits")
    if baseline.other_accuracy and (lost := _accuracy_lost(old, new)):
        return Change(new, lost, sort="accuracy")
    if not new.saw_inputs_of(old) and not baseline.shows_fault_of(new):
        was = baseline.largest_error(new.subject)
        if _error(new) > _ERROR_GROWTH_ACROSS_SEEDS * was > 0:
            return Change(new, f"the error grew from at most {percent(was)}: {new.summary}")
    moved = next(_changed_claims(old, new), None)
    return Change(new, moved) if moved else None


def _by_luck_of_the_draw(old: Result, new: Result, baseline: _Baseline) -> bool:
    """One of two seeds drew no input that the subject could be judged on, and the other passed."""
    lucky = {(old.verdict, new.skipped_because), (new.verdict, old.skipped_because)}
    return (Verdict.PASS, "no input") in lucky and not baseline.other_accuracy


def _digits_lost(old: Result, new: Result, baseline: _Baseline) -> str:
    """An iteration passes whatever its tolerance, but a looser one is a change for the worse."""
    allowed = (c.point.margin for c in old.claims if c.kind == "agreement" and c.point)
    was = -math.log10(max(allowed, default=1) or 1e-16) if old.digits is None else old.digits
    if not new.saw_inputs_of(old):
        was = min(was, baseline.fewest_digits(new.subject))
    slack = _DIGITS_LOST if new.saw_inputs_of(old) else 2 * _DIGITS_LOST
    if new.digits is None or new.digits > was - slack:
        return ""
    return f"it now stops iterating with {new.digits:g} correct digits, where it kept {was:.2g}"


def _accuracy_lost(old: Result, new: Result) -> str:
    """A looser promise keeps the verdict, but must not hide that the fits are worse."""
    was, now = (
        next((claim.point for claim in each.claims if claim.kind == "agreement"), None)
        for each in (old, new)
    )
    if new.verdict.red or not (was and now and now.estimate > _ERROR_GROWTH * was.margin):
        return ""
    return f"it is off by {percent(now.estimate)}, which the old accuracy did not allow"


def _envelope_shrank(old: Result, new: Result) -> bool:
    if not (old.envelope and new.envelope):
        return False
    was = {level.value: level for level in old.envelope.levels}
    for now in new.envelope.levels:
        if before := was.get(now.value):
            lost = before.right and not now.right and before.digits - now.digits >= _DIGITS_LOST
            hushed = before.signal in ("warned", "raised") and new.envelope.is_fragile(now)
            if lost or hushed:
                return True
    return False


def _changed_claims(old: Result, new: Result) -> Iterator[str]:
    earlier = {(claim.label, claim.kind, claim.of_reference): claim for claim in old.claims}
    upheld = {c.label for c in old.claims} - {c.label for c in old.claims if c.verdict != "pass"}
    for claim in new.claims:
        # Whatever the scenario, the fit that happens to fail first depends on the draws.
        fixed = old.fixed_inputs and new.fixed_inputs and claim.kind != "agreement"
        if not (fixed or new.saw_inputs_of(old)):
            continue
        if claim.verdict.red and claim.label in upheld and not new.counterexample:
            yield f"another of its claims went from pass to {claim.verdict}: {claim.description}"
        before = earlier.get((claim.label, claim.kind, claim.of_reference))
        if before and before.point and claim.point and len(before.points) == len(claim.points):
            pairs = zip(before.points or [before.point], claim.points or [claim.point], strict=True)
            for was, now in pairs:
                if _moved(claim, was, now):
                    name = claim.label or f"the {claim.kind}"
                    start, end = was.figures()[0], now.figures()[0]
                    yield f"{name} moved from {start} to {end}, past its margin"


def _moved(claim: Evidence, was: Point, now: Point) -> bool:
    if claim.kind == "agreement":
        return claim.verdict.red and now.estimate > _ERROR_GROWTH * was.estimate
    # Of an exact array or a search, only the closest call is kept, and rounding picks that.
    if claim.kind == "exact" and (claim.entries != 1 or claim.draws):
        return False
    return max(now.low - was.high, was.low - now.high) > max(was.margin, now.margin)
