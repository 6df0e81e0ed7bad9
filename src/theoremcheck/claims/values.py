"""The numbers in what a user hands to a claim."""

from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError


def as_they_are_now(values: Any) -> Any:
    """A copy, since a claim is judged later, and a loop may go on writing into its array."""
    if isinstance(values, list | tuple):
        return (list if isinstance(values, list) else tuple)(map(as_they_are_now, values))
    return values.copy() if isinstance(values, np.ndarray) or hasattr(values, "iloc") else values


def unmasked(values: Any) -> Any:
    """With NaN for each masked entry. NumPy would use the number under the mask."""
    if isinstance(values, list | tuple):
        return [each if np.isscalar(each) else unmasked(each) for each in values]
    return np.where(values.mask, np.nan, values.data) if np.ma.is_masked(values) else values


def as_numbers(values: Any, name: str, *, complex_too: bool = False) -> Array:
    """In double precision, with a masked entry as NaN."""
    array = np.asarray(unmasked(values))
    mixed = array.dtype == object and any(map(np.iscomplexobj, array.flat))
    try:
        if (mixed or array.dtype.kind == "c") and complex_too:
            return array.astype(complex)
        if array.dtype.kind in "biufO" and not mixed:
            return array.astype(float, copy=False)
    except (TypeError, ValueError):
        pass
    raise DeclarationError(
        f"The {name} is {values!r}. Pass real numbers. Of complex ones, only Exact can claim that "
        "they are equal: otherwise claim their real and imaginary parts."
    )


def as_whole_numbers(values: Any) -> Array | None:
    """As Python's integers, which never round or overflow, if that is what they all are."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "fc":
        return None
    array = np.array(values, dtype=object)
    if not all(isinstance(each, int | np.integer | np.bool) for each in array.flat):
        return None
    return np.vectorize(int, otypes=[object])(array)
