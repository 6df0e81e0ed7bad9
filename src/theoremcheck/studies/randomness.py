"""The guard against a `generate` that repeats itself, whose data would pass for independent."""

import pandas as pd

from theoremcheck._base import DeclarationError

from .measures import Estimates
from .replicates import Experiment


def doubts_about(experiment: Experiment, estimates: Estimates) -> list[str]:
    """Fixed data are right for a random method."""
    frame, cells = estimates.frame, experiment.cells
    idle = [place for place, cell in enumerate(cells) if not experiment.uses_rng[cell.key]]
    if not idle:
        return []
    plain = estimates.usable & ~frame["method"].isin(experiment.random_methods).to_numpy()
    # A bootstrap is random in its error alone, so its estimate tells as much.
    telling = plain if plain.any() else estimates.usable
    answers = pd.Series(estimates.column("estimate")).fillna(pd.Series(estimates.column("p")))
    distinct = answers[telling].groupby(estimates.group[telling]).nunique()
    groups_a_cell = len(estimates.methods) * (len(experiment.estimands) or 1)
    most = distinct.groupby(distinct.index // groups_a_cell).max()
    if frozen := [place for place in idle if most.get(place) == 1]:
        raise DeclarationError(
            f"generate does not use its rng{_where(experiment, frozen)}, and every replicate gave "
            "the same estimate. Take all randomness from the rng that it is given, and never seed "
            "a generator. Where there is no noise, draw it all the same, and multiply it by zero."
        )
    where = _where(experiment, idle)
    return [
        f"generate does not use its rng{where}, so its data are the same in every replicate, or "
        "no seed replays them."
    ]


def _where(experiment: Experiment, places: list[int]) -> str:
    if len(places) == len(experiment.cells):
        return ""
    return f" in {'; '.join(experiment.cells[place].name for place in places)}"
