import numpy as np

from theoremcheck.estimators import cluster_covariance, hac_covariance

from . import WrongEstimator, WrongFormula
from ._common import drops_a_row

unclustered = WrongEstimator(
    "each row its own cluster",
    lambda X, y, groups, flavour: cluster_covariance(X, y, np.arange(len(X)), flavour),
)
short = WrongEstimator("one lag too few", lambda X, y, lags: hac_covariance(X, y, lags - 1))

MUTANTS = {
    "cluster.moulton": [unclustered, WrongFormula("m for m − 1", "(m - 1) * rho", "m * rho")],
    "hac.long_run": [short, WrongFormula("no taper", "(1 - later / n) * ", "")],
    "ar1.bias": [
        WrongFormula("the bias with a known mean", "-(1 + 3 * rho)", "-(2 * rho)"),
        WrongFormula("½ + 4ρ in place of 1 + 3ρ", "-(1 + 3 * rho)", "-(0.5 + 4 * rho)"),
    ],
    "iv.anderson_rubin": [drops_a_row, WrongFormula("n for n − k", "/ (n - k))", "/ n)")],
}
