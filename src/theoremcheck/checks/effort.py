"""How much of a verification to run, and how its fits are shared among the checks."""

from collections.abc import Mapping
from dataclasses import dataclass

from theoremcheck._base import DeclarationError

# Before the checks, this many plain fits show that the subject answers at all.
_TRIAL_FITS = 3
# Each check is fed up to its quick run, then up to this, then in full.
_MODEST = 32


@dataclass(frozen=True)
class Appetite:
    """The fits that a check makes in a quick run and in a full one, and the fewest of any use.

    A check that stops as soon as it can decide gives the `usual` number, which is far under those.
    """

    quick: int
    full: int
    least: int = 1
    takes_more: bool = False
    usual: int = 0


@dataclass(frozen=True)
class Effort:
    quick: bool = False
    max_fits: int | None = None

    def __post_init__(self) -> None:
        fits = self.max_fits
        if fits is not None and not (isinstance(fits, int) and fits > _TRIAL_FITS):
            raise DeclarationError(
                f"max_fits is {fits!r}. Pass a whole number, {_TRIAL_FITS + 1} or more."
            )

    def shares(self, appetites: Mapping[str, Appetite]) -> dict[str, int]:
        """The most fits for each check, by name. A check that gets none is left out."""
        wanted = {name: a.quick if self.quick else a.full for name, a in appetites.items()}
        if self.max_fits is None:
            return {name: fits for name, fits in wanted.items() if fits}
        shares, left = dict.fromkeys(wanted, 0), self.max_fits - _TRIAL_FITS
        for most in (
            lambda a: min(a.quick, a.least),
            lambda a: a.usual,
            lambda a: 2 * a.usual,
            lambda a: 8 * a.usual,
            lambda a: a.quick,
            lambda a: _MODEST,
            lambda a: a.full,
        ):
            for name, appetite in appetites.items():
                fits = min(most(appetite), wanted[name], shares[name] + left)
                if fits >= max(appetite.least, shares[name]):
                    shares[name], left = fits, left - (fits - shares[name])
        hungry = [name for name, appetite in appetites.items() if appetite.takes_more]
        for name in hungry:
            shares[name] += left // len(hungry)
        return {name: fits for name, fits in shares.items() if fits}
