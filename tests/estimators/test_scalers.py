import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from theoremcheck.estimators import scale_minmax, scale_robust, scale_zscore

THEIRS = {scale_zscore: StandardScaler, scale_minmax: MinMaxScaler, scale_robust: RobustScaler}

pytestmark = pytest.mark.parametrize("scale", THEIRS)


@pytest.mark.parametrize("n", [1, 2, 7, 30])
def test_matches_scikit_learn(scale, n):
    rng = np.random.default_rng(n)
    X, new = (rng.exponential(size=(rows, 4)) * [1e-3, 1, 300, 0] + 0.1 for rows in (n, 5))
    new[:, -1] = 2.0  # A column that was constant in training need not stay so.
    theirs = THEIRS[scale]().fit(X)
    assert_allclose(scale(X), theirs.transform(X), atol=1e-10)
    assert_allclose(scale(X, new), theirs.transform(new), atol=1e-10)


def test_batches_match_single_designs(scale):
    X, new = np.split(np.random.default_rng(0).normal(size=(3, 11, 2)), [7], axis=1)
    assert_allclose(scale(X), [scale(each) for each in X])
    assert_allclose(scale(X, new), [scale(*pair) for pair in zip(X, new, strict=True)])
    assert_allclose(scale(X, new[0]), [scale(each, new[0]) for each in X])


def test_errors(scale):
    with pytest.raises(ValueError, match=r"X has shape \(3,\)"):
        scale([1, 2, 3])
    with pytest.raises(ValueError, match="at least one row"):
        scale(np.zeros((0, 2)))
    with pytest.raises(ValueError, match=r"new has shape \(4, 1\)"):
        scale(np.eye(3), np.ones((4, 1)))
