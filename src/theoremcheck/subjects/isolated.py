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
from typing import Any

from theoremcheck._base import DeclarationError, WorkerLost
from theoremcheck._threads import ONE_THREAD
from theoremcheck.regression.problem import Problem

from . import child
from .calling import Outcome
from .subject import Elsewhere

_IMPORT_SECONDS = 120.0
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")


class _Killed(WorkerLost):
    """The process ended by a signal that another process may have sent."""


class Isolated(Elsewhere):
    """Starts the process when it is first needed, and again after it dies.

    There, `address.try_to_load()` gives the subject, and a reply, which is text on an error.
    """

    def __init__(self, address: Any, timeout: float) -> None:
        self._address, self._timeout = address, timeout
        self._process: Any = None
        self._resources = contextlib.ExitStack()
        self._expected: deque[Problem] = deque()

    def start(self, meanwhile: Callable[[], object] = object) -> Any:
        try:
            self._spawn()
            self._send([self._address], max(self._timeout, _IMPORT_SECONDS))
            meanwhile()
            reply = self._receive()
            if isinstance(reply, Outcome):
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

    def expect(self, problems: Sequence[Problem]) -> None:
        while self._expected:
            self.ask(self._expected[0])
        if self._process is None:
            self.start()
        self._expected.extend(problems)
        self._send(problems, self._timeout)

    def ask(self, problem: Problem) -> Outcome:
        try:
            return self._ask(problem)
        except _Killed as first:
            # It is the subject's doing, as by using up the memory, only if it happens again.
            try:
                self._ask(problem)
            except _Killed:
                return Outcome(trouble="died", message=f"crashed the interpreter: {first}")
            raise WorkerLost(f"the subject's process was stopped from outside ({first})") from None

    def _ask(self, problem: Problem) -> Outcome:
        if not (self._expected and self._expected[0] is problem):
            self.expect([problem])
        self._expected.popleft()
        return self._receive()

    def _send(self, requests: Sequence[object], timeout: float) -> None:
        self._allowed = timeout
        with contextlib.suppress(OSError):  # If it has died, receiving will say how.
            pickle.dump((requests, timeout), self._process.stdin)
            self._process.stdin.flush()

    def _receive(self) -> Any:
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return Outcome(trouble="died", message=self._post_mortem())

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
        self._expected.clear()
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
