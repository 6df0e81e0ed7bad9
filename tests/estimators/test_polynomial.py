import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import eval_legendre
from sklearn.preprocessing import PolynomialFeatures

from theoremcheck.estimators import polynomial_features, solve_qr

x = np.linspace(-1, 1, 20)


@pytest.mark.parametrize("degree", [0, 1, np.int64(7)])
def test_monomials_are_scikit_learns(degree):
    theirs = PolynomialFeatures(degree).fit_transform(x[:, None])
    assert_allclose(polynomial_features(x, degree), theirs)


def test_orthogonal_columns_are_legendre_polynomials():
    theirs = eval_legendre(np.arange(10), x[:, None])
    assert_allclose(polynomial_features(x, 9, orthogonal=True), theirs, atol=1e-14)


def test_both_bases_fit_the_same_curve():
    plain, legendre = (polynomial_features(x, 6, orthogonal=flag) for flag in (False, True))
    assert_allclose(plain @ solve_qr(plain, np.exp(x)), legendre @ solve_qr(legendre, np.exp(x)))


@pytest.mark.parametrize("orthogonal", [False, True])
def test_batches_agree_with_single_designs(orthogonal):
    rows = x.reshape(4, 5)
    singles = [polynomial_features(row, 3, orthogonal=orthogonal) for row in rows]
    assert_allclose(polynomial_features(rows, 3, orthogonal=orthogonal), singles)


def test_integer_inputs_do_not_overflow():
    assert polynomial_features([1000], 10)[0, -1] == pytest.approx(1e30)


@pytest.mark.parametrize("degree", [-1, 2.5, "3"])
def test_a_bad_degree_is_refused(degree):
    with pytest.raises(ValueError, match=f"degree is {degree!r}"):
        polynomial_features(x, degree)
