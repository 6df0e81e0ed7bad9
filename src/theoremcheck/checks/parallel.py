"""The same work in this process, on several cores or on a cluster."""

import pickle
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from multiprocessing import parent_process
from typing import Any, TypeVar

import cloudpickle

from theoremcheck._base import DeclarationError

Task = TypeVar("Task")
Done = TypeVar("Done")

_CONNECT_SECONDS = 10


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
    if not (isinstance(jobs, int) and (jobs >= 1 or jobs == -1)):
        raise DeclarationError(f"jobs is {jobs!r}. Pass 1 or more, or -1 for every core.")
    if scheduler:
        yield from _on_cluster(_packed(work, home), tasks, scheduler, tidy)
    elif jobs == 1:
        yield from map(work, tasks)
    else:
        from joblib import Parallel, delayed

        packed = _packed(work, home)
        pool = Parallel(jobs, return_as="generator_unordered", batch_size=1, pre_dispatch="all")
        yield from pool(delayed(_deaf_to_interrupts)(packed, task) for task in tasks)


def _packed(work: Callable[[Task], Done], home: str) -> bytes:
    if home not in sys.modules or home.startswith("theoremcheck."):
        return cloudpickle.dumps(work)
    cloudpickle.register_pickle_by_value(sys.modules[home])
    try:
        return cloudpickle.dumps(work)
    finally:
        cloudpickle.unregister_pickle_by_value(sys.modules[home])


def _run(packed: bytes, task: Any) -> Any:
    return pickle.loads(packed)(task)


def _deaf_to_interrupts(packed: bytes, task: Any) -> Any:
    """Ctrl-C reaches every process of a terminal. The parent alone should act on it."""
    if parent_process():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    return _run(packed, task)


def _on_cluster(
    packed: bytes, tasks: Sequence[Any], address: str, tidy: Callable[[], None] | None
) -> Generator[Any, None, None]:
    try:
        from distributed import Client, as_completed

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
            for _, done in as_completed(futures, with_results=True, loop=client.loop):
                yield done
        finally:
            client.cancel(futures)
            if tidy:
                client.run(tidy, on_error="ignore")
