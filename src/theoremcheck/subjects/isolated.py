"""A subject in a process of its own, so that a hang or a crash costs one fit.

This guards against accidents. It is no security sandbox: the subject can do all that its user can.
"""

import contextlib
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import fields
from importlib import metadata
from typing import Any

from theoremcheck._base import DeclarationError

from .calling import Outcome, describe_exception
from .problem import Problem
from .subject import Elsewhere, Subject
from .targets import Recipe

_IMPORT_SECONDS = 120.0
# After one hang, a fit gets this many times the slowest so far, so that forty more cost little.
_PATIENCE, _LEAST_SECONDS = 100, 1.0
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Isolated(Elsewhere):
    """Starts the process when it is first needed, and again after it dies."""

    def __init__(self, recipe: Recipe, timeout: float) -> None:
        self._recipe, self._timeout = recipe, timeout
        self._process: Any = None
        self._expected: deque[Problem] = deque()
        self._slowest = 0.0
        self.distributions: list[str] = []

    def subject(self, meanwhile: Callable[[], object] = object) -> Subject:
        """A subject with the real one's kind and options, whose fits are made by the process."""
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self._process = subprocess.Popen(command, env=_ONE_THREAD | dict(os.environ), **pipes)
        self._send([self._recipe], max(self._timeout, _IMPORT_SECONDS))
        meanwhile()
        reply = self._receive()
        if isinstance(reply, Outcome):
            reply = f"Importing {self._recipe.place} {reply.message}. Check that it imports."
        if isinstance(reply, str):
            self.close()
            raise DeclarationError(reply)
        kind, options, self.distributions = reply
        return kind(self, **options)

    def expect(self, problems: Sequence[Problem]) -> None:
        while self._expected:
            self.ask(self._expected[0])
        if self._process is None:
            self.subject()
        self._expected.extend(problems)
        # A copy leaves behind all that the problem has cached.
        self._send([problem.but() for problem in problems], self._timeout)

    def ask(self, problem: Problem) -> Outcome:
        if not (self._expected and self._expected[0] is problem):
            self.expect([problem])
        self._expected.popleft()
        return self._receive()

    def _send(self, requests: Sequence[object], timeout: float) -> None:
        with contextlib.suppress(OSError):  # If it has died, receiving will say how.
            pickle.dump((requests, timeout), self._process.stdin)
            self._process.stdin.flush()

    def _receive(self) -> Any:
        try:
            reply, seconds = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return Outcome(trouble="died", message=self._post_mortem())
        if isinstance(reply, Outcome):
            self._slowest = max(self._slowest, seconds)
        return reply

    def _post_mortem(self) -> str:
        hung, code = b"Timeout (" in self._process.stderr.read(), self._process.wait()
        self.close()
        if hung:
            self._timeout = min(self._timeout, max(_PATIENCE * self._slowest, _LEAST_SECONDS))
            return "hung: it gave no answer within the timeout"
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return f"crashed the interpreter: {how}"

    def close(self) -> None:
        self._expected.clear()
        if process := self._process:
            self._process = None
            process.kill()
            with contextlib.suppress(OSError), process:
                pass


def serve() -> None:
    """The other end: build the subject, then answer until the pipe closes."""
    requests, replies, alarm = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.dup(2)
    # The subject may print, or read input, without touching our pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)

    def let_go() -> None:
        """A fork that held our pipes open would hide this process's death."""
        for pipe in (requests.fileno(), replies.fileno(), alarm):
            os.dup2(nowhere, pipe)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=let_go)
    subject = None
    while requests.peek(1):
        batch, timeout = pickle.load(requests)
        for request in batch:
            start = time.perf_counter()
            # This watchdog is a C thread, so it fires even in a loop that never releases the GIL.
            faulthandler.dump_traceback_later(timeout, exit=True, file=alarm)
            if subject is None:
                subject, reply = _built(request)
            else:
                reply = subject.ask(request)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump((reply, time.perf_counter() - start), replies)
            replies.flush()
    os._exit(0)  # Threads that the subject left running must not keep the process alive.


def _built(recipe: Recipe) -> tuple[Subject | None, Any]:
    try:
        subject = recipe.build()
    except DeclarationError as error:
        return None, str(error)
    except Exception as error:
        return (
            None,
            f"Setting up {recipe.attribute} {describe_exception(error)}. Check its options.",
        )
    names = [f.name for f in fields(subject) if f.init and f.name not in ("target", "parameters")]
    package = recipe.place.split(".")[0] if recipe.source is None else ""
    known = not package or package in ("numpy", "scipy", "sklearn", "statsmodels")
    distributions = [] if known else metadata.packages_distributions().get(package, [])
    return subject, (type(subject), {name: getattr(subject, name) for name in names}, distributions)
