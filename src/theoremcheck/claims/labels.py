"""pandas objects are matched by their labels, and never by position."""

from typing import Any

from theoremcheck._base import DeclarationError

# An index for each axis of a labelled object, and none for a plain array.
Labels = tuple[Any, ...]


def labels_of(values: Any) -> Labels:
    if isinstance(values, list | tuple) and values and (inner := labels_of(values[0])):
        return range(len(values)), *inner
    return tuple(values.axes) if hasattr(values, "iloc") else ()


def in_order(values: Any, labels: Labels) -> Any:
    """`values`, reordered to follow `labels`. Axes pair off from the last, as in broadcasting."""
    if isinstance(values, list | tuple):
        return [in_order(each, labels) for each in values]
    for axis, (own, wanted) in enumerate(zip(labels_of(values)[::-1], labels[::-1], strict=False)):
        if own.equals(wanted):
            continue
        if own.is_unique and len(own) == len(wanted) and set(own) == set(wanted):
            values = values.take(own.get_indexer(wanted), axis=values.ndim - 1 - axis)
        elif not (_only_counts(own) or _only_counts(wanted)):
            raise DeclarationError(
                f"The labels {list(own[:8])} do not match {list(wanted[:8])}. Give both the same "
                "labels, each once, or compare by position with .to_numpy()."
            )
    return values


def _only_counts(index: Any) -> bool:
    """0, 1, 2... is what pandas puts where nobody gave a label."""
    return list(index) == list(range(len(index)))
