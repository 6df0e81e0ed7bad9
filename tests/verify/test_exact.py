"""The exact solver on inputs that libraries have got wrong, beside answers worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theoremcheck import LAD, Inference
from theoremcheck.kinds import Problem
from theoremcheck.regression.shared.squares import exact_least_squares


def problem(columns, y, weights=None, **options):
    weights = None if weights is None else np.array(weights, dtype=float)
    X = np.column_stack(columns).astype(float)
    return Problem(X, np.array(y, dtype=float), sample_weight=weights, **options)


def dummies(n):
    return problem([np.ones(n), np.eye(3)[np.arange(n) % 3]], np.arange(n) % 5)


FLAG, STEPS, OUTLYING = [0, 1, 0, 1, 1], np.arange(5), np.array([1, 3, 5, 7, 9, 11, 20])
WEIGHTS = {
    "column scales": (problem([1e7 * STEPS, FLAG], [1, 7, 3, 9, 10], intercept=True), [1e-7, 5, 1]),
    "300 dummies": (dummies(300), [1.5, 0.5, 0.5, 0.5]),
    "6 dummies": (dummies(6), [1.25, 0.25, 1.25, -0.25]),
    "weighted centring": (
        problem([[1, 2, 3, 4]], [1, 3, 4, 8], [1, 2, 3, 4], intercept=True),
        [2.4, -2.1],
    ),
}


@pytest.mark.parametrize("name", WEIGHTS)
def test_weights(name):
    posed, right = WEIGHTS[name]
    assert_allclose(np.hstack(list(exact_least_squares(posed).values())), right, rtol=1e-15)


def test_ridge_on_unequal_columns():
    posed = problem([1e5 * STEPS, FLAG], [1, 16, 21, 36, 46], intercept=True)
    assert_allclose(exact_least_squares(posed, 1)["w"], [19e-4 / 18, 20 / 9], rtol=1e-9)


def test_a_zero_weight_is_no_row():
    posed = problem([np.ones(6), range(6)], [1, 3, 4, 8, 0, 0], [1, 1, 1, 1, 0, 0])
    assert_allclose(np.diag(Inference(max).exact(posed)["cov"]), [0.63, 0.18])


def test_the_variance_of_a_slope():
    posed = problem([np.ones(6), range(6)], [1, 3, 4, 8, 9, 10])
    variance = Inference(max).exact(posed)["cov"][1, 1]
    assert variance == pytest.approx(0.0386, abs=5e-5)


@pytest.mark.parametrize(("offset", "unit"), [(1e4, 1), (1e12, 1), (0, 1e-7)])
def test_absolute_deviations(offset, unit):
    posed = problem([np.ones(7), offset + np.arange(7)], unit * OUTLYING)
    assert_allclose(LAD(max).exact(posed)["w"], unit * np.array([1 - 2 * offset, 2]), rtol=1e-12)
