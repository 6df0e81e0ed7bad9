"""The routines, which users find among the kinds."""

from theoremcheck.routines.gradient_descent import GradientDescent
from theoremcheck.routines.pca import PCA
from theoremcheck.routines.scalers import MinMaxScaler, RobustScaler, StandardScaler
from theoremcheck.routines.sgd import SGD
from theoremcheck.routines.truncated_svd import TruncatedSVD

__all__ = [
    "PCA",
    "SGD",
    "GradientDescent",
    "MinMaxScaler",
    "RobustScaler",
    "StandardScaler",
    "TruncatedSVD",
]
