"""The same verdicts for any simulation, in any test.

A statistic is `f(rng, size)`, returning `size` independent draws along its first axis, or `f(rng)`,
returning one. The other arguments are those of the claim of the same name, and `max_draws`.
"""

from dataclasses import replace
from typing import Any

from theoremcheck.claims.kinds import (
    Claim,
    Covariance,
    Distribution,
    Loewner,
    Mean,
    Proportion,
    Quantile,
    Statistic,
)
from theoremcheck.decision.evidence import Evidence
from theoremcheck.decision.judge import judge
from theoremcheck.record.schema import Description

from .check import Check, Findings, Settings
from .in_pytest import run_as_test, running
from .scenarios import conclude
from .theorems import OWN_CHAPTER


def assert_mean(statistic: Statistic, *, max_draws: int | None = None, **claim: Any) -> Evidence:
    """The mean `equals`, is `at_most`, `at_least`, `below` or `above` a target, `within` 2%."""
    __tracebackhide__ = True
    return _assert(Mean(statistic, **claim), max_draws)


def assert_proportion(
    statistic: Statistic, *, max_draws: int | None = None, **claim: Any
) -> Evidence:
    """The same for the probability of an event, `within` 0.01."""
    __tracebackhide__ = True
    return _assert(Proportion(statistic, **claim), max_draws)


def assert_quantile(
    statistic: Statistic, q: float, *, max_draws: int | None = None, **claim: Any
) -> Evidence:
    """The same for the q-quantile, `within` 2%. It needs no variance."""
    __tracebackhide__ = True
    return _assert(Quantile(statistic, q, **claim), max_draws)


def assert_distribution(
    statistic: Statistic, law: Any, *, max_draws: int | None = None, **claim: Any
) -> Evidence:
    """The statistic follows a `scipy.stats` law, `within` a Kolmogorov distance of 0.01."""
    __tracebackhide__ = True
    return _assert(Distribution(statistic, law, **claim), max_draws)


def assert_covariance(
    statistic: Statistic, *, max_draws: int | None = None, **claim: Any
) -> Evidence:
    """The covariance `equals`, is `at_most` or `at_least` a matrix, `within` 2% all round."""
    __tracebackhide__ = True
    return _assert(Covariance(statistic, **claim), max_draws)


def assert_loewner(statistic: Statistic, *, max_draws: int | None = None, **claim: Any) -> Evidence:
    """E aaᵀ ⪯ E bbᵀ for a statistic that returns (a, b), `within` 2% of the matrix `scale`."""
    __tracebackhide__ = True
    return _assert(Loewner(statistic, **claim), max_draws)


def _assert(claim: Claim, max_draws: int | None) -> Evidence:
    __tracebackhide__ = True
    test = running()
    scenario = f"assertion {len(test.entries) + 1}"

    def examine(settings: Settings) -> Findings:
        key = f"{test.key}/{scenario}"
        evidence = judge(claim, seed=settings.seed, key=key, max_draws=settings.max_draws)
        evidence = replace(evidence, label=evidence.kind)
        return {"claims": [evidence], "fixed_inputs": True, **conclude([evidence])}

    def describe() -> Description:
        title = test.title or test.key.rpartition("::")[2]
        return Description(title=title, chapter="Your theorems", order=(OWN_CHAPTER, 0))

    check = Check(test.key, scenario, "simulation", describe, examine)
    return run_as_test(check, max_draws=max_draws).claims[0]
