import re
import warnings
from contextlib import nullcontext

import numpy as np
import pytest
from zoo import FAULTY, SOUND, first_red, results
from zoo.sound import STABLE, lstsq, normal_equations, ridge_by_svd

from theoremcheck import LeastSquares, MinNorm, Ridge
from theoremcheck.checks.effort import Effort

# benchmarks/subjects.py runs every check on each, over many seeds.
QUICK = ("everyday.(?!draws)", "everyday.draws.batch 01", "invariant", "object", "ridge.too_large")
BEYOND_A_QUICK_RUN = ("wrong_on_one_fit_in_500", "integer_arithmetic", "quantile_a_thousandth_high")
# It is wrong only if the intercept is negative: too seldom in the first check to confirm a cause.
NAMED_LATER = ("nnls_with_a_constrained_intercept",)


@pytest.mark.parametrize(("subject", "cause"), FAULTY, ids=[each.name for each, _ in FAULTY])
def test_a_fault_is_caught_and_never_misnamed(subject, cause):
    result = first_red(subject, effort=Effort(quick=True))
    if subject.name in BEYOND_A_QUICK_RUN:
        result = first_red(subject, "(?!everyday.draws)") or first_red(subject, "everyday.draws")
    if subject.name in NAMED_LATER:
        result = first_red(subject, "everyday.columns.off centre")
    assert result.verdict == "fail"
    assert cause in result.cause if cause else not result.diagnosed


@pytest.mark.parametrize(
    ("name", "checks"),
    [("KeepsItsSums", "object.refit"), ("cluster_in_one_byte", "everyday")],
)
def test_a_later_check_names_no_other_cause(name, checks):
    subject, cause = next(each for each in FAULTY if each[0].name == name)
    red = [each for each in results(subject, checks) if each.verdict.red]
    assert len(red) > 1
    assert all(cause and cause in each.cause for each in red if each.diagnosed)


@pytest.mark.parametrize("subject", SOUND, ids=lambda subject: subject.name)
@pytest.mark.slow
def test_a_sound_estimator_is_not_accused(subject):
    assert first_red(subject, *QUICK) is None


@pytest.mark.parametrize("subject", STABLE, ids=lambda subject: subject.name)
def test_a_stable_estimator_is_clean_on_every_axis(subject):
    assert {result.verdict for result in results(subject, "stress")} == {"pass"}


def test_normal_equations_are_fragile_on_collinear_columns():
    (result,) = results(LeastSquares(normal_equations), "stress.collinearity")
    assert result.verdict == "fragile"
    assert re.search("differ by 1 part in 1e7, .* does not warn", result.summary)


@pytest.mark.parametrize("signal", ["warns", "raises"])
def test_speaking_up_under_stress_is_not_fragile(signal):
    def careful(X, y):
        if np.linalg.cond(X) > 1e5:
            with warnings.catch_warnings(action="error") if signal == "raises" else nullcontext():
                warnings.warn("X is ill conditioned.", stacklevel=1)
        return normal_equations(X, y)

    (result,) = results(LeastSquares(careful), "stress.collinearity")
    assert result.verdict == "pass"
    assert {"warns": "and warns", "raises": "raised"}[signal] in result.summary


def test_a_warning_on_every_call_excuses_nothing():
    def noisy(X, y):
        warnings.warn("Please cite us.", stacklevel=1)
        return normal_equations(X, y)

    assert next(results(LeastSquares(noisy), "stress.collinearity")).verdict == "fragile"


def test_the_smallest_case_is_code_that_shows_the_fault():
    def wrong(X, y, penalty):
        return ridge_by_svd(X, y, 1.05 * penalty)

    case = {}
    exec(first_red(Ridge(wrong, loss="sum")).example, case)
    arguments = case["X"], case["y"], case["penalty"]
    assert case["X"].size <= 4
    assert not np.allclose(wrong(*arguments), ridge_by_svd(*arguments), rtol=1e-3)


def test_a_theorem_alone_catches_a_fault_that_barely_moves_the_risk():
    subject = Ridge(lambda X, y, penalty: ridge_by_svd(X, y, 1.001 * penalty), loss="sum")
    assert "1.001" in first_red(subject, "ridge.risk").cause


def test_a_declared_accuracy_is_allowed_and_held_to():
    def rough(X, y):
        return (1 + 1e-5) * lstsq(X, y)

    assert first_red(MinNorm(rough, rtol=1e-4), "everyday.shapes") is None
    assert (
        "it promises a relative error of 1e-06"
        in first_red(MinNorm(rough, rtol=1e-6), "everyday.shapes").summary
    )


class Derives:
    def __init__(self, alpha=1.0):
        self.alpha, self.root = alpha, alpha**0.5

    def fit(self, X, y):
        self.coef_ = ridge_by_svd(X, y, self.root**2)


class DerivesAgain(Derives):
    def set_params(self, alpha):
        self.__init__(alpha)


@pytest.mark.parametrize("instance", [Derives(2.0), DerivesAgain(2.0)])
def test_an_instance_may_derive_other_values_from_its_penalty(instance):
    assert first_red(Ridge(instance, loss="sum"), "everyday.penalties") is None
