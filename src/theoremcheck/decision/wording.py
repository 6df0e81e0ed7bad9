"""Numbers in words."""

import math
from collections.abc import Collection, Sequence


def to_precision(value: float, step: float) -> str:
    """`value`, to the place of the second digit of `step`."""
    if not (0 < step < math.inf and value and math.isfinite(value)):
        return f"{value:.6g}"
    place = math.floor(math.log10(step)) - 1
    rounded = round(value, -place)
    if not rounded:
        return "0"
    digits = min(max(math.floor(math.log10(abs(rounded))) - place + 1, 1), 12)
    return f"{rounded:#.{digits}g}".replace(".e", "e").rstrip(".")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(fraction: float) -> str:
    """A relative size: a percentage where that reads well, else a plain number."""
    if 1e-4 <= abs(fraction) < 10:
        return f"{float(f'{100 * fraction:.2g}'):g}%"
    return f"{fraction:.2g}"


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{math.ceil(seconds)} s"


def plainly(value: float) -> str:
    """With its zeros written out, unless they are too many to count."""
    if 1e-5 <= abs(value) < 1e7:
        return f"{value:,.6f}".rstrip("0").rstrip(".")
    mantissa, power = f"{value:.1e}".split("e")
    return f"{mantissa.removesuffix('.0')}e{int(power)}" if value else "0"


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str, names: Collection[str] = ()) -> str:
    """With a full stop, and with a capital unless it begins with a name from the user's code."""
    keeps_case = text.startswith(tuple(names)) or not text.partition(" ")[0].isalpha()
    text = text if keeps_case else text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", ".”")) or not text else f"{text}."
