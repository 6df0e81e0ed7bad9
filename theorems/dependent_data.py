"""Dependent data."""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import cholesky, inv, pinv

from theoremcheck import Caveat, Claims, Distribution, Exact, Mean, kinds, theorem
from theoremcheck.estimators import solve_qr
from theoremcheck.models import (
    Assumption,
    LinearModel,
    full_column_rank,
    gaussian_noise,
    linear_mean,
    some_noise,
    uniform,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.dependent_data import (
    bias_of_an_autoregression,
    design_effect,
    long_run_variance,
    size_with_weak_instruments,
)
from ._scenarios import economy, plant, smallest, tall

more_rows_than_columns = Assumption("n > d", lambda model: model.n > model.d)


def autoregression(shocks: Array, rho: float, stationary: bool = True) -> Array:
    """xₜ = ρxₜ₋₁ + shockₜ along the last axis, from its long-run variance or else from rest."""
    x = shocks.T.copy()
    if stationary:
        x[0] /= np.sqrt(1 - rho**2)
    for t in range(1, len(x)):
        x[t] += rho * x[t - 1]
    return x.T


def persistence(fit: Fit, x: Array, intercept: bool = True) -> Array:
    """ρ̂, from regressing each value of a series on the one before it."""
    before = x[:, :-1]
    columns = [np.ones_like(before), before] if intercept else [before]
    return fit(np.stack(columns, axis=-1), x[:, 1:])[:, -1]


def anderson_rubin(fit: Fit, Z: Array, e: Array) -> Array:
    """The F statistic for regressing e on the instruments."""
    (n, k), explained = Z.shape, fit(Z, e) @ Z.T
    left = e - explained
    return np.vecdot(explained, explained) / k / (np.vecdot(left, left) / (n - k))


@theorem(
    "cluster.moulton",
    [
        r"\operatorname{Cov} \hat w = \tau^2 (1 + (m - 1)\rho)\, G^{-1}",
        r"\mathbb{E}\,\mathrm{CR0} = \tau^2 (1 + (m - 1)\rho)\, G^{-1}"
        r" \left(\sum_i (1 - m P_{ii})\, x_i x_i^\top\right) G^{-1}",
    ],
    about=kinds.ClusterCovariance,
    assuming=[
        linear_mean,
        full_column_rank,
        Assumption(
            "there are two or more clusters, each of m rows",
            lambda model, sizes: model.n > 1 and np.ptp(sizes) == 0,
        ),
        Assumption("the inputs are constant within a cluster", lambda mixed: not mixed),
        Assumption(
            "the noise has variance τ², and correlation ρ within clusters and none between them",
            lambda model: model.mixing is None,
        ),
    ],
    scenarios={
        "twelve clusters of five": {"model": tall, "sizes": 5, "rho": 0.3},
        "stack loss, three readings a day": {"model": plant, "sizes": 3, "rho": 0.8},
        "Longley, pairs that disagree": {"model": economy, "sizes": 2, "rho": -0.4},
        "large clusters, slight correlation": {"model": smallest, "sizes": 21, "rho": 0.05},
    },
    fails_when={
        "inputs that vary within clusters": {"model": tall, "sizes": 5, "rho": 0.3, "mixed": True},
        "one large cluster": {"model": smallest, "sizes": np.array([2, 2, 2, 14]), "rho": 0.3},
    },
    caveats=[
        Caveat(
            "A correlation as slight as 0.05 can be ignored.",
            "It is multiplied by m − 1. In clusters of 21 it doubles every variance.",
            shown_by="large clusters, slight correlation",
        )
    ],
    figure=design_effect,
    names=("Moulton factor", "design effect", "clustered standard errors"),
    source="Kloek (1981); Moulton (1986)",
)
def clustered_cov_eq(
    fit: Fit, model: LinearModel, sizes: int | Array, rho: float, mixed: bool = False
) -> Claims:
    """Correlation within clusters multiplies the covariance of least squares by 1 + (m − 1)ρ.

    Rows that share their inputs and part of their noise partly repeat each other. The clustered
    sandwich CR0 finds the factor without knowing ρ, but falls short by each cluster's leverage
    mPᵢᵢ, which matters when clusters are few. CR1 scales it up by a constant.
    """
    # Each row of the model stands for a cluster.
    groups = np.repeat(np.arange(model.n), sizes)
    X = model.X[np.arange(len(groups)) % model.n if mixed else groups]
    (n, d), k, m = X.shape, model.n, np.mean(sizes)
    correlation = rho * np.equal.outer(groups, groups) + (1 - rho) * np.eye(n)
    clustered = model.but(X=X, mixing=cholesky(correlation))
    variance, bread = model.tau**2 * (1 + (m - 1) * rho), inv(X.T @ X)
    CR0 = variance * bread @ (X.T * (1 - m * clustered.leverage) @ X) @ bread
    # A sandwich is quadratic in the noise, so its mean is a sum over the independent shocks.
    y = clustered.mean + model.tau * cholesky(correlation).T
    return {
        "covariance": Exact(
            clustered.moments(lambda y: solve_qr(X, y)).covariance, equals=variance * bread
        ),
        "CR0's mean": Exact(fit(X, y, groups, "CR0").sum(axis=0), equals=CR0),
        "CR1's mean": Exact(
            fit(X, y, groups, "CR1").sum(axis=0), equals=CR0 * k / (k - 1) * (n - 1) / (n - d)
        ),
    }


@theorem(
    "hac.long_run",
    [
        r"n \operatorname{Var} \bar\varepsilon"
        r" = \tau^2 \left(1 + 2 \sum_{l=1}^{n-1} (1 - l/n)\, \rho^l\right)"
        r" \to \tau^2\, \frac{1 + \rho}{1 - \rho}",
        r"\mathbb{E}\,\mathrm{HAC} = G^{-1} \left(\sum_{|s - t| \le L}"
        r" \left(1 - \frac{|s - t|}{L + 1}\right) C_{st}\, x_s x_t^\top\right) G^{-1}",
        r"C = (I - P)\, \Omega\, (I - P), \qquad \Omega_{st} = \tau^2 \rho^{|s - t|}",
    ],
    about=kinds.HACCovariance,
    assuming=[
        linear_mean,
        full_column_rank,
        more_rows_than_columns,
        Assumption(
            "the noise is a stationary AR(1) series of variance τ², with |ρ| < 1",
            lambda rho, stationary: stationary and abs(rho) < 1,
        ),
    ],
    scenarios={
        "a mean of twelve": {"model": LinearModel(np.ones((12, 1)), [1.5]), "rho": 0.5, "lags": 3},
        "Longley, uniform shocks": {"model": economy.but(law=uniform), "rho": 0.8, "lags": 2},
        "stack loss, alternating noise": {"model": plant.but(law=uniform), "rho": -0.4, "lags": 4},
    },
    fails_when={
        "a series that starts from rest": {
            "model": economy,
            "rho": 0.9,
            "lags": 2,
            "stationary": False,
        }
    },
    figure=partial(long_run_variance, autoregression),
    names=("long-run variance", "Newey–West standard errors", "HAC", "effective sample size"),
    source="Newey and West (1987)",
)
def serial_mean_var_eq(
    fit: Fit, model: LinearModel, rho: float, lags: int, stationary: bool = True
) -> Claims:
    """The variance of a series' mean adds up its covariances at every lag.

    At ρ = 0.5, a long series is worth a third as many independent rows. Newey and West's sandwich
    estimates such sums from the residuals, whose covariance is C rather than Ω. It also tapers the
    first L lags and drops the rest, so it is biased in a finite sample.
    """
    n, tau, times = model.n, model.tau, np.arange(model.n)
    apart, later = np.abs(np.subtract.outer(times, times)), times[1:]
    mixing = np.sqrt(1 - rho**2) * autoregression(np.eye(n), rho, stationary).T
    series, rest = model.but(mixing=mixing), np.eye(n) - model.U @ model.U.T
    variance = tau**2 * (1 + 2 * np.sum((1 - later / n) * rho**later))
    limit = tau**2 * (1 + rho) / (1 - rho)
    tapered = np.maximum(1 - apart / (lags + 1), 0) * (rest @ (tau**2 * rho**apart) @ rest)
    exactly = n * np.sum((tau * mixing.mean(axis=0)) ** 2)
    return {
        "variance of the mean": Exact(exactly, equals=variance),
        "the same, simulated": Mean(
            lambda rng, size: n * series.noise(rng, size).mean(axis=1) ** 2, equals=variance
        ),
        "the gap to the limit is O(1/n)": Exact(
            limit - exactly, equals=2 * tau**2 * rho * (1 - rho**n) / (n * (1 - rho) ** 2)
        ),
        "the sandwich's mean": Exact(
            fit(model.X, model.mean + tau * mixing.T, lags).sum(axis=0),
            equals=pinv(model.X) @ tapered @ pinv(model.X).T,
        ),
    }


@theorem(
    "ar1.bias",
    r"\mathbb{E}\,\hat\rho - \rho = -\frac{1 + 3\rho}{n} + O(n^{-2})",
    about=kinds.LeastSquares,
    assuming=[
        Assumption("the series is a stationary Gaussian AR(1), |ρ| < 1", lambda rho: abs(rho) < 1),
        Assumption("an intercept is fitted", lambda intercept: intercept),
    ],
    scenarios={
        "ρ = 0.4": {"rho": 0.4, "n": 30},
        "ρ = 0.7": {"rho": 0.7, "n": 50},
        "white noise": {"rho": 0.0, "n": 20},
    },
    fails_when={
        "a random walk": {"rho": 1.0, "n": 30},
        "a mean known to be zero": {"rho": 0.4, "n": 30, "intercept": False},
    },
    caveats=[
        Caveat(
            "Least squares is unbiased if each row's noise is independent of its inputs.",
            "The noise must have mean zero given the inputs of every row. In an autoregression, "
            "one row's noise is part of the next row's input.",
            shown_by="ρ = 0.7",
        )
    ],
    figure=partial(bias_of_an_autoregression, autoregression, persistence),
    names=("Kendall's bias", "Hurwicz bias", "autoregression"),
    source="Kendall (1954); Marriott and Pope (1954)",
)
def autoregression_bias_eq(fit: Fit, rho: float, n: int, intercept: bool = True) -> Claims:
    """Least squares is biased in an autoregression, by about −(1 + 3ρ)/n.

    ρ̂ is the slope of xₜ on xₜ₋₁, over n pairs. Of the bias, (1 + ρ)/n comes from fitting the mean,
    and 2ρ/n remains when the mean is known. So a persistent series looks less so than it is. The
    check is of the leading term alone, to within 10%, and not of the order of the remainder.
    """

    def error(rng: Rng, size: int) -> Array:
        x = autoregression(rng.standard_normal((size, n + 1)), rho, stationary=abs(rho) < 1)
        return persistence(fit, x, intercept) - rho

    return Mean(error, equals=-(1 + 3 * rho) / n, within=0.1)


@theorem(
    "iv.anderson_rubin",
    r"\frac{\|P_Z e\|^2 / k}{\|e - P_Z e\|^2 / (n - k)} \sim F(k, n - k), \qquad"
    r" e = y - x\beta^*",
    about=kinds.LeastSquares,
    assuming=[
        Assumption(
            "y = xβ* + ε: the instruments act on y through x alone", lambda direct: direct == 0
        ),
        Assumption(
            "the instruments Z are k < n linearly independent columns, independent of ε",
            lambda model: model.rank == model.d < model.n,
        ),
        gaussian_noise,
        some_noise,
    ],
    scenarios={
        "irrelevant instruments": smallest.but(weights=[0.0, 0.0]),
        "weak instruments": smallest.but(
            weights=smallest.weights * smallest.tau / np.linalg.norm(smallest.mean)
        ),
        "stack loss as strong instruments": plant,
    },
    fails_when={
        "an instrument with an effect of its own": {"model": plant, "direct": 0.2},
        "unequal variances": plant.heteroscedastic(),
    },
    figure=partial(size_with_weak_instruments, anderson_rubin),
    names=("Anderson–Rubin test", "weak instruments", "instrumental variables"),
    source="Anderson and Rubin (1949)",
)
def anderson_rubin_law_eq(fit: Fit, model: LinearModel, direct: float = 0.0) -> Claims:
    """The Anderson–Rubin test has its exact level, however weak the instruments.

    The input x is correlated with the noise, so least squares is biased. To test a value β, regress
    y − xβ on the instruments. At the true value that is ε alone, so it does not matter how x
    depends on them. Here P_Z projects onto their span. The price of weak instruments is low power,
    and wide confidence sets: at the wrong value β* + ½ the law here is a noncentral F, whose
    noncentrality is the instruments' strength, ‖E x‖²/τ².
    """
    Z, beta = model.X, 1.5

    def statistic(tested: float, rng: Rng, size: int) -> Array:
        noise = model.noise(rng, size)
        # The model is the first stage, and its noise is wholly shared with y.
        x = model.mean + noise
        y = beta * x + direct * Z[:, -1] + noise
        return anderson_rubin(fit, Z, y - tested * x)

    freedom, strength = (model.d, model.n - model.d), model.mean @ model.mean / model.tau**2
    return {
        "at the true value": Distribution(partial(statistic, beta), scipy.stats.f(*freedom)),
        "at a wrong value": Distribution(
            partial(statistic, beta + 0.5), scipy.stats.ncf(*freedom, strength + 1e-12)
        ),
    }
