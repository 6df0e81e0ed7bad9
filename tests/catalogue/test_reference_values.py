"""The closed forms beside values worked out in rational arithmetic, at τ = ½ and λ = ⅓."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from theoremcheck import estimators
from theoremcheck.models import LinearModel
from theoremcheck.theorems import (
    _stochastic,
    added_columns,
    gradient_descent,
    implicit_regularisation,
    ridge_risk,
    sampling_law,
    train_and_test,
    truncation,
    weight_error,
)

A = LinearModel([[1, 0], [1, 1], [1, 2], [1, 3]], [1, 2], tau=0.5)
B = LinearModel([[1, 0, 1], [0, 1, 1]], [1, 2, -1], tau=0.5)
Y = [1, 3, 4, 8]

VALUES = {
    "least squares": (estimators.solve_qr(A.X, Y), [7 / 10, 11 / 5]),
    "ridge": (estimators.ridge(A.X, Y, 1 / 3), [159 / 206, 204 / 103]),
    "weight risk": (weight_error.min_norm_risk(A), 9 / 40),
    "covariance": (sampling_law.ols_covariance(A), np.array([[7, -3], [-3, 2]]) / 40),
    "training error": (train_and_test.train_mse(A), 1 / 8),
    "test error": (train_and_test.mean_test_mse(A), 3 / 8),
    "ridge risk": (ridge_risk.ridge_risk(A, 1 / 3), 7417 / 84872),
    "slope at zero": (ridge_risk.slope_at_zero(A), -71 / 50),
    "coverage": (sampling_law.coverage(A, 4), 1 - np.exp(-2)),
    "stability bound": (gradient_descent.stability_bound(A), 8 / (9 + 61**0.5)),
    "best step": (gradient_descent.best_step(A), 4 / 9),
    "best rate": (gradient_descent.best_rate(A), 61**0.5 / 9),
    "SGD floor": (np.trace(_stochastic.floor_matrix(_stochastic.line, 0.1)), 66861 / 1063900),
    "wide, fit": (estimators.min_norm(B.X, [1, 2]), [0, 1, 1]),
    "wide, descent": (estimators.gradient_descent(B.X, [1, 2], 0.5, 200), [0, 1, 1]),
    "wide, weight risk": (weight_error.min_norm_risk(B), 17 / 3),
    "wide, ridge risk": (ridge_risk.ridge_risk(B, 1 / 3), 16833 / 3025),
    "wide, slope at zero": (ridge_risk.slope_at_zero(B), -10 / 9),
    # A step of ½ on RSS/2n is a step of ¼ on RSS/n.
    "wide, three steps": (implicit_regularisation.early_stopping_risk(B, 0.5, 3), 22883 / 4096),
    "wide, truncated": (truncation.truncated_risk(B, 1), 71 / 12),
    "wide, noise term": (added_columns.noise_term(B), 1 / 3),
    "wide, its drop": (added_columns.noise_drop(B, np.array([1, -1])), 1 / 3 - 1 / 6),
}


@pytest.mark.parametrize("name", VALUES)
def test_value(name):
    assert_allclose(*VALUES[name], rtol=1e-12, atol=1e-14)


def test_off_orthogonal_columns_the_lasso_can_lengthen_a_weight():
    X, y = 2**0.5 * np.array([[1, 2], [0, 1]]), 2**0.5 * np.array([3, 1])
    assert_allclose(estimators.lasso(X, y, 0.1), [0.7, 1.1])
