"""The command line. Its arguments are read before anything heavy is imported."""

import importlib
import io
import sys
from collections.abc import Sequence

from .arguments import parser

WRONG_CALL, INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    try:
        from theoremcheck._base import DeclarationError
        from theoremcheck.record.files import RecordError

        module, function = arguments.command
        try:
            return getattr(importlib.import_module(f"{__name__}.{module}"), function)(arguments)
        except (DeclarationError, RecordError) as error:
            print(f"theoremcheck: {error}", file=sys.stderr)
            return WRONG_CALL
    except KeyboardInterrupt:
        return INTERRUPTED
