"""Users' text as text, and numbers as numbers, in the files that we write."""

import re
import warnings
from pathlib import Path
from typing import Any

from theoremcheck._base import DeclarationError

# After the end of a row, LaTeX would take a bracket or a star for part of that command.
_LATEX = str.maketrans({"[": "{[}", "*": "{*}", "|": r"\textbar{}", "\n": " "})


def format_of(path: Path, formats: tuple[str, ...]) -> str:
    if path.suffix[1:].lower() not in formats:
        raise DeclarationError(f"The path is {path}. End it in .{' or .'.join(formats)}.")
    return path.suffix[1:].lower()


def as_latex(value: Any) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    text = unicode_to_latex(str(value), unknown_char_warning=False).translate(_LATEX)
    if not text.isascii():
        warnings.warn(f"pdflatex cannot set {value!r}. Use XeLaTeX or LuaLaTeX.", stacklevel=3)
    return text


def inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def in_maths(number: str) -> str:
    mantissa, _, power = number.replace("%", r"\%").partition("e")
    return number and (rf"${mantissa} \times 10^{{{int(power)}}}$" if power else f"${mantissa}$")


def as_markdown(value: Any) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(str(value).splitlines()))


def booktabs(header: list[str], rows: list[list[Any]], left: int = 0, note: str = "") -> str:
    """The first `left` columns are set to the left."""
    first, *body = (" & ".join(map(str, cells)) + r" \\" for cells in [header, *rows])
    begin = rf"\begin{{tabular}}{{{'l' * left}{'r' * (len(header) - left)}}}"
    beneath = [rf"\multicolumn{{{len(header)}}}{{l}}{{\footnotesize {note}}} \\"] if note else []
    lines = [r"\toprule", first, r"\midrule", *body, r"\bottomrule", *beneath]
    return "\n".join([begin, *lines, r"\end{tabular}", ""])


def printable(text: str) -> str:
    """For a terminal, which would act on control codes."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)
