import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from theoremcheck.estimators import cosine_features

X = np.random.default_rng(0).uniform(-1, 1, (6, 3))


def test_products_tend_to_the_gaussian_kernel():
    d = 100_000
    features = cosine_features(X, d, bandwidth=0.7)
    # Each product has a standard deviation of at most one.
    assert_allclose(2 * features @ features.T / d, rbf_kernel(X, gamma=0.7**2 / 2), atol=6 / d**0.5)


def test_more_features_keep_the_earlier_ones():
    assert_allclose(cosine_features(X, 40, seed=3)[:, :7], cosine_features(X, 7, seed=3))


def test_the_seed_alone_fixes_the_features():
    features = cosine_features(X, 5, seed=3)
    assert_allclose(cosine_features(X[4:], 5, seed=3), features[4:])
    assert_allclose(cosine_features(X.reshape(2, 3, 3), 5, seed=3), features.reshape(2, 3, 5))
    assert not np.allclose(cosine_features(X, 5, seed=4), features)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X[0]}, r"X has shape \(3,\)"),
        ({"d": 0}, "d is 0"),
        ({"bandwidth": -1}, "bandwidth is -1"),
        ({"seed": None}, "seed is None"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(ValueError, match=message):
        cosine_features(**{"X": X, "d": 4, **change})
