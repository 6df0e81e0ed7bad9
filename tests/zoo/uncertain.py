"""Intervals, tests and robust errors, as libraries compute them."""

import statsmodels.api as sm
from sklearn.linear_model import RidgeCV


def gls(X, y, omega):
    fitted = sm.GLS(y, X, sigma=omega).fit()
    return fitted.params, fitted.cov_params()


def conf_int(X, y, level):
    return sm.OLS(y, X).fit().conf_int(1 - level).T


def get_prediction(X, y, X_new, level):
    return sm.OLS(y, X).fit().get_prediction(X_new).conf_int(obs=True, alpha=1 - level).T


def compare_f_test(X, y, q):
    return sm.OLS(y, X).fit().compare_f_test(sm.OLS(y, X[:, :-q]).fit())[:2]


def robust(flavour):
    return lambda X, y: sm.OLS(y, X).fit(cov_type=flavour).cov_params()


def ridge_cv(X, y, penalty):
    # With a scorer, the stored results are the predictions and not their squared errors.
    options = {"fit_intercept": False, "scoring": "neg_mean_squared_error"}
    return y - RidgeCV([penalty], store_cv_results=True, **options).fit(X, y).cv_results_[:, 0]


hc3 = robust("HC3")
