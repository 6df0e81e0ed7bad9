"""Ctrl-C, SIGTERM and a closed terminal, which all stop a run and keep what it has finished."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_heard = threading.Event()


class Interrupted(KeyboardInterrupt):
    def __init__(self, record: Any) -> None:
        self.record = record


def interrupted() -> bool:
    """True even if the exception was swallowed, as a finaliser or an import can do."""
    return _heard.is_set()


def _interrupt(*_: object) -> None:
    _heard.set()
    raise KeyboardInterrupt


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        with _handled_by(_interrupt):
            yield
    finally:
        _heard.clear()


def undisturbed() -> AbstractContextManager[None]:
    """For saving results and stopping workers, which a second Ctrl-C must not cut short."""
    return _handled_by(lambda *_: None)


@contextmanager
def _handled_by(handler: Callable[..., None]) -> Iterator[None]:
    """A signal that the host program ignores, or handles in its own way, stays so."""
    usual = (signal.SIG_DFL, signal.default_int_handler, _interrupt)
    before: dict[int, Any] = {}
    if threading.current_thread() is threading.main_thread():
        numbers = [n for n in _SIGNALS if signal.getsignal(n) in usual]
        before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
