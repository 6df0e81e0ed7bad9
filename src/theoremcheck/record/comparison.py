"""What changed between two records, and which changes are regressions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from theoremcheck.decision.evidence import Evidence, Point, Verdict

from .schema import Record, Result

# Another BLAS moves digit counts a little, so a level at the edge must lose this many to count.
_DIGITS_LOST = 1.0
# The error of a wrong fit has no interval. Growth by this factor is beyond rounding.
_ERROR_GROWTH = 1.5


@dataclass(frozen=True)
class Change:
    result: Result
    text: str
    regression: bool = True


@dataclass(frozen=True)
class Comparison:
    context: list[str]
    regressions: list[Change]
    others: list[Change]
    unchanged: int

    @property
    def headline(self) -> str:
        count = len(self.regressions)
        return f"{count or 'No'} regression{'s' * (count > 1)}"


def compare(old: Record, new: Record) -> Comparison:
    context = list(_context(old, new))
    old_names, new_names = ({result.subject for result in each.results} for each in (old, new))
    earlier = old.results
    if len(old_names) == len(new_names) == 1 and old_names != new_names:
        context.append(f"Subject: {min(old_names)} → {min(new_names)}")
        earlier = [replace(result, subject=min(new_names)) for result in earlier]

    # A subject that is plainly wrong skips its stress checks. Once it is mended, they are new.
    broken = {result.subject for result in earlier if result.verdict in ("fail", "error")}
    unskipped = {result.key for result in new.results if result.verdict != Verdict.SKIP}
    earlier = [
        result
        for result in earlier
        if not (result.verdict == "skip" and result.subject in broken and result.key in unskipped)
    ]
    before, after = ({result.key: result for result in each} for each in (earlier, new.results))
    faults = {(result.subject, result.cause) for result in earlier if result.diagnosed}
    changes = [
        _change(before.get(key), after.get(key), faults) for key in sorted(before.keys() | after)
    ]
    found = [change for change in changes if change]
    unchanged = len(changes) - len(found)
    context.append(f"Unchanged: {unchanged:,} of {len(changes):,} checks")
    regressions = [change for change in found if change.regression]
    return Comparison(context, regressions, [c for c in found if not c.regression], unchanged)


def _context(old: Record, new: Record) -> Iterator[str]:
    for library in dict.fromkeys([*old.versions, *new.versions]):
        was, now = (record.versions.get(library, "absent") for record in (old, new))
        if was != now:
            yield f"Version change: {library} {was} → {now}"
    if old.seed != new.seed:
        yield f"Seed: {old.seed} → {new.seed}"
    for name, record in {"old": old, "new": new}.items():
        if not record.complete:
            yield f"The {name} run was stopped early, so some of its checks are missing."


def _change(old: Result | None, new: Result | None, faults: set[tuple[str, str]]) -> Change | None:
    if old is None:
        return Change(new, f"new check, {new.verdict}: {new.summary}", False) if new else None
    if old.verdict == Verdict.SKIP:
        if new is None or new.verdict == Verdict.SKIP:
            return None
        return Change(new, f"skip → {new.verdict}: {new.summary}", new.verdict != Verdict.PASS)
    if new is None or new.verdict == Verdict.SKIP:
        now = f"skipped ({new.summary})" if new else "missing"
        return Change(replace(old, cause=""), f"vanished: was {old.verdict}, now {now}")

    shift = f"{old.verdict} → {new.verdict}: {new.summary}"
    if new.verdict.severity > old.verdict.severity:
        # A fault that comes and goes shows in different checks on different seeds.
        if old.seed != new.seed and (new.subject, new.cause) in faults:
            return Change(new, f"{shift} (the old run shows the same fault elsewhere)", False)
        return Change(new, shift)
    if _envelope_shrank(old, new):
        return Change(new, f"the envelope shrank: was {old.summary}; now {new.summary}")
    if new.verdict != old.verdict:
        return Change(new, shift, False)
    moved = next(_moved_statistics(old, new), None)
    return Change(new, moved) if moved else None


def _envelope_shrank(old: Result, new: Result) -> bool:
    if not (old.envelope and new.envelope):
        return False
    was = {level.value: level for level in old.envelope.levels}
    for now in new.envelope.levels:
        if before := was.get(now.value):
            lost = before.right and not now.right and before.digits - now.digits >= _DIGITS_LOST
            if lost or (before.signal and new.envelope.is_fragile(now)):
                return True
    return False


def _moved_statistics(old: Result, new: Result) -> Iterator[str]:
    if old.seed != new.seed and not (old.fixed_inputs and new.fixed_inputs):
        return
    earlier = {(claim.label, claim.kind): claim for claim in old.claims}
    for claim in new.claims:
        before = earlier.get((claim.label, claim.kind))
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
