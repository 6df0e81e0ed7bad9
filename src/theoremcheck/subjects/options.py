"""Options that must be one of a few words."""

from collections.abc import Iterable
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from theoremcheck._base import DeclarationError


def nearest(word: object, known: Iterable[str]) -> str:
    """A question to end a message with, if any name is near."""
    close = get_close_matches(str(word), list(known))
    return f" Did you mean {' or '.join(close)}?" if close else ""


def require_choices(declared: Any) -> None:
    """Its `choices` give each such option's words, with their meanings."""
    for switch in (each.name for each in fields(declared) if each.default is False):
        if (value := getattr(declared, switch)) not in (True, False):
            raise DeclarationError(f"{switch} is {value!r}. It is a switch: pass True or False.")
    for option, meanings in declared.choices.items():
        if (word := getattr(declared, option)) not in list(meanings):
            listed = ", ".join(f"{k} for {v}" if v else k for k, v in meanings.items() if k)
            flag = f"--{option}" if option in ("loss", "flavour") else f"--option {option}="
            given = "" if word is None else f"{option} is {word!r}. "
            raise DeclarationError(
                f"{given}Say which {option} {declared.title} has, with {option}= or "
                f"{flag}: {listed}.{nearest(word, filter(None, meanings))}"
            )
