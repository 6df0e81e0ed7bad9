"""A long-lived program that answers requests, and is never waited for without a deadline."""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from theoremcheck._base import DeclarationError
from theoremcheck._threads import ONE_THREAD

# It takes a whole reply off the front of a buffer, if one is there.
Splitter = Callable[[bytearray], bytes | None]

_KEPT_OF_STDERR, _LONGEST_REPLY, _BEAT = 300, 2**28, 0.2
# However we end, our end of its input closes. It then kills the program and all that it started.
_GUARD = "import os, sys; sys.stdin.read(); os.killpg(int(sys.argv[1]), 9)"


class Broken(Exception):
    """The program can answer no more. The message completes "It ..."."""


class Process:
    """With `own_pipes`, it is told two files to read and write, and may print as it likes."""

    def __init__(self, words: Sequence[str], own_pipes: bool = False) -> None:
        if sys.platform == "win32":
            raise DeclarationError("Other programs cannot be called on Windows. Use WSL.")
        (its_input, self._input), (self._output, its_output) = os.pipe(), os.pipe()
        self._stderr, its_stderr = os.pipe()
        self._said, self._received = b"", bytearray()
        # What it said of itself when it started.
        self.greeting: dict[str, Any] = {}
        held = contextlib.ExitStack()
        self.close = weakref.finalize(self, _release, held, os.getpid())
        for ours in (self._input, self._output, self._stderr):
            os.set_blocking(ours, False)
            held.callback(os.close, ours)
        pair = (its_input, its_output) if own_pipes else ()
        try:
            self._program = subprocess.Popen(
                [*words, *(f"/dev/fd/{each}" for each in pair)],
                stdin=subprocess.DEVNULL if own_pipes else its_input,
                stdout=subprocess.DEVNULL if own_pipes else its_output,
                stderr=its_stderr,
                pass_fds=pair,
                env=ONE_THREAD | dict(os.environ),
                start_new_session=True,
            )
        except OSError as error:
            self.close()
            raise DeclarationError(
                f"Cannot run {words[0]}: {error.strerror}. Check its path, and that it is "
                "executable."
            ) from None
        finally:
            for its in (its_input, its_output, its_stderr):
                os.close(its)
        held.callback(_kill, self._program)
        guard = [sys.executable, "-IS", "-c", _GUARD, str(self._program.pid)]
        nowhere = subprocess.DEVNULL
        held.callback(
            _kill,
            subprocess.Popen(
                guard, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
            ),
        )

    @property
    def is_alive(self) -> bool:
        return self.close.alive

    def replies(
        self, requests: bytes, split: Splitter, timeout: float, beat: Callable[[], object]
    ) -> Iterator[bytes]:
        """It reads while it writes, so no side waits for the other. Each reply has `timeout`."""
        unsent, deadline = memoryview(requests), time.monotonic() + timeout
        with selectors.PollSelector() as pipes:
            pipes.register(self._output, selectors.EVENT_READ)
            pipes.register(self._stderr, selectors.EVENT_READ)
            pipes.register(self._input, selectors.EVENT_WRITE)
            while True:
                while (reply := split(self._received)) is not None:
                    yield reply
                    deadline = time.monotonic() + timeout
                beat()
                if time.monotonic() > deadline:
                    how = "did not read its input" if unsent else "gave no answer"
                    raise self.broken(f"hung: it {how} within the timeout of {timeout:g} s")
                ready = {key.fd for key, _ in pipes.select(_BEAT)}
                if self._input in ready and not (unsent := self._rest_of(unsent)):
                    pipes.unregister(self._input)
                if self._stderr in ready and not self._listen():
                    pipes.unregister(self._stderr)
                if self._output in ready:
                    self._receive()
                elif not ready and self._program.poll() is not None:
                    raise self._ended()

    @property
    def surplus(self) -> bytes:
        """What it has written that nobody asked for."""
        with contextlib.suppress(BlockingIOError):
            self._received += os.read(self._output, 2**16)
        return bytes(self._received).strip()

    def broken(self, how: str) -> Broken:
        self._listen()
        self.close()
        said = " ".join(self._said.decode(errors="replace").split())
        return Broken(f"{how}. The end of its stderr: “{said}”" if said else how)

    def _rest_of(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._input, unsent) :]
        except BrokenPipeError:
            return unsent[:0]  # Its output will say why.

    def _listen(self) -> bool:
        try:
            more = os.read(self._stderr, 2**20)
        except BlockingIOError:
            return True
        self._said = (self._said + more)[-_KEPT_OF_STDERR:]
        return bool(more)

    def _receive(self) -> None:
        if not (more := os.read(self._output, 2**20)):
            raise self._ended()
        self._received += more
        if len(self._received) > _LONGEST_REPLY:
            raise self.broken(
                f"wrote over {_LONGEST_REPLY >> 20} MB, and did not finish its answer"
            )

    def _ended(self) -> Broken:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._program.wait(1)
        if (code := self._program.returncode) is None:
            return self.broken("crashed: it closed its output before it had answered")
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return self.broken(f"crashed: it ended before it had answered ({how})")


def _release(held: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A fork has a copy of this object, and no program of its own.
        held.close()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with process, contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
