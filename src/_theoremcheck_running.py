"""All that the pytest plugin and theoremcheck share: the running test, and what was reported.

It stands alone, since the plugin must not import theoremcheck in a project that does not use it.
"""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Running:
    """A test, or a `part` of a run that has a name of its own, such as a fixture.

    Each check that it makes leaves a record in `entries`. Outside pytest there is no `node`.
    The claims that it has made and left `unjudged` are kept by their ids, with their places.
    """

    node: Any = None
    part: str = ""
    assertions: int = 0
    entries: list[str] = field(default_factory=list)
    unjudged: dict[int, tuple[Any, str]] = field(default_factory=dict)


class CheckCall(functools.partial[Any]):
    """What `@verify` hands to a test. A test that forgets to call it must not pass."""

    called = False
    # How the checks of its subject were narrowed and, on the first of them, by how many.
    narrowed, left_out = "", 0

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        self.called = True
        return super().__call__(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<check {self.args[0].name}>"


@dataclass
class Heard:
    """Each parcel of records beside whether its test passed, and what the other reports said."""

    parcels: list[tuple[bool, str]] = field(default_factory=list)
    not_collected: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    passed: int = 0
    failed_without_a_check: int = 0
    finished: int = 0


def mentions_us(file: Path) -> bool:
    """An assertion is unknown until it runs, so this is the only sign that a file may hold one."""
    return file.is_file() and b"theoremcheck" in file.read_bytes()


def ours(node_ids: list[str], config: Any) -> list[str]:
    """Those in files that use theoremcheck."""
    is_ours = functools.cache(lambda file: mentions_us(config.rootpath / file))
    return [each for each in node_ids if is_ours(each.partition("::")[0])]


# Not a context variable, which the threads that a test starts would not see.
_STACK: list[Running] = []


def running() -> Running:
    return _STACK[-1] if _STACK else Running()


@contextmanager
def inside(test: Running) -> Iterator[None]:
    _STACK.append(test)
    try:
        yield
    finally:
        _STACK.pop()
