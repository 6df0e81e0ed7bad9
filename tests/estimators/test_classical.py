"""The classical and sandwich covariances, intervals and F test, against statsmodels."""

from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from theoremcheck.estimators import (
    classical_covariance,
    confidence_intervals,
    f_test,
    gls,
    prediction_intervals,
    robust_covariance,
)

rng = np.random.default_rng(0)
X, y, X_new = rng.normal(size=(14, 3)) * [1, 300, 0.01], rng.normal(size=14), rng.random((2, 3))
OMEGA = 0.6 ** np.abs(np.subtract.outer(np.arange(14), np.arange(14))) + np.diag(rng.random(14))
WEIGHTS = {"none": None, "positive": rng.uniform(0.2, 5, 14), "zeros": np.arange(14.0) % 4}
ESTIMATORS = {
    "classical": classical_covariance,
    "gls": partial(gls, omega=OMEGA),
    "confidence": partial(confidence_intervals, level=0.9),
    "prediction": partial(prediction_intervals, X_new=X_new, level=0.9),
    "F": partial(f_test, q=2),
    "sandwich": lambda X, y: (robust_covariance(X, y, "HC3"),),
}


@pytest.fixture(params=WEIGHTS)
def weights(request):
    return WEIGHTS[request.param]


@pytest.fixture
def reference(weights):
    # statsmodels would count the rows of weight zero.
    weights = np.ones(14) if weights is None else weights
    return sm.WLS(y[weights > 0], X[weights > 0], weights[weights > 0]).fit()


def test_classical_covariance(weights, reference):
    w, covariance = classical_covariance(X, y, sample_weight=weights)
    assert_allclose(w, reference.params)
    assert_allclose(covariance, reference.cov_params())


def test_confidence_intervals(weights, reference):
    ends = confidence_intervals(X, y, 0.9, sample_weight=weights)
    assert_allclose(ends, reference.conf_int(0.1).T)


def test_prediction_intervals(weights, reference):
    expected = reference.get_prediction(X_new, weights=1.0).conf_int(obs=True, alpha=0.1)
    assert_allclose(prediction_intervals(X, y, X_new, 0.9, sample_weight=weights), expected.T)


@pytest.mark.parametrize("q", [1, 2, 3])
def test_f_test(weights, reference, q):
    expected = reference.f_test(np.eye(3)[-q:])
    assert_allclose(f_test(X, y, q, sample_weight=weights), [expected.fvalue, expected.pvalue])


@pytest.mark.parametrize("flavour", ["HC0", "HC1", "HC2", "HC3"])
def test_robust_covariance(weights, reference, flavour):
    covariance = robust_covariance(X, y, flavour, sample_weight=weights)
    assert_allclose(covariance, getattr(reference, f"cov_{flavour}"))


def test_gls():
    (w, covariance), reference = gls(X, y, OMEGA), sm.GLS(y, X, sigma=OMEGA).fit()
    assert_allclose(w, reference.params)
    assert_allclose(covariance, reference.cov_params())


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize(("designs", "labels"), [((), (4,)), ((4,), (4,)), ((2, 1), (4,))])
def test_batches_match_single_fits(name, designs, labels):
    rng = np.random.default_rng(1)
    Xs, ys = rng.normal(size=(*designs, 14, 3)), rng.normal(size=(*labels, 14))
    batch, together = np.broadcast_shapes(designs, labels), ESTIMATORS[name](Xs, ys)
    Xs, ys = np.broadcast_to(Xs, (*batch, 14, 3)), np.broadcast_to(ys, (*batch, 14))
    for index in np.ndindex(batch):
        for many, one in zip(together, ESTIMATORS[name](Xs[index], ys[index]), strict=True):
            assert_allclose(many[index], one)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classical_covariance(X[:3], y[:3]), "3 rows leave no residual"),
        (lambda: classical_covariance(np.c_[X, 3 * X[:, 1]], y), "Column 3 of X depends"),
        (lambda: confidence_intervals(X, y, 95), "level is 95"),
        (lambda: prediction_intervals(X, y, X_new[0], 0.9), r"X_new has shape \(3,\)"),
        (lambda: f_test(X, y, 4), "q is 4"),
        (lambda: f_test(X, y, 1.5), "q is 1.5"),
        (lambda: gls(X, y, np.ones(14)), r"omega has shape \(14,\)"),
        (lambda: gls(X, y, np.tril(OMEGA)), "not symmetric"),
        (lambda: gls(X, y, -np.eye(14)), "eigenvalue -1"),
        (lambda: robust_covariance(X, y, "HC4"), "flavour is 'HC4'"),
        (lambda: robust_covariance(np.c_[X, np.eye(14)[5]], y, "HC2"), "Row 5 has leverage one"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
