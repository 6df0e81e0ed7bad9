"""Tests, intervals, adjustments, samplers and posteriors."""

import json
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.api import multipletests, proportion_confint
from zoo import first_red, results
from zoo.guarantees import FAULTY, SOUND, benjamini_hochberg, null, prior, simulate, t_test

from theoremcheck import Covers, DeclarationError, DrawsFrom, HoldsLevel, SamplesPosterior, kinds
from theoremcheck.checks.effort import Effort
from theoremcheck.subjects.adapters.of_samplers import OF_NUMPY, OF_PYTHON
from theoremcheck.verification.targets import as_subject

QUICK = {"effort": Effort(quick=True)}
BY_NAME = {each.name: each for each, _ in FAULTY}
BEYOND_QUICK = {"poisson_for_few"}
CAUTIOUS = {"cautious": "x.shape[1] - 2", "feeble": 1.5}


@pytest.mark.slow
@pytest.mark.parametrize(("subject", "cause"), FAULTY, ids=list(BY_NAME))
def test_a_fault_is_caught_and_named(subject, cause):
    found = results(subject, **({} if subject.name in BEYOND_QUICK else QUICK))
    first = next(each for each in found if each.diagnosed or (each.verdict == "fail" and not cause))
    assert first.verdict == "fail"
    assert cause in first.cause if cause else not first.diagnosed


@pytest.mark.parametrize("subject", SOUND, ids=lambda subject: subject.name)
def test_a_sound_subject_is_not_accused(subject):
    assert first_red(subject, **QUICK) is None


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("drops_ties", "np.array([0.0, 0.0, 5.0])"),
        ("no_running_minimum", "not in the same order"),
        ("plus_four", "for 0 of 10 at 95%, plus_four gives (-0.04044, 0.3262)"),
    ],
)
def test_a_fault_that_needs_no_simulation_has_a_smallest_case(name, shown):
    found = first_red(BY_NAME[name], **QUICK)
    assert (bool(found.example), shown in found.summary + found.example) == (True, True)


def test_a_huge_poisson_mean_is_fragile_in_numpy():
    if np.random.default_rng(0).poisson(1e16, 10**5).var() < 1.1e16:
        pytest.skip("this NumPy does not have the fault")
    near, far = results(np.random.Generator.poisson)
    assert (near.verdict, far.verdict) == ("pass", "fragile")
    assert "mu = 1e+16" in far.summary
    assert "a variance of 1.4" in far.summary
    narrowed = as_subject(np.random.Generator.poisson, domain="mu < 1e6")
    assert {each.verdict for each in results(narrowed)} == {"pass"}


def test_a_poisson_sampler_that_keeps_its_digits_passes():
    def repaired(rng, size, mu):
        if mu < 1e10:
            return rng.poisson(mu, size)
        return int(mu) + np.rint(rng.normal(0, mu**0.5, size)).astype(int)

    assert {each.verdict for each in results(kinds.Sampler(repaired, law="poisson"))} == {"pass"}


def rarely(answer):
    return lambda x: answer() if x[0] > 3 * x[1:].std() > 0 and x[0] > 2.5 else t_test(x)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda: np.nan, "returned NaN"),
        (lambda: 1.5, "an impossible value"),
        (lambda: None, "returned None"),
        (lambda: 1 / 0, "ZeroDivisionError"),
    ],
)
@pytest.mark.parametrize(
    "declared", [kinds.OneSampleTest, lambda f: HoldsLevel(f, null, grid={"n": [3]})]
)
def test_one_bad_answer_is_an_error_with_its_input(declared, answer, said):
    found = first_red(declared(rarely(answer)), "test.level", **QUICK)
    assert (found.verdict, said in found.summary) == ("error", True)
    assert "array([" in found.example


@pytest.mark.parametrize(
    ("declare", "said"),
    [
        (lambda: kinds.Sampler(len, law="poison"), "Did you mean poisson"),
        (lambda: kinds.Sampler(lambda rng, size: 0, law="gamma"), r"f\(rng, size, a=...\)"),
        (lambda: kinds.OneSampleTest(t_test, assumes="symetric"), "Did you mean symmetric"),
        (lambda: kinds.OneSampleTest(t_test, approximate="no"), "True or False"),
        (lambda: as_subject(t_test, kinds.OneSampleTest, asumes="normal"), "Did you mean assumes"),
        (lambda: kinds.TwoSampleTest(benjamini_hochberg, domain="d > 1"), "n"),
        (lambda: DrawsFrom(len, stats.gamma), "valid parameters"),
        (lambda: Covers(len, null, 0.0, level=95, grid={"n": [3]}), "fraction"),
        (lambda: SamplesPosterior(len, prior, simulate), r"f\(data, rng\)"),
        (lambda: as_subject(stats.ttest_ind, parameters={"alternative": "less"}), "one-sided"),
    ],
)
def test_a_wrong_declaration_is_told_the_right_one(declare, said):
    with pytest.raises(DeclarationError, match=said):
        declare()


def test_an_approximate_promise_is_told_where_it_begins():
    def z_test(x):
        return 2 * stats.norm.sf(np.abs(x.mean(axis=1)) / stats.sem(x, axis=1))

    found = list(results(kinds.OneSampleTest(z_test, approximate=True, batched=True)))
    assert not any(each.verdict.red for each in found)
    (sizes,) = (each for each in found if each.theorem == "test.sizes")
    assert int(sizes.summary.partition("hold from n = ")[2].partition(";")[0]) in (50, 100, 200)


TESTS = "ttest_1samp ttest_rel ttest_ind wilcoxon mannwhitneyu ks_2samp pearsonr kendalltau"
ADAPTED = [
    *(as_subject(getattr(stats, name)) for name in TESTS.split()),
    as_subject(stats.ttest_ind, parameters={"equal_var": False}),
    as_subject(stats.binomtest, parameters={"method": "wilson"}),
    as_subject(proportion_confint, parameters={"method": "beta"}),
    as_subject(multipletests, parameters={"method": "fdr_by"}),
    *(getattr(np.random.Generator, name.partition(".")[2]) for name in OF_NUMPY),
    *filter(None, (getattr(random, name.partition(".")[2], None) for name in OF_PYTHON)),
]


@pytest.mark.slow
@pytest.mark.parametrize("routine", ADAPTED, ids=lambda each: as_subject(each).name)
def test_an_adapter_has_the_right_conventions(routine):
    assert first_red(routine, **QUICK) is None


def test_a_guarantee_has_a_report_a_replay_and_a_baseline(write, cli, folder):
    write("mine.py", "from scipy.stats import ttest_1samp as t\nf = lambda x: t(x, 0, axis=1)")
    command = "verify mine.py:f --as one-sample-test --option batched=True"
    assert cli(f"{command} --report old.html")[0] == 0
    assert "true nulls rejected" in (folder / "old.html").read_text("utf-8")
    write(
        "mine.py", "from scipy.stats import ttest_1samp as t\nf = lambda x: t(x, 0, axis=1)[1] / 2"
    )
    assert cli(f"{command} --quick --report new.json")[0] == 1
    failed = next(
        r
        for r in json.loads((folder / "new.json").read_bytes())["results"]
        if r["verdict"] == "fail"
    )
    assert cli(failed["replay"].removeprefix("theoremcheck "))[0] == 1
    assert cli("compare old.json new.json")[0] == 1


@pytest.mark.slow
def test_emcee_samples_its_posterior():
    example = runpy.run_path(f"{Path(__file__).parents[2]}/examples/bayesian/test_emcee.py")
    subject = SamplesPosterior(example["fit"], example["prior"], example["simulate"])
    assert first_red(subject, **QUICK) is None


def test_a_limit_on_the_calls_is_shared_among_the_checks():
    assert first_red(stats.ttest_ind, effort=Effort(max_fits=500_000)) is None


def welch(x, y, ddof=1, lost=1):
    (u, n), (v, m) = ((each.var(-1, ddof=ddof) / each.shape[-1], each.shape[-1]) for each in (x, y))
    freedom = (u + v) ** 2 / (u**2 / (n - lost) + v**2 / (m - lost))
    return 2 * stats.t.sf(abs(x.mean(-1) - y.mean(-1)) / np.sqrt(u + v), freedom)


@pytest.mark.parametrize(
    ("slip", "cause"), [({"ddof": 0}, "variances by n"), ({"lost": 0}, "Welch's degrees")]
)
def test_a_quick_run_catches_a_slip_in_welchs_test(slip, cause):
    subject = kinds.TwoSampleTest(welch, assumes="normal", batched=True, parameters=slip)
    found = first_red(subject, "test.level.*12 and 4", **QUICK)
    assert (found.verdict, cause in found.cause) == ("fail", True)


def test_welchs_test_is_not_accused_if_its_option_is_left_out():
    found = list(results(kinds.TwoSampleTest(welch, batched=True), "test.level"))
    assert {each.verdict for each in found} == {"pass", "fragile"}
    assert any("assumes=normal" in each.remedy for each in found)


def test_max_draws_can_raise_the_limit(cli, write):
    write("my.py", "f = lambda x, rng: rng.random(len(x)) / 1.25")
    options = (
        "--option batched=True -k 'test.level[normal data, n = 3]' --quick --max-draws 2097152"
    )
    status, output = cli(f"verify my.py:f --as one-sample-test {options}")
    assert (status, "(2,097,152 data sets)" in output) == (3, True)


def test_a_cautious_test_is_told_its_rate_and_a_feeble_one_fails(cli, write):
    test = "2 * stdtr({}, -abs(x.mean(1)) / x.std(1, ddof=1) * x.shape[1] ** 0.5)"
    lines = [f"{k} = lambda x: {test.format(v)}" for k, v in CAUTIOUS.items()]
    write("my.py", "\n".join(["from scipy.special import stdtr", *lines]))
    options = "--as one-sample-test --option batched=True --quick"
    status, output = cli(f"verify my.py:cautious {options}")
    assert (status, "loses some power" in output) == (0, True)
    assert cli(f"verify my.py:feeble {options}")[0] == 1
