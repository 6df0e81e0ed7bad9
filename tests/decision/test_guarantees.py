"""Means with a bound, dear draws, and the claims on two laws and on a rate."""

import time

import numpy as np
import pytest
from scipy import stats

from theoremcheck import DeclarationError, Distribution, Mean, Proportion, Quantile, Rate, SameLaw
from theoremcheck.decision.bounded import Between, Spread
from theoremcheck.decision.judge import judge


def judged(claim, seed=0, **options):
    return judge(claim, seed=seed, key="", **options)


def uniform(rng, size):
    return rng.random(size)


def rare(rng, size):
    """A tenth of its mean of one lies in an event of 1 in 50,000."""
    return 0.9 + 5000 * (rng.random(size) < 2e-5)


@pytest.mark.parametrize("bound", [{"bounds": (0, 5001)}, {"sd_at_most": 23}])
def test_with_a_bound_no_rare_event_misleads(bound):
    for seed in range(5):
        assert judged(Mean(rare, equals=0.9, **bound), seed, max_draws=2**17).verdict != "pass"
        assert judged(Mean(rare, equals=1.0, **bound), seed, max_draws=2**17).verdict != "fail"
    assert "pass" in {judged(Mean(rare, equals=0.9), seed).verdict for seed in range(5)}


@pytest.mark.parametrize(
    "bound", [{"bounds": (0, 1)}, {"sd_at_most": 0.3}, {"bounds": (0, 1), "sd_at_most": 0.3}]
)
def test_a_bounded_mean_is_decided_and_says_that_its_rates_are_proven(bound):
    true, false = (judged(Mean(uniform, equals=target, **bound)) for target in (0.5, 0.8))
    assert (true.verdict, false.verdict) == ("pass", "fail")
    assert false.draws <= 256
    assert "proven" in true.description
    assert "calibrated" in judged(Mean(uniform, equals=0.5)).description


@pytest.mark.parametrize(
    "make", [lambda: Between(np.zeros(400), np.ones(400), 0), lambda: Spread(np.full(400, 0.3))]
)
def test_each_end_of_an_interval_keeps_its_level(make):
    bound = make()
    bound.add(1.0 * (np.random.default_rng(0).random((32, 400)) < 0.1))
    low, high = bound.interval(0.2)
    assert max(np.mean(low > 0.1), np.mean(high < 0.1)) <= 0.2
    assert np.mean(high - low) < 0.3


@pytest.mark.parametrize(
    ("bound", "words"),
    [({"bounds": (0, 0.99)}, "outside the bounds"), ({"sd_at_most": 0.1}, "above sd_at_most")],
)
def test_a_broken_bound_is_an_error(bound, words):
    found = judged(Mean(uniform, equals=0.5, **bound))
    assert (found.verdict, words in found.note) == ("error", True)


@pytest.mark.parametrize(
    "bound", [{"bounds": (1, 0)}, {"bounds": 1}, {"bounds": (0, np.inf)}, {"sd_at_most": 0}]
)
def test_a_bound_that_is_none_is_refused(bound):
    with pytest.raises(DeclarationError, match=next(iter(bound))):
        Mean(uniform, equals=0.5, **bound)


@pytest.mark.parametrize(
    "claim",
    [
        Proportion(lambda rng: rng.random() < 0.8, equals=0.95),
        Proportion(lambda rng: rng.random() < 0.3, equals=1e-4),
        Quantile(lambda rng: rng.random(), 0.5, equals=0.8),
        Distribution(lambda rng: rng.normal(1), stats.norm()),
        SameLaw(lambda rng: rng.normal(), lambda rng: rng.normal(1.5)),
    ],
    ids=lambda claim: claim.kind,
)
def test_a_gross_error_is_refuted_in_hundreds_of_draws(claim):
    for seed in range(10):
        found = judged(claim, seed)
        assert (found.verdict, found.draws < 1000) == ("fail", True)


@pytest.mark.parametrize("statistic", [uniform, lambda rng: rng.random()])
def test_cores_change_no_number(statistic):
    one, two = (judged(Mean(statistic, equals=0.5, within=0.03, jobs=jobs)) for jobs in (1, 2))
    assert one == two


def test_when_the_time_is_up_it_says_which_way_it_leans_and_for_how_long(monkeypatch, capsys):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])

    def dear(rng, size):
        clock[0] += 0.05 * size
        return rng.random(size)

    found = judged(Mean(dear, equals=0.8, max_seconds=10))
    assert (found.verdict, clock[0] < 12) == ("inconclusive", True)
    assert "the 10 s ran out: the draws lean to a fail" in found.note
    assert "allow 56 minutes" in found.note
    assert "draws" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (lambda g, size: g.chisquare(2, size), lambda g, size: g.exponential(2, size), "pass"),
        (
            lambda g, size: g.binomial(3, 0.5, size) / 10,
            lambda g, size: (0.1 * g.integers(2, size=(3, size))).sum(0),
            "pass",
        ),
        (
            lambda g, size: g.integers(7, size=size) * 0.1 - 0.3,
            lambda g, size: g.integers(-3, 4, size) / 10,
            "pass",
        ),
        (
            lambda g, size: np.float32(g.normal(1e6, 0.2, size)),
            lambda g, size: g.normal(1e6 + 0.3, 0.2, size),
            "fail",
        ),
        (lambda g, size: g.normal(size=size), lambda g, size: g.standard_t(3, size), "fail"),
        (lambda g, size: g.pareto(0.25, size), lambda g, size: 2 * g.pareto(0.25, size), "fail"),
        (
            lambda g, size: np.float32(g.normal(size=size) ** -2),
            lambda g, size: 2 * g.normal(size=size) ** -2,
            "fail",
        ),
        (
            lambda g, size: stats.norm.sf(g.normal(6, 2, size)),
            lambda g, size: 1 - stats.norm.cdf(g.normal(6, 2, size)),
            "fail",
        ),
        (lambda g, size: g.poisson(3, size), lambda g, size: g.binomial(6, 0.5, size), "fail"),
    ],
)
def test_two_simulators(first, second, verdict):
    assert judged(SameLaw(first, second)).verdict == verdict


def test_a_second_simulator_that_seeds_itself_is_refused():
    with pytest.raises(DeclarationError, match="same draws"):
        judged(SameLaw(uniform, lambda rng, size: np.random.default_rng(0).random(size)))


def error_of_a_mean(rng, n, size):
    return np.abs(rng.normal(size=size)) / n**0.5


@pytest.mark.parametrize(
    ("error", "claim", "verdict"),
    [
        (error_of_a_mean, {"equals": 0.5}, "pass"),
        (error_of_a_mean, {"at_least": 0.3}, "pass"),
        (error_of_a_mean, {"equals": 1}, "fail"),
        (lambda rng, n: 1 - rng.random(n).max(), {"equals": 1, "within": 0.1}, "pass"),
        (lambda rng, n, size: error_of_a_mean(rng, n, size) + 0.02, {"equals": 0.41}, "fail"),
        (lambda rng, n, size: rng.normal(size=size) / n, {"equals": 1}, "error"),
        (lambda rng, n, size: np.abs(rng.standard_cauchy(size)) / n, {"equals": 1}, "inconclusive"),
    ],
)
def test_a_rate(error, claim, verdict):
    assert judged(Rate(error, [25, 100, 400, 1600], **claim), max_draws=2**16).verdict == verdict


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="this SciPy lacks the newer laws")
def test_scipys_newer_laws():
    def normal(rng, size):
        return rng.normal(size=size)

    def counts(rng, size):
        return rng.binomial(9, 0.3, size)

    cases = [
        (normal, stats.Normal()),
        (normal, 1.2 * stats.Normal()),
        (counts, stats.Binomial(n=9, p=0.3)),
        (counts, stats.Binomial(n=9, p=0.35)),
    ]
    assert [judged(Distribution(*case)).verdict for case in cases] == ["pass", "fail"] * 2
