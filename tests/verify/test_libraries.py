"""Real libraries: what they get right, and faults that they have shipped."""

from importlib.metadata import version

import numpy as np
import pytest
import scipy.linalg
import scipy.optimize
import scipy.sparse
import statsmodels.api as sm
from sklearn import linear_model
from zoo import first_red, results
from zoo.sound import classical, lstsq

from theoremcheck import Inference, LeastSquares, MinNorm, kinds
from theoremcheck.verification.targets import as_subject

HEADLINE = "(minnorm.(formula|pythagoras|risk)|ridge.(risk|formula|slope0|beats)|mse.train|crb)"


def on(library, release):
    reason = f"the fault is that of {library} {release}"
    return pytest.mark.skipif(not version(library).startswith(release), reason=reason)


@pytest.mark.parametrize(
    "routine", [linear_model.Ridge, linear_model.LinearRegression, sm.OLS, np.linalg.lstsq]
)
def test_the_headline_theorems_hold(routine):
    found = list(results(routine, rf"{HEADLINE}.*\[(tall|Longley)\]"))
    assert {result.verdict for result in found} == {"pass"}
    assert {result.scenario for result in found} == {"tall", "Longley"}


@pytest.mark.parametrize(
    "routine",
    [
        linear_model.Ridge(solver="lsqr", fit_intercept=False),
        linear_model.QuantileRegressor,
        sm.OLS.fit_regularized,
        sm.QuantReg,
        sm.WLS,
        scipy.linalg.lstsq,
        scipy.sparse.linalg.lsqr,
        scipy.optimize.nnls,
        linear_model.Lasso,
        linear_model.LassoLars,
        linear_model.ElasticNet,
        linear_model.LogisticRegression,
        linear_model.LogisticRegression(solver="liblinear"),
        linear_model.PoissonRegressor,
        linear_model.GammaRegressor,
        linear_model.HuberRegressor,
        linear_model.SGDRegressor(random_state=0),
        sm.Logit,
        sm.Poisson,
        as_subject(sm.GLM.fit_regularized, kinds.Poisson),
    ],
)
def test_an_adapter_has_the_right_conventions(routine):
    found = results(routine, "everyday.shapes.tall", "everyday.weights.whole")
    assert {result.verdict for result in found} == {"pass"}


def test_sgd_is_not_held_to_dependent_columns():
    found = results(linear_model.SGDRegressor, "everyday.rank.ones and all dummies")
    assert {result.verdict for result in found} == {"skip"}


def statsmodels_qr(X, y):
    return sm.OLS(y, X).fit(method="qr").params


@pytest.mark.parametrize(
    ("subject", "check", "verdict"),
    [
        pytest.param(*case, marks=on(*release))
        for release, cases in {
            ("scikit-learn", "1.9.1"): [
                (linear_model.LinearRegression, r"stress.*\[column scales\]", "fragile"),
                (linear_model.Ridge, r"stress.*\[column scales, sparse\]", "fragile"),
                (linear_model.LogisticRegression, r"stress.*\[offset\]", "fragile"),
                (linear_model.PoissonRegressor, "stress.offset", "fragile"),
                (linear_model.HuberRegressor, r"stress.*\[offset\]", "fragile"),
                (linear_model.Lasso, "stress.penalty.no penalty", "fragile"),
            ],
            ("statsmodels", "0.15"): [
                (sm.QuantReg, "stress.offset", "fragile"),
                (sm.QuantReg, "stress.label_units", "fragile"),
                (as_subject(sm.GLM.fit_regularized, kinds.Logistic), "stress.offset", "fragile"),
                (as_subject(sm.GLM, kinds.Gamma), "everyday.labels.all equal", "error"),
                (sm.WLS, "everyday.weights.some zeros", "fail"),
                (MinNorm(statsmodels_qr), "everyday.rank", "fail"),
            ],
            ("scipy", "1.17"): [(scipy.linalg.lstsq, "stress.dependent_rows", "fragile")],
        }.items()
        for case in cases
    ],
)
@pytest.mark.slow
def test_a_live_fault_is_found(subject, check, verdict):
    assert verdict in {result.verdict for result in results(subject, check)}


def test_unweighted_centring_of_sparse_input_is_found():
    def fit(X, y, sample_weight=None):
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        sparse, root = scipy.sparse.issparse(X), np.sqrt(weights)
        data = np.column_stack([X.toarray() if sparse else X, y])
        means = np.average(data, axis=0, weights=None if sparse else weights)
        data = (data - means) * root[:, None]
        w = lstsq(data[:, :-1], data[:, -1])
        return w, means[-1] - means[:-1] @ w

    subject = LeastSquares(fit, intercept=True, weights=True, sparse=True)
    assert "unweighted means" in first_red(subject, "everyday.weights").cause


def test_two_degrees_of_freedom_too_few_are_found():
    def fit(X, y):
        (w, cov), (n, d) = classical(X, y), X.shape
        return w, cov * (n - d) / (n - d - 2)

    assert "n − d − 2" in first_red(Inference(fit)).cause


def test_a_cutoff_that_grows_with_the_rows_is_found():
    def fit(X, y):
        cutoff = max(X.shape) * np.finfo(np.result_type(X, 1.0)).eps
        return scipy.linalg.lstsq(X, y, cond=cutoff)[0]

    (result,) = results(MinNorm(fit, float32=True), "stress.float32_rows")
    assert result.verdict == "fragile"


def test_an_answer_that_is_not_repeatable_is_found():
    leftovers = np.random.default_rng(0)

    def fit(X, y):
        w = lstsq(X, y)
        return w if X[:, 0].any() else w * (leftovers.random(len(w)) < 0.7)

    assert "not repeatable" in first_red(MinNorm(fit), "invariant.repeatable").cause


def test_an_instance_keeps_its_settings_and_is_left_alone():
    estimator = linear_model.Ridge(alpha=7, solver="svd", fit_intercept=False)
    subject = as_subject(estimator)
    assert first_red(subject, "everyday.shapes.tall") is None
    assert not subject.intercept
    assert estimator.alpha == 7
    assert not hasattr(estimator, "coef_")
