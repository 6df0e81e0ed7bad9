"""Classes whose first fit is right. All but the first of each kind go wrong after it."""

import numpy as np
from scipy.special import expit

from theoremcheck import estimators, kinds

from .faulty import fault


class Careful:
    """Ridge from running sums, with all that a class can offer."""

    def __init__(self, alpha=1.0, fit_intercept=True, warm_start=False):
        self.alpha, self.fit_intercept, self.warm_start = alpha, fit_intercept, warm_start

    def set_params(self, **parameters):
        vars(self).update(parameters)

    def fit(self, X, y):
        self.gram = self.cross = 0
        return self.add(X, y)

    def partial_fit(self, X, y):
        return self.add(X, y) if hasattr(self, "gram") else self.fit(X, y)

    def add(self, X, y):
        self.names = getattr(X, "columns", None)
        A = np.insert(np.asarray(X, float), 0, 1, axis=1)
        self.gram, self.cross = self.gram + A.T @ A, self.cross + A.T @ np.asarray(y)
        theta = np.linalg.solve(
            self.gram + np.diag([0] + [self.penalty()] * X.shape[1]), self.cross
        )
        self.intercept_, self.coef_ = theta[0], theta[1:].T
        return self

    def penalty(self):
        return self.alpha

    def predict(self, X):
        return (
            np.asarray(X if self.names is None else X[self.names]) @ self.coef_.T + self.intercept_
        )


class Counts:
    def __init__(self, alpha=1.0, fit_intercept=True):
        self.alpha, self.fit_intercept = alpha, fit_intercept

    def fit(self, X, y, offset=None):
        self.coef_, self.intercept_ = self.solve(X, y, self.alpha, intercept=True, offset=offset)

    solve = staticmethod(estimators.poisson)

    def predict(self, X, offset=0):
        return np.exp(X @ self.coef_ + self.intercept_ + offset)


class Classes(Counts):
    solve = staticmethod(estimators.logistic)

    def predict(self, X):
        return X @ self.coef_ + self.intercept_ > 0

    def predict_proba(self, X):
        return expit(np.outer(X @ self.coef_ + self.intercept_, [-1, 1]))


ARRAYS = {"loss": "mean", "domain": "arrays only"}
SOUND = [
    kinds.Ridge(Careful, loss="sum"),
    kinds.Poisson(Counts, offset=True, **ARRAYS),
    kinds.Logistic(Classes, **ARRAYS),
]


def of_ridge(cause):
    return fault(kinds.Ridge, cause)


@of_ridge("predict leaves out the intercept")
class PredictsWithoutIntercept(Careful):
    def predict(self, X):
        return super().predict(X) - self.intercept_


@of_ridge(None)
class CentresNewRows(Careful):
    def add(self, X, y):
        self.level = np.mean(y, axis=0)
        return super().add(X, y)

    def predict(self, X):
        return (X - X.mean(axis=0)) @ self.coef_ + self.level


@of_ridge("depends on the first")
class KeepsItsSums(Careful):
    def fit(self, X, y):
        return self.add(X, y) if hasattr(self, "gram") else super().fit(X, y)


@of_ridge("set_params does not take full effect")
class CachesItsPenalty(Careful):
    def __init__(self, alpha=1.0, fit_intercept=True):
        super().__init__(alpha, fit_intercept)
        self.penalty = lambda: alpha


@of_ridge("warm start changes the answer")
class StaysNearItsStart(Careful):
    def fit(self, X, y):
        start = getattr(self, "coef_", None)
        super().fit(X, y)
        if self.warm_start and start is not None:
            self.coef_ += 0.01 * (start - self.coef_)


@of_ridge("by position, not by name")
class IgnoresNames(Careful):
    def predict(self, X):
        return np.asarray(X) @ self.coef_.T + self.intercept_


@of_ridge("DataFrame differently")
class SortsItsFrame(Careful):
    def fit(self, X, y):
        return super().fit(X.sort_index() if hasattr(X, "columns") else X, y)


@of_ridge("not fitted apart")
class SharesOneIntercept(Careful):
    def fit(self, X, y):
        super().fit(X, y)
        self.intercept_ = np.mean(self.intercept_)


@of_ridge("partial_fit over pieces")
class ForgetsEarlierPieces(Careful):
    partial_fit = Careful.fit


@fault(kinds.Poisson, "without the inverse of the link", **ARRAYS)
class PredictsTheLogarithm(Counts):
    def predict(self, X):
        return X @ self.coef_ + self.intercept_


@fault(kinds.Logistic, "classes in the wrong order", **ARRAYS)
class SwapsItsProbabilities(Classes):
    def predict_proba(self, X):
        return 1 - super().predict_proba(X)


@fault(kinds.Logistic, None, **ARRAYS)
class DecidesALittleLate(Classes):
    def predict(self, X):
        return X @ self.coef_ + self.intercept_ > 0.01


@of_ridge("works in place")
class ScalesItsRowsInPlace(Careful):
    def predict(self, X):
        predictions = super().predict(X)
        X *= 2
        return predictions


@of_ridge(None)
class TruncatesOnIntegers(Careful):
    def predict(self, X):
        return super().predict(X).astype(np.asarray(X).dtype)


@of_ridge("Two objects share their state")
class KeepsItsWeightsInTheClass(Careful):
    def add(self, X, y):
        super().add(X, y)
        type(self).coef_ = vars(self).pop("coef_")
        return self


@fault(kinds.Poisson, "predict ignores the offset", offset=True, **ARRAYS)
class PredictsWithoutItsOffset(Counts):
    def predict(self, X, offset=0):
        return super().predict(X)
