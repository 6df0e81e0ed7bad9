import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from theoremcheck.estimators import centred, min_norm, truncated_svd
from theoremcheck.models import design


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
@pytest.mark.parametrize("rank", range(5))
def test_agrees_with_a_pseudoinverse_cut_between_singular_values(shape, rank, rng):
    X, y = design(*shape, [4.0, 3.0, 2.0, 1.0]), rng.normal(size=shape[0])
    assert_allclose(truncated_svd(X, y, rank), scipy.linalg.pinv(X, atol=4.5 - rank) @ y)


def test_on_centred_data_it_is_principal_component_regression(rng):
    X, y = rng.normal(3, size=(20, 5)), rng.normal(size=20)
    w, b = centred(truncated_svd, X, y, 2)
    scores = PCA(2).fit_transform(X)
    assert_allclose(X @ w + b, LinearRegression().fit(scores, y).predict(scores))


def test_never_inverts_rounding(rng):
    X, y = design(9, 5, [3.0, 2.0]), rng.normal(size=9)
    assert_allclose(truncated_svd(X, y, 4), min_norm(X, y))


def test_integer_weights_repeat_and_drop_rows(rng):
    X, y, counts = rng.normal(size=(9, 4)), rng.normal(size=9), np.arange(9) % 3
    repeated = truncated_svd(X.repeat(counts, axis=0), y.repeat(counts), 2)
    assert_allclose(truncated_svd(X, y, 2, sample_weight=counts), repeated)


@pytest.mark.parametrize(("designs", "labels"), [((), (2, 3)), ((5,), ()), ((5,), (5,))])
def test_batches_equal_single_fits(designs, labels, rng):
    def fit(X, y):
        return truncated_svd(X, y, np.int64(2))

    X, y = rng.normal(size=(*designs, 6, 4)), rng.normal(size=(*labels, 6))
    assert_allclose(fit(X, y), np.vectorize(fit, signature="(n,d),(n)->(d)")(X, y), strict=True)


@pytest.mark.parametrize("rank", [-1, 4, 0.5, None])
def test_an_impossible_rank_is_refused(rank):
    with pytest.raises(ValueError, match=rf"rank is {rank}.*integer from 0 to 3"):
        truncated_svd(np.eye(5, 3), np.ones(5), rank)
