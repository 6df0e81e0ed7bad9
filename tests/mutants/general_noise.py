import numpy as np

from theoremcheck.estimators import gls, robust_covariance

from . import WrongEstimator


def passes_off(given, asked):
    def fit(X, y, flavour, sample_weight):
        flavour = given if flavour == asked else flavour
        return robust_covariance(X, y, flavour, sample_weight=sample_weight)

    return WrongEstimator(f"{given} passed off as {asked}", fit)


def pooled(X, y, flavour, sample_weight):
    root = np.ones(len(X)) if sample_weight is None else np.sqrt(sample_weight)
    X, y = (root[:, None] * X)[root > 0], (root * y)[..., root > 0]
    inverse = np.linalg.pinv(X)
    s2 = np.sum((y - y @ X @ inverse) ** 2, axis=-1) / (len(X) - X.shape[1])
    filling = (1 - np.diag(X @ inverse)) ** {"HC0": 1, "HC2": 0, "HC3": -1}[flavour]
    return np.multiply.outer(s2, inverse * filling @ inverse.T)


MUTANTS = {
    "gls.cov": [
        WrongEstimator("Ω for its inverse", lambda X, y, omega: gls(X, y, np.linalg.inv(omega))),
        WrongEstimator(
            "Ω's diagonal alone", lambda X, y, omega: gls(X, y, np.diag(np.diag(omega)))
        ),
    ],
    "sandwich.cov": [
        passes_off("HC0", "HC2"),
        passes_off("HC1", "HC2"),
        WrongEstimator("pools the residuals", pooled),
    ],
}
