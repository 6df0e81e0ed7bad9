"""The guard against a `generate` that repeats itself, whose data would pass for independent."""

from theoremcheck._base import DeclarationError

from .measures import Estimates
from .replicates import Experiment


def doubts_about(experiment: Experiment, estimates: Estimates) -> list[str]:
    """Fixed data are right for a random method, and in a cell that has no noise."""
    frame, cells = estimates.frame, experiment.cells
    idle = [place for place, cell in enumerate(cells) if not experiment.uses_rng[cell.key]]
    if not idle:
        return []
    plain = estimates.usable & ~frame["method"].isin(experiment.random_methods).to_numpy()
    # A bootstrap is random in its error alone, so its estimate tells as much.
    telling = plain if plain.any() else estimates.usable
    distinct = frame["estimate"][telling].groupby(estimates.group[telling]).nunique()
    if len(idle) == len(cells) and distinct.max() == 1:
        raise DeclarationError(
            "generate does not use its rng, and every replicate gave the same estimate. Take all "
            "randomness from the rng that it is given, and never seed a generator."
        )
    where = f" in {'; '.join(cells[place].name for place in idle)}" * (len(idle) < len(cells))
    return [
        f"generate does not use its rng{where}, so its data are the same in every replicate, or "
        "no seed replays them."
    ]
