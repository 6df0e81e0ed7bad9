import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso

from theoremcheck.estimators import lasso

rng = np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(30, 5), (8, 20)])
def test_it_agrees_with_scikit_learn_on_a_batch(shape):
    X, y = rng.normal(size=shape), rng.normal(size=(4, shape[0]))
    library = Lasso(0.05, fit_intercept=False, tol=1e-15, max_iter=10**6).fit(X, y.T)
    assert_allclose(lasso(X, y, 0.05), library.coef_, atol=1e-10)


def test_a_stack_of_designs_is_fitted_one_by_one():
    X, y = rng.normal(size=(3, 9, 4)), rng.normal(size=(3, 9))
    assert_allclose(lasso(X, y, 0.1), [lasso(*each, 0.1) for each in zip(X, y, strict=True)])


def test_a_negative_penalty_is_refused():
    with pytest.raises(ValueError, match="0 or more"):
        lasso(np.eye(2), [1, 2], -1)
