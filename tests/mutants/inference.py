import numpy as np
from scipy import stats

from theoremcheck.estimators import (
    classical_covariance,
    confidence_intervals,
    f_test,
    prediction_intervals,
)

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row


def student(X):
    return stats.t(len(X) - X.shape[1])


def share_of_n(X):
    return 1 - X.shape[1] / len(X)


def intervals(name, law=student, variance=lambda X: 1.0):
    def fit(X, y, level, sample_weight):
        w, covariance = classical_covariance(X, y, sample_weight=sample_weight)
        errors = np.sqrt(variance(X) * np.linalg.diagonal(covariance))
        radius = law(X).ppf((1 + level) / 2) * errors
        return w - radius, w + radius

    return WrongEstimator(name, fit)


def covariance(name, factor):
    def fit(X, y, sample_weight):
        w, right = classical_covariance(X, y, sample_weight=sample_weight)
        return w, factor(X) * right

    return WrongEstimator(name, fit)


def counts_zero_weights(X, y, sample_weight):
    root = np.ones(len(X)) if sample_weight is None else np.sqrt(sample_weight)
    return classical_covariance(root[:, None] * X, root * y)


def without_new_noise(X, y, X_new, level, sample_weight):
    w, covariance = classical_covariance(X, y, sample_weight=sample_weight)
    errors = np.sqrt(np.einsum("mi,kij,mj->km", X_new, covariance, X_new))
    radius = student(X).ppf((1 + level) / 2) * errors
    return w @ X_new.T - radius, w @ X_new.T + radius


def predicts_with_z(X, y, X_new, level, sample_weight):
    same_quantile = 2 * student(X).cdf(stats.norm.ppf((1 + level) / 2)) - 1
    return prediction_intervals(X, y, X_new, same_quantile, sample_weight=sample_weight)


def one_sided(two_sided):
    def fit(*arguments, sample_weight):
        *data, level = arguments
        low, high = two_sided(*data, 2 * level - 1, sample_weight=sample_weight)
        return low, high + np.inf

    return WrongEstimator("one-sided", fit)


def f_with_n(X, y, q, sample_weight):
    F = f_test(X, y, q, sample_weight=sample_weight)[0] / share_of_n(X)
    return F, stats.f.sf(F, q, len(X))


MUTANTS = {
    "gm.blue": [drops_a_row],
    "s2.law": [
        covariance("n in place of n − d", share_of_n),
        covariance("standard errors 5% low", lambda X: 0.95**2),
        covariance("zero off the diagonal", lambda X: np.eye(X.shape[1])),
        WrongEstimator("counts rows of weight zero", counts_zero_weights),
    ],
    "t.coverage": [
        one_sided(confidence_intervals),
        intervals("z in place of t", law=lambda X: stats.norm),
        intervals("n in place of n − d", law=lambda X: stats.t(len(X)), variance=share_of_n),
        intervals("standard errors 5% low", variance=lambda X: 0.95**2),
    ],
    "t.prediction": [
        one_sided(prediction_intervals),
        WrongEstimator("forgets the new label's noise", without_new_noise),
        WrongEstimator("z in place of t", predicts_with_z),
    ],
    "f.nested": [
        WrongEstimator("n in place of n − d", f_with_n),
        WrongFormula("τ for τ²", "** 2) / model.tau**2", "** 2) / model.tau"),
    ],
}
