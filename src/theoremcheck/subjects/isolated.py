"""A subject in a process of its own, so that a hang or a crash costs one fit.

This guards against accidents. It is no security sandbox: the subject can do all that its user can.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck._threads import ONE_THREAD

from . import child
from .caller import IMPORT_SECONDS, Call, Caller, Pending, Reply

_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")


class _Killed(WorkerLost):
    """The process ended by a signal that another process may have sent."""


@dataclass(eq=False)
class _Slot:
    call: Call
    reply: Reply | None = None


class Isolated(Caller):
    """Starts the process when it is first needed, and again after it dies.

    There, `address.try_to_load()` gives a caller, and a reply, which is text on an error.
    """

    def __init__(self, address: Any, timeout: float) -> None:
        self._address, self._timeout = address, timeout
        self._process: Any = None
        self._resources = contextlib.ExitStack()
        self._sent: deque[_Slot] = deque()

    def load(self, meanwhile: Callable[[], object] = object) -> Any:
        try:
            self._spawn()
            self._send([self._address], max(self._timeout, IMPORT_SECONDS))
            meanwhile()
            reply = self._receive()
            if isinstance(reply, Reply):
                reply = f"Importing {self._address.place} {reply.message}. Check that it imports."
            if isinstance(reply, str):
                raise DeclarationError(reply)
        except BaseException:
            self.close()
            raise
        return reply

    def _spawn(self) -> None:
        # Unlike a pipe, a file takes any amount without a reader.
        self._alarm = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._writer = self._resources.enter_context(ThreadPoolExecutor(1))
        lifeline, ours = os.pipe()
        self._resources.callback(os.close, ours)
        self._resources.callback(os.close, lifeline)
        code = f"from {child.__name__} import serve; serve({lifeline})"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._alarm,
            env=ONE_THREAD | dict(os.environ),
            pass_fds=[] if sys.platform == "win32" else [lifeline],
            # Ctrl-C is for us, and what the subject starts can be killed with it.
            start_new_session=True,
        )
        while self._process.stdout.readline() not in (child.READY, b""):
            pass

    def start(self, calls: Sequence[Call]) -> list[Pending]:
        slots = [_Slot(call) for call in calls]
        self._queue(slots)
        return [partial(self._wait, slot) for slot in slots]

    def _queue(self, slots: list[_Slot]) -> None:
        if self._process is None:
            self.load()
        self._send([slot.call for slot in slots], self._timeout)
        self._sent += slots

    def _wait(self, slot: _Slot) -> Reply:
        """A death loses the calls that were queued. Each is made again only if it is wanted."""
        while slot.reply is None:
            if slot not in self._sent:
                self._queue([slot])
            first = self._sent.popleft()
            try:
                first.reply = self._receive()
            except _Killed as killed:
                first.reply = self._once_more(first, killed)
        return slot.reply

    def _once_more(self, slot: _Slot, killed: _Killed) -> Reply:
        """It is the subject's doing, as by using up the memory, only if it happens again."""
        self._queue([slot])
        try:
            self._receive()
        except _Killed:
            return Reply(trouble="died", message=f"crashed the interpreter: {killed}")
        self.close()
        raise WorkerLost(f"the process that ran your code was stopped from outside ({killed})")

    def _send(self, requests: Sequence[object], timeout: float) -> None:
        """A process that is busy may be waiting for us to read, so a thread writes to it."""
        self._allowed, pipe, message = (
            timeout,
            self._process.stdin,
            pickle.dumps((requests, timeout)),
        )

        def write() -> None:
            with contextlib.suppress(OSError):  # If it has died, receiving will say how.
                pipe.write(message)
                pipe.flush()

        if self._sent:
            self._writer.submit(write)
        else:
            write()

    def _receive(self) -> Any:
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return Reply(trouble="died", message=self._post_mortem())

    def _post_mortem(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(self._timeout)
        self._alarm.seek(0)
        code, hung = self._process.returncode, b"Timeout (" in self._alarm.read()
        self.close()
        if hung or code is None:
            return f"hung: it gave no answer within the timeout of {self._allowed:g} s"
        if -code in [getattr(signal, name, None) for name in _FROM_OUTSIDE]:
            raise _Killed(signal.strsignal(-code))
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return f"crashed the interpreter: {how}"

    def close(self) -> None:
        self._sent.clear()
        process, self._process = self._process, None
        with self._resources, contextlib.suppress(OSError):
            if process:
                with process:
                    _kill_with_its_group(process)


def _kill_with_its_group(process: Any) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
