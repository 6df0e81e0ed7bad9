"""Findings in libraries, each confirmed by a few lines that do not use theoremcheck.

A function returns what the library gives, and what is right, or else R code that sets `got` and
`right`. Its docstring is the finding, whether the library's docs allow it, and the remedy.
`confirms` says which of verify's results it explains.
"""

import random

import numpy as np
import pandas as pd
import scipy.linalg
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn import linear_model as sk

FINDINGS = []


def confirms(title, targets, checks, needs=None):
    return lambda function: FINDINGS.append((title, targets, checks, needs, function))


@confirms("`PoissonRegressor` on a column of years", "PoissonRegressor$", "stress.offset")
def _():
    """The slope stays at zero, and nothing warns. A tighter `tol` does not help.

    The docs say that it stops once the gradient is under `tol`, and do not ask for centred columns.
    The fault is public, as scikit-learn's issue 27016.

    Standardise the columns. `solver="newton-cholesky"` is right on years alone, and can still be
    wrong beside a column of prices.
    """
    x, y = np.arange(8.0)[:, None], [1, 0, 2, 3, 2, 5, 7, 9]
    got = sk.PoissonRegressor().fit(x + 2000, y).coef_
    right = sk.PoissonRegressor().fit(x, y).coef_
    return got, right


@confirms("`LogisticRegression` far from zero", "LogisticRegression$", "stress.offset")
def _():
    """The slope stays at zero, and nothing warns.

    The docs ask for columns of like scale for `sag` and `saga` only.

    Centre the columns, or pass `tol=1e-12`.
    """
    x, y = np.arange(8.0)[:, None], [0, 0, 1, 0, 1, 0, 1, 1]
    got = sk.LogisticRegression().fit(x + 1e4, y).coef_[0]
    right = sk.LogisticRegression().fit(x, y).coef_[0]
    return got, right


@confirms("`HuberRegressor` on a column of years", "HuberRegressor", "stress.offset")
def _():
    """The slope stays near zero, and nothing warns. A tighter `tol` does not help.

    The docs note that features may differ in scale, and say nothing of their means.

    Centre the columns.
    """
    x, y = np.arange(8.0)[:, None], [1, 3, 2, 5, 4, 7, 6, 20]
    got = sk.HuberRegressor().fit(x + 2000, y).coef_
    right = sk.HuberRegressor().fit(x, y).coef_
    return got, right


@confirms("`Lasso(alpha=0)` in small units", ":Lasso$", "stress.penalty")
def _():
    """It stops before its first step. It warns about `alpha=0`, but so do its right fits.

    The docs advise against `alpha=0`.

    Use `LinearRegression`, or pass `tol=1e-12`.
    """
    x, y = np.arange(8.0)[:, None] / 1000, [1, 0, 2, 3, 2, 5, 7, 9]
    got = sk.Lasso(alpha=0).fit(x, y).coef_
    right = sk.LinearRegression().fit(x, y).coef_
    return got, right


@confirms("`LassoLars` on a designed experiment", "LassoLars", "everyday.experiments")
def _():
    """When two columns are equally correlated with y, as is common in a factorial design, one
    coefficient can be twice too large. Nothing warns.

    They offer `jitter` for stability, and do not say that ties give a wrong answer.

    Use `Lasso`, or pass `jitter=1e-6`.
    """
    X, y = [[1, 1], [-1, 1], [1, -1], [-1, -1]], [1, 4, 4, 7]
    got = sk.LassoLars(alpha=0.1).fit(X, y).coef_
    right = sk.Lasso(alpha=0.1).fit(X, y).coef_
    return got, right


@confirms("`LinearRegression` beside a large column", "LinearRegression$", "stress.column_scales")
def _():
    """A 0/1 feature beside a column in the millions gets a weight of zero.

    Allowed: since 1.9, `tol=1e-6` is documented as the cutoff on singular values.

    Pass a smaller `tol`, or rescale the columns.
    """
    X, y = np.array([[0, 0], [1, 1], [2, 0], [3, 1], [4, 1]]), [1, 7, 3, 9, 10]
    got = sk.LinearRegression().fit(X * [1e7, 1], y).coef_
    right = sk.LinearRegression().fit(X, y).coef_ / [1e7, 1]
    return got, right


@confirms("`Ridge` on sparse columns of unlike scale", ":Ridge$", "stress.column_scales")
def _():
    """The sparse path stops early, and drops the small column.

    Allowed: the sparse solvers are iterative, and stop at `tol`.

    Pass a smaller `tol`, or dense input.
    """
    X, y = np.array([[0, 0], [1e5, 1], [2e5, 0], [3e5, 1], [4e5, 1]]), [1, 16, 21, 36, 46]
    got = sk.Ridge().fit(csr_matrix(X), y).coef_
    right = sk.Ridge().fit(X, y).coef_
    return got, right


@confirms('`Ridge(solver="sag")` on few rows', "Ridge --set solver=sag", "")
def _():
    """It can stop far from the answer, with no warning. With sample weights it can also diverge.

    Partly allowed: the docs recommend `sag` for large data, in columns of like scale.

    Use the default solver.
    """
    X, y = [[1], [-0.8], [1]], [2, 0.9, 3]
    got = sk.Ridge(9.4, solver="sag", random_state=0).fit(X, y).coef_
    right = sk.Ridge(9.4).fit(X, y).coef_
    return got, right


@confirms(
    "`sag` and `saga` with weights of zero",
    "LogisticRegression --set solver=sag",
    "everyday.weights[some zeros]",
)
def _():
    """`LogisticRegression` stops at zero, with no warning, if its first pass happens to draw only
    rows of no weight. Here that is so for 17 of the first 400 seeds, whatever `tol` is.

    They advise another solver for small data, and do not rule out weights of zero.

    Drop those rows, or use the default solver.
    """
    X, y, weights = [[-1], [1], [0], [0]], [0, 1, 0, 1], [1, 1, 0, 0]
    got = sk.LogisticRegression(solver="saga", random_state=71).fit(X, y, weights).coef_[0]
    right = sk.LogisticRegression().fit(X, y, weights).coef_[0]
    return got, right


@confirms("`scipy.linalg.lstsq` on dependent columns", "scipy.linalg:lstsq", "")
def _():
    """The weights are near 10¹⁴. Which inputs are affected varies with the BLAS.

    They do not give the default cutoff, ε·σ₁, which is within the rounding of a zero.

    Pass `cond`. NumPy uses ε·max(n, d).
    """
    rows = np.arange(300)
    X, y = np.column_stack([np.ones(300), np.eye(3)[rows % 3]]), rows % 5
    got = scipy.linalg.lstsq(X, y)[0]
    right = np.linalg.lstsq(X, y)[0]
    return got, right


@confirms("`numpy.linalg.lstsq` on timestamps", "numpy.linalg:lstsq", "stress.offset")
def _():
    """The slope is dropped. This routine is the yardstick, so it is never called fragile.

    Allowed: `rcond` is documented.

    Centre the columns.
    """
    x = np.arange(8.0)
    got = np.linalg.lstsq(np.column_stack([x + 1.7e9, np.ones(8)]), 5 + 2 * x)[0][:1]
    right = [2]
    return got, right


@confirms("statsmodels' `WLS` with weights of zero", "WLS", "")
def _():
    """Such rows count as observations, so the standard errors are too small.

    The docs take weights as inverse variances, and do not discuss zeros.

    Drop those rows.
    """
    X, y = sm.add_constant(np.arange(6)), np.array([1, 3, 4, 8, 0, 0])
    got = sm.WLS(y, X, weights=[1, 1, 1, 1, 0, 0]).fit().bse
    right = sm.OLS(y[:4], X[:4]).fit().bse
    return got, right


@confirms("statsmodels' `QuantReg` far from zero", "QuantReg", "stress.offset")
def _():
    """The slope is lost. Small units of y mislead it too.

    Its thresholds of 1e-6 on steps and residuals are absolute. The docs do not ask for scaling.

    Standardise X and y.
    """
    x, y = np.arange(7), [1, 3, 5, 7, 9, 11, 20]
    got = sm.QuantReg(y, sm.add_constant(x + 1e4)).fit().params[1:]
    right = sm.QuantReg(y, sm.add_constant(x)).fit().params[1:]
    return got, right


@confirms("statsmodels' `GLM` on constant labels", "GLM( --as gamma)?$", "error")
def _():
    """With the Gaussian or gamma family it raises, since its estimate of the scale is exactly zero.

    The message itself asks for a report.

    Pass `scale=1.0` to `fit`.
    """
    X, y = sm.add_constant(np.arange(8.0)), np.full(8, 3.0)
    right = [3, 0]
    got = sm.GLM(y, X).fit().params
    return got, right


@confirms("statsmodels' gamma `GLM` diverges", "GLM --as gamma", "everyday")
def _():
    """Its Fisher scoring has no line search. On skewed labels it can overflow, and then raises.

    The docs do not say that the default method can diverge.

    Pass `method="bfgs"`.
    """
    x, y = np.array([-0.3, -1, -2, 1, 0.3]), np.array([1, 1, 6, 3, 1])
    right = minimize(lambda w: np.sum(y * np.exp(-w * x) + w * x), [0]).x
    got = sm.GLM(y, x, sm.families.Gamma(sm.families.links.Log())).fit(maxiter=300).params
    return got, right


@confirms(
    "statsmodels' `GLM.fit_regularized` far from zero",
    "fit_regularized --as logistic",
    "stress.offset",
)
def _():
    """The slope stays at zero, and nothing warns.

    The docs do not ask for centred columns.

    Centre the columns.
    """
    x, y = np.arange(8.0), [0, 0, 1, 0, 1, 0, 1, 1]
    options = {"alpha": np.array([0.1, 0]), "L1_wt": 0}
    far, near = (sm.add_constant(each, prepend=False) for each in (x + 1e5, x))
    got = sm.GLM(y, far, sm.families.Binomial()).fit_regularized(**options).params[:1]
    right = sm.GLM(y, near, sm.families.Binomial()).fit_regularized(**options).params[:1]
    return got, right


@confirms("glum's `predict` on reordered columns", "glum", "object.frames", needs="glum")
def _():
    """It takes a DataFrame's columns by position, though it recorded their names.

    scikit-learn's estimators, whose interface it follows, raise here.

    Select the columns in the order of `feature_names_`.
    """
    from glum import GeneralizedLinearRegressor

    X = pd.DataFrame({"a": [0.0, 1, 2, 3], "b": [1.0, 0, 0, 1]})
    model = GeneralizedLinearRegressor().fit(X, 2 * X.a + 5 * X.b)
    got = model.predict(X[["b", "a"]])
    right = model.predict(X)
    return got, right


@confirms("glum on constant labels", "glum", "error", needs="glum")
def _():
    """With a log link it refuses, though a minimiser exists.

    The refusal is deliberate, and says why.

    The weights are zero, and the intercept is the logarithm of the label.
    """
    from glum import GeneralizedLinearRegressor

    right = [0]
    got = GeneralizedLinearRegressor(family="poisson").fit([[0.0], [1], [2]], [2, 2, 2]).coef_
    return got, right


@confirms("`torch.linalg.lstsq` on dependent columns", "torch", "", needs="torch")
def _():
    """With a column of zeros, most calls return all zeros, and the same call does not always give
    the same answer. Shown is the worst of 100 calls.

    They say that the default driver, `gelsy`, is for a well-conditioned matrix and may lose some
    precision. They also say that it finds the rank.

    Pass `driver="gelsd"`.
    """
    import torch

    X, y = torch.tensor([[0.0, 1], [0, 2], [0, 3]]), torch.tensor([[2.0], [4], [6]])
    got = min(torch.linalg.lstsq(X, y).solution[1].item() for _ in range(100))
    right = torch.linalg.lstsq(X, y, driver="gelsd").solution[1].item()
    return got, right


@confirms(
    "NumPy's `poisson` at a huge mean",
    "Generator.(poisson|negative_binomial|noncentral_chisquare)",
    "sampler",
)
def _():
    """The variance is 4% too large at a mean of 10¹⁵, and 40% at 10¹⁶, where all draws are even.
    `negative_binomial` and `noncentral_chisquare` go wrong with it.

    They allow any mean up to about 9 × 10¹⁸.

    Past 10¹², add rounded normal noise to the mean.
    """
    draws = np.random.default_rng(0).poisson(1e16, 10**6)
    got = (draws - 10**16).var()
    right = 1e16
    return got, right


@confirms("NumPy's `wald` at a huge mean", "Generator.wald", "sampler")
def _():
    """A fifth of the draws are not positive, though the law has only positive values.

    They allow any positive mean.

    Where the mean is over 10¹² times the scale, draw `scale / rng.normal() ** 2`, which is the
    limit.
    """
    draws = np.random.default_rng(0).wald(1e16, 3, 10**5)
    got = np.mean(draws <= 0)
    right = 0
    return got, right


@confirms("The F law with tiny degrees of freedom", "Generator.(noncentral_)?f$|::rf$", "sampler")
def _():
    """Half of the draws are NaN, since both χ² variables underflow to zero. NumPy's `noncentral_f`
    and R's `rf` do the same.

    They allow any positive degrees of freedom.

    Draw the logarithms of the two χ² variables, with `scipy.stats.loggamma`.
    """
    draws = np.random.default_rng(0).f(0.001, 0.001, 10**5)
    got = np.isnan(draws).mean()
    right = 0
    return got, right


@confirms("Python's `betavariate` with tiny shapes", "random:betavariate", "sampler")
def _():
    """With equal shapes the law is symmetric about one half, but the mean of the draws is 0.39.

    They allow any positive shapes.

    Use NumPy's `Generator.beta`.
    """
    generator = random.Random(0)
    got = np.mean([generator.betavariate(0.001, 0.001) for _ in range(10**5)])
    right = 0.5
    return got, right


@confirms("Python's `gammavariate` and `vonmisesvariate` at 10¹⁶", "random:(gamma|von)", "sampler")
def _():
    """The first has too large a variance, and the second returns the same number every time. Shown
    are their variances over the right ones.

    They set no upper limit on either parameter.

    Use NumPy's `Generator.gamma` and `Generator.vonmises`.
    """
    generator = random.Random(0)
    gammas = [generator.gammavariate(1e16, 1) - 1e16 for _ in range(10**5)]
    angles = [generator.vonmisesvariate(1, 1e16) - 1 for _ in range(10**5)]
    got = np.var(gammas) / 1e16, np.var(angles) * 1e16
    right = 1, 1
    return got, right


@confirms("R's `lm` on timestamps", "stats::lm", "stress", needs="R")
def _():
    """The slope is `NA`, as if the column were a copy of the intercept. Nothing warns.

    Allowed: `lm.fit` drops a column that is dependent to within `tol = 1e-7`, and `summary` says
    that it did.

    Centre the columns.
    """
    return """
    x <- 0:7
    y <- 5 + 2 * x
    got <- coef(lm(y ~ I(x + 1.7e9)))[2]
    right <- coef(lm(y ~ x))[2]
    """


@confirms("R's gamma `glm` diverges", "stats::glm --as gamma", "everyday", needs="R")
def _():
    """Its Fisher scoring has no line search. On skewed labels it can overflow, and then stops with
    an error.

    They say that a fit may fail to converge.

    Minimise the deviance with `optim`.
    """
    return """
    x <- c(-0.3, -1, -2, 1, 0.3)
    y <- c(1, 1, 6, 3, 1)
    got <- tryCatch(coef(glm(y ~ 0 + x, Gamma("log"))), error = conditionMessage)
    right <- optimize(function(w) sum(y * exp(-w * x) + w * x), c(-5, 5))$minimum
    """


@confirms("glmnet on constant labels", "glmnet", "error", needs="R")
def _():
    """It refuses, though a minimiser exists.

    The refusal is deliberate, and says why.

    The weights are zero, and the intercept is the label.
    """
    return """
    X <- cbind(1:4, c(0, 1, 0, 1))
    got <- tryCatch(glmnet::glmnet(X, rep(3, 4), lambda = 1)$beta, error = conditionMessage)
    right <- c(0, 0)
    """


@confirms("R's `rbinom` and `rbeta` at 10¹⁶", "stats::rb(inom|eta)", "sampler", needs="R")
def _():
    """The variance of `rbinom` is a billion times too large, and that of `rbeta` 5% too large.
    Shown are their variances over the right ones.

    They set no upper limit, and say that `rbinom` uses inversion for large sizes.

    For `rbinom`, draw the failures and subtract them. For `rbeta`, divide `rgamma` draws.
    """
    return """
    set.seed(1)
    successes <- rbinom(1e5, 1e16, 0.999999)
    shares <- rbeta(1e6, 2.5, 1e16)
    got <- c(var(successes - 1e16) / 1e10, var(shares) / 2.5e-32)
    right <- c(1, 1)
    """
