"""Stochastic gradient descent."""

import math
from collections.abc import Callable, Iterator
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Array, as_problem
from ._iterates import after, as_start, as_step_size

Order = Literal["random", "shuffled", "cyclic"]


def sgd(
    X: ArrayLike,
    y: ArrayLike,
    step_size: float | Callable[[int], float],
    steps: ArrayLike,
    *,
    rng: np.random.Generator | None = None,
    order: Order = "random",
    batch_size: int = 1,
    momentum: float = 0.0,
    start: ArrayLike | None = None,
) -> Array:
    """The weights after `steps` updates v ← βv + g, w ← w − ηv, from v = 0 and w = `start` or 0.

    g is the mean of xᵢ(xᵢᵀw − yᵢ) over `batch_size` rows, and β is `momentum`. With the defaults
    this is the LMS rule. η is `step_size`, or `step_size(t)` at update t = 0, 1, 2...

    The `order` "random" draws rows with replacement. "shuffled" passes through them in a new order
    each time, and "cyclic", which needs no `rng`, in the order given. The last batch of a pass
    holds the rows that are left.

    Each problem of a batch draws its own rows, so `start=np.zeros((k, d))` runs k independent
    chains. For the trajectory pass several counts as `steps`: the result is then (..., counts, d).
    """
    X, y = as_problem(X, y)
    w = as_start(X, y, start)
    if order not in get_args(Order):
        raise ValueError(f"order is {order!r}. Choose from {get_args(Order)}.")
    if order != "cyclic" and not isinstance(rng, np.random.Generator):
        raise ValueError(f'rng is {rng!r}. Pass np.random.default_rng(seed), or order="cyclic".')
    if not isinstance(batch_size, int | np.integer) or batch_size < 1:
        raise ValueError(f"batch_size is {batch_size!r}. Pass a whole number of rows, from 1 up.")
    if not 0 <= momentum < 1:
        raise ValueError(f"momentum is {momentum!r}. Pass a number from 0 up to, but below, 1.")

    def schedule(t: int) -> float:
        return as_step_size(step_size(t) if callable(step_size) else step_size)

    batches = _batches(rng, order, y.shape[-1], batch_size, chains=w[..., 0].size)
    return after(steps, _iterates(X, y, w, schedule, batches, momentum))


def _batches(
    rng: np.random.Generator | None, order: Order, n: int, size: int, chains: int
) -> Iterator[Array]:
    """The rows of each update, with a column for each chain."""
    while rng and order == "random":
        yield rng.integers(n, size=(size, chains))
    rows = np.broadcast_to(np.arange(n)[:, None], (n, chains))
    while True:
        if rng and order == "shuffled":
            rows = rng.permuted(rows, axis=0)
        yield from (rows[first : first + size] for first in range(0, n, size))


def _iterates(
    X: Array,
    y: Array,
    start: Array,
    schedule: Callable[[int], float],
    batches: Iterator[Array],
    momentum: float,
) -> Iterator[Array]:
    (n, d), chains = X.shape[-2:], start.shape[:-1]

    def first_rows(problems: tuple[int, ...]) -> Array:
        """Where each chain's problem begins, once the problems are laid end to end."""
        numbers = np.arange(math.prod(problems)).reshape(problems)
        return np.broadcast_to(n * numbers, chains).ravel()

    X_first, y_first = first_rows(X.shape[:-2]), first_rows(y.shape[:-1])
    # With the chains on the last axis, NumPy's inner loops are long even when d is small.
    features, w, labels = X.reshape(-1, d).T.copy(), start.reshape(-1, d).T.copy(), y.ravel()
    velocity = np.zeros_like(w)
    yield start
    for t, rows in enumerate(batches):
        x = features.take(X_first + rows, axis=1)
        errors = np.einsum("jic,jc->ic", x, w) - labels.take(y_first + rows)
        gradient = np.einsum("jic,ic->jc", x, errors / len(rows))
        velocity = momentum * velocity + gradient if momentum else gradient
        w = w - schedule(t) * velocity
        yield w.T.reshape(start.shape)
