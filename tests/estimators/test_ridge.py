import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from theoremcheck.estimators import ridge
from theoremcheck.models import design


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=[(12, 4, 4), (4, 9, 4), (12, 5, 2)], ids=["tall", "wide", "deficient"])
def data(request, rng):
    n, d, rank = request.param
    return design(n, d, np.linspace(4, 0.5, rank)), rng.normal(size=n)


@pytest.mark.parametrize("lam", [1e-4, 0.3, 50])
def test_agrees_with_the_libraries(data, lam):
    X, y = data
    w = ridge(X, y, lam)
    assert_allclose(w, Ridge(len(X) * lam, fit_intercept=False).fit(X, y).coef_)
    assert_allclose(w, sm.OLS(y, X).fit_regularized(alpha=lam, L1_wt=0).params)


def test_with_weights_n_is_their_sum(data, rng):
    X, y = data
    weights = rng.uniform(0.1, 5, len(X))
    expected = Ridge(weights.sum() * 0.3, fit_intercept=False).fit(X, y, weights).coef_
    assert_allclose(ridge(X, y, 0.3, sample_weight=weights), expected)


def test_integer_weights_repeat_and_drop_rows(data):
    X, y = data
    counts = np.arange(len(X)) % 3
    repeated = ridge(X.repeat(counts, axis=0), y.repeat(counts), 0.3)
    assert_allclose(ridge(X, y, 0.3, sample_weight=counts), repeated)


@pytest.mark.parametrize("weights", [None, np.linspace(0.5, 3, 4)], ids=["plain", "weighted"])
@pytest.mark.parametrize(("designs", "labels"), [((), (2, 3)), ((5,), ()), ((5,), (5,))])
def test_batches_equal_single_fits(weights, designs, labels, rng):
    def fit(X, y):
        return ridge(X, y, 0.3, sample_weight=weights)

    X, y = rng.normal(size=(*designs, 4, 6)), rng.normal(size=(*labels, 4))
    assert_allclose(fit(X, y), np.vectorize(fit, signature="(n,d),(n)->(d)")(X, y), strict=True)


@pytest.mark.parametrize("lam", [0, -0.5, np.nan])
def test_the_penalty_must_be_positive(lam):
    with pytest.raises(ValueError, match=rf"lam is {lam}\..*use min_norm"):
        ridge(np.eye(2), np.ones(2), lam)
