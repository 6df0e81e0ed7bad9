"""Searching the inputs of a scenario, with Hypothesis."""

import atexit
import functools
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from theoremcheck._base import Rng


def search(
    arguments: Mapping[str, Any], visit: Callable[[dict[str, Any]], None], rng: Rng, count: int
) -> None:
    """Visit `count` inputs. If a visit raises, the input is shrunk, and its exception raised."""
    strategies = {
        name: value if isinstance(value, st.SearchStrategy) else st.just(value)
        for name, value in arguments.items()
    }

    @hypothesis.seed(int(rng.integers(2**63)))
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.fixed_dictionaries(strategies))
    def each(drawn: dict[str, Any]) -> None:
        visit(drawn)

    with _nothing_left_behind():
        each()


@contextmanager
def _nothing_left_behind() -> Iterator[None]:
    """Hypothesis keeps a cache, which does not belong in the user's folder."""
    home: Any = storage_directory(intent_to_write=False)
    set_hypothesis_home_dir(_scratch().name)
    try:
        yield
    finally:
        set_hypothesis_home_dir(getattr(home, "path", home))


@functools.cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    scratch = tempfile.TemporaryDirectory(prefix="theoremcheck-")
    atexit.register(scratch.cleanup)
    return scratch
