"""What an adapter is given, and what it gives back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError

# An everyday κ magnifies an iterative solver's residual up to 100 times.
_MAGNIFIED = 100
# A larger cutoff on singular values would truncate everyday problems.
LARGEST_CUTOFF = 1e-3


@dataclass(frozen=True)
class Adapter:
    """A routine as a subject: its kind's name, what to call, and the options that describe it."""

    kind: str
    target: Any
    options: dict[str, Any] = field(default_factory=dict)


class Parameters:
    """A routine's parameters as the user set them. An adapter accounts for each one.

    Those `chosen` are no defaults. `asked` holds the options given, and the "kind" by name.
    """

    def __init__(
        self,
        routine: str,
        values: Mapping[str, Any],
        chosen: Collection[str],
        asked: Mapping[str, Any],
    ) -> None:
        self._routine, self._values, self._chosen = routine, dict(values), chosen
        self._known: set[str] = set()
        self.asked = asked
        self.taken: set[str] = set()

    def take(self, name: str, default: Any = None) -> Any:
        """One that the adapter turns into something else, and so does not pass on."""
        self.taken.add(name)
        return self.get(name, default)

    def is_chosen(self, *names: str) -> bool:
        return any(name in self._chosen for name in names)

    def own(self, name: str, default: float) -> float:
        """The value of a penalty, which the checks vary, and try at this value too."""
        self.taken.add(name)
        if not self.number(name, default) >= 0:
            self.refuse(name, "is negative", "Pass 0 or more")
        return self.number(name, default)

    def get(self, name: str, default: Any = None) -> Any:
        self._known.add(name)
        return self._values.get(name, default)

    def choice(self, name: str, default: str, meanings: Mapping[str, Any]) -> Any:
        if (word := self.get(name, default)) not in meanings:
            self.refuse(name, "makes no promise that is known", f"Choose from {list(meanings)}")
        return meanings[word]

    def harmless(self, *names: str) -> None:
        """These change how the problem is solved, and not which problem it is."""
        self._known.update(names)

    def require(self, name: str, value: Any, otherwise: str) -> None:
        given = self.get(name, value)
        if not np.array_equal(given, value):
            self.refuse(name, otherwise, f"Set it to {value!r}")

    def number(self, name: str, default: float) -> float:
        given = self.get(name)
        if not isinstance(given, int | float | np.number | None):
            self.refuse(name, "is not a number", "Pass one")
        return default if given is None else float(given)

    def accuracy(self, name: str, default: float, least: float) -> float:
        """The error that a tolerance on the residual allows."""
        rtol = max(_MAGNIFIED * self.number(name, default), least)
        if rtol >= 1:
            self.refuse(name, "allows any answer", f"Keep it under {1 / _MAGNIFIED}")
        return rtol

    def tightened(self, tolerance: str, least: float = 0.0, /, **careful: Any) -> dict[str, Any]:
        """The options that run a solver to convergence, but for the user's own settings.

        The `tolerance` may bound a gap in the objective, which is the square of an error in w.
        `least` is the error that remains however tight it is.
        """
        self.harmless(*careful)
        chosen = self.number(tolerance, 0.0) if tolerance in self._chosen else 0.0
        rtol = (_MAGNIFIED * chosen) ** 0.5 if chosen > careful[tolerance] else 0.0
        if rtol >= 1:
            self.refuse(tolerance, "allows any answer", f"Keep it under {1 / _MAGNIFIED}")
        careful = {name: value for name, value in careful.items() if name not in self._chosen}
        return {"careful": careful, "rtol": max(rtol, least)}

    def cutoff(self, name: str) -> None:
        if self.number(name, 0.0) >= LARGEST_CUTOFF:
            self.refuse(name, "makes it a truncated SVD", f"Keep it under {LARGEST_CUTOFF}")

    def varied(self, name: str) -> None:
        if self.get(name) is not None:
            self.refuse(name, "is the penalty, which the checks vary", "Leave it out")

    def refuse(self, name: str, reason: str, remedy: str) -> None:
        raise DeclarationError(
            f"{self._routine} with {name}={self._values.get(name)!r} cannot be checked: that "
            f"{reason}. {remedy}."
        )

    @property
    def unknown(self) -> list[str]:
        return [name for name in self._values if name not in self._known]
