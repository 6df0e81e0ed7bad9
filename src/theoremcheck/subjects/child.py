"""The process in which an isolated subject runs. It imports nothing heavy until it is set up."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from functools import partial
from typing import Any

# Whatever Python's start-up prints comes before this line.
READY = b"theoremcheck is ready\n"


def serve(lifeline: int) -> None:
    """Build the subject, then answer until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        _die_with_parent(lifeline)
    sys.stdout.flush()
    requests, replies, alarm = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), os.dup(2)
    # The subject may print, or read input, without touching our pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    os.ftruncate(alarm, 0)
    replies.write(b"\n" + READY)
    replies.flush()

    def let_go() -> None:
        """A fork that held our pipes open would hide this process's death."""
        for pipe in (requests.fileno(), replies.fileno(), alarm):
            os.dup2(nowhere, pipe)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=let_go)
    caller: Any = None
    while requests.peek(1):
        batch, timeout = pickle.load(requests)
        # This watchdog is a C thread, so it fires even in a loop that never releases the GIL.
        wind_up = partial(faulthandler.dump_traceback_later, timeout, exit=True, file=alarm)
        for request in batch:
            wind_up()
            if caller is None:
                # Importing a large library spends a tenth of its time collecting no garbage.
                gc.disable()
                caller, reply = request.try_to_load()
                gc.freeze()
                gc.enable()
            else:
                caller.beat, caller.timeout = wind_up, timeout
                reply = caller.call(request)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(reply, replies)
            replies.flush()
    os._exit(0)  # Threads that the subject left running must not keep the process alive.


def _die_with_parent(lifeline: int) -> None:
    """A guard waits for the parent's end of a pipe to close, then kills this whole group.

    It is an orphan, since joblib stops a worker by killing its descendants. That would kill a
    child before it could act, and spare whatever of the group is not, or not yet, a descendant.
    """
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # Where it is ignored, no child can be awaited.
    if (between := os.fork()) == 0:
        if os.fork() == 0:
            os.closerange(0, 3)
            os.read(lifeline, 1)
            os.killpg(0, signal.SIGKILL)
        os._exit(0)
    os.waitpid(between, 0)
    os.close(lifeline)
