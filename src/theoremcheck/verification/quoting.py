"""A command, as the shell of this system reads it."""

import re
import shlex
import sys
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(_for_cmd, words)) if sys.platform == "win32" else shlex.join(words)


def _for_cmd(word: str) -> str:
    """cmd.exe knows no single quotes, and expands a % even between double ones."""
    if re.fullmatch(r"[\w@+=:./\\-]+", word):
        return word
    pieces = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", piece) for piece in word.split("%"))
    return "^%".join(f'"{piece}"' for piece in pieces)
