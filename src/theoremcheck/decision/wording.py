"""Numbers in words."""

import math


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
