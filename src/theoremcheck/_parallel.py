"""The same work in this process, on several cores or on a cluster."""

import functools
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from multiprocessing import parent_process
from typing import Any, TypeVar

from theoremcheck._base import DeclarationError, WorkerLost

Task = TypeVar("Task")
Done = TypeVar("Done")

_CONNECT_SECONDS = 10


def cores(jobs: int) -> int:
    if not (isinstance(jobs, int) and (jobs >= 1 or jobs == -1)):
        raise DeclarationError(f"jobs is {jobs!r}. Pass 1 or more, or -1 for every core.")
    if jobs != -1:
        return jobs
    from joblib import cpu_count

    return cpu_count()


def spread(
    work: Callable[[Task], Done],
    tasks: Sequence[Task],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    home: str = "",
    tidy: Callable[[], None] | None = None,
) -> Generator[Done, None, None]:
    """Results in the order that they finish. Closing the generator stops the workers.

    A worker may lack the user's module or hold an old copy, so the one named `home` is sent along.
    A cluster's workers outlive the run, so `tidy` is called on each at the end.
    """
    jobs = cores(jobs)
    if scheduler and jobs != 1:
        warnings.warn("jobs has no effect beside a scheduler, which has its workers.", stacklevel=2)
    if scheduler:
        yield from _on_cluster(_packed(work, home), tasks, scheduler, tidy)
    elif jobs == 1:
        yield from map(work, tasks)
    else:
        from joblib import Parallel, delayed

        packed = _packed(work, home)
        # If more are sent ahead than loky's queue holds, stopping it ends in a traceback.
        pool = Parallel(jobs, return_as="generator_unordered", batch_size=1, pre_dispatch=2 * jobs)
        try:
            yield from pool(delayed(_in_worker)(packed, task, os.getpid()) for task in tasks)
        except BrokenExecutor:
            raise WorkerLost("a worker was killed") from None


def _packed(work: Callable[[Task], Done], home: str) -> bytes:
    import cloudpickle

    if home not in sys.modules or home.startswith("theoremcheck."):
        return cloudpickle.dumps(work)
    cloudpickle.register_pickle_by_value(sys.modules[home])
    try:
        return cloudpickle.dumps(work)
    finally:
        cloudpickle.unregister_pickle_by_value(sys.modules[home])


def _run(packed: bytes, task: Any) -> Any:
    return pickle.loads(packed)(task)


def _in_worker(packed: bytes, task: Any, parent: int) -> Any:
    if parent_process():
        # Ctrl-C reaches every process of a terminal. The parent alone should act on it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _die_with(parent)
    return _run(packed, task)


@functools.cache
def _die_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # The parent may have died already, while this worker was starting.
    if parent in (os.getppid(), os.name == "posix" and getattr(parent_process(), "pid", None)):
        threading.Thread(target=watch, daemon=True).start()


def _on_cluster(
    packed: bytes, tasks: Sequence[Any], address: str, tidy: Callable[[], None] | None
) -> Generator[Any, None, None]:
    try:
        from distributed import Client, KilledWorker, as_completed

        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise DeclarationError(
            "A scheduler needs dask.distributed. Install the dask extra."
        ) from None
    except (OSError, ValueError) as error:
        raise DeclarationError(
            f"No scheduler answers at {address}: {error}. Check the address."
        ) from None
    with client:
        # As a task, and not as scattered data, it outlives the worker that holds it.
        shared = client.submit(bytes, packed, pure=False)
        futures = [client.submit(_run, shared, task, pure=False) for task in tasks]
        try:
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except CancelledError:
            raise WorkerLost("the cluster cancelled a task") from None
        except KilledWorker:
            raise WorkerLost("the cluster lost every worker that took one task") from None
        finally:
            client.cancel(futures)
            if tidy:
                client.run(tidy, on_error="ignore")
