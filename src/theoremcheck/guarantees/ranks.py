"""One round of simulation-based calibration. It runs in the subject's process."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.subjects.caller import NotOffered

LIKELIHOOD, LIKENESS = "the log-likelihood", "the likeness of new data to the old"
DISTANCE = "the distance from the centre of the prior of "
_MOST_QUANTITIES, _LIKELIHOODS, _REPLICATES = 100, 32, 8


@dataclass(frozen=True)
class Round:
    fit: Callable[..., Any]
    prior: Callable[..., Any]
    simulate: Callable[..., Any]
    log_likelihood: Callable[..., Any] | None

    @cached_property
    def _centres(self) -> dict[str, float]:
        rng = np.random.default_rng(0)
        some = [self.prior(rng) for _ in range(101)]
        draws = {name: np.array([each[name] for each in some], float) for name in some[0]}
        return {name: float(np.median(chain)) for name, (_, chain) in _entries(some[0], draws)}

    def __call__(self, data_seed: int, fit_seed: int) -> dict[str, Any]:
        """The truth's ranks, as shares; the draws' sum; and their least effective number."""
        rng = np.random.default_rng(data_seed)
        truth = self.prior(rng)
        if not isinstance(truth, Mapping):
            raise NotOffered(
                f"has a prior that returned a {type(truth).__name__}. Return a dict of parameters "
                "by name"
            )
        data = self.simulate(rng, truth)
        draws = _read(self.fit(data, np.random.default_rng(fit_seed)), truth)
        values = dict(_entries(truth, draws))
        if len(values) > _MOST_QUANTITIES:
            raise NotOffered(
                f"has a prior of {len(values)} numbers, and the limit is {_MOST_QUANTITIES}"
            )
        effective = min(_effective(chain) for _, chain in values.values())
        # The ranks of a location are uniform under a flat prior too. Those of its distance are not.
        for name, (true, chain) in list(values.items()):
            centre = self._centres[name]
            values[f"{DISTANCE}{name}"] = abs(true - centre), np.abs(chain - centre)
        # Ranks of the parameters alone are passed by the prior. One that involves the data is not.
        name, score, count = (
            (LIKELIHOOD, lambda each: self.log_likelihood(each, data), _LIKELIHOODS)
            if self.log_likelihood
            else (LIKENESS, lambda each: _likeness(self.simulate(rng, each), data), _REPLICATES)
        )
        size = len(next(iter(draws.values())))
        places = np.unique(np.linspace(0, size - 1, count).astype(int))
        scores = [np.sum(score({k: v[place] for k, v in draws.items()})) for place in places]
        values[name] = np.sum(score(truth)), np.array(scores)
        if np.isnan([values[name][0], *scores]).any():
            raise NotOffered(f"gave draws at which {name} is NaN")
        ranks = {name: _rank(true, chain, rng) for name, (true, chain) in values.items()}
        return {
            "ranks": ranks,
            "sum": float(sum(each.sum() for each in draws.values())),
            "effective": effective,
        }


def _read(draws: Any, truth: Mapping[str, Any]) -> dict[str, Array]:
    if missing := [name for name in truth if not (hasattr(draws, "keys") and name in draws)]:
        raise NotOffered(
            f"returned no draws of {missing[0]}. Return a dict of arrays, with the prior's names"
        )
    found = {name: np.asarray(draws[name]) for name in truth}
    for name, values in found.items():
        count = next(iter(found.values())).shape[:1]
        if not (count and count[0]) or values.shape != (*count, *np.shape(truth[name])):
            raise NotOffered(
                f"returned {name} of shape {values.shape}. Put the draws along the first "
                f"axis, and the shape {np.shape(truth[name])} after it"
            )
        if not np.isfinite(values).all():
            raise NotOffered(f"returned NaN or infinity in {name}")
    return found


def _entries(
    truth: Mapping[str, Any], draws: Mapping[str, Array]
) -> Iterator[tuple[str, tuple[Any, Array]]]:
    for name, value in truth.items():
        for place in np.ndindex(np.shape(value)):
            yield (
                f"{name}{list(place) if place else ''}",
                (np.asarray(value)[place], draws[name][:, *place]),
            )


def _rank(true: float, chain: Array, rng: Rng) -> float:
    """Ties are broken by lot, so that it is uniform on (0, 1) for discrete parameters too."""
    return float(np.sum(chain < true) + rng.random() * (np.sum(chain == true) + 1)) / (
        len(chain) + 1
    )


def _effective(chain: Array) -> float:
    """Its length, if its draws were independent. It takes the chain for an autoregression."""
    centred = chain - chain.mean()
    rho = centred[1:] @ centred[:-1] / (centred @ centred) if centred.any() else 0.0
    return float(len(chain) * (1 - rho) / (1 + rho)) if rho > 0.3 else np.inf


def _arrays(data: Any) -> Iterator[Array]:
    if isinstance(data, Mapping | tuple):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _arrays(each)
    elif isinstance(data, list) and not np.isscalar(next(iter(data), 0)):
        yield from _arrays(tuple(data))
    elif (array := np.asarray(data)).dtype.kind in "biuf" and array.size:
        yield array.astype(float)


def _likeness(new: Any, old: Any) -> float:
    """Any function of the two would do. This one is highest where their values are alike."""
    total = 0.0
    for one, other in zip(_arrays(new), _arrays(old), strict=False):
        gap = abs(one.mean() - other.mean()) + abs(one.std() - other.std())
        gap += np.abs(one - other).mean() if one.shape == other.shape else 0
        total -= gap / (other.std() or 1)
    return total
