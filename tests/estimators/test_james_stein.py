import numpy as np
import pytest
from numpy.testing import assert_allclose

from theoremcheck.estimators import james_stein


def test_a_worked_example():
    # ‖y‖² = 25 and (d − 2)τ² = 8.
    assert_allclose(james_stein([1, 2, 2, 4], 2.0), np.array([1, 2, 2, 4]) * 17 / 25)


def test_a_short_vector_changes_sign_and_zero_stays():
    assert_allclose(james_stein([[0.5, 0, 0], [0, 0, 0]], 1.0), [[-1.5, 0, 0], [0, 0, 0]])


def test_batches_match_single_fits():
    y = np.random.default_rng(0).normal(size=(2, 3, 5))
    assert_allclose(james_stein(y, 0.5), np.apply_along_axis(james_stein, -1, y, 0.5))


@pytest.mark.parametrize(
    ("y", "tau", "message"), [([1, 2], 1, r"y has shape \(2,\)"), ([1, 2, 3], 0, "tau is 0")]
)
def test_refusals(y, tau, message):
    with pytest.raises(ValueError, match=message):
        james_stein(y, tau)
