"""Intervals, tests and robust errors, run as subjects of their theorems."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import RidgeCV
from zoo import first_red, results
from zoo.sound import classical

from theoremcheck import (
    GLS,
    FTest,
    Inference,
    Intervals,
    LeaveOneOut,
    PredictionIntervals,
    RobustCovariance,
)


def gls(X, y, omega):
    fitted = sm.GLS(y, X, sigma=omega).fit()
    return fitted.params, fitted.cov_params()


def conf_int(X, y, level):
    return sm.OLS(y, X).fit().conf_int(1 - level).T


def get_prediction(X, y, X_new, level):
    return sm.OLS(y, X).fit().get_prediction(X_new).conf_int(obs=True, alpha=1 - level).T


def compare_f_test(X, y, q):
    return sm.OLS(y, X).fit().compare_f_test(sm.OLS(y, X[:, :-q]).fit())[:2]


def robust(flavour):
    return lambda X, y: sm.OLS(y, X).fit(cov_type=flavour).cov_params()


def ridge_cv(X, y, penalty):
    # With a scorer, the stored results are the predictions and not their squared errors.
    options = {"fit_intercept": False, "scoring": "neg_mean_squared_error"}
    return y - RidgeCV([penalty], store_cv_results=True, **options).fit(X, y).cv_results_[:, 0]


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
        ("t.coverage", Intervals(z_for_t), "n=12, d=3"),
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
