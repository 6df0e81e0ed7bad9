"""The built-in estimators, on NumPy and SciPy alone.

Each takes X as (n, d) and y as (n,), and batches over leading axes: y as (k, n) fits k label
vectors on one factorisation, and X as (k, n, d) fits a stack of designs.
"""

from ._classical import classical_covariance, gls
from ._cosine_features import cosine_features
from ._dependent_rows import cluster_covariance, hac_covariance
from ._glm import gamma, logistic, poisson
from ._gradient_descent import gradient_descent
from ._huber import huber
from ._intercept import augmented, centred
from ._intervals import confidence_intervals, f_test, prediction_intervals
from ._james_stein import james_stein
from ._kaczmarz import kaczmarz
from ._lad import lad, quantile
from ._lasso import elastic_net, lasso, non_negative
from ._leave_one_out import leave_one_out
from ._min_norm import min_norm
from ._normal_equations import solve_normal_equations
from ._pca import pca
from ._polynomial import polynomial_features
from ._qr import solve_qr
from ._ridge import ridge
from ._sandwich import robust_covariance
from ._scalers import scale_minmax, scale_robust, scale_zscore
from ._sgd import sgd
from ._svd import solve_svd
from ._truncated_svd import truncated_svd

__all__ = [
    "augmented",
    "centred",
    "classical_covariance",
    "cluster_covariance",
    "confidence_intervals",
    "cosine_features",
    "elastic_net",
    "f_test",
    "gamma",
    "gls",
    "gradient_descent",
    "hac_covariance",
    "huber",
    "james_stein",
    "kaczmarz",
    "lad",
    "lasso",
    "leave_one_out",
    "logistic",
    "min_norm",
    "non_negative",
    "pca",
    "poisson",
    "polynomial_features",
    "prediction_intervals",
    "quantile",
    "ridge",
    "robust_covariance",
    "scale_minmax",
    "scale_robust",
    "scale_zscore",
    "sgd",
    "solve_normal_equations",
    "solve_qr",
    "solve_svd",
    "truncated_svd",
]
