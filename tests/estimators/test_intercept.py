import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge

from theoremcheck.estimators import augmented, centred, min_norm, ridge, solve_qr

both_ways = pytest.mark.parametrize("with_intercept", [centred, augmented])
plain_and_weighted = pytest.mark.parametrize(
    "weights", [None, np.linspace(0, 3, 12)], ids=["plain", "weighted"]
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def data(rng):
    return rng.normal(2, size=(12, 3)), rng.normal(-5, size=12)


@both_ways
@plain_and_weighted
def test_least_squares_agrees_with_the_libraries(with_intercept, weights, data):
    X, y = data
    w, b = with_intercept(solve_qr, X, y, sample_weight=weights)
    theirs = LinearRegression().fit(X, y, weights)
    assert_allclose([b, *w], [theirs.intercept_, *theirs.coef_])
    row_weights = 1.0 if weights is None else weights
    assert_allclose([b, *w], sm.WLS(y, sm.add_constant(X), weights=row_weights).fit().params)


@plain_and_weighted
def test_centring_leaves_the_intercept_unpenalised(weights, data):
    X, y = data
    w, b = centred(ridge, X, y, 0.3, sample_weight=weights)
    theirs = Ridge(0.3 * (12 if weights is None else weights.sum())).fit(X, y, weights)
    assert_allclose([b, *w], [theirs.intercept_, *theirs.coef_])


def test_a_column_of_ones_is_penalised(data):
    X, y = data
    w, b = augmented(ridge, X, y, 0.3)
    assert_allclose([b, *w], Ridge(0.3 * 12, fit_intercept=False).fit(sm.add_constant(X), y).coef_)


@pytest.mark.parametrize(
    ("with_intercept", "expected"),
    [(centred, [1.4, -0.4, 0.8]), (augmented, [7 / 9, 2 / 9, 10 / 9])],
)
def test_the_shortest_fit_depends_on_the_way(with_intercept, expected):
    w, b = with_intercept(min_norm, [[1, 0], [0, 2]], [1, 3])
    assert_allclose([b, *w], expected)


def test_a_large_mean_adds_no_direction_to_wide_data(rng):
    X, y = rng.integers(-9, 10, size=(7, 12)), rng.normal(size=7)
    assert_allclose(centred(min_norm, X + 1e9, y)[0], centred(min_norm, X, y)[0])


@both_ways
@plain_and_weighted
@pytest.mark.parametrize(("designs", "labels"), [((), (2, 3)), ((5,), ()), ((5,), (5,))])
def test_batches_equal_single_fits(with_intercept, weights, designs, labels, rng):
    def fit(X, y):
        return with_intercept(ridge, X, y, 0.3, sample_weight=weights)

    X, y = rng.normal(2, size=(*designs, 12, 3)), rng.normal(size=(*labels, 12))
    one_by_one = np.vectorize(fit, signature="(n,d),(n)->(d),()")(X, y)
    for batched, single in zip(fit(X, y), one_by_one, strict=True):
        assert_allclose(batched, single, strict=True)


@both_ways
def test_an_unweighted_fit_need_not_take_weights(with_intercept, data):
    w, _ = with_intercept(lambda X, y: np.linalg.pinv(X) @ y, *data)
    assert_allclose(w, with_intercept(solve_qr, *data)[0])


@both_ways
def test_mismatched_shapes_are_refused(with_intercept):
    with pytest.raises(ValueError, match=r"X has shape \(5, 2\) and y has shape \(4,\)"):
        with_intercept(solve_qr, np.ones((5, 2)), np.ones(4))
