"""The guard against heavy tails: no verdict on a mean whose variance looks infinite."""

import numpy as np

from theoremcheck._base import Array

# A Pareto tail with a shape above ½ has no variance, so a standard error would mean nothing.
HEAVIEST_SHAPE = 0.5
_FEWEST_EXCESSES = 30


def _tail_length(draws: int) -> int:
    return int(3 * np.sqrt(draws))


def pareto_shape(excesses: Array) -> float:
    """Zhang and Stephens's estimate of a generalised Pareto shape, from sorted excesses."""
    m = len(excesses)
    grid = 30 + int(np.sqrt(m))
    quartile = excesses[int(m / 4 + 0.5) - 1]
    b = 1 / excesses[-1] + (1 - np.sqrt(grid / (np.arange(1, grid + 1) - 0.5))) / (3 * quartile)
    b = b[b != 0]  # Equal excesses can put a node on zero, where the likelihood reads 0/0.
    shapes = np.log1p(-np.outer(b, excesses)).mean(axis=1)
    log_likelihood = m * (np.log(-b / shapes) - shapes - 1)
    posterior = np.exp(log_likelihood - log_likelihood.max())
    return float(np.log1p(-(b @ posterior / posterior.sum()) * excesses).mean())


class Tail:
    """The largest distances of one statistic from its median: all that the guard needs."""

    def __init__(self, most_draws: int) -> None:
        self._keep = _tail_length(most_draws) + 1
        self._largest = np.empty(0)
        self._floor = -np.inf

    def add(self, distances: Array) -> None:
        self._largest = np.concatenate([self._largest, distances[distances > self._floor]])
        if len(self._largest) > 2 * self._keep:
            self._largest = np.partition(self._largest, -self._keep)[-self._keep :]
            self._floor = self._largest[0]

    def shape(self, draws: int, margin: float) -> float | None:
        """The estimated shape, or None where the tail is too short or too tied to matter."""
        length = min(_tail_length(draws) + 1, len(self._largest))
        top = np.sort(np.partition(self._largest, -length)[-length:])
        excesses = top[1:] - top[0]
        excesses = excesses[excesses > 1e-6 * (top[0] + margin)]
        if len(excesses) < _FEWEST_EXCESSES or top[-1] <= margin:
            return None
        return pareto_shape(excesses)
