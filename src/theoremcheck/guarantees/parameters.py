"""Points across the whole range of a law's parameters, and of each pair of them."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

Point = dict[str, float]

# For each sort of parameter: moderate values, and the far ends.
_VALUES: dict[str, tuple[Sequence[float], Sequence[float]]] = {
    "positive": ((0.1, 0.5, 1.0, 2.5, 9.0, 12.0, 40.0, 1000.0), (1e-3, 1e5, 1e8, 1e12, 1e16)),
    "whole": ((1, 2, 7, 25, 60, 1000), (10**5, 10**8, 10**12, 10**16)),
    "chance": ((0.001, 0.1, 0.3, 0.5, 0.7, 0.97), (1e-12, 1e-6, 1 - 1e-6)),
    "loc": ((-3.0, 100.0), (1e8,)),
    "scale": ((0.02, 30.0), (1e-8, 1e16)),
}
# Samplers of counts change their method at such a product of a number and a chance.
_MEANS = (0.9, 9.0, 31.0)


def shapes_of(law: Any) -> list[str]:
    return (law.shapes or "").replace(",", " ").split()


def is_valid(law: Any, point: Point) -> bool:
    with np.errstate(all="ignore"):
        return not np.isnan(law.support(**point)).any()


def points_of(law: Any, names: Sequence[str]) -> tuple[list[Point], list[Point]]:
    """The moderate ones, with the plainest first, and the far ones from the nearest."""
    shapes = shapes_of(law)
    starts = (
        dict(zip(shapes, each, strict=True))
        for each in product((2.5, 0.3, 25, 7, 60), repeat=len(shapes))
    )
    base: Point = next((each for each in starts if is_valid(law, each)), {})
    base |= {name: value for name, value in {"loc": 2.0, "scale": 3.0}.items() if name in names}
    if not hasattr(law, "pdf") and "loc" in base:
        base["loc"] = 2
    sorts = {name: name if name not in shapes else _sort_of(law, base, name) for name in base}
    moderate = {name: _VALUES[sort][0] for name, sort in sorts.items()}
    for name in (each for each in shapes if is_valid(law, base | {each: -2})):
        moderate[name] = (*moderate[name], -2, 0)

    def varied(values: Mapping[str, Sequence[float]]) -> Iterator[Point]:
        yield from (base | {name: value} for name in base for value in values[name])
        for pair in combinations(shapes, 2):
            yield from (
                base | dict(zip(pair, each, strict=True))
                for each in product(*(values[name] for name in pair))
            )

    near = [base, *varied(moderate), *_at_small_means(base, sorts, _VALUES["whole"][0])]
    ends = {name: (*_VALUES[sort][1], base[name]) for name, sort in sorts.items()}
    far = [*varied(ends), *_at_small_means(base, sorts, _VALUES["whole"][1])]
    far.sort(key=lambda point: max(np.abs(np.log10([abs(each) or 1 for each in point.values()]))))
    far += [point for point in near if is_valid(law, point) and _overflows(law, point)]
    near = [point for point in near if is_valid(law, point) and not _overflows(law, point)]
    near, far = ([*{str(p): p for p in each if is_valid(law, p)}.values()] for each in (near, far))
    return near, [point for point in far if point not in near]


def _overflows(law: Any, point: Point) -> bool:
    """Whether a draw, or its square, may be too large for a floating-point number."""
    with warnings.catch_warnings(action="ignore"):
        return hasattr(law, "pdf") and law.pdf(1e100, **point) * 1e100 > 1e-13


def _sort_of(law: Any, base: Point, name: str) -> str:
    if not is_valid(law, base | {name: base[name] + 0.25}) and isinstance(base[name], int):
        return "whole"
    # SciPy lets some counts be fractions, though no sampler of them does.
    if not hasattr(law, "pdf") and name in ("n", "M", "N", "r", "low", "high"):
        return "whole"
    return "positive" if any(is_valid(law, base | {name: v}) for v in (1.5, 30, 100)) else "chance"


def _at_small_means(base: Point, sorts: dict[str, str], counts: Sequence[float]) -> Iterator[Point]:
    wholes, chances = (
        [name for name in sorts if sorts[name] == sort] for sort in ("whole", "chance")
    )
    for whole, chance, count, mean in product(wholes, chances, counts, _MEANS):
        if mean < count / 2:
            yield base | {whole: count, chance: float(f"{mean / count:.3g}")}
