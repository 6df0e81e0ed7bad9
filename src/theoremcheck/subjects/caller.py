"""Calls to other people's code, and their replies. Neither says where that code runs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Trouble = Literal["", "raised", "died", "invalid", "not offered"]

IMPORT_SECONDS = 120.0
_LONGEST_MESSAGE = 300
_OF_CONVERGENCE_OR_CONDITIONING = re.compile(
    "converg|diverg|iterat|max_?iter|toleran|line.?search|stopp|"
    "condition|singular|rank|collinear|separat|accura|precision|unstable|instab|scal(?!ar)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Call:
    """The subject gets copies of the arguments. `settings` are parameters for this call alone.

    A `seed` seeds the global generators, and is passed on as `rng`, `seed` or `random_state`. A
    `use` is called in the subject's place, with the subject and then the arguments.

    With a `count`, it stands for that many calls: each argument holds a value for each, and the
    reply holds a list, or the place of the call that went wrong. Of a result that has the `member`
    named, such as "pvalue", only that is kept.
    """

    arguments: Sequence[Any]
    keywords: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    use: Callable[..., Any] | None = None
    count: int = 0
    member: str = ""


@dataclass(frozen=True)
class Warned:
    """Two warnings are the same if their class and place are, whatever their text."""

    category: str
    place: tuple[str | int, ...]
    text: str = field(compare=False)

    @property
    def is_numpys(self) -> bool:
        """An overflow or a division by zero is nobody's admission of anything."""
        of_numpy = self.category == "RuntimeWarning" and " encountered in " in self.text
        return of_numpy or self.text.startswith(("NaNs produced", "NAs produced"))

    def __str__(self) -> str:
        return f"{self.category}: {self.text}"


@dataclass(frozen=True)
class Reply:
    """A value, or the `trouble` that prevented one and a `message` that completes "It ...".

    It `modified` these arguments, by place or by keyword. A `loosely_shaped` value is from a
    language or library where a number, a vector of one and a matrix of one column pass for each
    other.
    """

    value: Any = None
    trouble: Trouble = ""
    message: str = ""
    warnings: tuple[Warned, ...] = ()
    modified: tuple[int | str, ...] = ()
    loosely_shaped: bool = False


Pending = Callable[[], Reply]


class Caller(ABC):
    # The longest wait for one call, for a caller that can stop waiting.
    timeout = 30.0
    # It calls this while a call of many goes well, so that a slow batch is not taken for a hang.
    beat: Callable[[], object] = object

    @abstractmethod
    def start(self, calls: Sequence[Call]) -> list[Pending]:
        """For each call, a function that waits for its reply. A call may be made before that."""

    def call(self, call: Call) -> Reply:
        return self.start([call])[0]()


class NotOffered(Exception):
    """An object cannot be used in this way, and says so. The message completes "It ..."."""


def speaks_of_the_fit(text: str) -> bool:
    """Whether a warning or an error tells its reader that the numbers are not to be trusted."""
    return bool(_OF_CONVERGENCE_OR_CONDITIONING.search(text))


def describe_exception(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"called sys.exit({error.code!r})"
    return f"raised {type(error).__name__}: {brief(str(error))}".rstrip(": ")


def brief(text: str) -> str:
    text = " ".join(text.encode(errors="backslashreplace").decode().split())
    return text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…"
