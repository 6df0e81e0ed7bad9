"""Failures that are expected, each with its reason, by id or by "id[scenario]"."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.options import nearest

FORMAT = 1
_EXAMPLE = 'Write a line such as "stress.offset" = "no centring yet" for each.'


def reasons_for(known: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    """By the name of each check that has one."""
    ids = {name: name.partition("[")[0] for name in names}
    for key, reason in known.items():
        if not (reason and isinstance(reason, str)):
            raise DeclarationError(f"The known failure {key!r} has no reason. {_EXAMPLE}")
        if not (key in ids or key in ids.values()):
            choices = list(dict.fromkeys(ids.values()))
            hint = nearest(key, [*choices, *ids]) or f" The checks are {', '.join(choices)}."
            raise DeclarationError(f"The known failure {key!r} names no check of this code.{hint}")
    return {name: why for name, id in ids.items() if (why := known.get(name, known.get(id)))}


def read_known(path: Path) -> dict[str, str]:
    """From TOML, or from JSON if the file's name says so."""
    decode = msgspec.json.decode if path.suffix.lower() == ".json" else msgspec.toml.decode
    try:
        found = decode(path.read_text(encoding="utf-8-sig"), type=dict[str, Any])
    except OSError as error:
        raise DeclarationError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DeclarationError(f"{path} is not understood ({error}). {_EXAMPLE}") from None
    if (version := found.pop("format", FORMAT)) != FORMAT:
        raise DeclarationError(
            f"{path} has format {version!r}, not {FORMAT}. Upgrade theoremcheck."
        )
    return dict(_flattened(found))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads the dot in an id without quotes as a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
