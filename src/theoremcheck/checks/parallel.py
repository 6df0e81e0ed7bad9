"""The same work in this process, on several cores or on a cluster."""

import pickle
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from multiprocessing import parent_process
from typing import Any, TypeVar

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

    A cluster lacks the user's module, so the one named `home` is sent along. Its workers outlive
    the run, so `tidy` is called on each at the end.
    """
    if not (isinstance(jobs, int) and (jobs >= 1 or jobs == -1)):
        raise DeclarationError(f"jobs is {jobs!r}. Pass 1 or more, or -1 for every core.")
    if scheduler:
        yield from _on_cluster(work, tasks, scheduler, home, tidy)
    elif jobs == 1:
        yield from map(work, tasks)
    else:
        from joblib import Parallel, delayed

        pool = Parallel(jobs, return_as="generator_unordered", batch_size=1, pre_dispatch="all")
        yield from pool(delayed(_deaf_to_interrupts)(work, task) for task in tasks)


def _deaf_to_interrupts(work: Callable[[Task], Done], task: Task) -> Done:
    """Ctrl-C reaches every process of a terminal. The parent alone should act on it."""
    if parent_process():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    return work(task)


def _unpickle_and_run(pickled: bytes, task: Any) -> Any:
    return pickle.loads(pickled)(task)


def _on_cluster(
    work: Callable[[Task], Done], tasks: Sequence[Task], address: str, home: str, tidy: Any
) -> Generator[Done, None, None]:
    try:
        import cloudpickle
        from distributed import Client, as_completed
    except ImportError:
        raise DeclarationError(
            "A scheduler needs dask.distributed. Install the dask extra."
        ) from None
    sent = (
        [sys.modules[home]] if home in sys.modules and not home.startswith("theoremcheck") else []
    )
    for module in sent:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickled = cloudpickle.dumps(work)
    finally:
        for module in sent:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DeclarationError(
            f"No scheduler answers at {address}: {error}. Check the address."
        ) from None
    with client:
        shared = client.submit(bytes, pickled, pure=False)
        futures = [client.submit(_unpickle_and_run, shared, task, pure=False) for task in tasks]
        try:
            for _, done in as_completed(futures, with_results=True, loop=client.loop):
                yield done
        finally:
            client.cancel(futures)
            if tidy:
                client.run(tidy, on_error="ignore")
