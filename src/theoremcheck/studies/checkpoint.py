"""Finished replicates on disk: a line of JSON that names the study, then a line for each batch."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.record.destination import replace_file

from .answers import FIELDS
from .replicates import Batch

# Format 2 adds the `code`, the `estimands` and the `outputs` of each batch.
FORMAT = 2
_KIND = "theoremcheck checkpoint"


class Checkpoint:
    def __init__(self, path: Path, seed: int) -> None:
        self.path, self._seed = path, seed
        self._header = _line({"kind": _KIND, "format": FORMAT, "seed": seed})

    def refuse(self, reason: str) -> DeclarationError:
        return DeclarationError(f"{self.path} {reason}. Choose another path, or remove that file.")

    def read(self) -> list[Batch]:
        """A last line that was cut short is one that was never finished."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = b""
        except OSError as error:
            raise self.refuse(f"cannot be read: {error.strerror}") from None
        if self._header.startswith(content):
            self._kept = b""
            return []
        first, *lines = content.split(b"\n")
        self._require_ours(first)
        self._kept = content[len(first) + 1 : content.rindex(b"\n") + 1]
        try:
            return [_batch(**json.loads(line)) for line in lines[:-1]]
        except (TypeError, ValueError):
            raise self.refuse("is damaged") from None

    def _require_ours(self, first: bytes) -> None:
        try:
            header = dict(json.loads(first))
        except (TypeError, ValueError):
            header = {}
        if header.get("kind") != _KIND:
            raise self.refuse("is not a checkpoint")
        if header.get("format") not in range(1, FORMAT + 1):
            raise self.refuse(
                f"has format {header.get('format')}, and this release reads up to {FORMAT}"
            )
        if header.get("seed") != self._seed:
            raise self.refuse(f"is from another study, with the seed {header.get('seed')}")

    def begin(self) -> None:
        """Once the file is known to be this study's."""
        try:
            replace_file(self.path, self._header + self._kept)
        except OSError as error:
            raise self.refuse(f"cannot be written: {error.strerror}") from None

    def keep(self, batches: list[Batch]) -> None:
        with self.path.open("ab") as file:
            file.write(b"".join(_line(vars(b) | {"numbers": b.numbers.tolist()}) for b in batches))
            file.flush()
            os.fsync(file.fileno())


def _line(fields: dict[str, object]) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def _batch(
    cell: str,
    method: str,
    start: int,
    numbers: list[list[float]],
    errors: dict[str, str],
    warnings: dict[str, str],
    code: str = "",
    estimands: Sequence[str] = (),
    outputs: Sequence[str] = (),
) -> Batch:
    failed, warned = ({int(rep): text for rep, text in each.items()} for each in (errors, warnings))
    rows = np.array(numbers, float).reshape(-1, len(FIELDS) + len(outputs))
    return Batch(cell, method, start, rows, failed, warned, code, estimands, outputs)
