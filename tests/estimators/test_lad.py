import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import QuantileRegressor

from theoremcheck.estimators import lad
from theoremcheck.models import design


def objective(X, y, w, weights=1.0):
    return np.sum(weights * np.abs(y - X @ w))


def least_objective(X, y, weights):
    """The dual programme: the largest aᵀy with Xᵀa = 0 and |aᵢ| ≤ weightᵢ."""
    bounds = np.c_[-weights, weights]
    return -linprog(-y, A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=bounds).fun


def continuous(rng, n, d):
    return rng.normal(size=(n, d)), rng.standard_cauchy(n)


def integers(rng, n, d):
    return rng.integers(-2, 3, (n, d)), rng.integers(-2, 3, n)


def groups(rng, n, d):
    return np.eye(d)[rng.integers(d, size=n)], rng.integers(2, size=n)


def mostly_exact(rng, n, d):
    X = rng.integers(-3, 4, (n, d))
    return X, X @ rng.integers(-3, 4, d) + 5 * (rng.random(n) < 0.2)


def repeated_rows(rng, n, d):
    X, y = continuous(rng, n, d)
    rows = rng.integers(n, size=n)
    return X[rows], y[rows]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("data", [continuous, integers, groups, mostly_exact, repeated_rows])
def test_objective_is_that_of_the_linear_programme(data, weighted):
    rng = np.random.default_rng(0)
    for n, d in [(1, 1), (4, 1), (4, 4), (6, 2), (9, 3), (30, 5), (200, 8)] * 3:
        X, y = data(rng, n, d)
        weights = rng.choice([0, 0.3, 1, 4], n) if weighted else np.ones(n)
        if np.linalg.matrix_rank(X * weights[:, None]) == d:
            w = lad(X, y, sample_weight=weights if weighted else None)
            best = least_objective(X, y, weights)
            assert objective(X, y, w, weights) == pytest.approx(best, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("data", [integers, groups, mostly_exact])
def test_ties_never_make_the_search_cycle(data):
    rng = np.random.default_rng(9)
    X, y = map(np.array, zip(*(data(rng, 60, 4) for _ in range(400)), strict=True))
    assert np.isfinite(lad(X, y)).all()


def test_agrees_with_scikit_learn():
    rng = np.random.default_rng(1)
    (X, y), weights = continuous(rng, 40, 3), rng.random(40)
    theirs = QuantileRegressor(alpha=0, fit_intercept=False).fit(X, y, sample_weight=weights)
    assert_allclose(lad(X, y, sample_weight=weights), theirs.coef_, rtol=1e-8)


def test_a_constant_fit_is_the_median():
    y = np.random.default_rng(2).normal(size=(50, 11))
    assert_allclose(lad(np.ones((11, 1)), y)[:, 0], np.median(y, axis=1))


def test_a_square_design_is_interpolated():
    X, y = continuous(np.random.default_rng(3), 5, 5)
    assert_allclose(X @ lad(X, y), y)


def test_zero_labels_give_zero_weights():
    assert not lad(design(7, 2, [3, 2]), np.zeros(7)).any()


@pytest.mark.parametrize(
    ("designs", "labels"), [((), (6,)), ((), (2, 3)), ((6,), ()), ((6,), (6,)), ((2, 1), (3,))]
)
def test_batches_agree_with_single_fits(designs, labels):
    rng = np.random.default_rng(4)
    X, y = rng.normal(size=(*designs, 9, 3)), rng.normal(size=(*labels, 9))
    assert_allclose(lad(X, y), np.vectorize(lad, signature="(n,d),(n)->(d)")(X, y))


def test_an_empty_batch_gives_no_fits():
    assert lad(design(7, 2, [3, 2]), np.zeros((0, 7))).shape == (0, 2)


@pytest.mark.parametrize("unit", [1e-100, 1e-8, 1e8, 1e100])
def test_units_do_not_matter(unit):
    X, y = continuous(np.random.default_rng(5), 20, 3)
    scales = np.array([1, unit, 1])
    assert_allclose(lad(X, unit * y), unit * lad(X, y))
    assert_allclose(lad(X * scales, y) * scales, lad(X, y))


@pytest.mark.parametrize("size", [1e6, 1e12, 1e36])
def test_the_size_of_an_outlier_does_not_matter(size):
    rng = np.random.default_rng(6)
    X, y, first = np.vander(rng.random(21), 2), rng.normal(size=(50, 21)), np.eye(21)[0]
    assert_allclose(lad(X, y + size * first), lad(X, y + 1e3 * first), atol=1e-12)


def test_a_large_trend_does_not_blur_the_fit():
    X, y = np.ones((21, 1)), np.random.default_rng(7).normal(size=(50, 21))
    assert_allclose(lad(X, y + 1e11) - 1e11, lad(X, y), atol=1e-4)


def test_a_row_of_zero_weight_is_ignored():
    X, y = continuous(np.random.default_rng(8), 12, 3)
    y[0] = 1e30
    assert_allclose(lad(X, y, sample_weight=np.arange(12) > 0), lad(X[1:], y[1:]))


@pytest.mark.parametrize(
    ("X", "y", "weights", "message"),
    [
        (np.ones((2, 3)), np.ones(2), None, "2 rows and 3 columns"),
        (np.ones((5, 2)), np.arange(5), None, "dependent"),
        (np.zeros((5, 1)), np.arange(5), None, "dependent"),
        (design(9, 3, [3, 2]), np.arange(9), None, "dependent"),
        (np.vander([1, 2, 3], 2), np.arange(3), [0, 1, 0], "dependent"),
        (np.ones((3, 1)), [1, np.nan, 2], None, "NaN or infinity"),
        ([[1], [np.inf], [2]], np.ones(3), None, "NaN or infinity"),
        (np.ones((3, 1)), np.ones(3), [1, -1, 1], "non-negative"),
    ],
)
def test_bad_input_is_refused(X, y, weights, message):
    with pytest.raises(ValueError, match=message):
        lad(X, y, sample_weight=weights)
