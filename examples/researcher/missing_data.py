"""Three ways to fit y on x1 and x2, when x1 is missing more often where y is high."""

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logit, stdtr

from theoremcheck import study

NAMES, IMPUTATIONS = ["b0", "b1", "b2"], 10


def generate(rng, n, missing, b2):
    x2 = rng.normal(size=n)
    x1 = 0.5 * x2 + rng.normal(size=n)
    y = x1 + b2 * x2 + rng.normal(size=n)
    x1[rng.random(n) < expit(logit(missing) + 0.8 * y)] = np.nan
    return np.column_stack([np.ones(n), x1, x2]), y


def fit(X, y):
    model = sm.OLS(y, X, missing="drop")
    model.exog_names[:] = NAMES
    return model.fit()


def complete_cases(data):
    return fit(*data)


def mean_imputation(data):
    X, y = data
    return fit(np.where(np.isnan(X), np.nanmean(X[:, 1]), X), y)


def multiple_imputation(data, rng):
    """Bayesian regression of x1 on x2 and y, pooled by Rubin's rules."""
    X, y = data
    Z, lost, fits = np.column_stack([X[:, [0, 2]], y]), np.isnan(X[:, 1]), []
    model = sm.OLS(X[~lost, 1], Z[~lost]).fit()
    for _ in range(IMPUTATIONS):
        sigma = np.sqrt(model.ssr / rng.chisquare(model.df_resid))
        gamma = rng.multivariate_normal(model.params, sigma**2 * model.normalized_cov_params)
        X[lost, 1] = rng.normal(Z[lost] @ gamma, sigma)
        w, (rss,), *_ = np.linalg.lstsq(X, y)
        fits.append((w, rss / (len(y) - 3) * np.diag(np.linalg.inv(X.T @ X))))
    estimates, within = np.swapaxes(fits, 0, 1)
    between = (1 + 1 / IMPUTATIONS) * estimates.var(axis=0, ddof=1)
    total = within.mean(axis=0) + between
    df = (IMPUTATIONS - 1) * (total / between) ** 2
    b, se = estimates.mean(axis=0), np.sqrt(total)
    pooled = {"estimate": b, "se": se, "df": df, "p": 2 * stdtr(df, -np.abs(b) / se)}
    return {NAMES[j]: {part: values[j] for part, values in pooled.items()} for j in (1, 2)}


def median_absolute_error(rows):
    """The median distance of the estimates from the truth."""
    return (rows.estimate - rows.truth).abs().median()


methods = {"complete": complete_cases, "mean": mean_imputation, "multiple": multiple_imputation}
scenarios = [{"n": 100, "missing": 0.4, "b2": b2} for b2 in (0.0, 0.15, 0.3, 0.5)]
scenarios += [{"n": 100, "missing": 0.2, "b2": 0.5}, {"n": 400, "missing": 0.4, "b2": 0.5}]
options = {"measures": {"mae": median_absolute_error}, "name": "missing", "description": __doc__}
result = study(generate, methods, scenarios, truth=lambda b2: {"b1": 1, "b2": b2}, **options)
result.save_table("out/accuracy.tex", ["bias", "coverage"], estimand="b1")
result.save_table("out/power.tex", ["power"], estimand="b2")
result.save_figure(
    "out/power.pdf", "curve", "power", where={"n": 100, "missing": 0.4}, estimand="b2"
)
result.save_report("out/missing.html")
