"""A scenario's arguments in words, so that a reader can check a card with a pencil."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from theoremcheck.models import LinearModel, NoiseLaw, RandomDesign

_MOST_NUMBERS, _LONGEST = 9, 90
_GREEK = {
    "lam": "λ",
    "rho": "ρ",
    "tau": "τ",
    "eta": "η",
    "alpha": "α",
    "beta": "β",
    "phi": "φ",
    "kappa": "κ",
}


def in_words(arguments: Mapping[str, Any], meanings: Mapping[str, str]) -> str:
    """`meanings` are by name, with {} for the value. An empty one leaves its argument out."""

    def spelled(name: str, value: Any) -> str:
        text = _one(_GREEK.get(name, name.replace("_", " ")), value, meanings)
        if name not in meanings or isinstance(value, SearchStrategy) or not text:
            return text
        return meanings[name].format(text.partition(" = ")[2])

    return "; ".join(filter(None, map(spelled, arguments, arguments.values())))


def _one(name: str, value: Any, meanings: Mapping[str, str]) -> str:
    if isinstance(value, SearchStrategy):
        return f"{name}: searched over many inputs"
    if isinstance(value, LinearModel):
        facts = [f"X is {value.n} × {value.d}", f"σ = {_numbers(value.sigma)}"]
        facts += [
            f"w* = {_numbers(value.weights)}",
            f"c = {_numbers(value.signal)}",
            f"τ = {value.tau:.4g}",
        ]
        facts.append(f"{value.law.name} noise{', not white' * (value.mixing is not None)}")
        return ", ".join(
            facts + (["a mean that is not linear"] if value.offset is not None else [])
        )
    if isinstance(value, RandomDesign):
        sizes = f"n = {value.n}, d = {value.d}, ‖w*‖ = {value.rho:.4g}, τ = {value.tau:.4g}"
        return f"{sizes}, {value.entries.name} entries"
    if isinstance(value, NoiseLaw):
        return f"{name}: {value.name}"
    if value is None or value is False:
        return ""
    if value is True:
        return f"with {name}"
    if is_dataclass(value):
        return in_words({each.name: getattr(value, each.name) for each in fields(value)}, meanings)
    if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind in "biuf":
        return f"{name} = {_numbers(value)}"
    text = getattr(value, "__name__", None) or str(value)
    # An address would differ from run to run.
    return (
        f"{name} = {text}"
        if len(text) <= _LONGEST and "0x" not in text and text != "<lambda>"
        else ""
    )


def _numbers(values: Any) -> str:
    array = np.asarray(values, dtype=float)
    if array.ndim > 1 or array.size > _MOST_NUMBERS:
        return (
            f"{' × '.join(map(str, array.shape))} numbers from {array.min():.4g} to "
            f"{array.max():.4g}"
        )
    text = ", ".join(f"{each:.4g}" for each in array.ravel().round(12) + 0.0)
    return f"({text})" if array.ndim else f"{float(array):.4g}"
