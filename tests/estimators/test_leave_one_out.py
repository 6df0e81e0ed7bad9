import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import RidgeCV

from theoremcheck.estimators import leave_one_out

SHAPES = [(12, 4), (5, 5), (5, 9)]


@pytest.mark.parametrize("shape", SHAPES)
def test_matches_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    reference = RidgeCV([0.7], fit_intercept=False, store_cv_results=True).fit(X, y)
    assert_allclose(leave_one_out(X, y, 0.7) ** 2, reference.cv_results_[:, 0])


def test_keeps_its_digits_near_interpolation():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(5, 9)), rng.normal(size=5)
    refits = [np.linalg.lstsq(np.delete(X, i, 0), np.delete(y, i))[0] for i in range(5)]
    assert_allclose(leave_one_out(X, y, 1e-15), y - np.vecdot(X, refits))


@pytest.mark.parametrize("shape", SHAPES)
def test_batches_match_single_fits(shape):
    rng = np.random.default_rng(0)
    Xs, ys = rng.normal(size=(2, 1, *shape)), rng.normal(size=(3, shape[0]))
    singles = [[leave_one_out(X, y, 0.7) for y in ys] for (X,) in Xs]
    assert_allclose(leave_one_out(Xs, ys, 0.7), singles)
    assert_allclose(leave_one_out(Xs[0, 0], ys, 0.7), singles[0])


def test_refuses_a_penalty_of_zero():
    with pytest.raises(ValueError, match="penalty is 0"):
        leave_one_out(np.eye(3), np.ones(3), 0)
