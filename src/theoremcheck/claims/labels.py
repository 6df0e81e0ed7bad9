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
        _require_levels_in_one_order(own, wanted)
        if own.equals(wanted):
            continue
        if own.is_unique and len(own) == len(wanted) and set(own) == set(wanted):
            values = values.take(own.get_indexer(wanted), axis=values.ndim - 1 - axis)
        elif not (_only_counts(own) or _only_counts(wanted)) or _share_a_label(own, wanted):
            raise DeclarationError(
                f"The labels {list(own[:8])} do not match {list(wanted[:8])}. Give both the same "
                "labels, each once, or compare by position with .to_numpy()."
            )
    return values


def _require_levels_in_one_order(own: Any, wanted: Any) -> None:
    """Swapped levels may be the same table, or a claim that it is symmetric."""
    names, others = list(getattr(own, "names", [])), list(getattr(wanted, "names", []))
    if names != others and len(names) > 1 and set(names) == set(others):
        raise DeclarationError(
            f"The levels {names} and {others} are in different orders. Use reorder_levels to match "
            "them by name, or rename_axis to match them as they stand."
        )


def _only_counts(index: Any) -> bool:
    """0, 1, 2... is what pandas puts where nobody gave a label."""
    return list(index) == list(range(len(index)))


def _share_a_label(own: Any, wanted: Any) -> bool:
    """Then those counts may be labels too, as 0 to 5 are beside 1 to 6. A list has none."""
    return not isinstance(wanted, range) and not set(own).isdisjoint(wanted)
