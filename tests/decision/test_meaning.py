"""A claim's numbers mean what the user meant, through the public names alone."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import theoremcheck as tc
from theoremcheck import DeclarationError, Exact, Mean, sweep
from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import checks_of
from theoremcheck.decision.judge import judge


def uniform(rng, size):
    return rng.random(size)


def constant(value):
    return lambda rng, size: np.full(size, value)


def verdict(claim, **options):
    """`claim` is a function that makes it, so that a refusal is a verdict like any other."""
    return sweep(lambda: claim(), **options).verdict.item()


@pytest.mark.parametrize(
    "claims",
    [
        lambda: Mean(uniform, equals=7),
        lambda: Exact(1, equals=2),
        lambda: tc.two_routes.mean(same, tc.models.LinearModel(np.eye(2), [1, 2]), equals=7),
    ],
)
def test_a_claim_has_no_truth_value(claims):
    with pytest.raises(DeclarationError, match="neither true nor false"):
        assert claims()


def same(y):
    return y


def test_two_claims_cannot_share_a_label():
    assert verdict(lambda: {1: Exact(1, equals=2), "1": Exact(1, equals=1)}) == "error"


AB, BA = pd.Series({"a": 1.0, "b": 2.0}), pd.Series({"b": 1.0, "a": 2.0})
SQUARE = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], list("xy"), list("ab"))
DIE = pd.Series(np.arange(1.0, 7), range(1, 7))
NAMED = pd.DataFrame(
    [[1.0, 2.0], [3.0, 4.0]], pd.Index([1, 2], name="i"), pd.Index([1, 2], name="j")
)
THIRD = np.float32(1) / np.float32(3)
EXACT = {
    "an imaginary part": (np.array([1 + 5j]), {"equals": 1}, "fail"),
    "an imaginary target": (1.0, {"equals": np.array(1 + 5j)}, "fail"),
    "complex and equal": (np.exp(1j * np.pi / 2), {"equals": 1j}, "pass"),
    "complex and ordered": (np.array([1 + 5j]), {"at_most": 2}, "error"),
    "whole numbers": ([10**9 + 1], {"equals": [10**9]}, "fail"),
    "beside a large entry": ([1e9, 2], {"equals": [1e9, 1]}, "inconclusive"),
    "beside a huge entry": ([1e18, 2], {"equals": [1e18, 1]}, "inconclusive"),
    "a tiny entry": ([1, 2e-9], {"at_most": [1, 1e-9]}, "inconclusive"),
    "a zero beside a large entry": ([1e9, 1], {"equals": [1e9, 0]}, "inconclusive"),
    "what rounding left": ([1, 3e-16], {"equals": [1, 0]}, "pass"),
    "one scale for all": ([1e9, 2], {"equals": [1e9, 1], "scale": 1e9}, "pass"),
    "single precision": (THIRD, {"equals": 1 / 3}, "pass"),
    "a target in single precision": (1 / 3, {"equals": THIRD}, "pass"),
    "single precision, 5% off": (THIRD, {"equals": 1.05 / 3}, "fail"),
    "a wrong sign in single precision": (
        np.float32([1e4, -0.5]),
        {"equals": [1e4, 1 / 3]},
        "inconclusive",
    ),
    "a round number in single precision": (
        np.float32([1e7, 1]),
        {"equals": np.float32([1e7, 0.1])},
        "inconclusive",
    ),
    "precisions mixed": ([THIRD, 2 / 3], {"equals": [1 / 3, 2 / 3]}, "pass"),
    "columns of mixed precision": (
        pd.DataFrame({"a": [THIRD], "b": [1 / 3]}),
        {"equals": 1 / 3},
        "pass",
    ),
    "huge whole numbers": (10**25 + 10**9, {"equals": 10**25}, "fail"),
    "huge whole numbers in order": (10**20 + 1, {"above": 10**20}, "pass"),
    "a small entry below": ([1e9, 1.0], {"below": [2e9, 2.0]}, "pass"),
    "a small entry differs": ([1e9, 2.0], {"differs_from": [1e9, 1.0]}, "pass"),
    "rounding is not above zero": ([2.0, 1e-12], {"above": [1, 0]}, "fail"),
    "labels swapped in a list": ([AB], {"equals": [BA]}, "fail"),
    "labels reordered in a list": ([AB, AB[::-1]], {"equals": [AB[::-1], AB]}, "pass"),
    "labels swapped": (AB, {"equals": BA}, "fail"),
    "labels reordered": (AB, {"equals": AB[::-1]}, "pass"),
    "other labels": (AB, {"equals": AB.rename({"b": "c"})}, "error"),
    "a frame reordered": (SQUARE, {"equals": SQUARE.iloc[::-1, ::-1]}, "pass"),
    "a masked entry": (np.ma.array([1.0, 1.0], mask=[0, 1]), {"equals": 1}, "error"),
    "a masked entry in a list": ([np.ma.array([1.0, 1.0], mask=[0, 1])], {"equals": 1}, "error"),
    "labels off by one": (DIE.reset_index(drop=True), {"equals": DIE}, "error"),
    "no labels given": (pd.Series([1.0, 2.0]), {"equals": AB}, "pass"),
    "a symmetry that is false": (NAMED, {"equals": NAMED.T}, "fail"),
    "a symmetry that is true": (NAMED - NAMED.T, {"equals": -(NAMED - NAMED.T).T}, "pass"),
    "named levels swapped": (NAMED.stack().swaplevel(), {"equals": NAMED.stack()}, "error"),
    "whole numbers by label": (AB.astype(int), {"equals": AB.astype(int)[::-1]}, "pass"),
    "a count of zero": (0, {"equals": 0}, "pass"),
    "a count that is not zero": (1, {"equals": 0}, "fail"),
    "huge and small whole numbers": ([2**63 + 1, -1], {"equals": [2**63, -1]}, "fail"),
    "complex among objects": (np.array([np.complex128(1 + 5j)], object), {"equals": 1}, "fail"),
    "a negative condition": (1.0, {"equals": 1, "condition": -1}, "error"),
}


@pytest.mark.parametrize("name", EXACT)
def test_exact_claims(name):
    value, claim, right = EXACT[name]
    assert verdict(lambda: Exact(value, **claim)) == right


def test_a_claim_holds_its_numbers_as_they_were():
    def claims():
        value, made = np.empty(1), {}
        for number in (2, 1):
            value[:] = number
            made[f"is {number}"] = Exact(value, equals=1)
        return made

    assert sweep(claims).verdict.tolist() == ["fail", "pass"]


def test_a_scenario_reaches_a_theorem_that_takes_any_keywords():
    @tc.theorem("keywords", scenarios={"two": {"k": 2}})
    def claim(**given):
        return Exact(given.get("k", 1), equals=1)

    assert sweep(claim).verdict.item() == "fail"


def frames(rng, size):
    return pd.DataFrame({"a": rng.normal(1, 0.1, size), "b": rng.normal(2, 0.3, size)})


def series_in_any_order(rng):
    return AB[:: rng.choice([1, -1])]


def list_of_series(rng, size):
    return [series_in_any_order(rng) for _ in range(size)]


def test_a_shifted_lattice_keeps_its_atoms():
    def counts(rng, size):
        return rng.poisson(3, size) + 0.1

    assert verdict(lambda: tc.Distribution(counts, stats.poisson(3, loc=0.1))) == "pass"
    assert verdict(lambda: tc.Distribution(counts, stats.poisson(3, loc=0.2))) == "fail"


@pytest.mark.parametrize("statistic", [frames, series_in_any_order, list_of_series])
def test_labelled_draws_are_matched_by_label(statistic):
    assert verdict(lambda: Mean(statistic, equals=AB[::-1], max_seconds=600)) == "pass"
    assert verdict(lambda: tc.Quantile(statistic, 0.5, equals=BA)) == "fail"


def test_the_axis_of_a_labelled_mean_follows_its_labels():
    claim = Mean(frames, equals=AB[::-1], along=("name", ["b", "a"]))
    assert judge(claim, seed=0, key="").categories == ["a", "b"]


def test_a_labelled_covariance_is_matched_by_label():
    right = pd.DataFrame(np.diag([0.09, 0.01]), list("ba"), list("ba"))
    assert verdict(lambda: tc.Covariance(frames, equals=right, within=0.1)) == "pass"


def test_rounding_does_not_make_an_inequality_strict():
    assert verdict(lambda: Mean(constant(0.1 + 0.2), above=0.3)) == "fail"
    assert verdict(lambda: tc.Quantile(constant(0.1 + 0.7), 0.5, below=0.8)) == "fail"
    assert verdict(lambda: Mean(constant(np.float32(0.3)), above=0.3)) == "fail"
    assert verdict(lambda: Mean(constant(0.3000001), above=0.3)) == "pass"


@pytest.mark.parametrize("within", [5, -1, 0, np.nan, "2%"])
def test_a_margin_is_a_fraction(within):
    with pytest.raises(DeclarationError, match="fraction"):
        tc.Loewner(uniform, scale=np.eye(2), within=within)


@pytest.mark.parametrize(
    "claim", [{"equals": 0.5, "within": 0.5}, {"at_least": 0.05, "within": 0.1}]
)
def test_a_margin_that_nothing_could_break_is_refused(claim):
    with pytest.raises(DeclarationError, match="every probability would pass"):
        tc.Proportion(uniform, **claim)


@pytest.mark.parametrize(
    ("mean", "variance", "right"), [(0, 1, "pass"), (1, 2, "error"), (0, 2, "fail")]
)
def test_a_wrong_mean_does_not_make_up_a_covariance(mean, variance, right):
    def normal(rng, size):
        return rng.normal(size=(size, 1))

    assert verdict(lambda: tc.Covariance(normal, equals=[[variance]], mean=mean)) == right


def test_a_wrong_mean_does_not_make_up_a_thin_direction():
    def flat(rng, size):
        return np.sqrt(0.9995) * rng.normal(size=(size, 1)) + np.sqrt(0.0005) * np.array([1, -1])

    claim = {"equals": [[1, 0.999], [0.999, 1]], "mean": [0, 0]}
    assert verdict(lambda: tc.Covariance(flat, **claim)) == "error"


@pytest.mark.parametrize(("shift", "right"), [(0, "pass"), (0.05, "fail")])
def test_rounding_far_from_zero_excuses_no_shift(shift, right):
    def far(rng, size):
        return rng.normal(1e5 + shift, size=size).astype(np.float32)

    assert verdict(lambda: tc.Distribution(far, stats.norm(1e5))) == right


class Censored(stats.rv_continuous):
    def _cdf(self, x):
        return np.where(x >= 0, stats.norm.cdf(x), 0.0)

    def _ppf(self, q):
        return np.maximum(stats.norm.ppf(q), 0)


@pytest.mark.parametrize("law", [Censored(), Censored(a=0)])
@pytest.mark.parametrize(("shift", "right"), [(0, "pass"), (0.2, "fail")])
def test_a_law_may_have_an_atom(law, shift, right):
    def censored(rng, size):
        return np.maximum(rng.normal(shift, size=size), 0)

    assert verdict(lambda: tc.Distribution(censored, law)) == right


def test_a_rare_component_is_not_taken_for_an_infinite_variance():
    def mixture(rng, size):
        return rng.random(size) * np.where(rng.random(size) < 0.002, 11, 1)

    tc.assert_mean(mixture, equals=0.51)
    with pytest.raises(AssertionError, match="rare component"):
        tc.assert_mean(mixture, equals=0.51, max_draws=2**18)


def test_a_vector_may_be_a_tuple_of_its_entries():
    def pair(rng, size):
        return rng.normal(size=size), rng.normal(size=size)

    tc.assert_covariance(pair, equals=np.eye(2))


def test_complex_draws_have_no_covariance():
    with pytest.raises(DeclarationError, match="real numbers"):
        tc.assert_covariance(
            lambda rng, size: rng.normal(size=size) + 1j * rng.random(size), equals=1
        )


KEPT = np.random.default_rng(0).random(2**16)


@pytest.mark.parametrize(
    "statistic",
    [
        lambda rng, size: np.random.default_rng(0).random(size),
        lambda rng: np.random.default_rng(0).random(),
        lambda rng, size: KEPT[:size],
        lambda rng, size: KEPT[:size] + 0 * rng.random(size),
        lambda rng, size: np.full(size, rng.random()),
    ],
)
def test_a_statistic_that_repeats_itself_is_refused(statistic):
    with pytest.raises(DeclarationError, match="Take all randomness from the rng"):
        tc.assert_mean(statistic, at_most=2)


def test_a_statistic_that_is_half_seeded_is_refused():
    def half_seeded(rng, size):
        return stats.uniform.rvs(size=size, random_state=0) + rng.random(size)

    with pytest.raises(DeclarationError, match="part of it is the same every time"):
        tc.assert_mean(half_seeded, equals=1, within=0.005)


def test_a_generator_of_the_statistics_own_is_not_copied_to_workers():
    own = np.random.default_rng(0)
    found = tc.assert_mean(lambda rng, size: own.random(size) + rng.random(size), equals=1, jobs=2)
    assert "jobs= has no effect" in found.note


def test_a_statistic_may_reuse_its_array():
    one = np.empty(1)
    tc.assert_mean(lambda rng: np.add(rng.random(1), 3, out=one), equals=3.5, max_draws=8192)


def test_draws_from_elsewhere_are_judged_and_pointed_out():
    own = np.random.default_rng(0)
    assert (
        "cannot be replayed" in tc.assert_mean(lambda rng, size: own.random(size), equals=0.5).note
    )


def test_a_wide_statistic_is_refused_before_it_fills_the_memory():
    def wide(rng, size):
        assert size < 64
        return rng.random((size, 100_000))

    with pytest.raises(DeclarationError, match="100,000 entries"):
        tc.assert_mean(wide, equals=0.5)


def test_all_the_draws_that_are_allowed_are_used():
    table = sweep(lambda: Mean(uniform, equals=0.5, within=1e-4), max_draws=10_000)
    assert table.draws.item() == 10_000
    with pytest.raises(DeclarationError, match="max_draws is 0"):
        tc.assert_mean(uniform, equals=0.5, max_draws=0)


def test_an_assertion_takes_a_seed():
    first, again, other = (tc.assert_mean(uniform, equals=0.5, seed=s) for s in (1, 1, 2))
    assert len({each.point.estimate for each in (first, again, other)}) > 1
    with pytest.raises(DeclarationError, match="seed is -1"):
        tc.assert_mean(uniform, equals=0.5, seed=-1)


def test_an_exact_assertion():
    tc.assert_exact(0.1 + 0.2, equals=0.3)
    with pytest.raises(AssertionError, match=r"observed 0\.31"):
        tc.assert_exact(0.31, equals=0.3)


def test_an_empty_claim_among_others_is_pointed_out():
    @tc.theorem("empty")
    def claims():
        return {"some": Exact(1, equals=1), "none": Exact([], equals=2)}

    (check,) = checks_of(claims)
    assert "nothing to compare" in check.run(Settings())[0].summary


def test_false_and_zero_are_not_taken_for_one_cell():
    with pytest.raises(DeclarationError, match="both False and 0"):
        sweep(lambda k: Exact(k, equals=0), {"k": [False, 0]})


def test_a_margin_on_a_strict_claim_is_said_to_do_nothing():
    assert "no effect" in tc.assert_mean(uniform, below=0.6, within=0.3).note
