"""The same verdicts for any simulation, in any test.

A statistic is `f(rng, size)`, returning `size` independent draws along its first axis, or `f(rng)`,
returning one. The other arguments are those of the claim of the same name. `max_draws` and `seed`
overrule pytest's --theorem-max-draws and --theorem-seed.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from _theoremcheck_running import running
from theoremcheck._base import DeclarationError
from theoremcheck.checks.check import Check, Settings
from theoremcheck.checks.scenarios import concluded
from theoremcheck.checks.theorems import OWN_CHAPTER
from theoremcheck.claims.kinds import (
    Claim,
    Covariance,
    Distribution,
    Exact,
    Loewner,
    Mean,
    Proportion,
    Quantile,
    Rate,
    SameLaw,
    Statistic,
)
from theoremcheck.decision.evidence import Evidence
from theoremcheck.decision.judge import judge
from theoremcheck.record.schema import Description, Finding

from .as_test import key_of, run_as_test, title_of


def assert_mean(
    statistic: Statistic, *, max_draws: int | None = None, seed: int | None = None, **claim: Any
) -> Evidence:
    """The mean `equals`, is `at_most`, `at_least`, `below` or `above` a target, `within` 2%."""
    __tracebackhide__ = True
    return _assert(Mean(statistic, **claim), max_draws, seed)


def assert_proportion(
    statistic: Statistic, *, max_draws: int | None = None, seed: int | None = None, **claim: Any
) -> Evidence:
    """As `assert_mean`, for the probability of an event, `within` 0.01."""
    __tracebackhide__ = True
    return _assert(Proportion(statistic, **claim), max_draws, seed)


def assert_quantile(
    statistic: Statistic,
    q: float,
    *,
    max_draws: int | None = None,
    seed: int | None = None,
    **claim: Any,
) -> Evidence:
    """As `assert_mean`, for the q-quantile, `within` 2%. It needs no variance."""
    __tracebackhide__ = True
    return _assert(Quantile(statistic, q, **claim), max_draws, seed)


def assert_distribution(
    statistic: Statistic,
    law: Any,
    *,
    max_draws: int | None = None,
    seed: int | None = None,
    **claim: Any,
) -> Evidence:
    """The statistic follows a `scipy.stats` law, `within` a Kolmogorov distance of 0.01."""
    __tracebackhide__ = True
    return _assert(Distribution(statistic, law, **claim), max_draws, seed)


def assert_same_law(
    statistic: Statistic,
    other: Statistic,
    *,
    max_draws: int | None = None,
    seed: int | None = None,
    **claim: Any,
) -> Evidence:
    """Two statistics have one law, `within` a Kolmogorov distance of 0.01."""
    __tracebackhide__ = True
    return _assert(SameLaw(statistic, other, **claim), max_draws, seed)


def assert_rate(
    error: Statistic,
    sizes: Sequence[float],
    *,
    max_draws: int | None = None,
    seed: int | None = None,
    **claim: Any,
) -> Evidence:
    """The mean of `error(rng, n)` falls like n⁻ᵃ, where a `equals` a number, `within` 0.05."""
    __tracebackhide__ = True
    return _assert(Rate(error, sizes, **claim), max_draws, seed)


def assert_covariance(
    statistic: Statistic, *, max_draws: int | None = None, seed: int | None = None, **claim: Any
) -> Evidence:
    """The covariance `equals`, is `at_most` or `at_least` a matrix, `within` 2% all round."""
    __tracebackhide__ = True
    return _assert(Covariance(statistic, **claim), max_draws, seed)


def assert_loewner(
    statistic: Statistic, *, max_draws: int | None = None, seed: int | None = None, **claim: Any
) -> Evidence:
    """E aaᵀ ⪯ E bbᵀ for a statistic that returns (a, b), `within` 2% of the matrix `scale`."""
    __tracebackhide__ = True
    return _assert(Loewner(statistic, **claim), max_draws, seed)


def assert_exact(value: ArrayLike, **claim: Any) -> Evidence:
    """Numbers with no randomness in them stand in that relation to a target, up to rounding."""
    __tracebackhide__ = True
    if not np.size(value):
        raise DeclarationError(f"The value is {value!r}, so there is nothing to compare.")
    return _assert(Exact(value, **claim), None, None)


def _assert(claim: Claim, max_draws: int | None, seed: int | None) -> Evidence:
    __tracebackhide__ = True
    test = running()
    test.assertions += 1
    name, scenario = key_of(test), f"assertion {test.assertions}"

    def examine(settings: Settings) -> Finding:
        key = f"{name}/{scenario}"
        evidence = judge(claim, seed=settings.seed, key=key, max_draws=settings.max_draws)
        evidence = replace(evidence, label=evidence.kind)
        return replace(concluded([evidence]), fixed_inputs=True)

    def describe() -> Description:
        return Description(title=title_of(test), chapter="Your theorems", order=(OWN_CHAPTER, 0))

    check = Check(name, scenario, "simulation", describe, examine)
    return run_as_test(check, max_draws=max_draws, seed=seed).claims[0]
