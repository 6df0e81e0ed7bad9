import numpy as np

from theoremcheck.estimators import gls, robust_covariance

from . import WrongEstimator


def passes_off(given, asked):
    def fit(X, y, flavour, sample_weight):
        flavour = given if flavour == asked else flavour
        return robust_covariance(X, y, flavour, sample_weight=sample_weight)

    return WrongEstimator(f"{given} passed off as {asked}", fit)


MUTANTS = {
    "gls.cov": [
        WrongEstimator("Ω for its inverse", lambda X, y, omega: gls(X, y, np.linalg.inv(omega))),
        WrongEstimator(
            "Ω's diagonal alone", lambda X, y, omega: gls(X, y, np.diag(np.diag(omega)))
        ),
    ],
    "sandwich.cov": [passes_off("HC0", "HC2"), passes_off("HC1", "HC2")],
}
