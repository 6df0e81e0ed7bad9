"""Formulas and figures as embedded images. An image runs no script and shares no id."""

import base64
import functools
import re
import warnings
from dataclasses import dataclass

from theoremcheck.claims.plots import Plot

from .figures import render

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)  # About the way that it loads its font.
    import ziamath

ziamath.config.precision = 1
# TeX leaves a thin space after an operator's name, and ziamath does not.
_OPERATOR = re.compile(r"(\\operatorname\{\w+\}) (?=[\w\\])")
_FORMULA_SIZE = 19


@dataclass(frozen=True)
class Formula:
    uri: str
    width: int
    height: int


def _uri(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _compact(svg: str) -> bytes:
    """Glyphs' outlines are half of a page, and need no space by a command or before a minus."""
    outline, idle = r'(?<= d=")[^"]*', r" (?=[-A-Z])|(?<=[A-Z]) "
    return re.sub(outline, lambda path: re.sub(idle, "", path[0]), svg).encode()


@functools.cache
def typeset(latex: str) -> Formula | None:
    """None if the LaTeX is bad, in which case the page shows it as text."""
    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):
        return None
    try:
        formula = ziamath.Latex(_OPERATOR.sub(r"\1\\, ", latex), size=_FORMULA_SIZE)
        # An unknown command is passed through as if it were a word.
        if any("\\" in (element.text or "") for element in formula.mathml.iter()):
            return None
        return Formula(_uri(_compact(formula.svg())), *map(round, formula.getsize()))
    except Exception:
        return None


def picture(plot: Plot) -> str | None:
    """None if the plot cannot be drawn, which must not cost the rest of the page."""
    try:
        return _uri(render(plot))
    except Exception:
        return None
