"""Intervals, tests and robust errors, run as subjects of their theorems."""

import shutil

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from zoo import first_red, results, uncertain
from zoo.sound import classical
from zoo.uncertain import compare_f_test, conf_int, get_prediction, gls, ridge_cv, robust

from theoremcheck import (
    GLS,
    FTest,
    Inference,
    Intervals,
    LeaveOneOut,
    PredictionIntervals,
    RobustCovariance,
)

SUBJECTS = {
    "gls.cov": [GLS(gls)],
    "t.coverage": [Intervals(conf_int)],
    "t.prediction": [PredictionIntervals(get_prediction)],
    "f.nested": [FTest(compare_f_test)],
    "sandwich.cov": [RobustCovariance(robust(f"HC{i}"), flavour=f"HC{i}") for i in range(4)],
    "loo.shortcut": [LeaveOneOut(ridge_cv)],
    "s2.law": [sm.OLS],
}


@pytest.mark.parametrize(("id", "subject"), [(i, s) for i in SUBJECTS for s in SUBJECTS[i]])
def test_the_library_agrees(id, subject):
    found = list(results(subject, id))
    assert {result.verdict for result in found} - {"skip"} == {"pass"}
    assert sum(result.fits for result in found) > 10


def test_weighted_least_squares_agrees_where_no_weight_is_zero():
    found = results(sm.WLS, r"(s2.law|t.coverage|f.nested)\[weighted")
    assert [result.verdict for result in found] == ["pass"] * 3


def z_for_t(X, y, level):
    w, cov = classical(X, y)
    half = stats.norm.ppf((1 + level) / 2) * np.sqrt(np.diag(cov))
    return w - half, w + half


def rescaled(factor):
    def fit(X, y):
        w, cov = classical(X, y)
        return w, cov * factor(*X.shape)

    return Inference(fit)


def f_test_with_an_absolute_cutoff(X, y, q):
    def rss(X):
        U, sigma, _ = np.linalg.svd(X, full_matrices=False)
        return y @ y - np.sum((y @ U[:, sigma > 0.2]) ** 2)

    freedom = len(y) - X.shape[1]
    F = (rss(X[:, :-q]) / rss(X) - 1) * freedom / q
    return F, stats.f.sf(F, q, freedom)


@pytest.mark.parametrize(
    ("id", "subject", "words"),
    [
        ("t.coverage", Intervals(z_for_t), "12 rows, 3 columns"),
        ("s2.law", rescaled(lambda n, d: (n - d) / n), "by n, not n − d"),
        ("t.coverage", rescaled(lambda n, d: 0.95**2), "standard errors by 0.95"),
        ("f.nested", FTest(f_test_with_an_absolute_cutoff), "small X"),
        ("sandwich.cov", RobustCovariance(robust("HC0"), flavour="HC2"), "covariance HC0"),
    ],
)
def test_a_fault_is_refuted(id, subject, words):
    result = first_red(subject, id)
    assert result.verdict == "fail"
    assert words in result.name + result.summary + result.cause


@pytest.mark.parametrize("subject", [each[-1] for each in SUBJECTS.values()][:-1])
def test_each_kind_has_an_exact_answer_everyday_inputs_and_an_envelope(subject):
    found = list(results(subject, "everyday.shapes", "invariant", "stress.collinearity"))
    assert not any(result.verdict.red for result in found)
    assert found[-1].envelope.levels[0].digits > 7
    assert found[-1].envelope.limit >= 1e6


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gls", "gls"),
        ("conf_int", "intervals"),
        ("get_prediction", "prediction-intervals"),
        ("compare_f_test", "f-test"),
        ("hc3", "robust-covariance --flavour HC3"),
        ("ridge_cv", "leave-one-out"),
    ],
)
def test_each_kind_has_a_command_line(cli, name, options):
    target = f"{shutil.copy(uncertain.__file__, 'uncertain.py')}:{name}"
    status, output = cli(f"verify {target} --as {options} --quick -k tall")
    assert (status, "it passed 1 check" in output) == (0, True)
