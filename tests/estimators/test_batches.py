"""What `verify` does not try of the built-in minimisers: batches, and bad input."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theoremcheck import estimators

rng = np.random.default_rng(0)
X, z = rng.normal(size=(3, 30, 2)), rng.normal(size=(3, 30))
CALLS = {
    estimators.elastic_net: (z, 0.1, 0.1),
    estimators.non_negative: (z,),
    estimators.quantile: (z, 0.31),
    estimators.huber: (z, 0.5),
    estimators.logistic: (z > 0, 0.1),
    estimators.poisson: (np.round(z**2), 0.1),
    estimators.gamma: (z**2, 0.1),
    estimators.cluster_covariance: (z, np.arange(30) % 7, "CR1"),
    estimators.hac_covariance: (z, 2),
}


@pytest.mark.parametrize("fit", CALLS)
def test_a_batch_is_fitted_one_by_one(fit):
    y, *rest = CALLS[fit]
    assert_allclose(fit(X, y, *rest), [fit(X[k], y[k], *rest) for k in range(3)], atol=1e-12)
    assert_allclose(fit(X[0], y, *rest), [fit(X[0], y[k], *rest) for k in range(3)], atol=1e-12)


@pytest.mark.parametrize(
    ("fit", "arguments", "words"),
    [
        (estimators.logistic, (X[0, :, 0] > 0,), "can be separated"),
        (estimators.logistic, (z[0],), "0 or 1"),
        (estimators.poisson, (z[0],), "0 or more"),
        (estimators.quantile, (z[0], 1), "a fraction"),
        (estimators.huber, (z[0], 0), "a positive one"),
        (estimators.cluster_covariance, (z[0], np.zeros(30), "CR0"), "2 or more"),
        (estimators.hac_covariance, (z[0], 1.5), "a whole number"),
    ],
)
def test_what_has_no_answer_is_refused(fit, arguments, words):
    with pytest.raises(ValueError, match=words):
        fit(X[0], *arguments)
