import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from theoremcheck import (
    Covariance,
    DeclarationError,
    Distribution,
    Exact,
    Loewner,
    Mean,
    Proportion,
    Quantile,
)
from theoremcheck.decision.counts import clopper_pearson
from theoremcheck.decision.judge import judge
from theoremcheck.decision.tails import Tail, pareto_shape

SIGMA = np.array([[2.0, 0.6], [0.6, 1.0]])


def decide(claim, **options):
    return judge(claim, seed=0, key="test", **options)


def chi2(rng, size):
    return rng.chisquare(5, size)


def coin(p):
    return lambda rng, size: rng.random(size) < p


def pair(rng, size):
    return rng.multivariate_normal([1, 2], SIGMA, size)


def scaled_pair(factor):
    def draw(rng, size):
        z = rng.normal(size=(size, 2))
        return z * [factor, 1], z

    return draw


TRUE_AND_FALSE = {
    "mean": (Mean(chi2, equals=5), Mean(chi2, equals=5.25)),
    "at most": (Mean(chi2, at_most=5), Mean(chi2, at_most=4.75)),
    "at least": (Mean(chi2, at_least=3), Mean(chi2, at_least=5.25)),
    "strict": (Mean(chi2, below=5.1, scale=0.1), Mean(chi2, above=5.1, scale=0.1)),
    "array": (Mean(pair, equals=[1, 2]), Mean(pair, equals=[1, 2.1])),
    "coverage": (Proportion(coin(0.95), equals=0.95), Proportion(coin(0.93), equals=0.95)),
    "rare event": (Proportion(coin(0.004), equals=0.004), Proportion(coin(0.008), equals=0.004)),
    "sign test": (Proportion(coin(0.7), above=0.5), Proportion(coin(0.4), above=0.5)),
    "median": (Quantile(chi2, 0.5, equals=4.35146), Quantile(chi2, 0.5, equals=4.6)),
    "law": (Distribution(chi2, stats.chi2(5)), Distribution(chi2, stats.chi2(6))),
    "discrete law": (
        Distribution(lambda rng, size: rng.poisson(4, size), stats.poisson(4)),
        Distribution(lambda rng, size: rng.poisson(4.3, size), stats.poisson(4)),
    ),
    "tails of a law": (
        Distribution(lambda rng, size: rng.normal(size=size), stats.norm()),
        Distribution(lambda rng, size: rng.normal(size=size).clip(-2.3, 2.3), stats.norm()),
    ),
    "covariance": (Covariance(pair, equals=SIGMA), Covariance(pair, equals=np.diag([2, 1]))),
    "covariance bound": (
        Covariance(pair, mean=[1, 2], at_least=SIGMA / 2),
        Covariance(pair, mean=[1, 2], at_most=0.9 * SIGMA),
    ),
    "Loewner": tuple(Loewner(scaled_pair(factor), scale=np.eye(2)) for factor in (0.9, 1.05)),
    "exact": (Exact(0.1 + 0.2, equals=0.3), Exact(0.3 + 1e-6, equals=0.3)),
    "exact and strict": (Exact(0.29, below=0.3), Exact(0.1 + 0.2, above=0.3)),
}


@pytest.mark.parametrize("name", TRUE_AND_FALSE)
def test_a_true_claim_passes_and_a_false_one_fails(name):
    assert [decide(claim).verdict for claim in TRUE_AND_FALSE[name]] == ["pass", "fail"]


def test_a_mean_cannot_fail_before_65536_draws():
    assert decide(Mean(chi2, equals=50)).draws == 65536


def test_streamed_moments_are_those_of_all_the_draws():
    blocks = []

    def statistic(rng, size):
        blocks.append(1e9 + chi2(rng, size))
        return blocks[-1]

    point = decide(Mean(statistic, equals=1e9 + 5, scale=1)).point
    draws = np.concatenate(blocks[2:]) - 1e9
    expected = draws.mean(), 4.5 * stats.sem(draws)
    assert_allclose([point.estimate - 1e9, point.high - point.estimate], expected, rtol=1e-4)


@pytest.mark.parametrize(("target", "lean"), [(5, "pass"), (5.05, ""), (6, "fail")])
def test_too_few_draws_say_which_way_they_lean_and_what_would_decide(target, lean):
    evidence = decide(Mean(chi2, equals=target), max_draws=8192)
    assert evidence.verdict == "inconclusive"
    assert f"lean to a {lean}" in evidence.note
    assert "more would decide" in evidence.note


def test_a_pass_with_little_headroom_says_so():
    assert "a close call" in decide(Mean(chi2, equals=5), max_draws=65536).note


@pytest.mark.parametrize("target", [4, 40])
def test_an_infinite_variance_gets_no_verdict(target):
    claim = Mean(lambda rng, size: 1 + rng.pareto(4 / 3, size), equals=target, within=0.5)
    evidence = decide(claim, max_draws=2**18)
    assert evidence.verdict == "inconclusive"
    assert "quantile" in evidence.note


@pytest.mark.parametrize("shape", [0.0, 0.3, 0.8])
def test_the_tail_shape_is_recovered(shape):
    excesses = stats.genpareto(shape).ppf((np.arange(2000) + 0.5) / 2000)
    assert pareto_shape(excesses) == pytest.approx(shape, abs=0.02)


def test_a_streamed_tail_is_that_of_all_the_draws():
    distances = np.random.default_rng(0).exponential(size=100_000)
    streamed, whole = Tail(100_000), Tail(10**12)
    for chunk in np.split(distances, 100):
        streamed.add(chunk)
    whole.add(distances)
    assert streamed.shape(100_000, 0.02) == whole.shape(100_000, 0.02)


def test_ties_do_not_trip_the_guard():
    assert decide(Mean(lambda rng, size: rng.choice([1.0, 3.0], size), equals=2)).verdict == "pass"


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_draw_is_never_dropped(bad):
    claim = Mean(lambda rng, size: np.where(rng.random(size) < 1e-3, bad, 1.0), equals=1)
    assert decide(claim).verdict == "error"


def test_binomial_intervals_are_statsmodels():
    counts = np.array([0, 1, 30, 64])
    expected = proportion_confint(counts, 64, alpha=2e-4, method="beta")
    assert_allclose(clopper_pearson(counts, 64, 1e-4), expected)


def test_a_constant_statistic_is_pointed_out():
    constant = Mean(lambda rng, size: np.full(size, 0.7), equals=1)
    assert "every draw was the same" in decide(constant).note


def test_a_statistic_may_return_one_draw():
    assert decide(Mean(lambda rng: rng.normal(10), equals=10)).verdict == "pass"


def test_the_seed_and_the_key_alone_fix_the_draws():
    def estimate(seed, key):
        return judge(Mean(chi2, equals=5), seed=seed, key=key).point.estimate

    assert estimate(1, "a") == estimate(1, "a")
    assert len({estimate(1, "a"), estimate(2, "a"), estimate(1, "b")}) == 3


def test_blocks_shrink_for_large_draws():
    sizes = []

    def statistic(rng, size):
        sizes.append(size)
        return rng.random((size, 100_000)).mean(axis=1)

    decide(Mean(statistic, equals=0.5), max_draws=256)
    assert max(sizes) * 100_000 * 8 < 100e6


@pytest.mark.parametrize(
    ("declare", "remedy"),
    [
        (lambda: Mean(chi2), "exactly one"),
        (lambda: Mean(chi2, equals=0), "scale="),
        (lambda: Mean(chi2, equals=5, within=2), "fraction"),
        (lambda: Mean(coin(0.5), equals=0.5), "proportion"),
        (lambda: Mean(lambda rng, size: 1.0, equals=1), "first axis"),
        (lambda: Mean(np.ones(9), equals=1), "function"),
        (lambda: Mean(pair, equals=[1, 2, 3]), "one for each entry"),
        (lambda: Distribution(chi2, stats.chi2), "such as"),
        (lambda: Proportion(chi2, equals=0.5), "true or false"),
        (lambda: Covariance(pair, equals=np.ones((2, 2))), "positive definite"),
    ],
)
def test_a_bad_claim_names_its_remedy(declare, remedy):
    with pytest.raises(DeclarationError, match=remedy):
        decide(declare())
