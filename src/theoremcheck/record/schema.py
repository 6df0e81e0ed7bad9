"""Format 1. A later release may add a field with a default, and never changes what one means."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from theoremcheck.claims.caveat import Caveat
from theoremcheck.claims.plots import Plot
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.decision.wording import counted, plainly

from .study import StudySummary

FORMAT = 1
BUILT_IN = "built-in"
# It goes up when one seed no longer gives a subject the same inputs.
EDITION = 3


@dataclass(frozen=True, kw_only=True)
class Description:
    """A theorem or a conformance check, as the report presents it.

    `formulas` are LaTeX, and all else is plain text. `order` is (chapter, place in the chapter).
    """

    title: str
    chapter: str
    order: tuple[int, int]
    text: str = ""
    formulas: list[str] = field(default_factory=list)
    hypotheses: list[str] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)
    scenarios: list[str] = field(default_factory=list)
    headline: str = ""
    symbols: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    questions: str = ""
    citation: str = ""
    also_true_of: dict[str, str] = field(default_factory=dict)
    notation: str = ""
    source: str = ""


@dataclass(frozen=True)
class Level:
    """Correct digits at one setting of a stress axis, and whether the subject spoke up."""

    value: float
    digits: float
    yardstick: float
    signal: Literal["", "warned", "raised", "died"] = ""

    @property
    def right(self) -> bool:
        return self.digits >= 2

    @property
    def silently_wrong(self) -> bool:
        return not (self.right or self.signal)


@dataclass(frozen=True)
class Envelope:
    """One stress axis, mildest level first. The yardstick counts where it keeps `needed` digits.

    It does so up to the level `limit`, which may lie beyond where a subject that died was tried.
    The `situation` completes "When ...", with {} for a level.
    """

    knob: str
    yardstick: str
    needed: float
    levels: list[Level]
    limit: float | None = None
    situation: str = ""

    def when(self, level: float | str) -> str:
        spelled = level if isinstance(level, str) else plainly(level)
        return (self.situation or f"the {self.knob} is {{}}").replace("{}", spelled)

    @property
    def last_right(self) -> Level | None:
        """Before the first that is wrong."""
        return next(reversed(list(takewhile(lambda level: level.right, self.levels))), None)

    def is_fragile(self, level: Level) -> bool:
        return level.signal == "died" or (level.silently_wrong and level.yardstick >= self.needed)


@dataclass(frozen=True)
class Coefficient:
    """Of a wrong fit to a user's table, by the name of its column."""

    name: str
    got: float
    right: float


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What one check found.

    `fits` counts the subject's single fits that were compared with a right answer, and
    `batched_fits` the responses that it fitted many at a time. `fixed_inputs` says that the claims
    are about the same quantities under any seed. The `cause` is `diagnosed` if it names a fault,
    and a `symptom` is what a subject did in place of answering. A solver that stopped iterating
    short of the answer kept this many correct `digits` or more. A `remedy` was tried, and worked.
    A user's table has a `position` on some stress axes, by their knobs.
    A check may be `skipped_because` it drew no input to judge by, or none in the declared domain.
    """

    verdict: Verdict
    counterexample: bool = False
    summary: str = ""
    cause: str = ""
    diagnosed: bool = False
    symptom: str = ""
    skipped_because: Literal["", "no input", "domain"] = ""
    digits: float | None = None
    remedy: str = ""
    coefficients: list[Coefficient] = field(default_factory=list)
    position: dict[str, float] = field(default_factory=dict)
    example: str = ""
    fits: int = 0
    batched_fits: int = 0
    fixed_inputs: bool = False
    claims: list[Evidence] = field(default_factory=list)
    envelope: Envelope | None = None
    plots: list[Plot] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Result(Finding):
    """The finding on one theorem, in one scenario, for one subject."""

    theorem: str
    scenario: str
    subject: str
    known: str = ""
    replay: str = ""
    seed: int = 0
    edition: int = 1
    seconds: float = 0.0

    @property
    def key(self) -> tuple[str, str, str]:
        return self.theorem, self.scenario, self.subject

    def saw_inputs_of(self, other: "Result") -> bool:
        return (self.seed, self.edition) == (other.seed, other.edition)

    @property
    def name(self) -> str:
        return f"{self.theorem}[{self.scenario}]"


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """How many checks there were, how many were asked for, and how many gave a result.

    `narrowed` says how they were chosen, and `stopped` why the run is not complete. Of the
    checks that were `left_out`, it keeps the ids, and the command that runs the `whole`.
    """

    declared: int
    selected: int
    ran: int
    narrowed: str = ""
    stopped: str = ""
    left_out: list[str] = field(default_factory=list)
    whole: str = ""


@dataclass(frozen=True, kw_only=True)
class Profile:
    """What a subject was verified as, how closely, and what was left unchecked."""

    kind: str
    takes: list[str]
    accuracy: str
    unchecked: list[str]


@dataclass(frozen=True, kw_only=True)
class Record:
    """One run, or several merged. `seed` is null if they differ: each result holds its own.

    `notes` are the choices that were made for the user. Those that narrow no verdict are also
    `asides`. An interrupted run is not `complete`. It is `superseded` once a later run has set out
    to replace it.
    """

    format: int = FORMAT
    seed: int | None = None
    complete: bool = True
    superseded: bool = False
    coverage: Coverage | None = None
    versions: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    theorems: dict[str, Description] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    studies: list[StudySummary] = field(default_factory=list)
    results: list[Result]

    @property
    def judged(self) -> int:
        return sum(result.verdict != Verdict.SKIP for result in self.results)

    @property
    def is_whole(self) -> bool:
        """Whether it holds every check that there was to run, so far as it says."""
        return self.complete and not (self.coverage and self.coverage.narrowed)

    @property
    def extent(self) -> str:
        """What was run, and what was not."""
        ran, coverage = len(self.results), self.coverage
        text = f"{counted(ran, 'check')} ran"
        if coverage:
            text = f"{coverage.ran:,} of {counted(coverage.declared, 'check')} ran"
            text += f", narrowed by {coverage.narrowed}" if coverage.narrowed else ""
        if not self.judged:
            text += ", and nothing was judged"
        elif skipped := ran - self.judged:
            text += f"; {skipped:,} of them did not apply or were skipped"
        if not self.complete:
            reason = f": {coverage.stopped}" if coverage and coverage.stopped else ""
            text += f". The run is partial, and was stopped early{reason}"
        return f"{text}."
