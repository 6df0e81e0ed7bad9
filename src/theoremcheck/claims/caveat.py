"""A warning that goes with a theorem."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caveat:
    """A loose statement in common use, what really holds, and the scenario that shows it."""

    loose: str
    holds: str
    shown_by: str
