"""The kinds of claim. Each only describes; `decision` judges it.

A statistic is `f(rng, size)`, returning `size` independent draws along its first axis, or
`f(rng)`, returning one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Literal, NoReturn, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck._base import Array, DeclarationError

from .labels import Labels, in_order, labels_of
from .unjudged import expect_judgement_of, taken_up
from .values import as_numbers, as_they_are_now

Statistic = Callable[..., Any]
Relation = Literal["=", "≤", "≥", "<", ">", "≠"]

DEFAULT_MARGIN = 0.02

_RELATIONS: dict[str, Relation] = {
    "equals": "=",
    "at_most": "≤",
    "at_least": "≥",
    "below": "<",
    "above": ">",
    "differs_from": "≠",
}

_NOT_STRICT = ("equals", "at_most", "at_least")
_LABELLED = (*_RELATIONS, "scale", "mean", "sd_at_most", "value")


def _no_truth_value(claims: object) -> NoReturn:
    for claim in claims.values() if isinstance(claims, dict) else [claims]:
        taken_up(claim)
    raise DeclarationError(
        "A claim is neither true nor false until it is judged. Return it from a @theorem, or call "
        "its assertion, such as assert_mean or assert_exact."
    )


class Claim:
    """Something that a check can uphold or refute."""

    __bool__ = _no_truth_value

    def __init_subclass__(cls) -> None:
        """A claim awaits judgement once it is whole. One that was refused needs no judge."""
        validate = cls.__post_init__

        def made(self: Claim) -> None:
            validate(self)
            if type(self) is cls:
                expect_judgement_of(self)

        cls.__post_init__ = made  # type: ignore[method-assign]

    def __post_init__(self) -> None:
        own = vars(self)
        own |= {name: as_they_are_now(own[name]) for name in (*_LABELLED, "bounds") if name in own}

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def in_order(self, labels: Labels) -> Self:
        """The claim, with its pandas objects in the order of `labels`, or else of its target."""
        claim: Any = self
        given = {name: getattr(self, name, None) for name in _LABELLED}
        labelled = {name: value for name, value in given.items() if labels_of(value)}
        if not labelled:
            return self
        labels = labels or labels_of(next(iter(labelled.values())))
        if isinstance(self, Covariance | Loewner):
            labels = labels[-1:] * 2
        return replace(claim, **{name: in_order(each, labels) for name, each in labelled.items()})


class ClaimsByLabel(dict[str, Claim]):
    """A plain dict of claims would be true, whatever they said."""

    __bool__ = _no_truth_value


Claims: TypeAlias = "Claim | Mapping[str, Claims]"


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulated(Claim):
    """A claim that is judged on draws. They are made on `jobs` cores, for at most `max_seconds`."""

    jobs: int = 1
    max_seconds: float | None = None


def _require_fraction(within: Any) -> None:
    if not (isinstance(within, Real) and 0 < float(within) < 1):
        raise DeclarationError(f"within is {within!r}. Pass a fraction, such as 0.02 for 2%.")


@dataclass(frozen=True, eq=False, kw_only=True)
class _Comparison(Claim):
    """A claim that one quantity stands in one relation to a target. A strict one has no margin."""

    equals: ArrayLike | None = None
    at_most: ArrayLike | None = None
    at_least: ArrayLike | None = None
    below: ArrayLike | None = None
    above: ArrayLike | None = None

    keywords: ClassVar[tuple[str, ...]] = (*_NOT_STRICT, "below", "above")

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self._given) != 1 or self._given[0] not in self.keywords:
            raise DeclarationError(
                f"{type(self).__name__} got {self._given or 'no target'}. "
                f"Pass exactly one of {', '.join(self.keywords)}."
            )
        if not np.isfinite(self.target).all():
            raise DeclarationError(f"The target is {self.target}. It must be finite.")
        if (within := getattr(self, "within", None)) is not None:
            _require_fraction(within)

    @property
    def _given(self) -> list[str]:
        return [keyword for keyword in _RELATIONS if getattr(self, keyword, None) is not None]

    @property
    def relation(self) -> Relation:
        return _RELATIONS[self._given[0]]

    @property
    def strict(self) -> bool:
        return self.relation in "<>"

    @property
    def stated(self) -> Any:
        """The target, as it was given."""
        return getattr(self, self._given[0])

    @property
    def target(self) -> Array:
        return as_numbers(self.stated, "target")


def _positive_scale(scale: ArrayLike | None, default: ArrayLike) -> Array:
    unit = as_numbers(default if scale is None else scale, "scale")
    if not np.all((unit > 0) & np.isfinite(unit)):
        raise DeclarationError(
            f"The scale is {unit}, so a relative margin means nothing. Where a target is zero, "
            "pass scale=, the size of a difference that would be large."
        )
    return unit


@dataclass(frozen=True, eq=False)
class Mean(_Comparison, Simulated):
    """The mean of a statistic, or of each entry of an array statistic.

    The margin is `within` times `scale`, which is |target| unless given. For a strict inequality,
    `scale` is the gap that theory predicts, and sets the budget of draws. `along=("λ", grid)`
    names the entries of an array, for the figure.

    If every draw lies in `bounds=(low, high)`, or its standard deviation is `sd_at_most` a number,
    say so: the error rates are then proven, and no rare event can mislead.
    """

    statistic: Statistic
    _: KW_ONLY
    scale: ArrayLike | None = None
    within: float = DEFAULT_MARGIN
    along: tuple[str, ArrayLike] | None = None
    bounds: tuple[ArrayLike, ArrayLike] | None = None
    sd_at_most: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bounds is not None:
            pair = isinstance(self.bounds, tuple | list) and len(self.bounds) == 2
            low, high = (as_numbers(end, "bound") for end in (self.bounds if pair else (1, 0)))
            if not np.all(np.isfinite(high - low) & (low < high)):
                raise DeclarationError(f"bounds is {self.bounds!r}. Pass finite (low, high).")
        if self.sd_at_most is not None:
            sd = as_numbers(self.sd_at_most, "standard deviation")
            if not np.all(np.isfinite(sd) & (sd > 0)):
                raise DeclarationError(
                    f"sd_at_most is {self.sd_at_most!r}. Pass a positive number."
                )

    def in_order(self, labels: Labels) -> Self:
        labels = labels or labels_of(self.stated)
        claim = super().in_order(labels)
        if self.bounds:
            low, high = (in_order(end, labels) for end in self.bounds)
            claim = replace(claim, bounds=(low, high))
        if self.along and len(labels) == 1 and set(np.ravel(self.along[1])) == set(labels[0]):
            claim = replace(claim, along=(self.along[0], list(labels[0])))
        return claim

    @property
    def unit(self) -> Array:
        return _positive_scale(self.scale, np.abs(self.target))


@dataclass(frozen=True, eq=False)
class Proportion(_Comparison, Simulated):
    """The probability that a true-or-false statistic is true, or that each entry is.

    The margin `within` is absolute: 0.01, or a quarter of a tail probability below 0.04.
    """

    statistic: Statistic
    _: KW_ONLY
    within: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not np.all((self.target >= 0) & (self.target <= 1)):
            raise DeclarationError(f"The target is {self.target}. A probability lies in [0, 1].")
        room = {"≥": self.target, "≤": 1 - self.target}
        farthest = room.get(self.relation, np.maximum(*room.values()))
        if self.within is not None and np.any((self.within >= farthest) & (farthest > 0)):
            raise DeclarationError(
                f"within is {self.within!r}, so every probability would pass. Pass a smaller one."
            )

    @property
    def margin(self) -> Array:
        if self.strict or self.within is not None:
            return np.asarray(0.0 if self.strict else self.within)
        tail = np.minimum(self.target, 1 - self.target)
        return np.where((tail > 0) & (tail < 0.04), tail / 4, 0.01)


@dataclass(frozen=True, eq=False)
class Quantile(_Comparison, Simulated):
    """The q-quantile of a statistic. It needs no moments, so it suits heavy tails."""

    statistic: Statistic
    q: float
    _: KW_ONLY
    scale: ArrayLike | None = None
    within: float = DEFAULT_MARGIN

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.q < 1:
            raise DeclarationError(f"q is {self.q!r}. Pass a fraction, such as 0.5 for the median.")

    @property
    def unit(self) -> Array:
        return _positive_scale(self.scale, np.abs(self.target))


@dataclass(frozen=True, eq=False)
class Distribution(Simulated):
    """A scalar statistic follows `law`, a `scipy.stats` distribution, continuous or discrete.

    Its Kolmogorov distance is below `within`, and each 1% tail has the right probability.
    """

    statistic: Statistic
    law: Any
    _: KW_ONLY
    within: float = 0.01

    def __post_init__(self) -> None:
        _require_fraction(self.within)
        frozen = not (isinstance(self.law, type) or getattr(self.law, "numargs", False))
        if not (frozen and self.quantiles and hasattr(self.law, "cdf")):
            raise DeclarationError(
                f"law is {self.law!r}. Pass a distribution such as scipy.stats.chi2(3) or "
                "scipy.stats.Normal()."
            )

    @property
    def quantiles(self) -> Any:
        return getattr(self.law, "ppf", None) or getattr(self.law, "icdf", None)


@dataclass(frozen=True, eq=False)
class SameLaw(Simulated):
    """Two scalar statistics have one law, to a Kolmogorov distance of `within`."""

    statistic: Statistic
    other: Statistic
    _: KW_ONLY
    within: float = 0.01

    def __post_init__(self) -> None:
        _require_fraction(self.within)

    @property
    def kind(self) -> str:
        return "same law"


@dataclass(frozen=True, eq=False)
class Rate(_Comparison, Simulated):
    """The mean of an error falls like n⁻ᵃ over `sizes`, where a `equals` a number or is bounded.

    `error` is a statistic with one more parameter, `n`. a is the least-squares slope on logarithmic
    axes: over all sizes and, given four or more, over the larger half too. `within` is absolute.
    """

    error: Statistic
    sizes: Sequence[float]
    _: KW_ONLY
    within: float = 0.05

    keywords = _NOT_STRICT

    def __post_init__(self) -> None:
        super().__post_init__()
        sizes = as_numbers(self.sizes, "list of sizes")
        if not (sizes.ndim == 1 and len(sizes) > 1 and np.all(np.diff(sizes, prepend=0) > 0)):
            raise DeclarationError(
                f"sizes is {self.sizes!r}. Pass two or more, positive and rising."
            )
        if self.target.ndim:
            raise DeclarationError(f"The exponent is {self.stated!r}. Pass one number.")


@dataclass(frozen=True, eq=False)
class Covariance(_Comparison, Simulated):
    """The covariance of a vector statistic, in every direction at once.

    `at_most` and `at_least` are in the Loewner order. Give the `mean` where it is known; without
    it, a draw is the difference of two independent values over √2.
    """

    statistic: Statistic
    _: KW_ONLY
    mean: ArrayLike | None = None
    within: float = DEFAULT_MARGIN

    keywords = _NOT_STRICT


@dataclass(frozen=True, eq=False)
class Loewner(Simulated):
    """E aaᵀ ⪯ E bbᵀ, for a statistic that returns the pair (a, b) on shared noise.

    The margin is `within` times the positive definite matrix `scale`.
    """

    statistic: Statistic
    _: KW_ONLY
    scale: ArrayLike
    within: float = DEFAULT_MARGIN

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_fraction(self.within)


@dataclass(frozen=True, eq=False)
class Exact(_Comparison):
    """A comparison with no randomness in it, true up to rounding.

    Rounding is allowed half the digits of `scale` or, without one, of each entry of the target,
    and none between whole numbers. Without a scale, an entry may also carry 2e-13 of the largest
    (in float32, 6e-6). It is allowed more on a scenario whose model is ill conditioned, in
    proportion to κ(X)², or in proportion to `condition` where the computation amplifies errors by
    some other known factor.
    """

    value: ArrayLike
    _: KW_ONLY
    differs_from: ArrayLike | None = None
    scale: ArrayLike | None = None
    condition: float | None = None

    keywords: ClassVar[tuple[str, ...]] = (*_Comparison.keywords, "differs_from")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.condition is not None and not self.condition > 0:
            raise DeclarationError(f"condition is {self.condition!r}. Pass a positive factor.")

    @property
    def numbers(self) -> Array:
        return as_numbers(self.value, "value", complex_too=self.relation in "=≠")

    @property
    def target(self) -> Array:
        return as_numbers(self.stated, "target", complex_too=self.relation in "=≠")

    @property
    def unit(self) -> Array:
        return _positive_scale(self.scale, np.abs(self.target).max())


def labelled(claims: Any, prefix: str = "") -> dict[str, Claim]:
    """A theorem's claims by label, with nested labels joined."""
    if isinstance(claims, Claim):
        return {prefix: claims}
    if not isinstance(claims, Mapping) or not len(claims):
        raise DeclarationError(
            f"The theorem returned {claims!r}. Return a claim such as Mean(...) or Exact(...), "
            "or a dict of them by label."
        )
    flat: dict[str, Claim] = {}
    for label, inner in claims.items():
        more = labelled(inner, f"{prefix}, {label}" if prefix else str(label))
        if repeated := sorted(flat.keys() & more):
            raise DeclarationError(f"Two claims are labelled “{repeated[0]}”. Rename one.")
        flat |= more
    return flat
